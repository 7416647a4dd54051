import re
import subprocess
import sys
from fractions import Fraction
from io import BytesIO
from string import ascii_lowercase
from zipfile import ZipFile

import pytest
from lxml import etree

from exgen.errors import ExgenError
from exgen.exporters.lms.canvas.spellings import number_spellings
from exgen.model.definition import NumberPart
from exgen.model.variant import Key, Landing
from graders import Outcome
from tests.course import TEXTBOOK
from tests.lms.attempts import letters, markers
from tests.lms.canvas_reader import Package, migrated_groups
from tests.lms.quizzes import PROBLEMS, located_by, problem, quiz

BLANKS, SEPARATE = "", 'canvas = "separate"'
TYPED = "fill_in_multiple_blanks_question"
ENDING = re.compile(r"Variant (\w+)(?: parts? ([a-z, ]+))?</small></p>$")

every_form = pytest.mark.parametrize("form", [BLANKS, SEPARATE], ids=["blanks", "separate"])
every_problem = pytest.mark.parametrize("name", PROBLEMS)


def package(problems, *settings, **options):
    return Package(quiz(problems, *settings, **options).files["canvas.zip"])


def items_of(read, variant):
    """Each group's item for a variant, and the places of the parts that it asks."""
    for group in read.groups:
        (item,) = (item for item in group.items if item.ident.endswith(variant.code))
        code, listed = ENDING.search(item.text).groups()
        assert code == variant.code
        asked = listed.split(", ") if listed else ["a"]
        assert [name[-1] for name in item.labels if name != "response1"] in ([], asked)
        yield group, item, [ascii_lowercase.index(letter) for letter in asked]


def entered(item, key, response):
    if not key.options:
        return response
    return ", ".join(letters(key, response)) if item.kind == TYPED else letters(key, response)


def expected(item, key, response, mark):
    """exgen's mark, but for the differences that the import steps list."""
    if item.kind == "multiple_answers_question":
        return mark.credit
    finer = not key.options and len(response.partition(".")[2]) > len(key.answer.partition(".")[2])
    if finer and item.kind == "numerical_question":
        rounded = round(Fraction(response), 4)
        return any(Fraction(low) <= rounded <= Fraction(high) for low, high in key.windows)
    return mark.outcome is Outcome.CORRECT


@every_form
@every_problem
def test_the_quiz_read_back_gives_exgens_marks(name, form, record_property):
    built, read, compared = quiz(PROBLEMS[name], form), package(PROBLEMS[name], form), 0
    for issued, variant, attempt in built.attempts():
        keys, marked = variant.keys, []
        for group, item, asked in items_of(read, variant):
            responses = [attempt.responses[keys[at].id] for at in asked]
            parts = [(item, keys[at], text) for at, text in zip(asked, responses, strict=True)]
            credits = [
                expected(*p, attempt.unaided[at]) for at, p in zip(asked, parts, strict=True)
            ]
            share = item.share([entered(*part) for part in parts])
            assert share == Fraction(sum(credits), len(asked)), attempt
            assert abs(group.points - sum(attempt.part_points[at] for at in asked)) <= 1e-4
            marked += asked
        assert marked == [at for at, points in enumerate(attempt.part_points) if points]
        assert sum(group.points for group in read.groups) == issued.points
        compared += 1
    record_property("attempts", compared)


@every_problem
def test_exgen_gives_full_marks_to_every_listed_spelling(name):
    built, read = quiz(PROBLEMS[name], BLANKS), package(PROBLEMS[name], BLANKS)
    (issued,) = built.manifest.problems
    for variant in issued.pool:
        marker = markers(built.manifest, issued)[variant.exercise]
        for _, item, asked in items_of(read, variant):
            for at, spellings in zip(asked, item.labels.values(), strict=False):
                for spelling in spellings if item.kind == TYPED else ():
                    mark = marker.mark(variant, {variant.keys[at].id: spelling})[at]
                    assert mark.outcome is Outcome.CORRECT, spelling


