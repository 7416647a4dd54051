import json
import shutil

import pytest

import exgen
from exgen.authoring.bank import BUILT_IN
from tests.course import ONE_ACTIVE, TEXTBOOK, read_csv, run, snapshot

FORCED = '[[problem]]\nexercise = "stepwise.forced"\n'


def own_copy(course):
    shutil.copytree(BUILT_IN / "lasso", course.folder / "mine")
    return course.folder / "mine/one_active.py", '[[problem]]\nexercise = "mine/one_active.py"\n'


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_from_an_empty_folder_to_marks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("init", "week1").exit_code == 0
    assert run("build", "week1/week1.toml").exit_code == 0
    out = tmp_path / "output/week1"
    for name in ("handouts/s001.pdf", "handouts/all.pdf", "solutions/s003.pdf", "lms/moodle.xml"):
        assert (out / name).stat().st_size
    rows = [row for row in read_csv(out / "key.csv") if row["student"] == "s002"]
    lines = [["student", *(row["part"] for row in rows)], ["s002", *(r["answer"] for r in rows)]]
    (tmp_path / "answers.csv").write_text("\n".join(map(",".join, lines)))
    assert "absent: 2" in run("grade", out, "answers.csv").stdout
    scores = read_csv(out / "graded/scores.csv")
    assert [(row["points"], row["max_points"]) for row in scores][:2] == [("", "13"), ("13", "13")]


def test_init_makes_a_fresh_seed_and_overwrites_nothing(tmp_path):
    first, second = (exgen.init(tmp_path / name).read_text() for name in "ab")
    assert first != second
    assert run("init", tmp_path / "a").exit_code == 1
    assert (tmp_path / "a/a.toml").read_text() == first


def test_list_and_show_print_what_they_promise():
    listed = {entry["name"]: entry for entry in json.loads(run("list", "--json").stdout)}
    assert listed["lasso.one_active"]["on_request"] == ["boundary", "overshoot"]
    assert "lasso.switch" in run("list").stdout
    shown = run("show", "lasso.one_active", "--seed", "1", "--set", "lam=0.10:0.12").stdout
    assert "λ = 0.1" in shown
    assert shown == run("show", "lasso.one_active", "--seed", "1", "--set", "lam=0.10:0.12").stdout


def test_givens_keep_the_places_that_were_typed(course):
    course.build(TEXTBOOK)
    assert course.givens()["s1", "1a"] == "rho=0.90 c1=0.80 c2=0.73 lam=0.20"


@pytest.mark.parametrize("built_before", [False, True])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        (
            {"problems": ONE_ACTIVE + FORCED + "set = { r12 = 0.99, r1 = 0.9, r2 = 0.3 }"},
            "definite",
        ),
        (
            {"problems": ONE_ACTIVE * 2 + 'cases = "holds"\nset = { c1 = 0.6, c2 = 0.7 }'},
            "problem 2: lasso.one_active has no variant of case 'holds'",
        ),
        ({"problems": ONE_ACTIVE + "pionts = 3"}, "unknown key 'pionts'. Did you mean 'points'?"),
        ({"problems": ONE_ACTIVE + "pool = 3"}, "Move it above"),
        ({"problems": ONE_ACTIVE + "points = -1"}, "problem 1: points = '-1'"),
        ({"problems": ONE_ACTIVE + "weights = { b3 = 1 }"}, "unknown part 'b3'"),
        ({"problems": ONE_ACTIVE.replace("one_", "on_")}, "Did you mean 'lasso.one_active'?"),
        ({"problems": ONE_ACTIVE.replace("[[problem]]", "[problem]")}, "needs a line [[problem]]"),
        ({"top": "course = “Stats”"}, "straight quotes"),
        ({"top": "pool = 1000000"}, "less than or equal to 10000"),
        ({"students": ["s1", "s2", "s1"]}, "duplicate student"),
    ],
)
def test_a_bad_request_gets_one_message_and_changes_nothing(course, change, message, built_before):
    if built_before:
        course.build()
    course.set_up(**change)
    before = snapshot(course.folder)
    result = run("build", course.assignment, "--out", course.out)
    assert (result.exit_code, len(result.output.splitlines())) == (1, 1)
    assert message in result.stderr
    assert snapshot(course.folder) == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_assignment_saved_on_windows_reads_the_same(course, encoding):
    course.set_up(top='course = "Économétrie"')
    text = course.assignment.read_text(encoding="utf-8")
    course.assignment.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert course.rebuild().manifest.settings.course == "Économétrie"


