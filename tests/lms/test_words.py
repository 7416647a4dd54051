"""Short texts and essays in each LMS, and in the reports that come back."""

import json
import subprocess
import sys
from zipfile import ZipFile

import pytest
from lxml import etree

from exgen.errors import ExgenError
from tests.course import Course
from tests.in_words import AWKWARD, ESSAY, PROBLEMS, SECRETS, as_csv, build, to_review
from tests.lms.canvas_reader import Package, migrated_groups, parsed
from tests.lms.qti21_engine import Session
from tests.lms.quizzes import Quiz, located_by
from tests.lms.test_moodle import in_moodle

TYPED = {"Ridge Regression": 1, "ridge-regression": 1, AWKWARD: 1, "lasso": 0, "": 0}
TYPED[AWKWARD.replace("*", "asso ")] = 0  # Moodle's wildcard


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("words"))
    built = build(course, top="pool = 2", to="moodle,canvas,qti21")
    files = {path.name: path.read_bytes() for path in (course.out / "lms").iterdir()}
    ZipFile(course.out / "lms/qti21.zip").extractall(course.folder / "qti")
    return course, Quiz(built.manifest, files, built.notes)


def moodle_texts(built):
    """By the category's label, then the code."""
    texts = {}
    for question in parsed(built.files["moodle.xml"]):
        if question.get("type") == "category":
            own = texts.setdefault(question.findtext("*/text").split("/")[-1].split(".")[0], {})
        else:
            own[question.findtext("idnumber")] = question.findtext("questiontext/text")
    return texts


def responses(grades):
    return {part.label: part.response for part in grades.students[0].parts if part.response}


def test_the_steps_list_the_essays_and_the_differences(shared):
    steps = " ".join(shared[1].files["import-steps.html"].decode().split())
    assert steps.count("1b. A first check") == 2
    assert steps.count("A person must mark 1b and 2a.") == 3
    assert steps.count("For 1c, 1d and 3a, ") == 3
    assert steps.count("Each of 1b is drawn with numbers of its own") == 2


def test_a_moodle_report_is_marked_with_the_essays_own_variant(course):
    built = build(course, top="pool = 2")
    texts = moodle_texts(
        Quiz(None, {"moodle.xml": (course.out / "lms/moodle.xml").read_bytes()}, [])
    )
    one, other = built.manifest.problems[0].pool
    asked = [texts["1"][one.code], texts["1b"][other.code], *texts["2"].values()]
    cloze = f"part 1: {one.keys[0].answer}; part 2: Ridge regression; part 3: "
    cells = zip([*asked, *texts["3"].values()], [cloze, ESSAY, "-", "part 1: T-test"], strict=True)
    header = [f"{word} {n}" for n in "1234" for word in ("Question", "Response")]
    row = [cell for text, typed in cells for cell in (text.replace("<", " <"), typed)]
    grades = course.grade(
        as_csv(
            ["ID number", "Status", "Grade/12.00", *header],
            ["s1", "Finished", "Not yet graded", *row],
        )
    )
    assert course.scores()["s1"] == ("3", "review")
    assert responses(grades)["1b"] == ESSAY
    assert list(to_review(course)) == [("s1", "1b")]
    assert f"Compares {other.givens['a']} with" in to_review(course)["s1", "1b"]["reason"]


def test_a_canvas_report_is_marked(course):
    built = build(course, top="pool = 2", to="canvas")
    groups = Package((course.out / "lms/canvas.zip").read_bytes()).groups
    assert [(g.items[0].kind[:5], g.points) for g in groups] == [
        ("fill_", 3),
        ("essay", 4),
        ("essay", 4),
        ("fill_", 1),
    ]
    for typed, credit in TYPED.items():
        assert 3 * groups[0].items[0].share(["", typed, ""]) == credit
    header = [cell for g in groups for cell in (f"7: {g.items[0].text}", g.points)]
    number = built.manifest.problems[0].pool[0].keys[0].answer
    row = [f"{number},ridge regression,a\\, b", 2, ESSAY, 0, "", 0, "t-test", 1]
    grades = course.grade(as_csv(["name", "id", "sis_id", *header], ["", "9", "s1", *row]))
    assert course.scores()["s1"] == ("3", "review")
    assert (responses(grades)["1b"], responses(grades)["1d"]) == (ESSAY, "a, b")


