"""Time whole exgen commands, beside R/exams where it is installed.

Usage: python benchmarks/run.py [JOB]... [--scale 0.1] [--no-peer]
"""

import csv
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import click

PEER = Path(__file__).resolve().parent / "peer"
THREE = ("lasso.one_active", "lasso.two_active", "stepwise.forced")
OTHERS = ("lasso.solve", "lasso.switch", "stepwise.threshold")  # the costliest, all with figures
THIRTY_PARTS = (*THREE, "lasso.switch", "stepwise.reversal", "stepwise.first_step", THREE[0])


def afresh(folder: Path, run: int) -> None:
    shutil.rmtree(folder / "out", ignore_errors=True)


class Job(NamedTuple):
    size: int  # variants a problem, or students
    prepare: Callable[[Path, int], list[str]]  # returns the command to time
    peer: str = ""  # the same job in R
    before: Callable[[Path, int], None] = afresh  # each run, given its number; not timed


def assignment(
    folder: Path, exercises: tuple[str, ...], students: int, pool: int, figures: bool = True
) -> str:
    rows = (f"s{n:05},Student {n},s{n}@example.com\n" for n in range(students))
    (folder / "roster.csv").write_text("id,name,email\n" + "".join(rows))
    lines = ['title = "Benchmark"', 'seed = "benchmark"', f"pool = {pool}"]
    lines += ["figures = false"] * (not figures)
    lines += ['roster = "roster.csv"'] * bool(students)
    lines += [f'[[problem]]\nexercise = "{name}"' for name in exercises]
    (folder / "a.toml").write_text("\n".join(lines))
    return "a.toml"


def bank(
    to: str, folder: Path, size: int, *, of: tuple[str, ...] = THREE, figures: bool = True
) -> list[str]:
    return ["build", assignment(folder, of, 0, size, figures), "--to", to, "--out", "out"]


def sheets(
    options: str, folder: Path, size: int, *, of: tuple[str, ...] = THREE, figures: bool = True
) -> list[str]:
    return ["build", assignment(folder, of, size, 50, figures), "--out", "out", *options.split()]


def grading(folder: Path, size: int, *, figures: bool = True) -> list[str]:
    written = assignment(folder, THIRTY_PARTS, size, 1, figures)
    exgen(folder, ["build", written, "--to=moodle", "--out=b"])
    exgen(folder, ["simulate", "b"])
    return ["grade", "b", "b/simulated-responses.csv", "--out", "out"]


def graded(folder: Path, size: int) -> list[str]:
    exgen(folder, command := grading(folder, size))
    return command


def decide(folder: Path, run: int) -> None:
    """One more decision, typed into review.csv."""
    with (folder / "out" / "review.csv").open("r+", newline="") as file:
        header, *_ = csv.reader(file)
        row = {"student": f"s{run:05}", "part": "1a", "points": "0.25"}
        csv.DictWriter(file, header).writerow(row)


def plain(command: str) -> Job:
    return Job(0, lambda folder, size: command.split())


_MOODLE = "exams2moodle(f, n, dir = 'r')"
_QTI, _PDF = "exams2qti21(f, n, dir = 'r')", "exams2pdf(f, n, dir = 'r', template = both)"
JOBS = {
    "moodle": Job(1000, partial(bank, "moodle"), _MOODLE),
    "moodle-no-figures": Job(1000, partial(bank, "moodle", figures=False), _MOODLE),
    "moodle-others": Job(1000, partial(bank, "moodle", of=OTHERS)),
    "qti21": Job(1000, partial(bank, "qti21"), _QTI),
    "qti21-no-figures": Job(1000, partial(bank, "qti21", figures=False), _QTI),
    # R/exams refuses one of the three for Canvas, so its QTI 2.1 time stands in.
    "canvas": Job(1000, partial(bank, "canvas"), _QTI),
    "canvas-no-figures": Job(1000, partial(bank, "canvas", figures=False), _QTI),
    "pdf": Job(300, partial(sheets, "--to pdf"), _PDF),
    "pdf-no-figures": Job(300, partial(sheets, "--to pdf", figures=False), _PDF),
    "pdf-others": Job(300, partial(sheets, "--to pdf", of=OTHERS)),
    "html": Job(300, partial(sheets, "--to html")),
    "all-formats": Job(300, partial(sheets, ""), _PDF),
    "latex-engine": Job(300, partial(sheets, "--to pdf --engine latex"), _PDF),
    "grade": Job(1000, grading),
    "grade-no-figures": Job(1000, partial(grading, figures=False)),
    "regrade": Job(1000, graded, before=decide),
    "help": plain("--help"),
    "list": plain("list"),
    "show": plain("show lasso.one_active"),
    "preview": plain("preview lasso.switch --no-open"),
    "check": plain("check"),
}


def timed(folder: Path, command: list[str]) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True)
    if done.returncode:
        raise click.ClickException(f"{' '.join(command)}\n{done.stderr.decode(errors='replace')}")
    return time.perf_counter() - start


def exgen(folder: Path, arguments: list[str]) -> float:
    return timed(folder, [sys.executable, "-m", "exgen", *arguments])


@cache
def r_exams(call: str, size: int) -> float:
    script = (
        "library(exams); options(exams_tex = 'tools'); set.seed(1); dir.create('r'); "
        f"f <- Sys.glob('{PEER.as_posix()}/*.Rmd'); n <- {size}; both <- c('exam', 'solution'); "
    )
    with tempfile.TemporaryDirectory() as folder:
        return timed(Path(folder), ["Rscript", "-e", script + call])


def has_r_exams() -> bool:
    command = ["Rscript", "-e", "library(exams)"]
    found = shutil.which("Rscript")
    return bool(found) and not subprocess.run(command, capture_output=True).returncode


@click.command()
@click.argument("jobs", nargs=-1, type=click.Choice(list(JOBS)))
@click.option("--scale", default=1.0, help="Multiply every job's size.")
@click.option("--runs", default=5, help="exgen's time is the median of this many runs.")
@click.option("--peer/--no-peer", default=True, help="Run R/exams too, once a job.")
def main(jobs: tuple[str, ...], scale: float, runs: int, peer: bool) -> None:
    peer = peer and has_r_exams()
    click.echo(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    click.echo("| Job | Size | exgen | R/exams | Ratio |\n|---|--:|--:|--:|--:|")
    for name in jobs or JOBS:
        job = JOBS[name]
        size = max(round(job.size * scale), 1) if job.size else 0
        with tempfile.TemporaryDirectory() as scratch:
            arguments, times = job.prepare(Path(scratch), size), []
            for run in range(runs):
                job.before(Path(scratch), run)
                times.append(exgen(Path(scratch), arguments))
        ours = statistics.median(times)
        theirs = r_exams(job.peer, size) if peer and job.peer else 0
        beside = f"{theirs:.1f} s | {theirs / ours:.0f}×" if theirs else "|"
        click.echo(f"| {name} | {size or ''} | {ours:.2f} s | {beside} |")


if __name__ == "__main__":
    main()