def test_adding_and_removing_students_changes_nobody_s_variants(course):
    narrow = ONE_ACTIVE + "set = { rho = 0.9, lam = 0.2, c1 = { from = 0.6, to = 0.8 } }"
    first = course.build(narrow, [f"s{n}" for n in range(20, 45)]).manifest
    second = course.build(
        narrow, [f"s{n}" for n in (*range(11, 20), *range(43, 19, -1), 9)]
    ).manifest
    now = {sheet.owner.id: (sheet.code, sheet.variants) for sheet in second.sheets}
    assert all(now[sheet.owner.id] == (sheet.code, sheet.variants) for sheet in first.sheets)
    assert second.problems[0].pool == first.problems[0].pool
    assert len(set(course.givens().values())) == 35


def test_building_twice_gives_the_same_bytes(course):
    course.build(ONE_ACTIVE + FORCED)
    before = snapshot(course.out)
    assert course.rebuild().notes == []
    assert snapshot(course.out) == before


@pytest.mark.parametrize(
    "change",
    [
        {"seed": "another"},
        {"problems": FORCED + ONE_ACTIVE},
        {"problems": FORCED},
        {"problems": ONE_ACTIVE + "set = { lam = 0.333 }"},
        {"problems": ONE_ACTIVE + 'cases = ["overshoot"]'},
    ],
)
def test_a_change_to_what_was_issued_needs_reissue(course, change):
    course.build(to="latex,moodle")
    old, codes = (course.out / "manifest.json").read_bytes(), course.codes()
    mine = course.write("out/latex/notes.txt", "mine")
    with pytest.raises(exgen.ExgenError, match="--reissue"):
        course.build(**change)
    course.rebuild(reissue=True)
    assert (course.out / "manifest-1.json").read_bytes() == old
    assert not set(course.codes().values()) & set(codes.values())
    assert [path for path in (course.out / "latex").rglob("*") if path.is_file()] == [mine]


def test_points_and_a_new_last_problem_need_no_reissue(course):
    course.build()
    before, codes = course.givens(), course.codes()
    course.build(ONE_ACTIVE + "points = 6\n" + FORCED)
    assert before.items() < course.givens().items()
    assert (course.codes(), course.key()[0]["points"]) == (codes, "2")


def test_grading_needs_no_bank_and_a_rebuild_reports_a_changed_key(course):
    file, problem = own_copy(course)
    course.build(problem)
    givens = course.givens()
    answers = "student,1a,1b,1c\ns1," + ",".join(row["answer"] for row in course.key()[:3])
    edit(file, "c2 - rho * b1)", "c2 - rho * b1 + 0.001)")
    edit(file, '"0.60", "0.96"', '"0.30", "0.50"')
    assert course.grade(answers, as_built=True).students[0].points == 3
    assert "the key of 1b (resid2) changed in 7 issued variants" in course.rebuild().notes[0]
    assert course.givens() == givens
    file.unlink()
    assert course.grade(answers).students[0].parts[1].mark.outcome != "correct"


def test_a_renamed_part_needs_reissue(course):
    file, problem = own_copy(course)
    course.build(problem)
    edit(file, 'ex.step("b1"', 'ex.step("beta"')
    edit(file, "{{b1}}", "{{beta}}")
    edit(file, ", b1=", ", beta=")
    with pytest.raises(exgen.ExgenError, match="issued with the parts b1, resid2, kkt"):
        course.rebuild()


