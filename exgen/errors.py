"""The error that users see."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class ExgenError(Exception):
    """A failure whose message names the place, the cause and the cure."""

    def __init__(self, cause: str, place: object = "") -> None:
        super().__init__(f"{place}: {cause}" if place else cause)
        self.cause, self.place = cause, str(place)


class UnknownNameError(ExgenError):
    pass


def check_known(kind: str, known: Collection[str], *names: object) -> None:
    for name in names:
        if name not in known:
            raise UnknownNameError(unknown(kind, str(name), known))


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Word the complaint about a misspelt name, with the nearest known one."""
    names = list(known)
    nearest = get_close_matches(name.lower(), names, n=1, cutoff=0.5)
    if nearest:
        return f"unknown {kind} '{name}'. Did you mean '{nearest[0]}'?"
    if names:
        return f"unknown {kind} '{name}'. Choose from: {', '.join(names)}."
    return f"unknown {kind} '{name}'. There are none to choose from."


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a file or a place in front of any error raised inside."""
    try:
        yield
    except ExgenError as error:
        raise ExgenError(str(error), place) from None
