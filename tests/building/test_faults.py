"""Runs that are killed, interrupted, out of disk or side by side lose nothing."""

import errno
import os
import random
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import pytest

import exgen
from exgen.files.output import writing
from tests.course import TEXTBOOK, Course, run
from tests.grading.instructor import RIGHT, UNREADABLE, WRONG, answers, decide, review

CLASS = answers(s1=RIGHT, s2=UNREADABLE, s3=WRONG)
DISK_FULL = OSError(errno.ENOSPC, "No space left on device")


class Job:
    """A command that is about to replace most of a folder that it wrote before."""

    def __init__(self, course, command):
        self.course, self.command = course, command
        course.build(TEXTBOOK, ["s1", "s2", "s3"], to="moodle,html")
        if command == "build":
            course.set_up(TEXTBOOK + "points = 6", ["s1", "s4"])
            self.arguments = [course.assignment, "--to", "moodle,html", "--out", course.out]
            self.records = ["manifest.json"]
        else:
            course.grade(CLASS)
            decide(course, "s1", "1a", points="0")
            course.grade(CLASS)
            decide(course, "s1", "1a", points="")
            decide(course, "s2", "1b", points="0.5")
            decide(course, "s3", "1b", points="0.25", comment="Added by hand")
            late = course.write("responses.csv", answers(s1=RIGHT, s2=UNREADABLE))
            self.arguments = [course.out, late, "--gradebook", course.folder / "roster.csv"]
            self.arguments.append("--allow-missing")
            self.records = ["manifest.json", "graded/review.csv"]
        self.start = shutil.copytree(course.out, course.folder / "start")
        self.before = self.files()
        assert self.run().exit_code == 0
        self.after = self.files()
        self.reset()

    def run(self):
        return run(self.command, *self.arguments)

    def spawn(self):
        command = [sys.executable, "-m", "exgen", self.command, *map(str, self.arguments)]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

    def reset(self, state=None):
        shutil.rmtree(self.course.out)
        shutil.copytree(state or self.start, self.course.out)

    def files(self):
        out = self.course.out
        paths = (path for path in out.rglob("*") if path.is_file() and ".exgen" not in path.parts)
        return {path.relative_to(out).as_posix(): path.read_bytes() for path in paths}

    def recover(self):
        """Each file is the old one or the new one, and the next run finishes the work."""
        left = self.files()
        assert set(self.records) <= set(left)
        for name, content in left.items():
            assert content in (self.before.get(name), self.after.get(name)), name
        history = Path("graded/.exgen/marks.json")
        unrecorded = self.command == "build" or (
            (self.course.out / history).read_bytes() == (self.start / history).read_bytes()
        )
        assert self.run().exit_code == 0
        now = self.files()
        assert set(now) == set(self.after)
        # Once a run is on record, the next has no changes to report.
        for name in now if unrecorded else set(now) - {"graded/changes.csv", "graded/report.html"}:
            assert now[name] == self.after[name], name


@pytest.fixture(params=["build", "grade"])
def job(request, course):
    return Job(course, request.param)