def test_no_question_shows_a_rubric(shared):
    course, built = shared
    shown = [text for own in moodle_texts(built).values() for text in own.values()]
    shown += [item.text for g in Package(built.files["canvas.zip"]).groups for item in g.items]
    for file in (course.folder / "qti").glob("item*.xml"):
        shown.append(file.read_text("utf-8"))
        item = parsed(file.read_bytes())
        seen = "".join(t for e in item.xpath("itemBody|modalFeedback") for t in e.itertext())
        assert [secret for secret in SECRETS if secret in seen] == []
    assert len(shown) == 16
    assert [secret for secret in SECRETS[3:] if secret in "".join(shown)] == []


def test_a_dropped_essay_is_not_asked(course):
    build(course, PROBLEMS.replace("weights = { why = 4 }", "drop = ['why']"))
    assert b"1b. " not in (course.out / "lms/moodle.xml").read_bytes()


@pytest.mark.parametrize("to", ["moodle", "canvas"])
def test_exercises_whose_essays_cannot_be_drawn_together_are_refused(course, to):
    with pytest.raises(ExgenError, match=r"problem 1: .*leave moodle-quiz, moodle and canvas out"):
        build(course, '[[problem]]\nexercise = ["mixed.py", "terms.py"]', to=to)


def qti_trials(shared):
    course, built = shared
    variant = built.manifest.problems[0].pool[0]
    file = course.folder / f"qti/item1_{variant.code}.xml"
    for typed, credit in TYPED.items():
        given = {"ratio": float(variant.keys[0].answer), "why": ESSAY, "method": typed or None}
        yield file, given, 1 + credit


def test_a_qti_item_holds_the_essay_beside_the_numbers(shared):
    for file, given, score in qti_trials(shared):
        values = Session(etree.parse(file).getroot(), given).values
        assert (values["SCORE"], values["why-outcome"]) == (pytest.approx(score), "why-is-referred")


def test_taos_engine_marks_short_text(shared, tmp_path):
    sdk, judges = located_by("EXGEN_QTI_SDK", "qti-sdk"), located_by("EXGEN_JUDGES", "qti21.php")
    trials = list(qti_trials(shared))
    asked = [{"item": str(file), "responses": given} for file, given, _ in trials]
    (alone,) = (shared[0].folder / "qti").glob("item2_*.xml")
    asked.append({"item": str(alone), "responses": {"answer": ESSAY}})
    (tmp_path / "attempts.json").write_text(json.dumps(asked))
    command = ["php", judges / "qti21.php", sdk, tmp_path / "attempts.json"]
    results = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert [each["SCORE"] for each in results] == pytest.approx([*(s for *_, s in trials), 0])


def test_a_real_moodle_takes_essays_and_marks_short_text(shared, tmp_path):
    built = shared[1]
    name = f"A first check {built.manifest.problems[0].pool[0].code}"
    tried = [{"question": name, "parts": ["", typed, ""]} for typed in TYPED]
    found = in_moodle(tmp_path, built, tried)
    assert found["marks"] == pytest.approx(list(TYPED.values()))
    assert [(q["category"], q["type"], q["mark"]) for q in found["questions"][1:]] == [
        ("1. A first check", "multianswer", 3),
        *[("1b. A first check", "essay", 4)] * 2,
        ("2. Written question", "essay", 4),
        ("3. Terms", "multianswer", 1),
    ]


def test_instructures_tool_converts_essays_and_short_text(shared, tmp_path):
    tool = located_by("EXGEN_MIGRATION_TOOL", "a copy of QTIMigrationTool") / "migrate.py"
    ZipFile(shared[0].out / "lms/canvas.zip").extractall(tmp_path / "in")
    options = ["--ucvars", "--nogui", "--overwrite", "--cpout=out", "in"]
    subprocess.run([sys.executable, tool, *options], cwd=tmp_path, check=True, capture_output=True)
    assert migrated_groups(tmp_path / "out") == Package(shared[1].files["canvas.zip"]).groups
