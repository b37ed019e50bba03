"""The rules of the embedding models' options, and the texts of those that GloVe shares."""

from numbers import Integral

from ..basics.options import WORDS, Rule, integer, real
from ..vectors.pooling import METHOD
from ..vectors.subwords import MAX_BUCKETS, MAX_NGRAM

MAX_WINDOW = 10_000
MOST_USEFUL_RATE = 1.0  # twenty times the highest default

EPOCHS = integer(1, 1_000_000)
RATE = real(0, above=True).or_none()
FINAL_RATE = real(0).or_none()

VECTOR_SIZE = integer(1, 65_536), "The number of dimensions of each vector."
MIN_COUNT = integer(0), "Words that occur fewer times than this are left out."
MAX_VOCAB_SIZE = (
    integer(1).or_none(),
    "The most words to keep: first `keep_words`, and then the most frequent. By default, there is "
    "no limit.",
)
KEEP_WORDS = WORDS.or_none(), "Words that get a vector however rare they are."
POOLING = (
    METHOD,
    "How `transform` averages a document's word vectors: `mean` weighs all words alike, `idf` by "
    "inverse document frequency, and `sif` by smooth inverse frequency. It has no part in "
    "training, so you can change it on a fitted model.",
)

SUBWORDS = Rule(
    f"two lengths from 1 to {MAX_NGRAM}, such as (3, 6), and optionally a number of buckets",
    (tuple, list),
    lambda sizes: (
        len(sizes) in (2, 3)
        and all(isinstance(size, Integral) and 0 < int(size) <= MAX_BUCKETS for size in sizes)
        and sizes[0] <= sizes[1] <= MAX_NGRAM
    ),
    lambda text: tuple(map(int, text.split(","))),
).or_none()
