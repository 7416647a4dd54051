"""Keeping Python's cycle collector out of the way of long work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_SOME = 50_000
A_CLASS = 1_000_000  # objects, for work that leaves no large ones in cycles


@contextmanager
def seldom_collected(objects: int = _SOME) -> Iterator[None]:
    """A class is millions of small objects that stay alive, and scanning them again is slow."""
    before = gc.get_threshold()
    gc.set_threshold(max(objects, before[0]), 20, 100)
    try:
        yield
    finally:
        if gc.get_count()[0] > _SOME:  # These count as old, or they would all be scanned now.
            gc.freeze()
            gc.unfreeze()
        gc.set_threshold(*before)
