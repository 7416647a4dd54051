"""Read a line of ink, and say whether the reading accounts for all of it."""

import numpy as np

from exgen.grading.scans.seen import BoxReading
from exgen.grading.scans.vision.alignment import Pixels
from exgen.grading.scans.vision.recogniser import Transcript, recognise

NUMERALS = "0123456789.,-"
_MARGINS = (0.3, 0.1)  # of paper above and below, as a share of the line's height
_CASTING_MARGIN = 0.2  # where those two differ on a number
_CONFIDENT = 0.5


def read_line(dark: Pixels, blots: Pixels, alphabet: str) -> BoxReading:
    """`blots` has the left, top, width and height of each connected piece of ink."""
    glyphs = _glyphs(blots)
    left, top = glyphs[:, :2].min(axis=0)
    right, bottom = glyphs[:, 2:].max(axis=0)
    line = dark[top:bottom, left:right]
    guesses = [recognise(line, alphabet, margin) for margin in _MARGINS]
    if alphabet == NUMERALS and not _agreeing(guesses):
        guesses.append(recognise(line, alphabet, _CASTING_MARGIN))
    agreed = _agreeing(guesses)
    text, confidence = max(agreed or guesses, key=lambda guess: guess.confidence)
    sure = confidence > _CONFIDENT and _accounts_for(text, glyphs, alphabet == NUMERALS)
    return BoxReading(text.strip(), bool(agreed) and sure and not _is_struck(line))


def _agreeing(guesses: list[Transcript]) -> list[Transcript]:
    plain = [guess.text.replace(",", ".").replace(" ", "") for guess in guesses]
    return [guess for guess, text in zip(guesses, plain, strict=True) if plain.count(text) > 1]


def _accounts_for(text: str, glyphs: Pixels, is_number: bool) -> bool:
    """A lost digit, sign or point could turn a wrong answer into the key."""
    widths, heights = (glyphs[:, 2:] - glyphs[:, :2]).T
    tall = heights.max()
    large = glyphs[heights > 0.45 * tall]
    apart = 1 + (large[1:, 0] > large[:-1, 2]).sum()
    if apart > sum(map(str.isalnum, text)):
        return False
    if not is_number:
        return True
    dash = heights[0] < 0.4 * tall and widths[0] > 1.3 * heights[0]
    low = glyphs[:, 1] > np.median(large[:, 3]) - 0.3 * tall
    point = (low & (glyphs[:, 0] < large[-1, 0])).any()
    joined = widths.max() > 2 * tall  # by a line through them
    pointed = not point or "." in text or "," in text
    return bool(dash == text.startswith("-") and pointed and not joined)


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


def _is_struck(line: Pixels) -> bool:
    """Whether a straight stroke, level or nearly so, runs through the whole of it."""
    ink, (height, width) = line > 0.4, line.shape
    if width < 1.3 * height:
        return False
    xs, ends = np.arange(width), np.arange(0, height, 2)
    ys = ends[:, None, None] + (ends[None, :, None] - ends[:, None, None]) * xs / width
    return bool(ink[ys.astype(int), xs].mean(axis=2).max() > 0.85)
