"""A scratch course, driven as an instructor would drive it."""

import csv
from dataclasses import replace
from functools import cache

from click.testing import CliRunner

import exgen
from exgen.authoring.bank import Bank
from exgen.cli import main
from exgen.exporters.compose import ProblemComposer
from exgen.generator.peers import draw_peers
from exgen.generator.request import narrow
from exgen.grading.marking.marker import Marker
from exgen.model.settings import PolicySettings
from exgen.tools.catalogue import sample

ONE_ACTIVE = '[[problem]]\nexercise = "lasso.one_active"\n'
TEXTBOOK = ONE_ACTIVE + "set = { rho = 0.90, c1 = 0.80, c2 = 0.73, lam = 0.20 }\n"

exercise = cache(Bank().find)


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def variants(name, case=None, seed="tests", count=1, **givens):
    """Exactly `count`, so that no loop over them passes for want of any."""
    drawn = sample(exercise(name), case, givens, str(seed), count, lambda note: None)
    assert len(drawn) == count
    return drawn


@cache
def marker(name):
    definition = exercise(name).definition
    peers = {definition.name: draw_peers(narrow(exercise(name), {}), {})}
    problem = replace(ProblemComposer.alone(definition).issued, peers=peers)
    return Marker(definition, problem, PolicySettings())


def marks(variant, **answers):
    found = marker(variant.exercise).mark(variant, {p: str(a) for p, a in answers.items()})
    return {key.id: mark for key, mark in zip(variant.keys, found, strict=True)}


def outcomes(variant, **answers):
    return [
        str(mark.outcome) for part, mark in marks(variant, **answers).items() if part in answers
    ]


class Course:
    def __init__(self, folder):
        self.folder = folder
        self.assignment = folder / "homework.toml"
        self.out = folder / "out"
        self.graded = self.out / "graded"

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="")
        return path

    def set_up(self, problems=ONE_ACTIVE, students=("s1", "s2", "s3"), top="pool = 4", seed="k"):
        roster = 'roster = "roster.csv"' if students else ""
        rows = "".join(f"{s},Student {s},{n}@example.com\n" for n, s in enumerate(students))
        self.write("roster.csv", f"id,name,email\n{rows}")
        title = "" if "title =" in top else 'title = "Homework"'
        self.write(self.assignment.name, f'{title}\nseed = "{seed}"\n{roster}\n{top}\n{problems}')

    def build(self, *arguments, to="moodle", reissue=False, **options):
        self.set_up(*arguments, **options)
        return self.rebuild(to=to, reissue=reissue)

    def rebuild(self, to="moodle", **options):
        return exgen.build(self.assignment, to=to, out=self.out, **options)

    def grade(self, text, **options):
        """Each text stands alone, whoever an earlier one had."""
        options.setdefault("allow_missing", True)
        return exgen.grade(self.out, self.write("responses.csv", text), **options)

    def key(self):
        return read_csv(self.out / "key.csv")

    def givens(self):
        return {(r["student"], r["part"]): r["givens"] for r in self.key() if r["student"]}

    def codes(self):
        return {row["student"]: row["code"] for row in self.key() if row["student"]}

    def scores(self):
        rows = read_csv(self.graded / "scores.csv")
        return {row["student"]: (row["points"], row["status"]) for row in rows}
