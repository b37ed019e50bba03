"""Gives GloVe's text the first line that word2vec's format has."""

from .._files import FilePath
from ..models import KeyedVectors

__all__ = ["glove2word2vec"]


def glove2word2vec(glove_input_file: FilePath, word2vec_output_file: FilePath) -> tuple[int, int]:
    """`KeyedVectors.load_word2vec_format(path, no_header=True)` needs no such copy."""
    vectors = KeyedVectors.load_word2vec_format(glove_input_file, no_header=True)
    vectors.save_word2vec_format(word2vec_output_file)
    return len(vectors), vectors.vector_size
