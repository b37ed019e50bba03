"""Recognises files that are not text by their first bytes, so that errors can say what they are.

A signature that is made of letters counts only with the binary bytes that follow it in a real
file, since a text may start with "PAR1" or "BZh".
"""

import codecs
import re
from typing import NamedTuple

from ..basics.errors import InputError
from .compression import is_packed
from .locations import Location

HEAD_BYTES = 2**12
"""So much of a file's start is looked at."""


class _Format(NamedTuple):
    name: str
    signature: bytes
    remedy: str = "convert it to plain text, or leave it out"
    suffix: str = ""
    """The extension under which it is unpacked, if it only wraps other files."""


_ZIP = rb"PK\x03\x04"
_CONTROL = rb"[\x00-\x08\x0e-\x1f]"
_AS_TABLE = "to read documents from it, pass column=, with a file whose name ends in "

# The first that matches counts, so the formats that are zip files come before zip itself.
_FORMATS = (
    _Format(
        "an Excel, Word or PowerPoint file",
        _ZIP + rb".{26}(\[Content_Types\]\.xml|_rels/|docProps/|xl/|word/|ppt/)",
        "to read documents from a workbook, pass column=, with a file whose name ends in .xlsx; "
        "otherwise save it as CSV or plain text",
    ),
    _Format(
        "an old or password-protected Excel or Word file (.xls, .doc)",
        rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
        "save it as .xlsx, CSV or plain text, with no password",
    ),
    _Format("an EPUB book", _ZIP + rb".{26}mimetype.{0,64}application/epub"),
    _Format(
        "an OpenDocument file (.ods, .odt)",
        _ZIP + rb".{26}mimetype.{0,64}application/vnd\.oasis",
        "save it as .xlsx, CSV or plain text",
    ),
    _Format(
        "a NumPy file",
        rb"\x93NUMPY|" + _ZIP + rb".{26}\w+\.npy",
        "open it with numpy.load, and pass the array",
    ),
    _Format("a zip archive", _ZIP + rb"|PK\x05\x06\0|PK\x07\x08PK", suffix=".zip"),
    _Format("a tar archive", rb".{257}ustar(  )?\0", suffix=".tar"),
    _Format("compressed with gzip", rb"\x1f\x8b\x08", suffix=".gz"),
    _Format("compressed with bzip2", rb"BZh[1-9](1AY&SY.{4}[\0-\x07]|\x17rE8P\x90)", suffix=".bz2"),
    _Format("compressed with xz", rb"\xfd7zXZ\0", suffix=".xz"),
    _Format("compressed with zstd", rb"\(\xb5/\xfd|[P-_]\*M\x18", suffix=".zst"),
    _Format("compressed with lz4", rb'\x04"M\x18', suffix=".lz4"),
    _Format("compressed with Unix compress (.Z)", rb"\x1f\x9d[\x89-\x90]", "decompress it first"),
    _Format("a 7z archive", rb"7z\xbc\xaf'\x1c", "unpack it first"),
    _Format("a rar archive", rb"Rar!\x1a\x07", "unpack it first"),
    _Format("a Parquet file", rb"PAR1" + _CONTROL, _AS_TABLE + ".parquet"),
    _Format("an Arrow file", rb"ARROW1\0|FEA1\0|\xff{4}.{3}\0", _AS_TABLE + ".arrow"),
    _Format("an Avro file", rb"Obj\x01.{1,999}avro\.", "convert it to Parquet"),
    _Format("an HDF5 file", rb"\x89HDF\r\n", "load its data, and pass that"),
    _Format("an SQLite database", rb"SQLite format 3\0", "query it, and pass the texts"),
    _Format("a PDF file", rb"%PDF-\d\.\d\s+(%|\d+ \d+ obj)", "extract its text, as with pdftotext"),
    _Format(
        "a pickle",
        rb"\x80[\x04\x05]\x95.{4}\0{4}|\x80[\x02\x03].{1,200}?q[\0\x01]",
        "if you trust it, load it with pickle and pass what it holds",
    ),
    _Format(
        "a saved model or corpus (safetensors)",
        rb'.{4}\0{4}\{"',
        "if fastembed saved it, open it with fastembed.load",
    ),
    _Format(
        "a fastText model",
        rb"\xba\x16O/.\0{3}",
        "open it with Vectors.read, or a classifier with TextClassifier.read",
    ),
    _Format("a PNG image", rb"\x89PNG\r\n"),
    _Format("a JPEG image", rb"\xff\xd8\xff[\xc0-\xfe]"),
    _Format("a GIF image", rb"GIF8[79]a.{0,6}" + _CONTROL),
)
_SIGNATURES = re.compile(
    b"|".join(b"(?P<_%d>%s)" % (n, format.signature) for n, format in enumerate(_FORMATS)),
    re.DOTALL,
)

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WIDE_ENCODINGS = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_ALPHABETIC = re.compile("[\t-\u1fff]")
_CONTROL_BYTE = re.compile(_CONTROL)


