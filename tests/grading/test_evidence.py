"""A mark needs evidence that this person answered this sheet."""

import random

import pytest
from openpyxl import Workbook

import exgen
from exgen.errors import ExgenError
from exgen.grading.doubts import Why
from tests.course import ONE_ACTIVE, TEXTBOOK, Course, read_csv, run
from tests.grading.instructor import RIGHT, WRONG
from tests.grading.test_other_sheets import BOTH, key, reissue, table

CLASS = [f"s{number}" for number in range(12)]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("class"))
    return course, course.build(BOTH, CLASS, top="pool = 1").manifest


@pytest.fixture
def grade(built, tmp_path):
    course, manifest = built

    def graded(*rows, **options):
        text = rows[0] if isinstance(rows[0], str) else table(manifest, *rows)
        grades = course.grade(text, out=tmp_path / "graded", **options)
        return {result.student.id: result for result in grades.students}, grades

    return graded


@pytest.fixture(scope="module")
def keys(built):
    return {sheet.owner.id: key(sheet) for sheet in built[1].sheets}


def kinds(result):
    return [doubt.kind for doubt in result.doubts]


def guessed(answers, chance):
    return [f"{chance.uniform(0.1, 9):.3f}" if "." in text else text for text in answers]


def test_swapped_rows_name_each_other(grade, keys):
    results, _ = grade(["s1", "", *keys["s2"]], ["s2", "", *keys["s1"]], ["s3", "", *keys["s3"]])
    assert [results[s].status for s in ("s1", "s2", "s3")] == ["review", "review", "graded"]
    assert "fit the sheet of s2 better" in results["s1"].doubt
    assert "fit the sheet of s1 better" in results["s2"].doubt


def test_the_weak_half_of_a_swap_is_not_left_with_nothing(grade, keys):
    weak = guessed(keys["s1"], random.Random(5))
    results, _ = grade(["s1", "", *keys["s2"]], ["s2", "", *weak])
    assert kinds(results["s2"]) == [Why.NUMBERS_UNDER]


def test_the_owner_of_a_copied_key_is_graded(grade, keys):
    results, _ = grade(["s1", "", *keys["s2"]], ["s2", "", *keys["s2"]])
    assert (results["s1"].status, results["s2"].status) == ("review", "graded")


@pytest.mark.parametrize(("day", "status"), [(9, "review"), (1, "graded")])
def test_a_mistyped_id_leaves_nobody_absent(built, grade, keys, day, status):
    rows = [["student", "time", *built[1].labels()], ["s1", "2027-01-05", *keys["s1"]]]
    rows.append(["s1", f"2027-01-0{day}", *keys["s2"]])
    results, _ = grade("\n".join(map(",".join, rows)))
    assert [results[s].status for s in ("s1", "s2", "s3")] == [status, "review", "absent"]


def test_an_unknown_id_is_traced_by_its_numbers(built, grade, keys):
    rows = (
        f"s99,{part},{text}\n" for part, text in zip(built[1].labels(), keys["s2"], strict=True)
    )
    results, grades = grade("student,part,answer\n" + "".join(rows))
    assert "the numbers fit the sheet of s2" in grades.unmatched[0].reason
    assert (results["s2"].status, results["s2"].points) == ("review", None)


@pytest.mark.parametrize(
    ("email", "coded", "worked", "doubts"),
    [
        ("zed@example.org", False, False, [Why.STRANGERS_EMAIL]),
        ("zed@example.org", True, False, []),
        ("zed@example.org", False, True, []),
        ("a.student99@example.org", False, False, []),
        ("1@example.org", False, False, []),
        ("anonymous", False, False, []),
    ],
)
def test_a_strangers_email_needs_other_evidence(built, grade, keys, email, coded, worked, doubts):
    answers = keys["s1"] if worked else guessed(keys["s1"], random.Random(6))
    code = built[0].codes()["s1"] * coded
    rows = [["student", "email", "sheet", *built[1].labels()], ["s1", email, code, *answers]]
    assert kinds(grade("\n".join(map(",".join, rows)), mark_anyway=True)[0]["s1"]) == doubts


def test_a_shared_version_does_not_outweigh_a_strangers_email(course):
    manifest = course.build(ONE_ACTIVE, top="pool = 1\nversions = 2").manifest
    row = ",".join(["s1", "zed@example.org", "A", *key(manifest.sheets[0])])
    result = course.grade(f"student,email,version,1a,1b,1c\n{row}").students[0]
    assert kinds(result) == [Why.STRANGERS_EMAIL]


