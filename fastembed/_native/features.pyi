from ..basics.arrays import Array, Ids, Longs

MAX_WORD_NGRAM: int

def hash_words(spellings: bytes, bounds: Longs) -> Array: ...
def list_features(
    tokens: Ids,
    offsets: Longs,
    *,
    rows: Ids,
    hashes: Array,
    subwords: tuple[Ids, Longs],
    word_ngrams: int,
    n_buckets: int,
) -> tuple[Ids, Longs]:
    """See csrc/classify/features.h. `offsets` may be those of a few of the documents."""

def empty_table(room: int) -> Longs:
    """The slots of a table for this many keys. The caller must see that it never gets more."""

def fill_table(slots: Longs, keys: Ids, first_row: int) -> None: ...
def number_features(slots: Longs, features: Ids, n_rows: int, keys: Ids, counts: Longs) -> int:
    """In place. `keys` and `counts` have an entry for each row. Gives the new number of rows."""

def keep_features(features: Ids, ends: Longs, new_rows: Ids) -> None:
    """In place. Afterwards only the features before the last end count."""
