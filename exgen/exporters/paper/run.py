"""Print a class on either engine: in batches, on every core, in bounded memory."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple, TypeVar
from zlib import crc32

from exgen.aliases import Warn
from exgen.exporters.document import File, Sheet
from exgen.exporters.paper.shelf import KEPT, Shelf
from exgen.exporters.paper.typesetter import Typesetter
from exgen.workers import on_threads

SHEETS_A_VOLUME = 500
KEYS_A_VOLUME = 2000
KEY_LINES_A_BATCH = 1200
T = TypeVar("T")


class _Printed(NamedTuple):
    kind: str
    codes: Sequence[str]
    files: list[File]  # the PDF comes first
    kept: bool = False
    repeatable: bool = False


def print_class(typesetter: Typesetter, shelf: Shelf, warn: Warn) -> list[bytes]:
    """Returns what the typesetter noted of each handout."""
    press, codes, noted = _Press(typesetter, shelf), shelf.codes, []
    if len(codes) > SHEETS_A_VOLUME:
        warn(
            f"handouts/all.pdf holds the first {SHEETS_A_VOLUME:,} sheets. "
            "The rest follow in 'all (2).pdf' and so on."
        )
    volumes = [
        *_volumes("handouts", "handouts/all", codes, SHEETS_A_VOLUME, press.sheet_jobs),
        *_volumes("key", "key", sorted(codes), KEYS_A_VOLUME, press.key_jobs),
    ]
    # One run of jobs, so that the cores go on while a volume is finished.
    with closing(press.run(job for volume in volumes for job in volume.jobs)) as made:
        for kind, name, left, _ in volumes:
            binder = typesetter.binder(two_sided=kind == "handouts")
            while left:
                if (printed := next(made)).kind == kind:
                    (_, pdf), *notes = printed.files
                    binder.add(pdf)
                    noted += [content for _, content in notes]
                    left -= len(printed.codes)
            shelf.put([(name, binder.finish())])
    return noted


_Job = Callable[[], list[_Printed]]


class _Volume(NamedTuple):
    kind: str
    name: str
    sheets: int
    jobs: Iterator[_Job]


class _Press:
    """Composes what the shelf lacks, and leaves the typesetting to jobs."""

    def __init__(self, typesetter: Typesetter, shelf: Shelf) -> None:
        self._typesetter, self._shelf = typesetter, shelf
        self._key_entries: dict[str, str] = {}

    def run(self, jobs: Iterator[_Job]) -> Generator[_Printed, None, None]:
        for printed in (each for batch in on_threads(jobs) for each in batch):
            if not printed.kept:
                self._shelf.put(
                    printed.files, printed.kind, printed.codes if printed.repeatable else ()
                )
            yield printed

    def sheet_jobs(self, codes: Sequence[str]) -> Iterator[_Job]:
        typesetter = self._typesetter
        for batch in _slices(codes, typesetter.batch):
            sheets: dict[str, Sheet] = {}
            kinds = []
            for kind, body in ("handouts", typesetter.handout), ("solutions", typesetter.solution):
                kept = {code: self._shelf.kept(kind, [code]) for code in batch}
                wanted = [code for code in batch if not kept[code]]
                sheets |= {code: self._shelf.sheet(code) for code in wanted if code not in sheets}
                kinds.append(
                    partial(
                        self._sheets, kind, kept, [(sheets[c], body(sheets[c])) for c in wanted]
                    )
                )
            yield from [partial(_in_turn, kinds)] if typesetter.remembers else kinds
            self._key_entries |= {code: typesetter.key_entry(own) for code, own in sheets.items()}

    def _sheets(
        self, kind: str, kept: dict[str, list[File]], wanted: list[tuple[Sheet, str]]
    ) -> list[_Printed]:
        typesetter, is_handout = self._typesetter, kind == "handouts"
        made = {code: _Printed(kind, [code], files, kept=True) for code, files in kept.items()}
        bodies = [body for _, body in wanted]
        pdfs = typesetter.typeset(bodies, "" if is_handout else "Solutions") if wanted else []
        for (sheet, body), pdf in zip(wanted, pdfs, strict=True):
            own, noted = typesetter.finished(sheet, pdf) if is_handout else (pdf, b"")
            files = [(f"{kind}/{sheet.stem}.pdf", own)]
            files += [(f"{KEPT}/{sheet.code}.json", noted)] * bool(noted)
            repeatable = all(map(typesetter.is_repeatable, (sheet.name, body)))
            made[sheet.code] = _Printed(kind, [sheet.code], files, repeatable=repeatable)
        return list(made.values())

    def key_jobs(self, codes: Sequence[str]) -> Iterator[_Job]:
        typesetter, shelf = self._typesetter, self._shelf
        lines = sum(len(problem.parts) for problem in shelf.sheet(shelf.codes[0]).problems) + 1
        for batch in _lasting_batches(codes, KEY_LINES_A_BATCH // lines + 1):
            if kept := shelf.kept("key", batch):
                yield partial(list, [_Printed("key", batch, kept, kept=True)])
            else:
                known = self._key_entries
                entries = (known.get(c) or typesetter.key_entry(shelf.sheet(c)) for c in batch)
                yield partial(self._key, batch, typesetter.key(entries))

    def _key(self, codes: Sequence[str], body: str) -> list[_Printed]:
        files = [(f"{KEPT}/key-{codes[0]}.pdf", self._typesetter.typeset([body], "Key")[0])]
        return [_Printed("key", codes, files, repeatable=self._typesetter.is_repeatable(body))]


def _in_turn(jobs: Sequence[_Job]) -> list[_Printed]:
    return [printed for job in jobs for printed in job()]


def _lasting_batches(codes: Sequence[str], most: int) -> list[Sequence[str]]:
    """Cut at codes that their hashes choose, so that a newcomer seldom moves any cut."""
    if len(codes) <= most:
        return [codes]
    middle = range(max(len(codes) // 4, 1), len(codes) - len(codes) // 4)
    cut = min(middle, key=lambda at: crc32(codes[at].encode()))
    return _lasting_batches(codes[:cut], most) + _lasting_batches(codes[cut:], most)


def _volumes(
    kind: str,
    stem: str,
    codes: Sequence[str],
    size: int,
    jobs: Callable[[Sequence[str]], Iterator[_Job]],
) -> Iterator[_Volume]:
    for number, own in enumerate(_slices(codes, size), 1):
        yield _Volume(kind, f"{stem}{f' ({number})' * (number > 1)}.pdf", len(own), jobs(own))


def _slices(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
