"""`practice`."""

from typing import Any

import click

import exgen
from exgen.cli.options import PATH
from exgen.cli.terminal import note, progress


@click.command()
@click.argument("targets", nargs=-1, required=True, metavar="ASSIGNMENT|EXERCISE...")
@click.option("--out", type=PATH, help="The page, or its folder. Default: output/.")
@click.option("--open/--no-open", default=True, help="Whether to open the page in a browser.")
@click.option("--count", default=50, show_default=True, help="How many variants a problem.")
@click.option("--roster", type=PATH, help="The class, in place of the assignment's roster.")
@click.option("--build", type=PATH, multiple=True, help="A build elsewhere, to avoid its numbers.")
@click.option("--same-questions", is_flag=True, help="Include problems that have no numbers.")
def practice(targets: tuple[str, ...], **options: Any) -> None:
    """Write one offline page on which students practise, with marks and solutions."""
    with progress("Dealing"):
        written = exgen.practice(*targets, **options)
    click.echo(f"Wrote {written.file}. It works offline: post it anywhere.")
    for text in written.notes:
        note(text)
