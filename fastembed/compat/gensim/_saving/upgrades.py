"""Gives records of gensim 3's phrases, word vectors and Word2Vec the layout of gensim 4.

Its dictionaries and topic models need nothing. Its Doc2Vec and FastText stay as they are.
"""

from typing import Any

import numpy as np

from .records import Function, Record

_SCORERS = {"default": "original_scorer", "npmi": "npmi_scorer"}


def upgrade(record: Record) -> None:
    if record.kind in ("Phrases", "Phraser") and "connector_words" not in record:
        _phrases(record)
    elif record.kind.endswith("KeyedVectors") and "index2word" in record:
        _vectors(record)
    elif record.kind == "Word2Vec" and "trainables" in record:
        _word2vec(record)


def is_too_old(record: Record) -> bool:
    """Whether it still has attributes that gensim 4 did away with."""
    return bool(record.keys() & {"syn0", "syn0_lockf", "index2word", "trainables", "docvecs"})


def _phrases(record: Record) -> None:
    delimiter = record["delimiter"] = _text(record["delimiter"])
    record["connector_words"] = frozenset(map(_text, record.pop("common_terms", ())))
    if isinstance(scoring := record.get("scoring", "default"), str):
        record["scoring"] = Function(f"gensim.models.phrases.{_SCORERS[scoring]}")
    if record.kind == "Phrases":
        record["vocab"] = {_text(key): count for key, count in record["vocab"].items()}
        record.setdefault("corpus_word_count", 0)
        return
    record.kind = "FrozenPhrases"
    record["phrasegrams"] = {
        delimiter.join(map(_text, words)): score[1] if isinstance(score, tuple) else score
        for words, score in record["phrasegrams"].items()
    }


def _text(word: str | bytes) -> str:
    """These were UTF-8 bytes. Python 2's come out of a pickle as Latin-1 text."""
    return (word.encode("latin-1") if isinstance(word, str) else word).decode()


def _vectors(record: Record) -> None:
    keys, entries = record["index2word"], record["vocab"]
    matrix = record["vectors" if "vectors" in record else "syn0"]
    shared = entries[keys[0]].keys() - {"index"} if keys else set()
    record.kind = "KeyedVectors"
    record.clear()
    record.update(
        vector_size=matrix.shape[1],
        index_to_key=keys,
        key_to_index={key: row for row, key in enumerate(keys)},
        next_index=len(keys),
        vectors=matrix,
        norms=None,
        expandos={name: _column([entries[key][name] for key in keys]) for name in sorted(shared)},
        mapfile_path=None,
    )


def _column(values: list[Any]) -> Any:
    if np.ndim(values[0]):  # each word's path in the tree
        return np.fromiter(values, object, len(values))
    return np.array(values)


def _word2vec(record: Record) -> None:
    record |= record.pop("vocabulary") | record.pop("trainables")
    record["wv"]["vectors_lockf"] = record.pop("vectors_lockf")
    for name in ("callbacks", "model_trimmed_post_training"):
        record.pop(name, None)
    newer = {"shrink_windows": True, "comment": None, "ns_exponent": 0.75, "max_final_vocab": None}
    record |= newer | {"corpus_total_words": 0, "effective_min_count": record["min_count"]} | record
