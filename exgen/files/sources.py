"""Walk files, folders and zips into named bytes."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePath
from typing import NamedTuple

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.text import decode

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE

TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".json"}
SCAN_SUFFIXES = {".pdf", ".jpg", ".jpeg", ".png", ".tif", ".tiff"}

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)
_DAMAGED = (
    "it is damaged, locked or packed in an unusual way. "
    "Download or save it again, without a password."
)


class File(NamedTuple):
    """A file's content. Inside a zip, its name is `archive.zip/member`.

    Only a table has data. A scan is opened by `read`, before the next file is taken.
    """

    name: str
    data: bytes
    fault: str = ""  # why there is no data, which matters only once it is needed
    read: Callable[[], bytes] = bytes

    @property
    def suffix(self) -> str:
        return _suffix(self.name)

    def text(self, warn: Warn) -> str:
        return decode(self.data, self.name, warn)


def read_files(paths: Iterable[Path]) -> Iterator[File]:
    """Yield each file once, in a fixed order, without the litter that desktops leave in folders.

    A zip inside a zip is not opened.
    """
    seen: set[Path] = set()
    try:
        for path in (found for given in paths for found in _walk(given)):
            if path.resolve() in seen:
                continue
            seen.add(path.resolve())
            size = path.stat().st_size
            if _suffix(path.name) == ".zip":
                yield from _members(path)
            else:
                yield _file(str(path), size, path.read_bytes)
    except OSError as error:
        raise ExgenError(
            f"{error.filename}: {error.strerror}. Check the name, and that you can open the file."
        ) from error


def unpacked(workbook: File) -> dict[str, bytes]:
    with _undamaged(workbook.name), zipfile.ZipFile(io.BytesIO(workbook.data)) as archive:
        _check_total(workbook.name, (member.file_size for member in archive.infolist()))
        return {member.filename: _unpack(archive, member) for member in archive.infolist()}


def _suffix(name: str) -> str:
    return PurePath(name).suffix.lower()


def _walk(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir(), key=lambda child: child.name):
        if not _is_litter(child.name):
            yield from _walk(child)


def _file(name: str, size: int, read: Callable[[], bytes]) -> File:
    if size > MAX_FILE_BYTES:
        limit = f"it is larger than the limit of {MAX_FILE_BYTES // MEGABYTE} MB."
        return File(name, b"", f"{limit} Split it into smaller files.")
    return File(
        name, read() if _suffix(name) in TABLE_SUFFIXES else b"", read=_undamaged(name)(read)
    )


@contextmanager
def _undamaged(name: str) -> Iterator[None]:
    try:
        yield
    except _ZIP_ERRORS as error:
        raise ExgenError(_DAMAGED, name) from error


def _members(path: Path) -> Iterator[File]:
    with path.open("rb") as stream, _undamaged(str(path)), zipfile.ZipFile(stream) as archive:
        members = sorted(archive.infolist(), key=lambda member: member.filename)
        sizes = (m.file_size for m in members if _suffix(m.filename) in TABLE_SUFFIXES)
        _check_total(str(path), (size for size in sizes if size <= MAX_FILE_BYTES))
        for member in members:
            inside = member.filename.replace("\\", "/")
            if inside.endswith("/") or any(map(_is_litter, inside.split("/"))):
                continue
            name = f"{path}/{inside}"
            try:
                yield _file(name, member.file_size, partial(_unpack, archive, member))
            except _ZIP_ERRORS:
                yield File(name, b"", _DAMAGED)


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # No more than the size stated, which is the size that was checked.
    with archive.open(member) as stream:
        return stream.read(member.file_size)


def _is_litter(name: str) -> bool:
    hidden = name.startswith((".", "~$")) and name not in (".", "..")
    return hidden or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def _check_total(name: str, sizes: Iterable[int]) -> None:
    if sum(sizes) > MAX_UNPACKED_BYTES:
        raise ExgenError(
            f"{name}: it unpacks to more than the limit of {MAX_UNPACKED_BYTES // MEGABYTE} MB. "
            "Split it into smaller files."
        )
