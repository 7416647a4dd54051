"""Spreading pure Python work over the machine's cores, once it has proved long enough."""

import gc
import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from exgen.errors import ExgenError
from exgen.formulas.tree import allow_deep_formulas
from exgen.garbage import seldom_collected

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

T = TypeVar("T")
R = TypeVar("R")

_MOST_CORES = 8  # each worker holds its own copy of what it touches
# The seconds of work left that repay the start. A spawned worker must import exgen first.
_WORTH_FORKING, _WORTH_SPAWNING = 0.08, 2.0
# About two seconds of work. Then new workers are forked, and the old ones' copies are freed.
_BATCHES_A_POOL = 100
_inherited: list[tuple[Callable[[Any], Any], Sequence[Any]]] = []


def cores() -> int:
    stated = os.environ.get("EXGEN_WORKERS", "").strip()
    if stated and not (stated.isdecimal() and int(stated)):
        raise ExgenError(f"EXGEN_WORKERS is '{stated}'. Give a whole number of cores, such as 2.")
    own = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return int(stated) if stated else min(own, _MOST_CORES)


def in_order(
    work: Callable[[T], R], items: Sequence[T], *, few: bool = False, fork: bool = True
) -> Generator[R, None, None]:
    """`map`, on every core. The first items are done here, and show what the rest will cost.

    `work` must change nothing but caches. It, the items and the results must pickle, as `work`
    travels to a spawned worker with all that it refers to. The first item is taken to fill those
    caches, and is not timed, unless they are `few` long tasks. Work that runs Typst or an
    author's libraries cannot `fork`, as the copy would wait for ever for their threads.
    """
    spent, forks = 0.0, fork and _can_fork()
    worth = _WORTH_FORKING if forks else _WORTH_SPAWNING
    for at, item in enumerate(items):
        start = time.perf_counter()
        result = work(item)
        timed, left = at + few, len(items) - at - 1
        spent += (time.perf_counter() - start) * bool(timed)
        yield result
        if spent > worth / 10 and left > 1 and spent / timed * left > worth:
            if not _can_start():
                yield from map(work, items[at + 1 :])
                return
            size = min(int(worth / 4 * timed / spent), left // (4 * cores())) + 1
            batches = [slice(start, start + size) for start in range(at + 1, len(items), size)]
            way = _forked if forks and _can_fork() else _spawned
            # Left to the collector, its ending would swallow a Ctrl-C.
            with closing(_spread(way, work, items, batches)) as results:
                for batch in results:
                    yield from batch
            return


@contextmanager
def meanwhile(job: Callable[[], R], *, long: bool) -> Iterator[Callable[[], R]]:
    """Gives a call for the job's result. A `long` job runs beside the block, where it can fork."""
    if not (long and _can_fork() and _can_start()):
        yield job
        return
    from multiprocessing import get_context

    def run() -> None:
        _follow(parent)
        with suppress(Exception):
            sender.send(job())

    def result() -> R:
        with suppress(EOFError, OSError):
            return cast(R, receiver.recv())
        return job()  # it failed there, and says why here

    # A pool would start a thread, and then nothing in the block could fork.
    parent, (receiver, sender) = os.getpid(), get_context("fork").Pipe(duplex=False)
    worker = get_context("fork").Process(target=run, daemon=True)
    with receiver:
        with sender:
            worker.start()
        try:
            yield result
        finally:
            worker.kill()
            worker.join()


def on_threads(jobs: Iterable[Callable[[], R]]) -> Iterator[R]:
    """The results, in order, of jobs that spend their time outside the GIL."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(cores()) as pool:
        yield from run_ahead(pool, jobs)


def run_ahead(pool: "Executor", jobs: Iterable[Callable[[], R]]) -> Iterator[R]:
    """The jobs' results in order. They run only a few ahead of the reader, to bound memory."""
    running: deque[Future[R]] = deque()
    try:
        for job in jobs:
            running.append(pool.submit(job))
            if len(running) > 3 * cores():
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()
        for future in running:
            if not future.cancelled():
                future.exception()  # so that nothing is still writing once the caller moves on


def _can_fork() -> bool:
    """A lock that another thread holds, as in a notebook, would stay locked in the copy."""
    return sys.platform == "linux" and threading.active_count() == 1


def _can_start() -> bool:
    from multiprocessing import current_process

    # A worker, ours or the user's, has a core of its own already.
    return cores() > 1 and current_process().name == "MainProcess"


def _spread(
    start: Callable[..., Iterator[list[R]]], *job: object
) -> Generator[list[R], None, None]:
    from concurrent.futures import BrokenExecutor

    try:
        yield from start(*job)
    except BrokenExecutor as error:
        raise ExgenError(
            "a worker process was stopped, perhaps for lack of memory. Run again, with "
            "EXGEN_WORKERS=1 in the environment to use none."
        ) from error


def _forked(work: Callable[[T], R], items: Sequence[T], batches: list[slice]) -> Iterator[list[R]]:
    """The workers inherit the work and the items, so only results are pickled."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    def start() -> None:
        _inherited.append((work, items))
        _follow(parent)

    parent = os.getpid()
    for first in range(0, len(batches), _BATCHES_A_POOL):
        own = batches[first : first + _BATCHES_A_POOL]
        with ProcessPoolExecutor(cores(), get_context("fork"), start) as pool:
            yield from run_ahead(pool, (partial(_inherited_batch, batch) for batch in own))


def _inherited_batch(batch: slice) -> list[Any]:
    work, items = _inherited[0]
    return list(map(work, items[batch]))


def _spawned(work: Callable[[T], R], items: Sequence[T], batches: list[slice]) -> Iterator[list[R]]:
    """Unlike Python's own, loky's workers do not run the user's script again."""
    import cloudpickle
    from loky import get_reusable_executor

    pool = get_reusable_executor(cores(), initializer=_follow, initargs=(os.getpid(),))
    sent = cloudpickle.dumps((Path.cwd(), work))
    yield from run_ahead(pool, (partial(_sent_batch, sent, items[batch]) for batch in batches))


def _sent_batch(sent: bytes, items: Sequence[Any]) -> list[Any]:
    allow_deep_formulas()
    with seldom_collected():
        return list(map(_received(sent), items))


@lru_cache(maxsize=1)
def _received(sent: bytes) -> Any:
    folder, work = pickle.loads(sent)
    os.chdir(folder)  # a worker outlasts the call that started it
    return work


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end with it: a forked worker holds the folder's lock."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.05)
        os._exit(1)

    gc.freeze()  # to search what it has inherited would be to copy it
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":  # there an idle worker ends by itself, and holds no lock
        threading.Thread(target=watch, daemon=True).start()
