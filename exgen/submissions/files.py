"""Walk files, folders and zips into named bytes."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import NamedTuple

from exgen.decoding import decode
from exgen.errors import ExgenError

MEGABYTE = 1_000_000
MAX_FILE_BYTES = 100 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE


class File(NamedTuple):
    """A file's content. Inside a zip, its name is `archive.zip/member`."""

    name: str
    data: bytes

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    def text(self) -> str:
        return decode(self.data, self.name)


def read_files(paths: Iterable[Path]) -> Iterator[File]:
    """Yield each file once, in a fixed order, without the litter that desktops leave in folders.

    A zip inside a zip is yielded as it is.
    """
    seen: set[Path] = set()
    try:
        for path in (found for given in paths for found in _walk(given)):
            if path.resolve() in seen:
                continue
            seen.add(path.resolve())
            _check_size(str(path), path.stat().st_size)
            file = File(str(path), path.read_bytes())
            yield from _members(file) if file.suffix == ".zip" else [file]
    except OSError as error:
        raise ExgenError(
            f"{error.filename}: {error.strerror}. Check the name, and that you can open the file."
        ) from error


@contextmanager
def open_zip(file: File) -> Iterator[zipfile.ZipFile]:
    """Open a zip, or a workbook that is one, unless it unpacks to more than the limit."""
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ExgenError(
                    f"{file.name}: it unpacks to more than the limit of "
                    f"{MAX_UNPACKED_BYTES // MEGABYTE} MB. Split it into smaller files."
                )
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise ExgenError(
            f"{file.name}: it is damaged, locked or packed in an unusual way. "
            "Download or save it again, without a password."
        ) from error


def _walk(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir(), key=lambda child: child.name):
        if not _is_litter(child.name):
            yield from _walk(child)


def _members(file: File) -> Iterator[File]:
    with open_zip(file) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            inside = member.filename.replace("\\", "/")
            if inside.endswith("/") or any(map(_is_litter, inside.split("/"))):
                continue
            name = f"{file.name}/{inside}"
            _check_size(name, member.file_size)
            with archive.open(member) as stream:
                yield File(name, stream.read(member.file_size))


def _is_litter(name: str) -> bool:
    hidden = name.startswith((".", "~$")) and name not in (".", "..")
    return hidden or name in ("__MACOSX", "Thumbs.db", "desktop.ini")


def _check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise ExgenError(
            f"{name}: it is larger than the limit of {MAX_FILE_BYTES // MEGABYTE} MB. "
            "Split it into smaller files."
        )
