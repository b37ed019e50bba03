"""The rules of the embedding models' options, and the help of those that GloVe shares."""

from numbers import Integral

from ..basics.options import WORDS, Rule, integer, real
from ..vectors.pooling import METHOD
from ..vectors.subwords import MAX_BUCKETS, MAX_NGRAM

MAX_WINDOW = 10_000
MOST_USEFUL_RATE = 1.0  # twenty times the highest default

VECTOR_SIZE = integer(1, 65_536), "the length of a vector"
MIN_COUNT = integer(0), "leave out rarer words"
MAX_VOCAB_SIZE = integer(1).or_none(), "keep at most this many words, the most frequent"
KEEP_WORDS = WORDS.or_none(), "words to keep however rare they are: tea,cake"
EPOCHS = integer(1, 1_000_000), "passes over the corpus"
LEARNING_RATE = real(0, above=True).or_none(), "the starting rate; by default, one for each method"
POOLING = METHOD, "how transform weighs words: mean, idf or sif"

SUBWORDS = Rule(
    f"two lengths from 1 to {MAX_NGRAM}, such as (3, 6), and perhaps a number of buckets",
    (tuple, list),
    lambda sizes: (
        len(sizes) in (2, 3)
        and all(isinstance(size, Integral) and 0 < int(size) <= MAX_BUCKETS for size in sizes)
        and sizes[0] <= sizes[1] <= MAX_NGRAM
    ),
    lambda text: tuple(map(int, text.split(","))),
).or_none()