def test_a_file_that_the_instructor_edited_is_kept(course):
    course.build()
    course.write("out/responses-template.csv", "student,1a\ns1,0.5\n")
    assert "responses-template.yours.csv" in course.rebuild().notes[0]
    assert (course.out / "responses-template.yours.csv").read_text().endswith("s1,0.5\n")


def test_a_failure_while_writing_leaves_no_folder(course):
    file, problem = own_copy(course)
    edit(file, "Find the coefficient", r"$\\nosuchcommand$ Find the coefficient")
    course.set_up(problem)
    with pytest.raises(exgen.ExgenError, match="nosuchcommand"):
        course.rebuild(to="pdf")
    assert not course.out.exists()


def test_an_author_s_error_names_the_line(course):
    file, _ = own_copy(course)
    edit(file, "{{rho}}", "{{rh}}")
    with pytest.raises(exgen.ExgenError, match=r"one_active.py, line \d+: .*Did you mean 'rho'"):
        exgen.show(file)


def test_unsafe_ids_get_distinct_safe_file_names(course):
    ids = ["ab", "AB", "../x", "con", "all", "李", "明", "a.", "00417"]
    stems = [sheet.stem for sheet in course.build(students=ids).manifest.sheets]
    assert len({stem.casefold() for stem in stems}) == len(ids)
    assert {"00417", "AB"} == set(stems) & set(ids)
    assert all(stem.isascii() and "/" not in stem for stem in stems)


ADA, BEN = "Ada Sample,ada@example.com", "Ben Placeholder,ben@example.com"


def build_class(course, roster, **options):
    course.set_up()
    course.write("roster.csv", roster)
    return course.rebuild(**options)


@pytest.mark.parametrize(
    "roster",
    [
        f"id,name,email\n417,{ADA}\n418,{BEN}\n9,Late,late@example.com",
        "id\n417.0\n418",
        "id,name\n417,Áda Sämple\n418,Ben P",
        f"name,email\n{ADA}\n{BEN}",
        f"id,name,email\n00471,{ADA}\n00418,{BEN}",
        "id,name,email\nA1,艾达,ADA@example.com\nB2,,ben@example.com",
    ],
)
def test_a_student_under_another_id_keeps_their_sheet(course, roster):
    first = build_class(course, f"id,name,email\n00417,{ADA}\n00418,{BEN}").manifest.sheets
    sheets = build_class(course, roster).manifest.sheets
    assert [(s.code, s.variants) for s in sheets[:2]] == [(s.code, s.variants) for s in first]
    assert [sheet.owner.id for sheet in sheets[:2]] == ["00417", "00418"]
    assert all(sheet.current for sheet in sheets)
    assert build_class(course, roster).manifest.sheets == sheets


def test_answers_and_decisions_outlast_a_change_of_ids(course):
    build_class(course, f"id,name,email\n1,{ADA}\n2,{BEN}")
    key = {row["student"]: row["answer"] for row in course.key() if row["part"] == "1a"}
    course.grade(f"student,1a,1b,1c\n1,{key['1']},,\n2,{key['2']},,\n")
    with (course.graded / "review.csv").open("a", newline="") as review:
        columns = (course.graded / "review.csv").read_text().strip().split(",")
        review.write(",".join({"student": "1", "points": "0"}.get(c, "") for c in columns) + "\r\n")
    build_class(course, f"id,name,email\nS1,{ADA}\nS2,{BEN}")
    course.grade(f"student,1a,1b,1c\n1,{key['1']},,\nS2,{key['2']},,\n")
    assert course.scores() == {"1": ("0", "graded"), "2": ("1", "graded")}


