"""Open each file of scans once, and keep what was seen beside its pictures."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from string import ascii_letters, digits

from pydantic import TypeAdapter, ValidationError

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.output import digest_of
from exgen.files.sources import File
from exgen.grading import scanned
from exgen.grading.doubts import Why
from exgen.grading.grades import Marked
from exgen.grading.marking.problem import doubted
from exgen.grading.scans.papers import Page, papers
from exgen.grading.scans.seen import Seen
from exgen.grading.submissions.submission import Submission
from exgen.model.manifest import Manifest
from exgen.model.printed import Printing, read_printings
from exgen.phrases import some

_NO_EXTRA = (
    "reading scans needs more libraries. In your clone of exgen, run: "
    'python -m pip install ".[scan]"'
)
_AGAIN = "scan it again, flat and with all its corners"
_NO_CODES = (
    "Only PDF sheets with a code in each corner can be scanned. Those from exgen 0.1.0, from "
    "--engine latex, from LaTeX sources or from a web page have none: type their answers into "
    "responses-template.csv."
)


class ScanReader:
    """`build` and `graded` are folders."""

    def __init__(
        self, manifest: Manifest, build: Path, graded: Path, progress: Callable[[str], None]
    ) -> None:
        self._manifest, self._build, self._progress = manifest, build, progress
        self._pictures = graded.absolute() / scanned.FOLDER
        self._pages: list[Page] = []
        self._ownerless: list[str] = []  # the places of pages that could be anybody's
        used = {c for student in manifest.students for c in student.id.upper()}
        letters = "".join(c for c in ascii_letters + "-_." if c.upper() in used)
        self._id_alphabet = digits + (letters if used else ascii_letters)

    @cached_property
    def _printings(self) -> Mapping[str, Printing]:
        return read_printings(self._build)

    def add(self, file: File) -> None:
        if file.fault:
            raise ExgenError(f"{file.name}: {file.fault}")
        if not self._printings:
            raise ExgenError(f"{file.name}: this build has no sheets to scan. {_NO_CODES}")
        seen = self._seen(file.name, file.read())
        paged = file.suffix == ".pdf" or any(one.number > 1 for one in seen)
        self._pages += (
            Page(f"{file.name}{f', page {one.number}' * paged}", file.name, one) for one in seen
        )

    def submissions(self, warn: Warn) -> Iterator[Submission]:
        placed, left = [], dict[str, list[str]]()
        codes = {sheet.code for sheet in self._manifest.sheets}
        for page in self._pages:
            if cause := self._why_unplaced(page.seen, codes):
                left.setdefault(cause, []).append(page.place)
            else:
                placed.append(page)
        for cause, places in left.items():
            warn(f"Not marked: {some(places, len(places))}. {cause}")
        yield from self._unread(placed)
        if placed:
            for paper in papers(placed, self._printings, self._manifest, self._pictures, warn):
                self._ownerless += [paper.place] if paper.fault else []
                yield paper

    def with_absences_doubted(self, marked: Marked) -> Marked:
        """Nobody passes for absent while a page that could be theirs is with no student."""
        if not self._ownerless:
            return marked
        doubt = Why.UNMARKED_ROW.of(place=tuple(self._ownerless))
        students = [
            doubted(result, doubt) if result.state == "absent" and not result.doubts else result
            for result in marked.students
        ]
        return marked._replace(students=students)

    def _unread(self, placed: list[Page]) -> Iterator[Submission]:
        """A page that could not be read goes to its owner's review, or else is ownerless."""
        read = {page.seen.token for page in placed}
        owners = {s.code: s.owner for s in self._manifest.sheets if s.kind == "student"}
        for place, _, seen in self._pages:
            page = self._printings[seen.token][seen.token] if seen.known else None
            if page and page.sheet in owners:
                if page.fields and seen.token not in read:
                    yield Submission(place, owners[page.sheet], {}, fault=_AGAIN)
            elif not page or (page.fields and seen.readings is None):
                self._ownerless.append(place)

    def _why_unplaced(self, seen: Seen, codes: set[str]) -> str:
        if not seen.token:
            scrap = "No corner code can be read there. If that is not scrap, scan it again."
            return scrap if any(page.seen.token for page in self._pages) else _NO_CODES
        if seen.token not in self._printings:
            return "It was not printed from this build's folder."
        page = self._printings[seen.token][seen.token]
        if page.sheet not in codes:
            return (
                "It belongs to another issue of the assignment. Mark it by giving that issue's "
                "manifest, such as manifest-1.json, in place of the folder."
            )
        if seen.readings is None:
            return f"It is page {page.number} of sheet {page.sheet}; {_AGAIN}."
        return ""

    def _seen(self, name: str, data: bytes) -> list[Seen]:
        schema = TypeAdapter(list[Seen])
        kept = (
            self._pictures / f"{digest_of(data)}-{digest_of(self._id_alphabet.encode())[:4]}.json"
        )
        with suppress(OSError, ValidationError):
            seen = schema.validate_json(kept.read_bytes())
            if all(map(self._stands, seen)):
                return seen
        try:
            from exgen.grading.scans.vision.pages import read_pages

            self._pictures.mkdir(parents=True, exist_ok=True)
            seen = read_pages(
                name, data, self._printings, self._id_alphabet, self._pictures, self._progress
            )
        except ImportError:
            raise ExgenError(f"{name}: {_NO_EXTRA}") from None
        kept.write_bytes(schema.dump_json(seen))
        return seen

    def _stands(self, seen: Seen) -> bool:
        """Whether its pictures are there, and the build knows no more of it than it did."""
        names = [] if seen.readings is None else [seen.page, *map(seen.picture, seen.readings)]
        same = seen.known == (seen.token in self._printings)
        if same and seen.known and seen.readings is not None:
            page = self._printings[seen.token][seen.token]
            same = seen.readings.keys() == {field.label for field in page.fields}
        return same and all((self._pictures / name).exists() for name in names)
