"""Print a class on either engine: in batches, on every core, in bounded memory."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from exgen.aliases import Warn
from exgen.exporters.document import File, Sheet
from exgen.exporters.paper.typesetter import Typesetter

SHEETS_A_VOLUME = 500
KEYS_A_VOLUME = 2000
KEY_LINES_A_BATCH = 1200
_MOST_THREADS = 8  # each holds a document in memory
T = TypeVar("T")


def print_class(typesetter: Typesetter, sheets: Sequence[Sheet], warn: Warn) -> Iterator[File]:
    key: dict[str, str] = {}

    def handouts(batch: list[Sheet], bodies: list[str]) -> list[File]:
        made = zip(batch, typesetter.typeset(bodies, ""), strict=True)
        return [(f"handouts/{s.stem}.pdf", typesetter.finished(s, pdf)) for s, pdf in made]

    def solutions(batch: list[Sheet], bodies: list[str]) -> list[File]:
        made = zip(batch, typesetter.typeset(bodies, "Solutions"), strict=True)
        return [(f"solutions/{sheet.stem}.pdf", pdf) for sheet, pdf in made]

    def jobs(volume: Sequence[Sheet]) -> Iterator[Callable[[], list[File]]]:
        for lazy in _slices(volume, typesetter.batch):
            batch = list(lazy)
            key.update({sheet.code: typesetter.key_entry(sheet) for sheet in batch})
            yield partial(handouts, batch, list(map(typesetter.handout, batch)))
            yield partial(solutions, batch, list(map(typesetter.solution, batch)))

    if len(sheets) > SHEETS_A_VOLUME:
        warn(
            f"handouts/all.pdf holds the first {SHEETS_A_VOLUME:,} sheets. "
            "The rest follow in 'all (2).pdf' and so on."
        )
    for number, volume in enumerate(_slices(sheets, SHEETS_A_VOLUME), 1):
        binder = typesetter.binder(two_sided=True)
        for files in in_order(jobs(volume)):
            for path, pdf in files:
                if path.startswith("handouts/"):
                    binder.add(pdf)
                yield path, pdf
        yield _volume("handouts/all", number), binder.finish()
    entries = [key[code] for code in sorted(key)]
    for number, own in enumerate(_slices(entries, KEYS_A_VOLUME), 1):
        lines = sum(len(problem.parts) for problem in sheets[0].problems) + 1
        batches = _slices(own, KEY_LINES_A_BATCH // lines + 1)
        binder = typesetter.binder(two_sided=False)
        for (pdf,) in in_order(
            partial(typesetter.typeset, [typesetter.key(b)], "Key") for b in batches
        ):
            binder.add(pdf)
        yield _volume("key", number), binder.finish()


def _volume(stem: str, number: int) -> str:
    return f"{stem}{f' ({number})' * (number > 1)}.pdf"


def _slices(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def in_order(jobs: Iterable[Callable[[], T]]) -> Iterator[T]:
    """Run jobs on threads, only a few ahead of the reader. Both engines work outside the GIL."""
    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    pool = ThreadPoolExecutor(threads)
    running: deque[Future[T]] = deque()
    try:
        for job in jobs:
            running.append(pool.submit(job))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
