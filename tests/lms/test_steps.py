import shlex

from lxml import html

from tests.course import ONE_ACTIVE, read_csv, run
from tests.lms.canvas_reader import Package
from tests.lms.quizzes import PROBLEMS, problem, quiz
from tests.lms.test_moodle import clozes

MIXED = PROBLEMS["weights"] + PROBLEMS["awkward"] + PROBLEMS["one of"]
SEPARATE = 'canvas = "separate"'


def page(*arguments, **options):
    return html.fromstring(quiz(*arguments, **options).files["import-steps.html"])


def rows(section):
    return [[cell.text for cell in row] for row in section.xpath(".//tbody/tr | .//tfoot/tr")]


def differences(system, *arguments):
    return "\n".join(page(*arguments).get_element_by_id(system).xpath("ul/li/text()"))


def test_the_page_covers_the_banks_that_were_written():
    for to in ("moodle", "canvas", "moodle,canvas,qti21"):
        sections = page(PROBLEMS["choices"], to=to).xpath("//section[ol/li][ul/li]/@id")
        assert sections == to.split(",")


def test_the_counts_and_marks_are_those_of_the_banks():
    built, shown = quiz(MIXED, SEPARATE), page(MIXED, SEPARATE)
    moodle, canvas = (rows(shown.get_element_by_id(name)) for name in ("moodle", "canvas"))
    assert moodle[0] == ["1. Is one predictor enough?", "4", "1"]
    assert moodle[-1] == ["Total", str(len(clozes(built))), "9"]
    read = Package(built.files["canvas.zip"])
    assert [(int(count), float(points)) for _, count, points in canvas[:-1]] == [
        (len(group.items), float(group.points)) for group in read.groups
    ]
    assert canvas[-1] == ["Total", str(len(read.items)), "9"]


def test_the_settings_are_named_and_a_title_stays_text():
    shown = page(PROBLEMS["choices"], 'title = "<script>é"\nattempts = 3\ntime_limit = 45')
    assert shown.findtext(".//h1") == "Import steps: <script>é"
    assert not shown.xpath("//script | //link | //*[@src]")
    assert (
        "“Attempts allowed” to 3, and under Timing set “Time limit” to 45" in shown.text_content()
    )
    assert "attempts: 3; time limit: 45 minutes" in shown.text_content()


def test_follow_through_is_named_for_the_parts_that_lose_it():
    forced = problem("stepwise.forced")
    assert "marked wrong in 1c, 1d and 1e." in differences("moodle", forced)
    assert "marked wrong in 1c, 1d and 1e." in differences("canvas", forced)
    assert "marked wrong in" not in differences("canvas", forced, SEPARATE)
    assert "1a, 1b, 1c, 1d and 1e is drawn" in differences("canvas", forced, SEPARATE)
    assert "marked wrong in" not in differences("moodle", forced + "[policy]\ncarried = 0")


def test_canvas_lists_only_the_differences_that_apply():
    blanks, separate = (differences("canvas", MIXED, form) for form in ("", SEPARATE))
    for text in ("every blank the same weight", "tick list of 2f"):
        assert text in blanks
        assert text not in separate
    assert "Problem 3 stays one question" in separate
    assert "stays one question" not in blanks
    assert "no part credit for the mistakes sign_lost and reversed" in blanks
    assert "gives it 50%" in blanks
    for system in ("moodle", "canvas"):
        assert differences(system, PROBLEMS["choices"]) == "None: the marks are the same."


def test_the_build_warns_where_canvas_cannot_follow_the_assignment():
    assert any("same weight" in note for note in quiz(PROBLEMS["weights"], "").notes)
    assert not quiz(PROBLEMS["weights"], SEPARATE).notes
    assert not quiz(PROBLEMS["dropped"], "").notes


def test_a_window_too_wide_to_list_is_reported():
    built = quiz(problem("sensitive", "set = { a = 1 }"), pool=1)
    assert any("the window of scaled is too wide to list" in note for note in built.notes)


def test_a_bank_left_from_a_smaller_pool_is_described_as_it_is(course):
    course.build(top="pool = 2", to="moodle,canvas,qti21")
    for written in (["moodle"], ["moodle"], ["canvas", "qti21"]):
        course.build(top="pool = 3", to=written)
        shown = html.fromstring((course.out / "lms" / "import-steps.html").read_bytes())
        behind = ["canvas", "qti21"] if written == ["moodle"] else []
        assert shown.xpath("//section[contains(., 'smaller pool')]/@id") == behind
        for name in ("moodle", "canvas", "qti21"):
            assert rows(shown.get_element_by_id(name))[-1][1] == ("2" if name in behind else "3")


def test_the_command_shown_fills_in_a_moodle_gradebook(course, monkeypatch):
    variant = course.build(ONE_ACTIVE, ["s1"]).manifest.problems[0].pool[0]
    cell = f"part 1: {variant.keys[0].answer}; part 2: ; part 3: "
    course.write(
        "out/REPORT.csv",
        f"ID number,Grade/3.00,Question 1,Response 1\ns1,1.00,Variant {variant.code},{cell}\n",
    )
    course.write(
        "out/EXPORT.csv",
        "First name,Last name,ID number,Email address,Quiz: Homework (Real),ITEM (Real),"
        "Last downloaded from this course\nStudent,s1,s1,0@example.com,1.00,-,1800000000\n",
    )
    shown = html.fromstring((course.out / "lms" / "import-steps.html").read_bytes())
    monkeypatch.chdir(course.out)
    assert run(*shlex.split(shown.findtext(".//pre"))[1:]).exit_code == 0
    (row,) = read_csv(course.graded / "gradebook.csv")
    assert row["ITEM (Real)"] == "1"
    assert "Quiz: Homework (Real)" not in row
