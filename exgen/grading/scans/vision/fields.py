"""Read one field of a straightened page. Lengths are in its pixels, about 8 a millimetre."""

from string import ascii_letters, ascii_uppercase, digits
from typing import assert_never

import cv2
import numpy as np

from exgen.grading.scans.seen import HANDWRITTEN, ILLEGIBLE, BoxReading
from exgen.grading.scans.vision.alignment import SCALE, Pixels, darkness
from exgen.grading.scans.vision.handwriting import NUMERALS, read_line
from exgen.model.printed import Field

_SLACK = 14  # how far a curled page may move a frame
_AROUND = 22  # of the page, kept around the frames
_FRAME = 7  # the width that is wiped along a printed line
_INK, _TRACE = 0.25, 0.12  # darkness
_WORDS = ascii_letters + digits + " -.'"

_Frame = tuple[int, int, int, int]


def picture_of(page: Pixels, field: Field) -> Pixels:
    """Options are shown with their letters and the start of their texts."""
    left, top, right, bottom = _bounds(_in_pixels(field))
    if field.kind in ("choice", "ticks"):
        left, right = left - _AROUND, max(right + 2 * _AROUND, left + 620)
    return _crop(page, (left, top, right, bottom), _AROUND + 6)


def read_field(page: Pixels, field: Field, id_alphabet: str) -> BoxReading:
    frames = _in_pixels(field)
    left, top, _, _ = bounds = _bounds(frames)
    x, y = left - _AROUND, top - _AROUND
    frames = [(a - x, b - y, c - x, d - y) for a, b, c, d in frames]
    dark = darkness(_crop(page, bounds, _AROUND + _SLACK))
    if field.kind == "written":
        dark = dark[_SLACK:-_SLACK, _SLACK:-_SLACK]
        return BoxReading(HANDWRITTEN, _has_writing(dark, frames))
    shape = (len(dark) - 2 * _SLACK, dark.shape[1] - 2 * _SLACK)
    outlines = [_outline(shape, frame, field.kind == "choice") for frame in frames]
    dark = _under(np.max(outlines, axis=0), dark)
    # A frame that cannot be seen is covered, washed out or elsewhere, and so is its ink.
    near = cv2.dilate(dark, np.ones((5, 5), np.uint8)) > _TRACE
    visible = all(near[outline > 0].mean() > 0.7 for outline in outlines)
    match field.kind:
        case "choice" | "ticks":
            reading = _options(dark, frames, field)
        case "number" | "text" | "id":
            alphabet = {"number": NUMERALS, "text": _WORDS, "id": id_alphabet}[field.kind]
            reading = _box(dark, frames[0], outlines[0], alphabet)
        case _:
            assert_never(field.kind)
    sure = reading.sure and visible
    return BoxReading(reading.text or ILLEGIBLE * (not sure), sure)


def _in_pixels(field: Field) -> list[_Frame]:
    scaled = (np.array(field.frames) * SCALE).round().astype(int).tolist()
    return [(a, b, c, d) for a, b, c, d in scaled]


