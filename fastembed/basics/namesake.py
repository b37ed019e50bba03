"""Qdrant's unrelated package is also imported as `fastembed`, and pip lets the two mix."""

from pathlib import Path

from .errors import warn

_THEIR_NAMES = {
    "ImageEmbedding",
    "LateInteractionMultimodalEmbedding",
    "LateInteractionTextEmbedding",
    "SparseEmbedding",
    "SparseTextEmbedding",
    "TextEmbedding",
}
_THEIR_FILE = "embedding.py"
_EXPLANATION = (
    "fastembed-engine and Qdrant's fastembed are unrelated, but both are imported as 'fastembed' "
    "and overwrite each other's files; uninstall both, and give each an environment of its own"
)


def warn_if_mixed() -> None:
    if Path(__file__).parent.with_name(_THEIR_FILE).exists():
        warn(f"Qdrant's fastembed is installed here too, and no longer works: {_EXPLANATION}")


def missing_name(name: str) -> Exception:
    """`from fastembed import name` would replace the message of an `AttributeError`."""
    if name in _THEIR_NAMES:
        return ImportError(f"{name} belongs to Qdrant's package: {_EXPLANATION}")
    return AttributeError(f"module 'fastembed' has no attribute {name!r}")
