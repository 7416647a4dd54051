"""Zip packages that are the same, byte for byte, whenever and wherever they are made."""

from collections.abc import Iterable
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_UNIX = 3
_QUICK = 3  # half the time of the default level, for a fifth more size


def zipped(files: Iterable[tuple[str, bytes | Iterable[bytes]]]) -> bytes:
    """A large file may come in pieces, so that it is never in memory uncompressed."""
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files:
            entry = ZipInfo(name)  # dated 1980
            entry.create_system, entry.external_attr = _UNIX, 0o100644 << 16
            entry.compress_type = ZIP_DEFLATED
            if isinstance(content, bytes):
                archive.writestr(entry, content, compresslevel=_QUICK)
            else:
                with archive.open(entry, "w") as file:
                    file.writelines(content)
    return buffer.getvalue()