def test_one_shared_number_names_nobody(grade, keys):
    answers = guessed(keys["s1"], random.Random(1))
    results, _ = grade(["s1", "", keys["s2"][0], *answers[1:]], mark_anyway=True)
    assert (results["s1"].status, results["s2"].status) == ("graded", "absent")


def test_chance_explains_a_short_sheet_in_a_large_class(course):
    manifest = course.build(ONE_ACTIVE, [f"s{n}" for n in range(300)], top="pool = 1").manifest
    rows = [[sheet.owner.id, "", *key(sheet)] for sheet in manifest.sheets]
    rows[0][2:] = rows[1][2:]
    assert not any(result.doubts for result in course.grade(table(manifest, *rows)).students)


def test_work_carried_on_a_withdrawn_sheet(course):
    old = course.build(ONE_ACTIVE).manifest
    new = course.build(ONE_ACTIVE, seed="another", reissue=True).manifest
    variant = old.sheets[0].variants[0]
    slip = float(variant.keys[0].answer) + 0.01
    residual = abs(float(variant.givens["c2"]) - float(variant.givens["rho"]) * slip)
    result = course.grade(table(new, ["s1", "", f"{slip:.4f}", f"{residual:.4f}", ""])).students[0]
    assert kinds(result) == [Why.FITS_REISSUE]


def test_another_weeks_answers_stop_the_run(built, grade, tmp_path):
    earlier = Course(tmp_path).build(BOTH, CLASS, top="pool = 1", seed="last week").manifest
    rows = [[sheet.owner.id, "", *key(sheet)] for sheet in earlier.sheets]
    with pytest.raises(ExgenError, match="do not look like answers to “Homework”"):
        grade(*rows)
    assert not (tmp_path / "graded" / "scores.csv").exists()
    file = built[0].write("earlier.csv", table(earlier, *rows))
    assert run("grade", built[0].out, file, "--mark-anyway", "--out", tmp_path / "g").exit_code == 0


@pytest.mark.parametrize("size", [1, 9])
def test_a_few_answers_to_another_week_go_to_review(grade, tmp_path, size):
    earlier = Course(tmp_path).build(BOTH, CLASS, top="pool = 1", seed="last week").manifest
    rows = [[sheet.owner.id, "", *key(sheet)] for sheet in earlier.sheets[:size]]
    results, _ = grade(*rows)
    assert [kinds(results[row[0]]) for row in rows] == [[Why.NOTHING_FITS]] * size
    assert results["s0"].status == "review"
    assert grade(*rows, mark_anyway=True)[0]["s0"].status == "graded"


def test_classmates_or_a_code_vouch_for_a_student_with_nothing_right(built, grade, keys):
    wrong = guessed(keys["s0"], random.Random(0))
    assert grade(["s0", "", *wrong])[0]["s0"].status == "review"
    assert grade(["s0", "", *wrong], ["s1", "", *keys["s1"]])[0]["s0"].status == "graded"
    assert grade(["s0", built[1].sheets[0].code, *wrong])[0]["s0"].status == "graded"


@pytest.mark.parametrize("workbook", [False, True])
def test_another_weeks_table_is_named_beside_this_weeks(built, keys, tmp_path, workbook):
    course, manifest = built
    earlier = Course(tmp_path).build(BOTH, CLASS, top="pool = 1", seed="last week").manifest
    weeks = {
        "Week 2": [[sheet.owner.id, "2027-01-01", *key(sheet)] for sheet in earlier.sheets],
        "Week 3": [[student, "2027-01-08", *keys[student]] for student in CLASS[:9]],
    }
    book, folder = Workbook(), tmp_path / "answers"
    folder.mkdir()
    for week, rows in weeks.items():
        page = book.create_sheet(week)
        for row in (["student", "time", *manifest.labels()], *rows):
            page.append(row)
        if not workbook:
            (folder / f"{week}.csv").write_text("\n".join(map(",".join, page.values)))
    if workbook:
        book.save(folder / "term.xlsx")
    with pytest.raises(ExgenError, match=r"Week 2.{0,4}: these do not look like answers"):
        exgen.grade(course.out, folder, out=tmp_path / "graded")