@pytest.mark.parametrize(
    ("key", "exact", "listed", "unlisted"),
    [
        ("0.6000 0.6000 0.6000", "0.6", "0.6 .6 0,6 ,60 0.600 0.60000 3/5", "0.6001 0.60001 6 0."),
        ("0.0000 0.0000 0.0000", "0", "0 0.0 .0 0,00 0.0000", "0/1 . 0.0001"),
        (
            "0.3158 0.3157 0.3159",
            "6/19",
            "0.3157 .3159 0,3158 0.31579 0.31578 0.315789 0.3157895 6/19",
            "0.316 0.32 0.3156",
        ),
        ("-0.3158 -0.3159 -0.3157", "-6/19", "-.3158 -0,3159 -0.31579 -0.31578 -6/19", "0.3158"),
        ("0.00 -0.01 0.01", "-1/300", "-0.01 -.01 0 .01 -0.003 -1/300", "0.003"),
        ("1200 1200 1200", "1200", "1200 1200.0 1200,00", "12 120 1,200 1200/1"),
        ("10.05 10.05 10.05", "10.05", "10.05 10,05 10.050", "1.05 1,05 10,050"),
    ],
)
def test_the_spellings_of_a_number(key, exact, listed, unlisted):
    answer, low, high = key.split()
    places = len(answer.partition(".")[2])
    spellings = number_spellings(
        Key("x", answer, low, high), NumberPart("x", "", places, None, None), Fraction(exact)
    )
    assert spellings[0] == answer
    assert len(spellings) == len(set(spellings))
    assert set(listed.split()) <= set(spellings)
    assert set(unlisted.split()).isdisjoint(spellings)


def test_another_methods_window_is_listed_and_a_vast_one_is_cut():
    key = Key("x", "5.00", "1.00", "9.00", methods=(Landing("table", "20.01", "20.00", "20.02"),))
    spellings = number_spellings(key, NumberPart("x", "", 2, None, None), Fraction(5))
    assert {"4.00", "6.00", "20", "20.02"} <= set(spellings)
    assert "6.01" not in spellings


def test_the_key_is_listed_as_a_fraction_and_to_more_places():
    fixed = problem("lasso.two_active", "set = { rho = 0.9, c1 = 0.8, c2 = 0.78, lam = 0.2 }")
    first, second, _ = package(fixed, pool=1).items[0].labels.values()
    assert {"39/95", "0.4105263", "0.410526"} <= first.keys()  # (0.6 - 0.9 × 0.58) / 0.19
    assert {"4/19", "0.21053", "0.21052"} <= second.keys()


def test_each_kind_of_problem_takes_its_form():
    def kinds(name, form):
        return [group.items[0].kind for group in package(PROBLEMS[name], form).groups]

    assert kinds("data", BLANKS) == kinds("one left", BLANKS) == ["numerical_question"]
    assert kinds("choices", BLANKS) == ["multiple_dropdowns_question"]
    assert kinds("awkward", BLANKS) == [TYPED]
    # Canvas would round an answer of five places to four before marking it.
    native = ["multiple_choice_question", "multiple_answers_question"]
    assert kinds("awkward", SEPARATE) == [TYPED, *["numerical_question"] * 3, *native]
    assert len(kinds("one of", SEPARATE)) == 1


def test_a_typed_question_prints_the_rule_that_canvas_enforces():
    for item in package(PROBLEMS["awkward"], SEPARATE).items:
        assert ("exactly the decimal places" in item.text) == (item.kind == TYPED)
        assert ("or to more" in item.text) == (item.kind != TYPED)


@every_form
def test_ticking_all_or_nothing_earns_nothing(form):
    item = package(PROBLEMS["awkward"], form).items[-1]
    others = [""] * (len(item.labels) - 1)
    for ticks in ("", "A, B, C, D"):
        assert item.share([*others, ticks]) == 0


