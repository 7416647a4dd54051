"""Searching for good givens is most of a small build, and many tests build the same problems."""

from contextlib import contextmanager
from copy import copy
from functools import cache

import pytest

from exgen.authoring import bank
from exgen.generator.dealing import Generator
from exgen.generator.space import Space

_load = bank.load
_load_once = cache(_load)
_found = {}


def _space(space):
    grids = [(name, grid.units, grid.places, grid.around) for name, grid in space.narrowed.items()]
    return space.exercise, space._wishes, *grids


def _dealer(generator):
    return _space(generator._space), generator._labels


# Each search, and everything that its result depends on.
_SEARCHES = {
    (Space, "has"): lambda space, case: (_space(space), case),
    (Generator, "_deal"): lambda g, takers, taken: (_dealer(g), tuple(takers), frozenset(taken)),
    (Generator, "surveyed"): lambda g, case, n, taken=(): (_dealer(g), case, n, frozenset(taken)),
}


def _remembered(search, key_of):
    def remembered(*arguments):
        key = search, key_of(*arguments)
        if key not in _found:
            _found[key] = search(*arguments)
        return copy(_found[key])

    return remembered


def _shared(file):
    return (_load_once if file.is_relative_to(bank.BUILT_IN) else _load)(file)


@contextmanager
def searched_once():
    """Load each built-in exercise once, and repeat no search of its givens."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bank, "load", _shared)
        for (owner, name), key_of in _SEARCHES.items():
            patch.setattr(owner, name, _remembered(getattr(owner, name), key_of))
        yield