def _bounds(frames: list[_Frame]) -> _Frame:
    lefts, tops, rights, bottoms = zip(*frames, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _crop(page: Pixels, bounds: _Frame, margin: int) -> Pixels:
    left, top, right, bottom = bounds
    size = (right - left + 2 * margin + 1, bottom - top + 2 * margin + 1)
    return cv2.getRectSubPix(page, size, ((left + right) / 2, (top + bottom) / 2))


def _outline(shape: tuple[int, int], frame: _Frame, is_round: bool, width: int = 1) -> Pixels:
    """A negative `width` fills it."""
    left, top, right, bottom = frame
    canvas = np.zeros(shape, np.uint8)
    if is_round:
        centre = ((left + right) // 2, (top + bottom) // 2)
        return cv2.circle(canvas, centre, (right - left) // 2, (1,), width)
    return cv2.rectangle(canvas, (left, top), (right, bottom), (1,), width)


def _under(outline: Pixels, dark: Pixels) -> Pixels:
    """The part of `dark` in which the printed frames lie best under their outline."""
    pattern = cv2.GaussianBlur(outline.astype(np.float32), (0, 0), 1)
    pattern = pattern - cv2.GaussianBlur(pattern, (0, 0), 3)  # a line, and not a blot
    x, y = cv2.minMaxLoc(cv2.matchTemplate(np.minimum(dark, 0.5), pattern, cv2.TM_CCORR))[3]
    return dark[y : y + len(outline), x : x + outline.shape[1]]


def _has_writing(dark: Pixels, lines: list[_Frame]) -> bool:
    """Only to tell a paper that nobody sat: a person sees these lines in any case."""
    upright = cv2.erode((dark > _INK).astype(np.uint8), np.ones((_FRAME, 1), np.uint8))
    return bool(upright[lines[0][1] + _SLACK : lines[-1][3]].sum() > 60)


def _options(dark: Pixels, frames: list[_Frame], field: Field) -> BoxReading:
    marked, solid, sure = [], set(), True
    for letter, frame in zip(ascii_uppercase[field.first :], frames, strict=False):
        whole = _outline((len(dark), dark.shape[1]), frame, field.kind == "choice", -1)
        inside = cv2.distanceTransform(whole, cv2.DIST_L2, 3) > 4.5
        share, trace = ((dark[inside] > level).mean() for level in (_INK, _TRACE))
        if share > 0.1:
            marked.append(letter)
            outside = cv2.distanceTransform(1 - whole, cv2.DIST_L2, 3)
            spilt = (dark[(outside > 3) & (outside < 8)] > _INK).mean()
            filled = (dark[inside] > 0.5 * dark[inside].max()).mean() > 0.85
            solid.add(filled)
            sure &= spilt < 0.35  # or it is scribbled out
        else:
            sure &= share < 0.04 and trace < 0.1
    # A filled box beside a ticked one has been taken back.
    return BoxReading(" ".join(marked), bool(sure) and len(solid) < 2)


def _box(dark: Pixels, frame: _Frame, outline: Pixels, alphabet: str) -> BoxReading:
    left, top, right, bottom = frame
    wiped = cv2.dilate(outline, np.ones((_FRAME, _FRAME), np.uint8)) > 0
    own = np.where(wiped, 0, dark).astype(np.float32)
    inside = np.zeros(dark.shape, bool)
    inside[top + 5 : bottom - 4, left + 5 : right - 4] = True
    # Strokes that cross the top or the bottom of the frame are joined again.
    own = np.where(wiped, cv2.morphologyEx(own, cv2.MORPH_CLOSE, np.ones((11, 1), np.uint8)), own)
    strength = max(float(np.sort(own[inside])[-60]), 1.5 * _TRACE)
    ink = (own > max(_TRACE, 0.4 * strength)).astype(np.uint8)
    _, blots, stats, _ = cv2.connectedComponentsWithStats(ink)
    kept = [n for n in np.unique(blots[inside]) if n and stats[n, cv2.CC_STAT_AREA] >= 9]
    # Writing over or beside the box may replace what is in it; small print is nearly as tall.
    beside = [n for n in range(1, len(stats)) if n not in kept and _is_beside(stats[n], frame)]
    if stats[kept, cv2.CC_STAT_AREA].sum() < 25:
        return BoxReading("", not beside and (own[inside] > _TRACE).sum() < 120)
    mask = np.isin(blots, kept).astype(np.uint8)
    soft = np.clip(own / strength, 0, 1) * cv2.dilate(mask, np.ones((3, 3), np.uint8))
    reading = read_line(soft, stats[kept, :4], alphabet)
    # Ink on the frame's sides, such as a minus sign, was wiped with it.
    at_side = mask[:, : left + 6].any() or mask[:, right - 5 :].any()
    return BoxReading(reading.text or ILLEGIBLE, reading.sure and not at_side and not beside)


def _is_beside(blot: Pixels, frame: _Frame) -> bool:
    x, y, width, height, area = blot
    left, top, right, bottom = frame
    over = left < x + width / 2 < right and top - 10 < y + height and y < bottom + 14
    return bool(over and height > 8 and area > 40)
