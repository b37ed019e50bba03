"""The rule and the help of each option that GloVe shares with the predictive models."""

from ..basics.options import WORDS, integer, real
from ..vectors.pooling import METHOD

MAX_WINDOW = 10_000
MOST_USEFUL_RATE = 1.0  # twenty times the highest default

VECTOR_SIZE = integer(1, 65_536), "the length of a vector"
MIN_COUNT = integer(0), "leave out rarer words"
MAX_VOCAB_SIZE = integer(1).or_none(), "keep at most this many words, the most frequent"
KEEP_WORDS = WORDS.or_none(), "words to keep however rare they are: tea,cake"
EPOCHS = integer(1, 1_000_000), "passes over the corpus"
LEARNING_RATE = real(0, above=True).or_none(), "the starting rate; by default, one for each method"
POOLING = METHOD, "how transform weighs words: mean, idf or sif"
