"""word2vec's files of vectors and of counts, with the arguments that gensim has for them."""

import reprlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .... import Vectors
from ....basics.arrays import Array
from ....basics.errors import InputError, warn
from ....files.reading import Decoding
from ....files.vector_rows import keyed_rows
from .._files import readable, writable
from .._unsupported import unsupported


def read_vectors(
    source: Any, binary: bool, no_header: bool, limit: int | None, encoding: str, errors: str
) -> Vectors:
    if binary and no_header:
        raise unsupported("no_header=True with binary=True", "only text can go without a header")
    layout = "word2vec-binary" if binary else "glove" if no_header else "word2vec-text"
    with readable(source) as path, _in_gensims_terms():
        limit = int(limit) if limit else None
        return Vectors.read(path, format=layout, limit=limit, encoding=encoding, errors=errors)


def read_counts(source: Any, errors: str) -> dict[str, int]:
    counts = {}
    with readable(source) as path, _in_gensims_terms():
        for number, line in enumerate(Decoding("utf-8", errors).lines(path), start=1):
            key, _, count = line.rstrip().replace("\t", " ").rpartition(" ")
            if count.isdecimal():
                counts[key] = int(count)
            elif line.strip():
                raise InputError(
                    f"{source}, line {number}: expected a key and its count, "
                    f"not {reprlib.repr(line)}"
                )
    return counts


def write_vectors(
    target: Any, keys: list[str], matrix: Array, binary: bool, total: int | None, append: bool
) -> None:
    """`total` is the number of vectors for the header, or None to write none."""
    spellings = [key.encode() for key in keys]
    if unfit := [key for key in keys if " " in key or "\n" in key]:
        warn(
            f"{len(unfit):,} keys such as {reprlib.repr(unfit[0])} hold a space or a line end, "
            "which readers of word2vec's format take for the end of the key; save takes any key"
        )
    with writable(target, append) as file:
        if total is not None:
            file.write(b"%d %d\n" % (total, matrix.shape[1]))
        file.writelines(keyed_rows(spellings, matrix, binary))


def write_counts(target: Any, keys: list[str], counts: Array, append: bool) -> None:
    with writable(target, append) as file:
        pairs = zip(keys, counts.tolist(), strict=True)
        file.writelines(f"{key} {count}\n".encode() for key, count in pairs)


@contextmanager
def _in_gensims_terms() -> Iterator[None]:
    """Programs catch `UnicodeDecodeError`, and know the engine's arguments by other names."""
    try:
        yield
    except InputError as error:
        message = str(error).replace("format='glove'", "no_header=True")
        message = message.replace(" errors=", " unicode_errors=")
        if isinstance(cause := error.__cause__, UnicodeDecodeError):
            where = cause.encoding, cause.object, cause.start, cause.end
            raise UnicodeDecodeError(*where, message) from None
        if (refusal := message.partition("it is binary data, not text"))[1]:
            remedy = f"{refusal[0]}{refusal[1]}; for word2vec's binary format, pass binary=True"
            raise UnicodeDecodeError("utf-8", b"\0", 0, 1, remedy) from None
        raise type(error)(message) from None