@contextmanager
def before_each_write(action):
    def watched(function):
        def call(*arguments, **options):
            action()
            return function(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in ("write_bytes", "replace", "rename", "unlink"):
            patch.setattr(Path, name, watched(getattr(Path, name)))
        patch.setattr(os, "fsync", watched(os.fsync))
        yield


def test_a_kill_between_any_two_writes_loses_nothing(job):
    states = []

    def keep_what_a_kill_would_leave():
        target = job.course.folder / f"state-{len(states)}"
        states.append(shutil.copytree(job.course.out, target, ignore=lambda *_: ["lock"]))

    with before_each_write(keep_what_a_kill_would_leave):
        job.run()
    assert len(states) > 15
    for state in states:
        job.reset(state)
        job.recover()


@pytest.mark.parametrize(
    ("fault", "message"), [(DISK_FULL, "room on the disk"), (KeyboardInterrupt(), "Aborted")]
)
def test_a_full_disk_or_an_interrupt_at_any_write_loses_nothing(job, fault, message):
    for moment in count():
        writes = count()

        def fail(writes=writes, moment=moment):
            if next(writes) == moment:
                raise fault

        job.reset()
        with before_each_write(fail):
            result = job.run()
        if result.exit_code == 0:
            break
        assert message in result.stderr
        assert not (job.course.out / ".exgen/staging").exists()
        job.recover()
    assert moment > 15


def test_a_real_kill_at_a_random_moment_loses_nothing(job):
    folder = job.course.graded if job.command == "grade" else job.course.out
    moments = random.Random(0)
    for _ in range(3):
        job.reset()
        with job.spawn() as process:
            staging, enough = folder / ".exgen/staging", moments.randrange(1, 7)
            while process.poll() is None and len(list(staging.glob("*"))) < enough:
                time.sleep(0.0005)
            time.sleep(moments.random() / 200)
            process.kill()
        job.recover()


def test_a_second_run_is_turned_away_and_disturbs_nothing(job):
    folder = job.course.graded if job.command == "grade" else job.course.out
    with writing(folder, print) as output:
        output.add("first", [("first.txt", b"whole")])
        with job.spawn() as process:
            assert b"another exgen is writing here" in process.stderr.read()
        assert (process.returncode, job.files()) == (1, job.before)
        (written,) = output.commit([])
    assert written.read_bytes() == b"whole"


def test_two_runs_started_together_leave_one_whole_result(job):
    with job.spawn() as first, job.spawn() as second:
        errors = [process.stderr.read() for process in (first, second)]
    assert 0 in (first.returncode, second.returncode)
    assert not any(b"Traceback" in error for error in errors)
    if first.returncode or second.returncode:
        job.recover()
    else:  # One had finished before the other asked for the folder.
        left = job.files()
        job.reset()
        assert [job.run().exit_code for _ in range(2)] == [0, 0]
        assert left == job.files()


def test_a_decision_saved_while_grading_runs_is_not_overwritten(course):
    course.build(TEXTBOOK)
    course.grade(CLASS)
    with pytest.raises(exgen.ExgenError, match="saved while grading ran"):
        course.grade(CLASS, progress=lambda name: _save_late(course, name))
    assert review(course)[0]["points"] == "1"
    assert course.grade(CLASS).students[1].points == 3


def _save_late(course, name):
    if name == "report.html":
        decide(course, "s2", "1b", points="1")


def test_a_file_held_open_on_windows_is_named(course, monkeypatch):
    course.build(TEXTBOOK)
    course.grade(CLASS)
    replace = Path.replace

    def refuse(draft, path):
        if path.name == "scores.csv":
            raise PermissionError(errno.EACCES, "Access is denied", str(draft), None, str(path))
        return replace(draft, path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", refuse)
        with pytest.raises(exgen.ExgenError, match=r"scores.csv: .* has the file open"):
            course.grade(answers(s1=WRONG, s2=UNREADABLE, s3=WRONG))
    (change,) = course.grade(answers(s1=WRONG, s2=UNREADABLE, s3=WRONG)).changes
    assert (change.before, change.after) == (3, 2)


def test_withdrawn_sheets_do_not_outlive_a_reissue_that_was_cut_short(course):
    course.build(to="latex,moodle")
    manifest = course.out / "manifest.json"
    old, sheets = manifest.read_bytes(), course.out / "latex/sheets"
    withdrawn = {path.read_bytes() for path in sheets.iterdir()}

    def stop_once_reissued():
        if manifest.read_bytes() != old:
            raise KeyboardInterrupt

    with before_each_write(stop_once_reissued), suppress(KeyboardInterrupt):
        course.build(to="latex,moodle", seed="another", reissue=True)
    assert {path.read_bytes() for path in sheets.iterdir()} == withdrawn
    course.rebuild(to="moodle")
    assert not list(sheets.glob("*"))
    assert (course.out / "manifest-1.json").read_bytes() == old


@pytest.mark.parametrize(
    "name", ["manifest.json", "graded/.exgen/marks.json", "graded/.exgen/decisions.json"]
)
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: content[: len(content) // 2], "it is damaged"),
        (
            lambda content: content.replace(b'"format":', b'"format":9', 1),
            "it was written by a new",
        ),
    ],
)
def test_a_damaged_or_newer_record_is_refused_by_name(tmp_path, name, damage, message):
    course = Course(tmp_path)
    course.build(TEXTBOOK)
    course.grade(CLASS)
    path = course.out / name
    path.write_bytes(content := damage(path.read_bytes()))
    assert f"{path}: {message}" in run("grade", course.out, tmp_path / "responses.csv").stderr
    assert path.read_bytes() == content
