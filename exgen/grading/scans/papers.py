"""Put scanned pages together as each student's paper."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from exgen.aliases import Warn
from exgen.grading.doubts import Doubts, Why
from exgen.grading.scanned import Scanned
from exgen.grading.scans.ids import FILE_NAME, IdBox, owners
from exgen.grading.scans.seen import HANDWRITTEN, ILLEGIBLE, BoxReading, Seen
from exgen.grading.submissions.submission import Submission
from exgen.model.manifest import Manifest
from exgen.model.printed import Field, PrintedPage, Printing
from exgen.model.students import Student
from exgen.phrases import some


class Page(NamedTuple):
    place: str
    source: str
    seen: Seen


class _ReadField(NamedTuple):
    """A field as it was read. A part has several if it runs over a page."""

    reading: BoxReading
    picture: Path
    page: Path


def papers(
    pages: Sequence[Page],
    printings: Mapping[str, Printing],
    manifest: Manifest,
    pictures: Path,
    warn: Warn,
) -> Iterator[Submission]:
    def printed(page: Page) -> PrintedPage:
        return printings[page.seen.token][page.seen.token]

    sheets = {sheet.code: sheet for sheet in manifest.sheets}
    distinct = {page.seen.digest: page for page in reversed(pages)}.values()
    asking = [page for page in reversed(distinct) if any(f.label for f in printed(page).fields)]
    unnamed = [page for page in asking if sheets[printed(page).sheet].kind != "student"]
    boxes = [
        IdBox(page.place, page.seen, printed(page), sheets[printed(page).sheet].kind == "copy")
        for page in unnamed
        if _is_used(page.seen) or page.seen.boxes[""].text
    ]
    whose = owners(boxes, manifest.students, pictures.parent, warn)
    by_paper: dict[tuple[Student, str], list[Page]] = {}
    for page in asking:
        sheet = sheets[printed(page).sheet]
        if who := sheet.owner if sheet.kind == "student" else whose.get(page.seen.digest):
            by_paper.setdefault((who, sheet.code), []).append(page)
        elif _is_used(page.seen) and page.seen.digest not in whose:
            fault = f"its id is not certain; give the student in {pictures.parent / FILE_NAME}"
            yield Submission(page.place, Student(""), {}, fault=fault)
    unused, gaps = list[str](), list[str]()
    for (who, code), own in by_paper.items():
        if not any(_is_used(page.seen) for page in own):
            unused.append(who.id)
            continue
        paper = _paper(who, code, own, printings, pictures)
        numbers = {doubt.fact("page"): None for each in paper.doubts.values() for doubt in each}
        gaps += (f"page {number} of {who.id}" for number in numbers)
        yield paper
    if gaps:
        warn(f"Not among the scans, so its parts are in review: {some(gaps, len(gaps))}.")
    if unused:
        warn(f"Nothing is written in the boxes, so not marked: {some(unused, len(unused))}.")


def _is_used(seen: Seen) -> bool:
    answers = (reading for label, reading in seen.boxes.items() if label)
    return any(text and (sure or text != HANDWRITTEN) for text, sure in answers)


def _paper(
    who: Student, code: str, pages: Sequence[Page], printings: Mapping[str, Printing], folder: Path
) -> Submission:
    """The pages may be from several printings of the sheet, with its parts on other pages."""
    by_token: dict[str, list[Seen]] = {}
    for page in pages:
        by_token.setdefault(page.seen.token, []).append(page.seen)
    found: dict[str, list[_ReadField]] = {}
    missing: dict[str, Doubts] = {}
    for printing in {min(printings[token]): printings[token] for token in by_token}.values():
        for label, places in _places(printing).items():
            if lost := [printing[t].number for t, _ in places if t not in by_token]:
                missing[label] = (Why.NO_PAGE.of(page=lost[0]),)
                continue
            pieces = [
                _agreed([_piece(seen, label, folder) for seen in by_token[token]])
                for token, _ in places
            ]
            found.setdefault(label, []).append(_joined(pieces, places[0][1]))
    read = {label: _agreed(pieces) for label, pieces in found.items()}
    return Submission(
        pages[0].place,
        who,
        {label: piece.reading.text for label, piece in read.items()},
        code,
        source=pages[0].source,
        doubts={label: doubts for label, doubts in missing.items() if label not in read},
        scans={label: Scanned(p.picture, p.page, p.reading.sure) for label, p in read.items()},
    )


def _places(printing: Printing) -> dict[str, list[tuple[str, Field]]]:
    places: dict[str, list[tuple[str, Field]]] = {}
    for token, page in printing.items():
        for field in page.fields:
            places.setdefault(field.label, []).append((token, field))
    return {label: own for label, own in places.items() if label}


def _piece(seen: Seen, label: str, folder: Path) -> _ReadField:
    reading = seen.boxes[label]
    # Faint pencil vanishes from a whole page at once, and that is not a page of blanks.
    legible = any(text and sure for own, (text, sure) in seen.boxes.items() if own)
    if not (reading.text or legible):
        reading = BoxReading(ILLEGIBLE, False)
    return _ReadField(reading, folder / seen.picture(label), folder / seen.page)


def _agreed(scans: Sequence[_ReadField]) -> _ReadField:
    """One field, scanned once or more."""
    best = max(scans, key=lambda s: (s.reading.text not in ("", ILLEGIBLE), s.reading.sure))
    if all(scan.reading.text == best.reading.text for scan in scans):
        return best
    return best._replace(reading=BoxReading(best.reading.text or ILLEGIBLE, False))


def _joined(pieces: Sequence[_ReadField], field: Field) -> _ReadField:
    text = " ".join(dict.fromkeys(filter(None, (piece.reading.text for piece in pieces))))
    sure = all(piece.reading.sure for piece in pieces)
    if field.kind in ("choice", "ticks") and not text:
        text, sure = ILLEGIBLE, False  # a letter may be ringed in place of its box
    picture = pieces[0].picture if len(pieces) == 1 else _stacked([p.picture for p in pieces])
    return _ReadField(BoxReading(text, sure), picture, pieces[0].page)


def _stacked(paths: Sequence[Path]) -> Path:
    path = paths[0].with_stem("-".join(each.stem for each in paths))
    if not path.exists():
        from PIL import Image

        images = list(map(Image.open, paths))
        size = max(image.width for image in images), sum(image.height for image in images)
        whole, top = Image.new("L", size, 255), 0
        for image in images:
            whole.paste(image, (0, top))
            top += image.height
        whole.save(path)
    return path
