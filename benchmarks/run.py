"""Time whole exgen commands, beside R/exams where it is installed.

Usage: python benchmarks/run.py [JOB]... [--scale 0.1] [--no-peer] [--release FOLDER] [--memory]
"""

import compileall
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
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import click

ROOT = Path(__file__).resolve().parents[1]
PEER = ROOT / "benchmarks" / "peer"
THREE = ("lasso.one_active", "lasso.two_active", "stepwise.forced")
OTHERS = ("lasso.solve", "lasso.switch", "stepwise.threshold")  # all with figures
COSTLIEST = ("inference.normal", "regression.residuals", "inference.proportion")
THIRTY_PARTS = (*THREE, "lasso.switch", "stepwise.reversal", "stepwise.first_step", THREE[0])
TEN = (*THIRTY_PARTS, *OTHERS)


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


def grading(
    folder: Path, size: int, *, of: tuple[str, ...] = THIRTY_PARTS, figures: bool = True
) -> list[str]:
    written = assignment(folder, of, size, 1, figures)
    exgen(folder, ["build", written, "--to=moodle", "--out=b"])
    exgen(folder, ["simulate", "b"])
    return ["grade", "b", "b/simulated-responses.csv", "--out", "out"]


def again(prepare: Callable[[Path, int], list[str]], folder: Path, size: int) -> list[str]:
    exgen(folder, command := prepare(folder, size))
    return command


def enrol(folder: Path, run: int) -> None:
    """One more student, in the middle of the roster."""
    rows = (folder / "roster.csv").read_text().splitlines()
    rows.insert(len(rows) // 2, f"new{run},Newcomer {run},new{run}@example.com")
    (folder / "roster.csv").write_text("\n".join(rows))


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
    "moodle-costliest": Job(1000, partial(bank, "moodle", of=COSTLIEST)),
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
    "add-student": Job(300, partial(again, partial(sheets, "")), before=enrol),
    "all-costliest": Job(300, partial(sheets, "", of=COSTLIEST)),
    "add-costliest": Job(300, partial(again, partial(sheets, "", of=COSTLIEST)), before=enrol),
    "latex-engine": Job(300, partial(sheets, "--to pdf --engine latex"), _PDF),
    "grade": Job(1000, grading),
    "grade-no-figures": Job(1000, partial(grading, figures=False)),
    "regrade": Job(1000, partial(again, grading), before=decide),
    "grade-costliest": Job(1000, partial(grading, of=COSTLIEST)),
    "help": plain("--help"),
    "list": plain("list"),
    "show": plain("show lasso.one_active"),
    "preview": plain("preview lasso.switch --no-open"),
    "check": plain("check"),
}
LARGE = {  # run only when named
    "large-build": Job(10_000, partial(sheets, "", of=TEN)),
    "large-add": Job(10_000, partial(again, partial(sheets, "--to html", of=TEN)), before=enrol),
    "large-grade": Job(10_000, partial(grading, of=TEN)),
}


def timed(folder: Path, command: list[str]) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True)
    if done.returncode:
        raise click.ClickException(f"{' '.join(command)}\n{done.stderr.decode(errors='replace')}")
    return time.perf_counter() - start


def exgen(folder: Path, arguments: list[str]) -> float:
    return timed(folder, [sys.executable, "-m", "exgen", *arguments])


def held_by_children(process: int) -> int:
    """In KiB, on Linux. Pages that processes share count once."""
    total = 0
    with suppress(OSError):  # it may end at any moment
        for listing in Path(f"/proc/{process}/task").glob("*/children"):
            for child in map(int, listing.read_text().split()):
                sizes = Path(f"/proc/{child}/smaps_rollup").read_text().partition("Pss:")[2]
                total += int([*sizes.split(), "0"][0]) + held_by_children(child)
    return total


def measured(job: Job, size: int, runs: int, tree: Path, memory: bool) -> tuple[float, int]:
    """The median time of the exgen in `tree`, and with `memory` its peak in MiB."""
    os.environ["PYTHONPATH"] = str(tree.resolve())
    for package in ("exgen", "graders"):
        compileall.compile_dir(tree / package, quiet=1)  # as installing does
    times, peak = [], 0
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as thread:
        arguments = job.prepare(Path(scratch), size)
        for run in range(runs):
            job.before(Path(scratch), run)
            running = thread.submit(exgen, Path(scratch), arguments)
            while memory and not wait([running], timeout=0.2).done:
                peak = max(peak, held_by_children(os.getpid()))
            times.append(running.result())
    return statistics.median(times), peak // 1024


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
@click.argument("jobs", nargs=-1, type=click.Choice([*JOBS, *LARGE]))
@click.option("--scale", default=1.0, help="Multiply every job's size.")
@click.option("--runs", default=5, help="exgen's time is the median of this many runs.")
@click.option("--peer/--no-peer", default=True, help="Run R/exams too, once a job.")
@click.option("--release", type=Path, help="Run the exgen that is unpacked in this folder too.")
@click.option("--memory", is_flag=True, help="Sample the memory of exgen and its workers.")
def main(
    jobs: tuple[str, ...], scale: float, runs: int, peer: bool, release: Path | None, memory: bool
) -> None:
    peer = peer and has_r_exams()
    click.echo(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    click.echo("| Job | Size | exgen | Release | R/exams |\n|---|--:|--:|--:|--:|")
    for name in jobs or JOBS:
        job = (JOBS | LARGE)[name]
        size = max(round(job.size * scale), 1) if job.size else 0
        ours, peak = measured(job, size, runs, ROOT, memory)
        earlier = 0.0
        with suppress(click.ClickException):  # it may lack the job's exercises
            earlier = measured(job, size, runs, release, False)[0] if release else 0
        theirs = r_exams(job.peer, size) if peer and job.peer else 0
        others = (f"{t:.2f} s ({t / ours:.1f}×)" if t else "" for t in (earlier, theirs))
        own = f"{ours:.2f} s" + f", {peak} MiB" * memory
        click.echo(f"| {name} | {size or ''} | {own} | {' | '.join(others)} |")


if __name__ == "__main__":
    main()
