"""Zip packages that are the same, byte for byte, whenever and wherever they are made."""

import zlib
from collections.abc import Iterable
from io import BytesIO
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_UNIX = 3
_QUICK = 3  # half the time of the default level, for a fifth more size


class Deflated(NamedTuple):
    """A file's content, compressed ahead by a worker."""

    data: bytes
    size: int
    checksum: int


def deflated(content: bytes | Iterable[bytes]) -> Deflated:
    """A large file may come in pieces, so that it is never in memory uncompressed."""
    stream, data, size, checksum = zlib.compressobj(_QUICK, wbits=-zlib.MAX_WBITS), [], 0, 0
    for piece in [content] if isinstance(content, bytes) else content:
        data.append(stream.compress(piece))
        size, checksum = size + len(piece), zlib.crc32(piece, checksum)
    return Deflated(b"".join([*data, stream.flush()]), size, checksum)


def zipped(files: Iterable[tuple[str, Deflated | bytes | Iterable[bytes]]]) -> bytes:
    """`ZipFile` cannot be handed compressed data, so it writes only the directory at the end."""
    buffer, entries = BytesIO(), []
    for name, content in files:
        own = content if isinstance(content, Deflated) else deflated(content)
        entry = ZipInfo(name)  # dated 1980
        entry.create_system, entry.external_attr = _UNIX, 0o100644 << 16
        entry.compress_type, entry.header_offset = ZIP_DEFLATED, buffer.tell()
        entry.compress_size, entry.file_size, entry.CRC = len(own.data), own.size, own.checksum
        buffer.writelines((entry.FileHeader(), own.data))
        entries.append(entry)
    with ZipFile(buffer, "w") as archive:
        archive.infolist().extend(entries)
    return buffer.getvalue()