def test_a_class_split_by_problem_is_not_stopped(built, keys, tmp_path):
    course, manifest = built
    for number in "12":
        own = [at for at, part in enumerate(manifest.labels()) if part[0] == number]
        rows = {"student": manifest.labels(), **keys}
        lines = (",".join([who, *(row[at] for at in own)]) for who, row in rows.items())
        (tmp_path / f"{number}.csv").write_text("\n".join(lines))
    grades = exgen.grade(course.out, *tmp_path.glob("*.csv"), out=tmp_path / "graded")
    assert all(r.points == r.max_points and r.status == "graded" for r in grades.students)


def test_a_weak_class_is_not_stopped(grade, keys):
    chance = random.Random(2)
    rows = [[student, "", *guessed(own, chance)] for student, own in keys.items()]
    for row in rows[:3]:
        row[2] = keys[row[0]][0]
    assert {result.status for result in grade(*rows)[0].values()} == {"graded"}


def test_their_own_codes_vouch_for_a_class_with_nothing_right(built, grade, keys):
    chance = random.Random(3)
    rows = [[s.owner.id, s.code, *guessed(key(s), chance)] for s in built[1].sheets]
    assert {result.status for result in grade(*rows)[0].values()} == {"graded"}


def test_a_weak_class_with_fixed_givens_is_not_stopped(course):
    course.build(TEXTBOOK, CLASS, top="pool = 1")
    rows = "".join(f"{s},{RIGHT if s < 's2' else '7,8,holds'}\n" for s in CLASS)
    assert course.grade(f"student,1a,1b,1c\n{rows}").students[0].points == 3


def test_a_class_whose_rows_have_shifted_is_named_and_not_stopped(grade, keys):
    rows = [[student, "", *keys[CLASS[at - 1]]] for at, student in enumerate(CLASS)]
    assert all(kinds(result) == [Why.OTHERS_NUMBERS] for result in grade(*rows)[0].values())


def test_a_class_that_answered_withdrawn_sheets_is_not_stopped(course):
    old, new = reissue(course, students=CLASS)
    rows = [[sheet.owner.id, "", *key(sheet)] for sheet in old.sheets]
    assert all(kinds(r) == [Why.FITS_REISSUE] for r in course.grade(table(new, *rows)).students)


@pytest.mark.parametrize("unnamed", ["versions", "copies"])
def test_a_missing_version_is_found_by_the_numbers(course, unnamed):
    manifest = course.build(BOTH, top=f"pool = 1\n{unnamed} = 3").manifest
    sheet = manifest.sheets[1]
    rows = [["s1", "", *key(sheet)], ["s2", "", *guessed(key(sheet), random.Random(4))]]
    perfect, unplaced, absent = course.grade(table(manifest, *rows)).students
    assert (perfect.status, perfect.points) == ("review", perfect.max_points)
    assert (f"version {sheet.version}" if sheet.version else sheet.code) in perfect.doubt
    assert (unplaced.status, unplaced.points, absent.status) == ("review", None, "absent")
    for student in ("s1", "s2"):
        page = (course.graded / "feedback" / f"{student}.html").read_text(encoding="utf-8")
        assert "No answers were received" not in page


@pytest.mark.parametrize("long", [False, True])
@pytest.mark.parametrize(("attempt", "points"), [(None, 0), ("last", 0), ("first", 1), ("best", 3)])
def test_the_attempt_is_chosen_in_a_table(course, attempt, points, long):
    course.build(TEXTBOOK, top="pool = 1")
    sent = {"2027-01-06": RIGHT, "2027-01-07": "9,,", "2027-01-05": "0.6,,"}
    text = "student,time,1a,1b,1c\n" + "".join(f"s1,{day},{row}\n" for day, row in sent.items())
    if long:
        text = "student,time,part,answer\n" + "".join(
            f"s1,{day},1{part},{answer}\n"
            for day, row in sent.items()
            for part, answer in zip("abc", row.split(","), strict=True)
        )
    result = course.grade(text, attempt=attempt).students[0]
    assert (result.points, result.status) == (points, "graded")


@pytest.mark.parametrize(("attempt", "status"), [("first", "review"), ("best", "graded")])
def test_only_the_best_attempt_needs_no_times(course, attempt, status):
    course.build(TEXTBOOK, top="pool = 1")
    course.grade(f"student,1a,1b,1c\ns1,{RIGHT}\ns1,{WRONG}\n", attempt=attempt)
    assert read_csv(course.graded / "scores.csv")[0]["status"] == status
