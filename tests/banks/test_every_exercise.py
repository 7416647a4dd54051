"""Each built-in exercise is described, passes its check, and goes once through every format."""

import re
import subprocess
import sys
from functools import cache
from zipfile import ZipFile

import pytest
from lxml import etree

import exgen
from exgen.authoring.bank import Bank
from exgen.authoring.facts import TOPICS
from exgen.exporters.compose import Composer
from exgen.exporters.formats import FORMATS
from exgen.exporters.web import sheet
from exgen.tools.contents import contents
from tests.built_in import EVERY
from tests.course import Course, exercise
from tests.web.pages import page, problem, right_answers, table, with_another_key, words

every_exercise = pytest.mark.parametrize("name", EVERY)


def markup_left_in(path):
    main = page(path).find(".//main")
    etree.strip_elements(main, "code", with_tail=False)
    return re.findall(r"\{\{\w*|\\[a-z(]+|\*\*", words(main))


@every_exercise
def test_the_catalogue_has_its_facts(name):
    facts, cases = exercise(name).facts, exercise(name).case_list
    assert exercise(name).name == name
    assert facts.topic == name.split(".")[0] and facts.topic in TOPICS
    assert facts.order and facts.level and facts.minutes and facts.assumes
    assert 0 < len(facts.summary) <= 110
    assert set(facts.cases) == set(cases) and all(facts.cases.values())
    assert not re.search(r"[$\\]", " ".join([facts.summary, facts.assumes, *facts.cases.values()]))


def test_the_contents_read_from_the_files_are_what_running_them_gives():
    assert sorted(contents(Bank())) == [
        (name, exercise(name).definition.title, exercise(name).facts) for name in EVERY
    ]


def test_loading_the_bank_loads_no_oracle_s_library():
    code = "import sys; from exgen.authoring.bank import Bank; list(Bank()); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"scipy", "sklearn", "statsmodels", "pandas"} & set(loaded.stdout.split())


@every_exercise
def test_it_passes_its_check_with_every_key_verified(name):
    (report,) = exgen.check(name, count=100).reports
    assert [f for f in report.findings if f.severity == "fault"] == []
    assert report.status == "ok"
    if exercise(name).definition.worked_parts:
        assert report.oracle_variants >= 100
    if report.carried:
        kinds = report.carried.kinds
        assert report.carried.share > 0.65
        assert kinds.get("sign", 1) == kinds.get("power of ten", 1) == 1


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    @cache
    def build(name):
        course = Course(tmp_path_factory.mktemp("every"))
        data = "data = true" if exercise(name).definition.data else ""
        return course, course.build(problem(name, data), ["s1"], "pool = 2", to=FORMATS).manifest

    return build


@every_exercise
def test_it_goes_through_every_format_and_its_key_earns_full_marks(built, name):
    course, manifest = built(name)
    (issued,), (asked,) = manifest.sheets, manifest.problems
    for file in ("handouts/s1.pdf", "solutions/s1.pdf"):
        assert (course.out / file).read_bytes().startswith(b"%PDF")
    assert not markup_left_in(course.out / "handouts/s1.html")

    banks = [(course.out / "lms/moodle.xml").read_bytes()]
    for package in ("canvas.zip", "qti21.zip"):
        with ZipFile(course.out / "lms" / package) as archive:
            files = [archive.read(n) for n in archive.namelist() if n.endswith(".xml")]
        assert all(len(etree.fromstring(file)) for file in files)
        banks.append(b"".join(files))
    assert all(v.code.encode() in bank for v in asked.pool for bank in banks)

    answers = right_answers(issued)
    (result,) = course.grade(table({"s1": answers})).students
    credits = {label: p.mark.credit for label, p in zip(answers, result.parts, strict=True)}
    parts = zip(answers, exercise(name).definition.parts, strict=True)
    assert {credits[label] for label, part in parts if part.kind != "written"} <= {1}
    assert not markup_left_in(course.graded / "feedback/s1.html")


@every_exercise
def test_its_handout_is_the_same_whatever_its_key(built, name):
    _, manifest = built(name)
    composer, (issued,) = Composer(manifest), manifest.sheets

    def handout(one):
        return list(sheet.files(composer.layout, composer.sheet(one)))

    assert handout(issued) == handout(with_another_key(issued))