@every_problem
def test_a_separate_question_stands_alone_and_gives_no_answer_away(name):
    built, read = quiz(PROBLEMS[name], SEPARATE), package(PROBLEMS[name], SEPARATE)
    for variant in built.manifest.problems[0].pool:
        whole = next(items_of(package(PROBLEMS[name], BLANKS), variant))[1]
        numbers = set(re.findall(r"\d+\.\d+", whole.text))
        for _, item, asked in items_of(read, variant):
            shown = set(re.findall(r"\d+\.\d+", item.text))
            assert shown <= numbers
            so_far = whole.text.partition(f"<p>({ascii_lowercase[asked[-1] + 1]}) ")[0]
            givens = {given.lstrip("-") for given in variant.givens.values()}
            assert givens.intersection(re.findall(r"\d+\.\d+", so_far)) <= shown
            earlier = ascii_lowercase[: asked[-1] + 1] if len(variant.keys) > 1 else ""
            assert re.findall(r"<p>\(([a-z])\) ", item.text) == list(earlier)


def test_an_authors_brackets_do_not_become_a_box():
    for item in package(PROBLEMS["awkward"], BLANKS).items:
        assert item.text.replace("\u2060", "").count("[answer_a]") > 1
        for response in item.labels:
            name = response.removeprefix("response_")
            assert re.fullmatch(r"\w+", name)
            assert item.text.count(f"[{name}]") == 1


def test_maths_is_written_as_canvas_loads_it():
    item = package(PROBLEMS["awkward"], BLANKS).items[0]
    assert r"$$\frac{a}{n} &lt; 1$$" in item.text
    assert r"<code>\[code\]</code>" in item.text
    assert "\\[" not in re.sub("<code>.*?</code>", "", item.text + item.solution)


def test_a_text_that_canvas_would_discard_is_refused(course):
    course.write(
        "long.py",
        "from exgen import Exercise\nex = Exercise('long', 'Long')\nx = ex.given('x', 'x', 1, 9)\n"
        "ex.question('{{x}} ' + 'word ' * 3300)\n"
        "ex.number(ex.step('y', 'y', x + 10), '?', places=0)",
    )
    with pytest.raises(ExgenError, match=r"problem 1: its text has 16,\d+ characters"):
        course.build(problem("long.py"), to="canvas")


@every_form
def test_the_shapes_that_canvas_misreads_are_absent(form):
    read = package("".join(PROBLEMS.values()), form)
    root = read.questions
    assert not root.xpath("//section/section/section")
    assert {group.picks for group in read.groups} == {1}
    assert {len(group.items) for group in read.groups} == {4}
    idents = root.xpath("(//assessment | //section | //item)/@ident")
    assert len(idents) == len(set(idents))
    assert all(re.fullmatch(r"[A-Za-z]\w*", ident, re.ASCII) for ident in idents)
    assert not root.xpath("//item[.//response_str]//varequal")
    assert not root.xpath("//respcondition[.//vargte][not(setvar = 100)]")
    for item in root.iter("item"):
        labels = item.xpath(".//response_lid//response_label/@ident")
        assert len(labels) == len(set(labels))
        assert all(label.isdigit() for label in labels)
        feedback = item.xpath("itemfeedback/@ident")
        assert feedback == item.xpath(".//displayfeedback/@linkrefid")
        assert set(feedback) <= {"general_fb", *(f"{label}_fb" for label in labels)}
    assert b"imsqti_v2" not in read.files["imsmanifest.xml"]
    assert sorted(read.listing.xpath("//file/@href")) == sorted(
        read.files.keys() - {"imsmanifest.xml"}
    )


