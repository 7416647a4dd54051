"""What the package holds: valid files that name each other, the test's settings, and feedback."""

import os
import re
import subprocess
import sys
from functools import cache
from pathlib import Path
from zipfile import ZipFile

import pytest
from lxml import etree

from exgen.exporters.compose import Composer
from exgen.exporters.lms import qti21
from tests.course import ONE_ACTIVE, TEXTBOOK
from tests.lms.qti21_engine import QTI, Session
from tests.lms.qti21_package import BUILT_IN, OPERATORS, SAMPLES, Package

CLASHES = f"[[problem]]\nexercise = '{SAMPLES / 'clashes.py'}'\n"
ATTACHMENTS = f"[[problem]]\nexercise = '{SAMPLES / 'attachments.py'}'\ndata = true\n"
ONE_OF = '[[problem]]\nexercise = ["lasso.two_active", "stepwise.first_step"]\npoints = 2.5\n'
SETTINGS = r"""
title = "A <b> & {c} %s \u0001"
instructions = "Work <alone>.\n\nGood luck & all."
pool = 4
attempts = 2
time_limit = 45
"""
PROBLEMS = BUILT_IN | {"operators": OPERATORS, "clashes": CLASHES, "attachments": ATTACHMENTS}
every_problem = pytest.mark.parametrize("name", PROBLEMS)


@cache
def schema(name):
    if not (folder := os.environ.get("EXGEN_SCHEMAS")):
        pytest.skip("EXGEN_SCHEMAS does not name a folder with the QTI 2.1 schemas")
    return etree.XMLSchema(file=str(Path(folder, name)))


def find(element, path):
    return element.xpath(path, namespaces=QTI)


def words(element):
    return "".join(element.itertext())


def feedback_shown(package, **answers):
    shown = package.session(**answers).values["FEEDBACKMODAL"]
    boxes = find(package.item(package.variants()[0]), "q:modalFeedback")
    return {box.get("title"): words(box) for box in boxes if box.get("identifier") in shown}


@every_problem
def test_every_file_is_valid(course, name):
    qti, packaging = schema("qtiv2p1/imsqti_v2p1.xsd"), schema("imscp_v1p1.xsd")
    package = Package(course, PROBLEMS[name], SETTINGS.replace("pool = 4", "pool = 12"))
    assert len(package.items) == 12
    for document in (package.test, *package.items.values()):
        qti.assertValid(document)
    packaging.assertValid(package.read("imsmanifest.xml"))


@every_problem
def test_an_item_is_named_by_its_code_and_its_stated_answers_earn_full_marks(course, name):
    package = Package(course, PROBLEMS[name], "pool = 3")
    for variant in package.variants():
        item = package.item(variant)
        title = package.manifest.exercises[variant.exercise].title
        assert item.get("title") == f"{title} {variant.code}"
        assert words(*find(item, "q:itemBody")).endswith(f"Variant {variant.code}")
        names = find(item, "(q:responseDeclaration | q:outcomeDeclaration | .//q:simpleChoice)")
        assert len({named.get("identifier") for named in names}) == len(names)
        assert max(map(len, find(item, "q:modalFeedback/@identifier"))) <= 32
        values = Session(item, Session(item, {}).right).values
        assert values["SCORE"] == values["MAXSCORE"] > 0


def test_options_keep_their_order_and_letters(course):
    package = Package(course, OPERATORS, "pool = 6")
    for variant in package.variants():
        for key in (key for key in variant.keys if key.options):
            path = f".//q:choiceInteraction[@responseIdentifier='{key.id}'][@shuffle='false']/*"
            shown = [(c.get("identifier"), c.text[0]) for c in find(package.item(variant), path)]
            assert shown == [(f"{key.id}_{o}", "ABCDEF"[at]) for at, o in enumerate(key.options)]


def test_the_manifest_lists_every_file_and_the_test_needs_every_item(course):
    package = Package(course, ATTACHMENTS + ONE_OF, "pool = 4")
    test, *items = package.read("imsmanifest.xml").iterfind(".//{*}resource")
    listed = [file.get("href") for each in (test, *items) for file in each.iterfind("{*}file")]
    assert sorted([*listed, "imsmanifest.xml"]) == sorted(package.names)
    assert all(re.fullmatch(r"[a-z][\w-]*\.[a-z]+", name, re.ASCII) for name in package.names)
    needed = [each.get("identifierref") for each in test.iterfind("{*}dependency")]
    assert needed == [item.get("identifier") for item in items]
    assert needed == [item.get("identifier") for item in package.items.values()]
    for resource in items:
        own, *linked = (file.get("href") for file in resource)
        assert sorted(find(package.items[own], ".//q:img/@src | .//q:a/@href")) == sorted(linked)


