"""Read every page of a file, and save its pictures."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PIL import Image

from exgen.files.output import digest_of
from exgen.grading.scans.seen import Seen
from exgen.grading.scans.vision.alignment import Pixels, codes_in, is_blank, straightened
from exgen.grading.scans.vision.fields import picture_of, read_field
from exgen.grading.scans.vision.images import Grey, pages_in
from exgen.model.printed import Printing
from exgen.workers import on_threads

_PAGE_SIZE = (1700, 1700)


def read_pages(
    name: str,
    data: bytes,
    printings: Mapping[str, Printing],
    id_alphabet: str,
    folder: Path,
    progress: Callable[[str], None],
) -> list[Seen]:
    """Blank pages are left out."""

    def read(number: int, image: Grey) -> list[Seen]:
        codes, digest = codes_in(image), digest_of(image.tobytes())
        found = []
        for token in sorted(codes.keys() & printings.keys()):
            printed = printings[token][token]
            if (page := straightened(image, codes[token], printed)) is None:
                continue
            readings = {f.label: read_field(page, f, id_alphabet) for f in printed.fields}
            seen = Seen(number, digest[:8] + token[:4].lower(), token, True, readings)
            found.append(seen)
            _save_page(page, folder / seen.page)
            for field in printed.fields:
                picture = Image.fromarray(picture_of(page, field) | 15)  # 16 greys are enough
                picture.save(folder / seen.picture(field.label), compress_level=3)
        if not found and (codes or not is_blank(image)):
            token = max(codes, key=lambda token: len(codes[token]), default="")
            found.append(Seen(number, digest[:12], token, token in printings))
        return found

    seen: list[Seen] = []
    jobs = (partial(read, *page) for page in enumerate(pages_in(name, data), 1))
    for number, own in enumerate(on_threads(jobs), 1):
        progress(f"{name}, page {number}")
        seen += own
    return seen


def _save_page(pixels: Pixels, path: Path) -> None:
    image = Image.fromarray(pixels)
    image.thumbnail(_PAGE_SIZE, Image.Resampling.BILINEAR)
    image.save(path, quality=60)
