"""Writing a file that stands alone, outside any folder that `output` holds."""

from pathlib import Path

from exgen.errors import ExgenError


def write_whole(file: Path, content: bytes) -> None:
    """By way of a draft, so that a run which is cut short leaves the old file or the new one."""
    draft = file.with_name(f".{file.name}.new")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        draft.replace(file)
    except OSError as error:
        raise ExgenError(f"it cannot be written: {error.strerror}.", file) from None
