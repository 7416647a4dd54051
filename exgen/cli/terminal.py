"""Notes, tables and progress on the terminal."""

import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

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
    """A spinner that names the file in hand; silent when nobody is watching."""
    if not sys.stderr.isatty():
        yield lambda name: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(task) as status:
        yield lambda name: status.update(Text(f"{task}: {name}"))
