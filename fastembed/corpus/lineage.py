"""Where selected documents and passages stood in the corpus that they were made from."""

import zlib
from dataclasses import dataclass, replace

import numpy as np

from ..basics.arrays import Doubles, Floats, Longs
from ..basics.errors import InputError
from ..storage import Contents
from .encoding import Encoded
from .vocabulary import keys_at

_SAMPLE_TOKENS = 100


@dataclass(frozen=True, eq=False)
class Lineage:
    positions: Longs
    """For each document, that of its source in the earlier corpus."""
    spans: Floats
    """For each document, where it starts and stops in its source, from 0 to 1."""
    n_sources: int
    fingerprint: int
    """Of the earlier corpus, to tell it from another."""

    @classmethod
    def of_whole(cls, encoded: Encoded) -> "Lineage":
        """Each document is its own source."""
        count = encoded.n_documents
        spans = np.broadcast_to(np.array([0, 1], np.float32), (count, 2))
        return cls(np.arange(count), spans, count, _fingerprint(encoded))

    def take(self, positions: Longs) -> "Lineage":
        return replace(self, positions=self.positions[positions], spans=self.spans[positions])

    def narrowed(self, shares: Doubles) -> "Lineage":
        """Of a part of each document, which starts and stops at these shares of it."""
        spans = self.spans[:, :1] * (1 - shares) + self.spans[:, 1:] * shares
        return replace(self, spans=spans.astype(np.float32))

    def followed_by(self, other: "Lineage") -> "Lineage":
        """Unless both are parts of one corpus, the other's sources are numbered after ours."""
        spans = np.concatenate([self.spans, other.spans])
        if (self.n_sources, self.fingerprint) == (other.n_sources, other.fingerprint):
            positions = np.concatenate([self.positions, other.positions])
            return replace(self, positions=positions, spans=spans)
        positions = np.concatenate([self.positions, other.positions + self.n_sources])
        both = self.n_sources + other.n_sources, self.fingerprint ^ other.fingerprint
        return Lineage(positions, spans, *both)

    def store(self, contents: Contents, name: str) -> None:
        contents.tensors[f"{name}.positions"] = self.positions
        contents.tensors[f"{name}.spans"] = self.spans
        contents.values[f"{name}.sources"] = self.n_sources
        contents.values[f"{name}.fingerprint"] = self.fingerprint

    @classmethod
    def from_contents(cls, contents: Contents, name: str, n_documents: int) -> "Lineage | None":
        if f"{name}.positions" not in contents.tensors:
            return None
        n_sources = contents.count(f"{name}.sources")
        spans = contents.tensor(f"{name}.spans", np.float32, n_documents, 2)
        if not ((spans >= 0) & (spans <= 1)).all():
            raise InputError(f"the tensor '{name}.spans' has values outside 0 to 1")
        positions = contents.ids(f"{name}.positions", np.int64, n_sources, n_documents)
        return cls(positions, spans, n_sources, contents.count(f"{name}.fingerprint"))


def _fingerprint(encoded: Encoded) -> int:
    sample = encoded.tokens[:: 1 + len(encoded.tokens) // _SAMPLE_TOKENS]
    return zlib.crc32(ascii((len(encoded.tokens), keys_at(encoded.vocabulary, sample))).encode())