def test_a_namesake_with_another_email_is_a_new_student(course):
    (first,) = build_class(course, f"id,name,email\n1,{ADA}").manifest.sheets
    new, left = build_class(course, "id,name,email\n2,Ada Sample,a2@example.com").manifest.sheets
    assert left.code == first.code != new.code and not left.current


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"1,{ADA}\n2,{BEN}", f"1,Abe Late,abe@example.com\n2,{ADA}\n3,{BEN}"),
        (f"1,{ADA}\n2,{BEN}", f"1,{ADA}\n2,Abe Late,abe@example.com\n3,{BEN}"),
        ("1,Ada,\n2,Ben,", "1,Ada,\n2,Abe,\n3,Ben,"),
        ("1,,a@example.com", "1,,new@example.com\n2,,a@example.com"),
        ("1,Li,a@example.com\n2,Li,b@example.com", "2,Li,a@example.com\n1,Li,b@example.com"),
        ("101,Wei Sample,", "555,Wei Sample,"),
    ],
)
def test_a_roster_that_may_give_a_student_other_numbers_is_refused(course, before, after):
    build_class(course, f"id,name,email\n{before}")
    with pytest.raises(exgen.ExgenError, match="may be the student whose sheet was issued as"):
        build_class(course, f"id,name,email\n{after}")


def test_a_namesake_can_join_while_the_other_is_listed(course):
    build_class(course, "id,name\n101,Wei Sample")
    both = build_class(course, "id,name\n101,Wei Sample\n555,Wei Sample").manifest.sheets
    joined, left = build_class(course, "id,name\n555,Wei Sample").manifest.sheets
    assert [left.code, joined.code] == [sheet.code for sheet in both]


def test_a_copied_assignment_that_keeps_its_seed_is_refused(course, monkeypatch):
    monkeypatch.chdir(course.folder)
    course.set_up()
    exgen.build(course.assignment, to="moodle")
    text = course.assignment.read_text().replace("Homework", "Midterm")
    with pytest.raises(exgen.ExgenError, match=r"Homework.*same seed"):
        exgen.build(course.write("midterm.toml", text), to="moodle")
    assert not (course.folder / "output/midterm").exists()
    reseeded = course.write("midterm.toml", text.replace('"k"', '"j"'))
    assert not exgen.build(reseeded, to="moodle").notes


@pytest.mark.parametrize(
    ("change", "html", "bank", "note"),
    [
        ({}, True, True, ""),
        ({"top": 'pool = 4\ndue = "Friday"'}, False, True, "html files were out of date"),
        ({"top": "pool = 4\n[policy]\nimprecise = 0"}, True, False, "moodle files were out of"),
        ({"problems": ONE_ACTIVE + "points = 9"}, False, False, "out of date"),
        ({"students": ("s1", "s2", "s3", "s4")}, True, True, "for the class as it was"),
        ({"top": "pool = 5"}, True, True, "smaller pool"),
    ],
)
def test_a_narrower_build_leaves_no_file_that_is_wrong(course, change, html, bank, note):
    course.build(to="html,moodle")
    notes = " ".join(course.build(to="latex", **change).notes)
    assert (course.out / "handouts/s1.html").exists() == html
    assert (course.out / "lms/moodle.xml").exists() == bank
    assert (course.out / "lms/import-steps.html").exists() == bank
    assert note in notes and bool(note) == bool(notes)


def test_a_pool_shrinks_only_on_reissue_and_the_sheets_stand(course):
    sheets = course.build(top="pool = 8").manifest.sheets
    kept = course.build(top="pool = 3")
    assert len(kept.manifest.problems[0].pool) == 8 and "--reissue" in kept.notes[0]
    shrunk = course.rebuild(reissue=True).manifest
    assert len(shrunk.problems[0].pool) == 3 and shrunk.sheets == sheets
    assert "Nothing needed reissuing" in course.rebuild(reissue=True).notes[0]


def test_a_pool_that_holds_the_sheets_numbers_is_reported(course):
    narrow = "set = { rho = [0.88, 0.89, 0.9, 0.91], c1 = 0.8, c2 = 0.78, lam = 0.1 }"
    assert "numbers of 3 of the sheets" in " ".join(course.build(ONE_ACTIVE + narrow).notes)
