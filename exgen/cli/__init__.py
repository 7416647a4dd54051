"""The `exgen` command: thin wrappers that import the library only once they run."""

import gc
import io
import os
import sys
from typing import Any

import click

from exgen.cli.authoring import check, new, preview
from exgen.cli.browse import list_, show
from exgen.cli.building import build, init
from exgen.cli.grading import grade, review, simulate
from exgen.cli.packing import pack
from exgen.cli.practising import practice
from exgen.errors import ExgenError
from exgen.garbage import seldom_collected


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            with seldom_collected():
                return super().invoke(ctx)
        except ExgenError as error:
            raise click.ClickException(str(error)) from None


@click.group(
    cls=_Commands,
    commands=[
        init,
        list_,
        show,
        build,
        pack,
        practice,
        grade,
        review,
        simulate,
        new,
        check,
        preview,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="exgen-stats")
def main() -> None:
    """Give each student a different statistics homework, and mark their answers."""


def run() -> None:
    """The program, which has the process to itself."""
    # numpy would start threads for linear algebra that is never done.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write to a file or pipe in a code page that has no Greek letters.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        main()
    finally:
        gc.freeze()  # Nothing is worth collecting on the way out.
