"""How a `Doc2Vec`'s tags and arrays go to the engine and come back."""

from typing import Any

import numpy as np

from .... import Corpus, Doc2Vec, Vocabulary
from ....basics.arrays import Array, Longs
from .._unsupported import unsupported
from ..utils import TrimRule
from ._keyed_store import forget_keys
from ._tagged import TaggedCorpus, TaggedLineDocument
from ._vocabulary import NULL_WORD
from ._weights import locked_rows, overwrite
from .keyedvectors import KeyedVectors
from .word2vec import Word2Vec


class DocumentWeights(Word2Vec):
    """The part of `Doc2Vec` that holds the documents' vectors and trains them."""

    dv: KeyedVectors
    dbow_words: int
    dm_concat: int
    dm_tag_count: int

    def to_native(self) -> Doc2Vec:
        """A copy as `fastembed.Doc2Vec`. Integer tags among others become strings."""
        self._require_vocabulary()
        loss, tags = self._losses()[-1], self.dv.index_to_key
        if self.dv.key_to_index and len(set(names := list(map(str, tags)))) == len(tags):
            tags = names
        else:
            tags = list(range(len(tags)))
        weights = self._weights(loss) | {"documents": self.dv.vectors}
        native = Doc2Vec(**self._options(loss)).set_params(progress=None)
        return native.set_weights(self._vocabulary(), weights, tags=tags)

    def init_weights(self) -> None:
        super().init_weights()
        self.dv.resize_vectors(seed=self._seed_of_tags())

    def update_weights(self) -> None:
        super().update_weights()
        self.dv.resize_vectors(seed=self._seed_of_tags())

    def _seed_of_tags(self) -> int:
        """Not that of the words, or the first documents would start as the first words do."""
        return int(self.seed or 0) + 1

    def _forget_tags(self) -> None:
        forget_keys(self.dv, self.vector_size)

    def _concatenates(self) -> bool:
        return bool(self.dm_concat and not self.sg)

    def _require_one_place_for_tags(self) -> None:
        if self._concatenates() and self.dm_tag_count != 1:
            raise unsupported(
                f"dm_tag_count={self.dm_tag_count}",
                "leave it at 1, and the mean of a document's tags takes that one place",
            )

    def _file_source(self, path: Any) -> Any:
        return TaggedLineDocument(path)

    def _read(self, source: Any) -> Corpus:
        return TaggedCorpus(source, self._threads())

    def _scan(self, corpus: Corpus, trim_rule: TrimRule) -> None:
        assert isinstance(corpus, TaggedCorpus)
        corpus.add_tags_to(self.dv, self._seed_of_tags())
        super()._scan(corpus, trim_rule)

    def _options(self, loss: str) -> dict[str, Any]:
        self._require_one_place_for_tags()
        options = super()._options(loss) | {
            "architecture": "dbow" if self.sg else "dm",
            "train_words": bool(self.sg and self.dbow_words),
        }
        if self.sg and not self.dbow_words:
            options["window"] = max(1, options["window"])  # which is not used
        return options | {"combine": "concat"} if self._concatenates() else options

    def _weights(self, loss: str) -> dict[str, Array]:
        """In a concatenation gensim has the document first, and the engine has it last."""
        weights = super()._weights(loss)
        if self._concatenates():
            weights["padding"] = self.wv[NULL_WORD]
            if "outputs" in weights:
                weights["outputs"] = np.roll(weights["outputs"], -self.vector_size, axis=1)
        return weights

    def _native(self, loss: str, **options: Any) -> Doc2Vec:
        """Its tags are the rows of `dv`, or a spare one if there are none."""
        if locked_rows("vectors_lockf", self.dv, len(self.dv)).any():
            raise unsupported("locking dv's vectors", "copy them, and assign them after training")
        weights = self._weights(loss) | {"documents": self.dv.vectors}
        native, rows = Doc2Vec(**self._options(loss) | options), range(max(1, len(self.dv)))
        return native.set_weights(self._vocabulary(), weights, tags=rows)

    def _native_of_rows(self, loss: str) -> Doc2Vec:
        """With no documents, and each word's row for its token."""
        rows = Vocabulary(range(len(self.wv)), self._counts())
        return Doc2Vec(**self._options(loss)).set_weights(rows, self._weights(loss))

    def _fit_part(self, native: Any, corpus: Corpus, part: slice) -> None:
        assert isinstance(corpus, TaggedCorpus)
        tags = corpus.rows_by_document(self.dv)[part]
        native.partial_fit(self._text(corpus, part), tags=tags, update_vocabulary=False)

    def _adopt(self, weights: dict[str, Array], loss: str) -> None:
        overwrite(self.dv, "vectors", weights["documents"][: len(self.dv)])
        if "inputs" in weights:
            overwrite(self.wv, "vectors", weights["inputs"])
        if self._concatenates():
            self.wv.vectors[self.wv.get_index(NULL_WORD)] = weights["padding"]
            weights = weights | {"outputs": np.roll(weights["outputs"], self.vector_size, axis=1)}
        self._adopt_outputs(weights, loss)

    def _after_training(self) -> None:
        super()._after_training()
        self.dv.norms = None

    def _predictions(self, lengths: Longs, chance: float) -> float:
        """With one tag for each document."""
        by_words = super()._predictions(lengths, chance) if self.sg and self.dbow_words else 0
        return float(chance * lengths.sum() + by_words)
