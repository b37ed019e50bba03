"""The files that a user's path stands for."""

import errno
import os
from pathlib import Path

from ..basics.errors import InputError, MissingFileError
from .archives import Member, is_archive, read_together
from .folders import files_below, files_matching, is_pattern
from .locations import ByteRange, Location, is_url, with_slashes

TEXT_REMEDY = "; to pass text itself, put it in a list"

_LONGEST_PATH = 2**12
_MOST_LISTED = 10


def files_at(location: Location) -> list[Location]:
    """A file itself, or the files of a folder, an archive or a pattern, in order of their names."""
    if _is_one_file(location):
        return [location]
    if files := _search(location):
        return read_together(files)
    name, reason = os.fspath(location), "no such file"
    is_question = " " in name and "*" not in name and "/" not in with_slashes(name)
    if is_pattern(name) and not is_question:
        reason = "nothing matches this pattern, and there is no such file"
    remedy = TEXT_REMEDY if isinstance(location, str) else ""
    raise MissingFileError(errno.ENOENT, reason + remedy, name[:200])


def only_file_at(location: Location) -> Location:
    """For readers of one file: an archive, or a path into one, stands for its only member."""
    if _is_one_file(location) or os.path.isdir(location):
        return location
    files = _search(location)
    if len(files) > 1:
        example = "download and unpack it" if is_url(location) else f"as in '{files[0]}'"
        raise InputError(
            f"{location}: this archive or pattern holds {len(files):,} files ({_names(files)}), "
            f"but one is needed; name one of them, {example}"
        )
    return read_together(files)[0] if files else location


def _is_one_file(location: Location) -> bool:
    if location == "-" or isinstance(location, Member | ByteRange):
        return True
    is_file = is_url(location) or (os.path.exists(location) and not os.path.isdir(location))
    return is_file and not is_archive(location)


def _search(location: Location) -> list[Location]:
    if is_url(location) or os.path.exists(location):
        if not (files := files_below(location)):
            kind = "archive" if is_archive(location) else "folder"
            raise InputError(
                f"{location}: the {kind} holds no files, other than hidden ones and markers "
                "such as _SUCCESS"
            )
    elif not 0 < len(os.fspath(location)) <= _LONGEST_PATH:
        return []
    elif not (files := files_matching(Path(location))):
        _explain_missing_member(Path(location))
    for file in files:
        if isinstance(file, Member) and (file.fault or is_archive(file)):
            raise InputError(
                f"{file}: {file.fault or 'is an archive within an archive'}; unpack "
                f"{file.archive.location} and read what it holds, or name other members of it"
            )
    return files


def _explain_missing_member(path: Path) -> None:
    for parent in path.parents:
        if is_archive(parent) and os.path.isfile(parent):
            reason = f"no such file in the archive, which holds {_names(files_below(parent))}"
            raise MissingFileError(errno.ENOENT, reason, os.fspath(path))


def _names(files: list[Location]) -> str:
    names = [file.name if isinstance(file, Member) else str(file) for file in files[:_MOST_LISTED]]
    return ", ".join(names + ["..."] * (len(files) > _MOST_LISTED)) or "none"
