"""The pages of a PDF or an image file, in grey and at about 200 dots an inch."""

import io
import warnings
from collections.abc import Iterator

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from PIL import Image, ImageOps, ImageSequence

from exgen.errors import ExgenError, located

Grey = NDArray[np.uint8]

MOST_PIXELS = 70_000_000
MOST_PAGES = 5000
_LONG_SIDE = 2500
_TOO_LARGE = (
    f"an image in it is larger than the limit of {MOST_PIXELS // 1_000_000} megapixels. "
    "Scan at 200 or 300 dpi."
)
_DAMAGED = "it is damaged, locked, or not a PDF, JPEG, PNG or TIFF. Scan or save it again."


def pages_in(name: str, data: bytes) -> Iterator[Grey]:
    with located(name):
        try:
            yield from _of_pdf(data) if b"%PDF-" in data[:1024] else _of_image(data)
        except Image.DecompressionBombError:
            raise ExgenError(_TOO_LARGE) from None
        except (pdfium.PdfiumError, OSError, ValueError, SyntaxError, TypeError, EOFError):
            raise ExgenError(_DAMAGED) from None


def _check_pages(count: int) -> None:
    if count > MOST_PAGES:
        raise ExgenError(f"it has more than the limit of {MOST_PAGES:,} pages. Split it.")


def _check_size(width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise ExgenError(_TOO_LARGE)


def _of_pdf(data: bytes) -> Iterator[Grey]:
    with pdfium.PdfDocument(data) as document:
        count = len(document)
    _check_pages(count)
    for number in range(count):
        # An open document keeps every image that it has decoded.
        with pdfium.PdfDocument(data) as document:
            page = document[number]
            for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
                _check_size(*image.get_px_size())
            bitmap = page.render(_LONG_SIDE / max(*page.get_size(), 1), grayscale=True)
            grey = np.array(bitmap.to_pil().convert("L"))
            bitmap.close()
        yield grey


def _of_image(data: bytes) -> Iterator[Grey]:
    with warnings.catch_warnings(action="ignore"):  # about its size, which is checked here
        file = Image.open(io.BytesIO(data), formats=["JPEG", "PNG", "TIFF"])
    # A phone's JPEG may hold a preview or a depth map as further frames.
    several = file.format == "TIFF"
    _check_pages(getattr(file, "n_frames", 1))
    for frame in ImageSequence.Iterator(file) if several else [file]:
        _check_size(*frame.size)
        frame.draft("L", (_LONG_SIDE, _LONG_SIDE))
        deep = frame.mode.startswith("I;16")
        grey = Image.fromarray((np.asarray(frame) >> 8).astype(np.uint8)) if deep else frame
        grey = grey.convert("L")
        if max(grey.size) > 1.2 * _LONG_SIDE:
            grey = ImageOps.contain(grey, (_LONG_SIDE, _LONG_SIDE), Image.Resampling.BILINEAR)
        yield np.array(grey)
