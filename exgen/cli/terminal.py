"""Notes, tables and progress on the terminal."""

import os
import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

import click

_WIDTH = 100
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """What students typed must not steer the terminal."""
    return _CONTROL.sub("?", text)


def note(text: str) -> None:
    click.echo(f"Note: {printable(text)}", err=True)


def hanging(start: str, text: str) -> None:
    """Wrap the text, with its later lines under its first."""
    wrapper = textwrap.TextWrapper(
        _WIDTH, start, " " * len(start), break_long_words=False, break_on_hyphens=False
    )
    click.echo(wrapper.fill(printable(text)))


def headed(heading: str, lines: Iterable[str], width: int) -> None:
    """Lines in a column, with the heading beside the first."""
    for line in lines:
        hanging(f"  {heading:{width}}", line)
        heading = ""


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [header, *([" ".join(printable(cell).split()) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        text = "  ".join(map(str.ljust, line, widths)).rstrip()
        click.secho(text, bold=line is header)


@contextmanager
def progress(task: str) -> Iterator[Callable[[str], None]]:
    """A line that names the file in hand; silent when nobody is watching.

    It is no spinner, whose thread would keep workers from being forked.
    """

    def show(text: str) -> None:
        with suppress(OSError):  # only a terminal has a size
            width = (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1
            click.echo(f"\r{printable(text):{width}.{width}}\r", nl=False, err=True)

    show(task)
    try:
        yield lambda name: show(f"{task}: {name}")
    finally:
        show("")