@every_form
def test_a_wrong_option_carries_its_mistakes_feedback(form):
    item = next(package(PROBLEMS["choices"], form).questions.iter("item"))
    (ident,) = item.xpath("itemfeedback[contains(., 'Look at the sign again')]/@ident")
    label = ident.removesuffix("_fb")
    assert label in item.xpath("(.//response_lid)[1]//response_label/@ident")
    assert label not in item.xpath(".//respcondition[setvar]//varequal/text()")


def test_files_are_linked_and_a_figures_name_gives_nothing_away():
    read = package(PROBLEMS["awkward"] + PROBLEMS["data"], SEPARATE)
    for item in read.items:
        code = ENDING.search(item.text)[1]
        data, figures = (re.findall(r'(?:src|href)="(.*?)"', t) for t in (item.text, item.solution))
        assert len(data + figures) == 1
        assert all(read.files[path].startswith(b"x,y") for path in data)
        assert all(read.files[path].startswith(b"<svg") and code not in path for path in figures)


def test_the_quiz_takes_its_settings_and_shows_no_solution_early():
    top = 'title = "A <b>&"\nattempts = 3\ntime_limit = 45\ninstructions = "x <\\n1\\n\\nGo."'
    settings = {each.tag: each.text for each in package(TEXTBOOK, top, pool=1).settings}
    assert settings == {
        "title": "A <b>&",
        "description": "<p>x &lt; 1</p><p>Go.</p>",
        "quiz_type": "assignment",
        "points_possible": "3",
        "scoring_policy": "keep_highest",
        "allowed_attempts": "3",
        "time_limit": "45",
        "shuffle_answers": "false",
        "hide_results": "always",
        "show_correct_answers": "false",
        "result_view_restricted": "true",
        "display_points_awarded": "true",
        "display_points_possible": "true",
        "display_items": "false",
        "display_item_feedback": "false",
        "display_item_correct_answer": "false",
        "available": "false",
    }
    assert package(TEXTBOOK, pool=1).settings.find("time_limit") is None


def test_idents_outlast_a_rebuild_and_differ_between_quizzes():
    def idents(*settings, **options):
        read = package(PROBLEMS["choices"], *settings, **options)
        return {read.ident, *(each.ident for each in (*read.groups, *read.items))}

    assert idents() < idents("attempts = 2", pool=9)
    for other in (idents('title = "Another"'), idents(seed="other"), idents(SEPARATE)):
        assert idents().isdisjoint(other)


def test_the_zip_is_the_same_every_time():
    first, second = (quiz.__wrapped__(PROBLEMS["awkward"]).files["canvas.zip"] for _ in range(2))
    assert first == second
    assert {entry.date_time[0] for entry in ZipFile(BytesIO(first)).infolist()} == {1980}


@every_form
def test_the_questions_fit_the_dtd(form):
    dtd = etree.DTD(located_by("EXGEN_SCHEMAS", "the QTI schemas") / "ims_qtiasiv1p2p1.dtd")
    root = package("".join(PROBLEMS.values()), form).questions
    etree.strip_elements(root, "selection_extension")  # Canvas's own addition
    dtd.assertValid(root)


@every_form
def test_instructures_tool_converts_every_item_with_its_keys(form, tmp_path, record_property):
    tool = located_by("EXGEN_MIGRATION_TOOL", "a copy of QTIMigrationTool") / "migrate.py"
    content = quiz("".join(PROBLEMS.values()), form).files["canvas.zip"]
    ZipFile(BytesIO(content)).extractall(tmp_path / "in")
    options = ["--ucvars", "--nogui", "--overwrite", "--cpout=out", "in"]
    subprocess.run([sys.executable, tool, *options], cwd=tmp_path, check=True, capture_output=True)

    read, out = Package(content), tmp_path / "out"
    assert len(list((out / "assessmentItems").iterdir())) == len(read.items)
    assert migrated_groups(out) == read.groups
    for path in read.listing.xpath("//resource[@type='webcontent']/@href"):
        assert (out / path).read_bytes() == read.files[path]
    record_property("items", len(read.items))
