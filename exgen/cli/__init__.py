"""The `exgen` command: thin wrappers that import the library only once they run."""

import io
import sys
from typing import Any

import click

from exgen.cli.authoring import check, new, preview
from exgen.cli.browse import list_, show
from exgen.cli.course import build, init
from exgen.cli.marking import grade, simulate
from exgen.errors import ExgenError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        # A redirected stream on Windows cannot hold every name or Greek letter.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        try:
            return super().invoke(ctx)
        except ExgenError as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=_Commands, commands=[init, list_, show, build, grade, simulate, new, check, preview]
)
@click.help_option("-h", "--help")
@click.version_option(package_name="exgen-stats")
def main() -> None:
    """Give each student a different statistics homework, and mark their answers."""
