"""Find a page's corner codes, and straighten the page by them."""

import re
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
import zxingcpp
from numpy.typing import NDArray

from exgen.grading.scans.vision.images import Grey
from exgen.model.printed import PREFIX, TOKEN_LENGTH, PrintedPage

Pixels = NDArray[Any]
Outlines = dict[int, list[tuple[int, int]]]  # of the codes, by corner

SCALE = 200 / 72  # pixels a point, on a straightened page
_CODE = re.compile(f"{PREFIX}([A-Z2-7]{{{TOKEN_LENGTH}}})([0-3])")
_QR = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCode)
_FEWEST_CORNERS = 3
_MOST_MISFIT = 4 * SCALE


def codes_in(image: Grey) -> dict[str, Outlines]:
    """By token. An image may show two pages, or the corner of the next in the pile."""
    found: dict[str, Outlines] = {}
    for view, zoom in _views(image):
        for code in zxingcpp.read_barcodes(view, formats=_QR):
            if ours := _CODE.fullmatch(code.text):
                at = code.position
                points = (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
                outline = [(round(p.x / zoom), round(p.y / zoom)) for p in points]
                found.setdefault(ours[1], {}).setdefault(int(ours[2]), outline)
        if any(len(outlines) == 4 for outlines in found.values()):
            break
    return found


def _views(image: Grey) -> Iterator[tuple[Pixels, float]]:
    """Smoothing mends a speckled code, and sharpening a blurred one."""
    yield image, 1
    yield cv2.GaussianBlur(image, (0, 0), 1), 1
    large = cv2.resize(image, None, fx=1.5, fy=1.5, interpolation=cv2.INTER_CUBIC)
    yield cv2.addWeighted(large, 2.5, cv2.GaussianBlur(large, (0, 0), 2.5), -1.5, 0), 1.5


def straightened(image: Grey, outlines: Outlines, page: PrintedPage) -> Pixels | None:
    """None if the codes are too few, or do not lie as they would on one page."""
    if len(outlines) < _FEWEST_CORNERS:
        return None
    boxes = (page.corners[corner] for corner in outlines)
    printed = SCALE * np.array([[(a, b), (c, b), (c, d), (a, d)] for a, b, c, d in boxes])
    seen = np.array(list(outlines.values()), float).reshape(-1, 1, 2)
    printed = printed.reshape(-1, 1, 2)
    mapping, _ = cv2.findHomography(seen, printed)
    if (
        mapping is None
        or abs(cv2.perspectiveTransform(seen, mapping) - printed).max() > _MOST_MISFIT
    ):
        return None
    size = [round(SCALE * length) for length in page.size]
    return cv2.warpPerspective(image, mapping, size, borderValue=(255,))


def darkness(image: Pixels) -> Pixels:
    """From 0 to 1, against the paper nearby, so that a shadow is not ink."""
    smooth = cv2.GaussianBlur(image, (0, 0), 0.7)
    paper = cv2.morphologyEx(cv2.blur(image, (5, 5)), cv2.MORPH_CLOSE, np.ones((51, 51), np.uint8))
    dark: Pixels = np.clip(1 - smooth / np.maximum(paper, 1).astype(np.float32), 0, 1)
    return dark


def is_blank(image: Grey) -> bool:
    """Such as the back of a leaf. Its edges are left out, as a copier shades them."""
    small = cv2.resize(image, (600, 850), interpolation=cv2.INTER_AREA)[40:-40, 40:-40]
    return bool((darkness(small) > 0.2).sum() < 30)
