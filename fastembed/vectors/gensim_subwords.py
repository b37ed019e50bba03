"""What `to_gensim` gives for vectors with subwords. Importing this imports gensim."""

import copy
from typing import Any, SupportsIndex

from gensim.models import KeyedVectors
from gensim.models.fasttext import FastTextKeyedVectors


class SubwordKeyedVectors(FastTextKeyedVectors):  # type: ignore[misc]
    """Answers for unseen words, but `in` is true only of those that have a row, as in `Vectors`.

    gensim's own class says that it contains every word, and so breaks code that goes on to ask
    for the word's row.
    """

    def __contains__(self, key: object) -> bool:
        return key in self.key_to_index

    def get_mean_vector(
        self,
        keys: Any,
        weights: Any = None,
        pre_normalize: bool = True,
        post_normalize: bool = False,
        ignore_missing: bool = True,
    ) -> Any:
        """`most_similar` comes here, and would refuse a word that is not `in` the vectors."""
        if not ignore_missing:
            keys = [self.get_vector(k, pre_normalize) if isinstance(k, str) else k for k in keys]
        return super().get_mean_vector(keys, weights, pre_normalize, post_normalize, ignore_missing)

    def _save_specials(self, *arguments: Any) -> Any:
        """gensim would leave the words' vectors out and compose them again, losing any edit."""
        return KeyedVectors._save_specials(self, *arguments)  # noqa: SLF001

    def __deepcopy__(self, memo: dict[int, Any]) -> "SubwordKeyedVectors":
        twin = object.__new__(type(self))
        twin.__dict__.update(copy.deepcopy(vars(self), memo))
        return twin

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """It is saved as gensim's own class, so that loading needs only gensim."""
        return object.__new__, (FastTextKeyedVectors,), vars(self)
