"""Solve drawn variants in real R, and mark R's answers as a student's."""

import shutil
import subprocess
from collections import defaultdict

import pytest

from exgen.samples.written import sample_csv
from tests.course import exercise, marks, variants

PRELUDE = """answer <- function(number, parts) for (part in names(parts))
  cat(number, part, format(unname(parts[[part]]), digits = 15, scientific = FALSE), "\\n")
"""


def run_r(script, packages=()):
    """What the script prints. The test is skipped without R, or without one of the packages."""
    if not shutil.which("Rscript"):
        pytest.skip("needs R")
    load = "".join(f"if (!suppressMessages(require({p}))) quit(status = 77)\n" for p in packages)
    run = subprocess.run(["Rscript", "-"], input=load + script, text=True, capture_output=True)
    if run.returncode == 77:
        pytest.skip(f"needs R with {', '.join(packages)}")
    assert run.returncode == 0, run.stderr
    return run.stdout


def solved_in_r(solutions, count=10, packages=()):
    """For each exercise, `count` variants of each case with R's answers by part, from one run.

    A solution is R code that ends in a list of answers by part: a number, or an option's id.
    It sees each given by name, and each sample as a data frame.
    """
    drawn = [
        variant
        for name in solutions
        for case in list(exercise(name).case_list) or [None]
        for variant in variants(name, case, count=count)
    ]
    script = PRELUDE + "".join(
        f"answer({number}, local({{\n{_givens(v)}\n{solutions[v.exercise]}\n}}))\n"
        for number, v in enumerate(drawn)
    )
    answers = defaultdict(dict)
    for line in run_r(script, packages).splitlines():
        number, part, answer = line.split()
        answers[int(number)][part] = answer
    return {
        name: [(v, answers[number]) for number, v in enumerate(drawn) if v.exercise == name]
        for name in solutions
    }


def assert_full_marks(solved):
    """Each answer is right in itself, and not by follow-through."""
    for variant, answers in solved:
        assert answers
        typed = dict(answers)
        for key in variant.keys:
            if key.id in answers and not key.low:
                assert answers[key.id] == key.answer, (variant.givens, key.id)
                del typed[key.id]
        marked = marks(variant, **typed)
        for part in typed:
            assert str(marked[part].outcome) == "correct", (variant.givens, part, typed[part])


def _givens(variant):
    definition = exercise(variant.exercise).definition
    lines = [f"`{name}` <- {value}" for name, value in variant.givens.items()]
    for name, model in definition.samples.items():
        text = sample_csv(definition, variant, model).decode("utf-8-sig")
        lines.append(f'`{name}` <- read.csv(text = r"({text})")')
    return "\n".join(lines)
