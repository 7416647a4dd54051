"""Read a line of ink, and say whether the reading accounts for all of it."""

import numpy as np

from exgen.grading.scans.seen import Reading
from exgen.grading.scans.vision.alignment import Pixels
from exgen.grading.scans.vision.recogniser import recognise

NUMERALS = "0123456789.,-"
_VIEWS = ((0.18, 1.0), (0.3, 1.35))  # margin and stretch
_CONFIDENT = 0.7


def read_line(dark: Pixels, blots: Pixels, alphabet: str) -> Reading:
    """`blots` has the left, top, width and height of each connected piece of ink."""
    glyphs = _glyphs(blots)
    left, top = glyphs[:, :2].min(axis=0)
    right, bottom = glyphs[:, 2:].max(axis=0)
    line = dark[top:bottom, left:right]
    guesses = [recognise(line, alphabet, *view) for view in _VIEWS]
    text, confidence = max(guesses, key=lambda guess: guess.confidence)
    widths, heights = (glyphs[:, 2:] - glyphs[:, :2]).T
    tall = heights.max()
    agreed = len({guess.text.replace(",", ".") for guess in guesses}) == 1
    sure = agreed and confidence > _CONFIDENT and len(glyphs) <= len(text.replace(" ", ""))
    if " " in alphabet:
        return Reading(text.strip(), sure and not _is_struck(line, tall))
    # A lost sign would turn a wrong answer into the key, so the ink must show it too.
    dash = heights[0] < 0.4 * tall and widths[0] > 1.3 * heights[0]
    signed = alphabet != NUMERALS or dash == text.startswith("-")
    joined = widths.max() > 2 * tall  # by a line through it
    return Reading(text, bool(sure and signed and not joined and not _is_struck(line, tall)))


def _glyphs(blots: Pixels) -> Pixels:
    """Left, top, right and bottom. Pieces that lie over each other are one character."""
    found: list[list[int]] = []
    for x, y, width, height in sorted(blots.tolist()):
        if found and found[-1][2] - x > 0.4 * min(width, found[-1][2] - found[-1][0]):
            left, top, right, bottom = found.pop()
            found.append([left, min(top, y), max(right, x + width), max(bottom, y + height)])
        else:
            found.append([x, y, x + width, y + height])
    return np.array(found)


def _is_struck(line: Pixels, tall: int) -> bool:
    """Whether a straight stroke, level or nearly so, runs through the whole of it."""
    ink, (height, width) = line > 0.4, line.shape
    if width < 1.5 * tall:
        return False
    xs, ends = np.arange(width), np.arange(0, height, 2)
    ys = ends[:, None, None] + (ends[None, :, None] - ends[:, None, None]) * xs / width
    return bool(ink[ys.astype(int), xs].mean(axis=2).max() > 0.85)