def test_the_data_is_linked_from_the_question_and_the_figure_from_the_solution(course):
    package = Package(course, ATTACHMENTS)
    (variant,) = package.variants()
    (data,) = find(package.item(variant), "q:itemBody//q:a/@href")
    assert len((package.folder / data).read_text().splitlines()) == int(variant.givens["n"]) + 1
    (image,) = find(package.item(variant), ".//q:img")
    assert find(image, "ancestor::q:modalFeedback/@identifier") == ["worked-solution"]
    assert image.get("alt").startswith("The “unit” square & r < 1")
    assert package.read(image.get("src")).tag.endswith("svg")


def test_the_test_draws_one_item_a_problem_and_takes_one_submission(course):
    package = Package(course, ONE_ACTIVE + ONE_OF, SETTINGS)
    test = package.test
    assert test.get("title").strip() == "A <b> & {c} %s"
    assert find(test, ".//q:rubricBlock/q:p/text()") == ["Work <alone>.", "Good luck & all."]
    assert find(test, "q:timeLimits/@maxTime") == ["2700"]
    assert find(test, ".//q:itemSessionControl/@maxAttempts") == ["1"]
    assert find(test, "q:outcomeDeclaration[@identifier='MAXSCORE']//text()") == ["5.5"]
    for section in (sections := find(test, ".//q:assessmentSection")):
        assert find(section, "q:selection/@select") == ["1"]
        assert len(find(section, "q:assessmentItemRef")) == 4
    titles = {
        package.items[name].get("title").rsplit(" ", 1)[0] for name in find(sections[1], "*/@href")
    }
    assert len(titles) == 2

    to_do = " ".join(qti21.steps(Composer(package.manifest))[0])
    for fact in ("2 sections", "8 items", "5.5 points", "2 attempts", "45 minutes"):
        assert fact in to_do


def test_the_question_shows_no_answer(course):
    package = Package(course, TEXTBOOK)
    (body,) = find(package.item(package.variants()[0]), "q:itemBody")
    assert not re.search(r"0\.6|0\.19", etree.tostring(body, encoding="unicode"))
    assert "0.73" in [number.text for number in body.iter("{*}mn")]


def test_feedback_fits_the_outcome_of_each_part(course):
    package = Package(course, TEXTBOOK)
    assert list(feedback_shown(package, b1="0.6", resid2="0.19", kkt="holds")) == ["Solution"]
    shown = feedback_shown(package, b1="0.8", resid2="0.01", kkt="holds")
    advice = package.manifest.exercises["lasso.one_active"].feedback["no_shrinkage"]
    assert shown["Part (a)"].split()[:3] == advice.split()[:3]
    assert "your own earlier answers" in shown["Part (b)"]
    assert "0.1900" in shown["Solution"] and "Part (c)" not in shown


def test_an_imprecise_answer_is_told_why(course):
    givens = "set = { rho = 0.90, c1 = 0.80, c2 = 0.80, lam = 0.20 }"
    package = Package(course, BUILT_IN["lasso.two_active"] + givens)
    assert "fewer digits" in feedback_shown(package, b1="0.32")["Part (a)"]


def test_users_text_stays_text(course):
    package = Package(course, OPERATORS)
    (variant,) = package.variants()
    (body,) = find(package.item(variant), "q:itemBody")
    assert "{braces}, 100% of <b>this</b> & a table" in words(body)
    code = f'if (a < {variant.givens["a"]} && b) {{ print("%s ]]>") }}'
    assert find(body, ".//q:pre/q:code/text()") == [code]
    assert find(body, "(.//q:table)[1]/q:tbody/q:tr[1]/*[2]/text()") == [variant.givens["a"]]


def test_another_process_writes_the_same_bytes(course):
    Package(course, OPERATORS + ATTACHMENTS + ONE_OF, SETTINGS)
    again = course.folder / "again"
    command = [sys.executable, "-m", "exgen", "build", course.assignment, "--to=qti21"]
    elsewhere = os.environ | {"PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo", "LC_ALL": "C"}
    subprocess.run([*command, "--out", again], env=elsewhere, check=True, capture_output=True)
    assert (again / "lms/qti21.zip").read_bytes() == (course.out / "lms/qti21.zip").read_bytes()


@pytest.mark.parametrize("attempts", [1, 2])
def test_a_solution_is_shown_only_if_the_test_cannot_be_retaken(course, attempts):
    course.build(top=f"pool = 1\nattempts = {attempts}", students=(), to="qti21")
    with ZipFile(course.out / "lms/qti21.zip") as archive:
        (item,) = (archive.read(name) for name in archive.namelist() if name.startswith("item"))
        figures = [name for name in archive.namelist() if name.endswith(".svg")]
    assert (b"Method." in item) == bool(figures) == (attempts == 1)
    assert not any(course.key()[0]["code"] in name for name in figures)