def wrapper_of(head: bytes) -> str:
    """The extension of the compression or archive that starts so, or ""."""
    format = _format_of(head)
    return format.suffix if format else ""


def is_pickle(head: bytes) -> bool:
    """For a file that should hold a model or vectors. Of a text, this would ask too little."""
    return bool(re.match(rb"\x80[\x02-\x05]", head))


def pickle_refusal(location: object) -> InputError:
    return InputError(
        f"{location}: is a pickle, not a fastembed model file. If gensim saved it, convert it "
        "with `fastembed convert FILE -o model.safetensors`, or open it with the load method of "
        "its class in fastembed.compat.gensim; neither needs gensim, or runs code from the file"
    )


def require_unpacked(location: Location, head: bytes) -> None:
    """Refuses an archive or compressed bytes that the name did not announce."""
    if not (format := _format_of(head)) or not format.suffix:
        return
    if location == "-":
        remedy = f"unpack it earlier in the pipe, or name a file that ends in {format.suffix}"
    elif is_packed(location) and format.suffix != ".tar":
        remedy = "it was packed twice, so decompress it once yourself"
    else:
        remedy = f"rename it so that it ends in {format.suffix}, or unpack it first"
    raise InputError(f"{location}: is {format.name}, but its name does not say so; {remedy}")


def require_text(location: Location, head: bytes, encoding: str) -> None:
    """Refuses what would be garbage in this encoding, whatever is done with bad bytes."""
    head = head[:HEAD_BYTES]
    if format := _format_of(head):
        require_unpacked(location, head)
        raise InputError(f"{location}: is {format.name}, not text; {format.remedy}")
    marked = next((name for mark, name in _MARKS.items() if head.startswith(mark)), None)
    stated = codecs.lookup(encoding).name
    if stated.startswith(("utf-16-", "utf-32-")) or stated == marked:
        return
    if likely := marked or _unmarked_encoding(head):
        raise InputError(
            f"{location}, line 1: not valid {encoding} text, but it looks like {likely.upper()}; "
            f"pass encoding={likely!r}"
        )
    if _is_binary(head) and stated not in _MARKS.values():
        raise InputError(
            f"{location}: is full of NUL and other control bytes, so it is binary data, not text; "
            "convert it to plain text, or leave it out. If it is text in UTF-16, pass "
            "encoding='utf-16-le' or 'utf-16-be'"
        )


def _format_of(head: bytes) -> _Format | None:
    match = _SIGNATURES.match(head, 0, HEAD_BYTES)
    return _FORMATS[int(str(match.lastgroup)[1:])] if match else None


def _unmarked_encoding(head: bytes) -> str | None:
    """Only to word a refusal. Read as UTF-16, other text gives Chinese signs, not letters."""
    if head.count(0) < 2:
        return None
    texts = {name: head.decode(name, "replace") for name in _WIDE_ENCODINGS}
    shares = {name: len(_ALPHABETIC.findall(text)) / len(text) for name, text in texts.items()}
    likely = max(shares, key=shares.__getitem__)
    return likely if shares[likely] > 0.6 else None


def _is_binary(head: bytes) -> bool:
    """Text may have a stray NUL, but not among many control bytes and bytes that are no UTF-8."""
    if 0 not in head:
        return False
    controls = len(_CONTROL_BYTE.findall(head)) / len(head)
    invalid = head.decode(errors="replace").count("\ufffd") / len(head)
    return (controls > 0.02 and invalid > 0.1) or head.count(0) > HEAD_BYTES / 2
