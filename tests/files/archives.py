"""Makes archives of names and their contents."""

import io
import tarfile
import warnings
import zipfile


def tar_bytes(members, **options):
    """A content is text, bytes, or the type and target of a link."""
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w", **options) as archive:
        for name, content in _pairs(members):
            header = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                (header.type, header.linkname), content = content, b""
            header.size = len(content)
            archive.addfile(header, io.BytesIO(content))
    return buffer.getvalue()


def zip_bytes(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Duplicate name")
        for name, content in _pairs(members):
            archive.writestr(name, content)
        for header in archive.infolist():
            header.create_system = 3  # Unix, also when the tests run on Windows
    return buffer.getvalue()


def _pairs(members):
    for name, content in members.items() if isinstance(members, dict) else members:
        yield name, content.encode() if isinstance(content, str) else content
