"""Zip packages that are the same, byte for byte, whenever they are made."""

from collections.abc import Iterable
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from isal import isal_zlib

_UNIX = 3


def zipped(files: Iterable[tuple[str, bytes | Iterable[bytes]]]) -> bytes:
    """A large file may come in pieces, so that it is never in memory uncompressed."""
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files:
            entry = ZipInfo(name)  # dated 1980
            entry.create_system, entry.external_attr = _UNIX, 0o100644 << 16
            entry.compress_type = ZIP_DEFLATED
            with archive.open(entry, "w") as file:
                # zipfile takes no compressor as an argument, and its own is four times slower.
                vars(file)["_compressor"] = isal_zlib.compressobj(wbits=-isal_zlib.MAX_WBITS)
                file.writelines([content] if isinstance(content, bytes) else content)
    return buffer.getvalue()
