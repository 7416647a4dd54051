"""Decisions made in the page, beside those made in `review.csv`."""

import pytest

import exgen
from tests import in_words
from tests.course import TEXTBOOK, run
from tests.grading.instructor import RIGHT, UNREADABLE, answers, decide, review, save, totals
from tests.reviewing.page import Page


@pytest.fixture
def page(course):
    course.build(TEXTBOOK)
    course.grade(answers(s1=UNREADABLE, s2=UNREADABLE, s3=RIGHT))
    return Page(course)


def finish(course):
    return exgen.review(course.out, page=False)


def row(course, student, part="1b"):
    (found,) = (r for r in review(course) if (r["student"], r["part"]) == (student, part))
    return found


def test_a_reading_is_marked_and_later_parts_follow_from_it(course):
    course.build(TEXTBOOK)
    course.grade(answers(s1="0.7 or so?,0.1,holds"))
    page = Page(course)
    assert page.decide("s1", "1a", reading="0.7")["next"] == "/key/"
    assert [p.mark.outcome for p in page.desk.results[0].parts[:2]] == ["wrong", "carried"]
    assert [p.mark.outcome for p in finish(course).students[0].parts[:2]] == ["wrong", "carried"]


def test_the_queue_leads_on_and_ends_with_current_scores(course, page):
    assert "student/1/item?label=1b" in page.decide("s1", "1b", points="0.5")["next"]
    assert page.decide("s2", "1b", comment="Which?")["stays"]
    assert page.decide("s2", "1b", reading="0.19")["next"] == "/key/"
    assert "--no-page" in page.get("/key/").text_content()
    with pytest.raises(exgen.ExgenError, match="has changed since"):
        exgen.pack(course.out, "feedback", for_="mail")
    page.client.post("/key/grade")
    assert totals(course) == {"s1": "2.5", "s2": "3", "s3": "3"}
    assert "are up to date" in page.get("/key/").text_content()


@pytest.mark.parametrize("typed", [{"points": "2"}, {"points": "x"}, {"reading": "1 or 2"}])
def test_what_cannot_be_marked_is_refused(course, page, typed):
    assert page.decide("s1", "1b", **typed)["error"]
    assert finish(course).students[0].status == "review"


def test_a_second_tab_does_not_overwrite_the_first_and_undo_goes_back(course, page):
    seen = page.seen("s1", "1b")
    first = page.decide("s1", "1b", points="1")
    assert Page(course).decide("s1", "1b", seen, points="0")["overtaken"]
    page.post(*page.decide("s1", "1b", points="0.5")["undo"])
    assert page.desk.results[0].points == 3
    page.post(*first["undo"])
    assert finish(course).students[0].status == "review"


def test_a_line_cut_short_by_a_crash_loses_no_other(course, page):
    page.decide("s1", "1b", points="1")
    with (course.graded / ".exgen/journal.jsonl").open("ab") as journal:
        journal.write(b'{"edition": 1, "entr')
    Page(course).decide("s2", "1b", points="0.5")
    finish(course)
    assert totals(course) == {"s1": "3", "s2": "2.5", "s3": "3"}


@pytest.mark.parametrize("written", [False, True])
def test_a_copy_opened_earlier_adds_to_the_page(course, page, written):
    copy = review(course)
    page.decide("s1", "1b", points="0.5")
    page.decide("s3", "1a", points="0")
    if written:
        page.desk.write_file()
        assert row(course, "s1")["points"] == "0.5"
    copy[0]["comment"], copy[1]["points"] = "Choose one.", "1"
    save(course, copy)
    assert page.item("s2", "1b").xpath("//input[@name='points']/@value") == ["1"]
    assert not finish(course).notes
    assert totals(course) == {"s1": "2.5", "s2": "3", "s3": "2"}
    assert row(course, "s1")["comment"] == "Choose one."


def test_a_current_copy_changes_and_withdraws_what_the_page_decided(course, page):
    page.decide("s1", "1b", points="0.5")
    page.decide("s2", "1b", points="0.5")
    page.desk.write_file()
    decide(course, "s1", "1b", points="1")
    decide(course, "s2", "1b", points="")
    finish(course)
    assert (course.scores()["s1"], course.scores()["s2"]) == (("3", "graded"), ("2", "review"))


def test_an_earlier_copy_does_not_bring_back_what_the_page_withdrew(course, page):
    decide(course, "s3", "1a", points="0")
    finish(course)
    copy = review(course)
    page.decide("s3", "1a")
    page.desk.write_file()
    save(course, copy)
    assert finish(course).students[2].points == 3


def test_a_copy_that_disagrees_is_shown_until_it_is_settled(course, page):
    copy = review(course)
    page.decide("s1", "1b", points="0.5")
    copy[0]["points"] = "1"
    save(course, copy)
    assert finish(course).students[0].status == "review"
    assert (row(course, "s1")["points"], row(course, "s1")["other points"]) == ("0.5", "1")
    assert page.item("s1", "1b").xpath("//*[@data-do='rival']/@data-points") == ["1"]
    page.decide("s1", "1b", points="0.5")
    save(course, copy)
    finish(course)
    assert course.scores()["s1"] == ("2.5", "graded")


def test_only_this_machine_with_the_key_is_served(page):
    assert page.client.get("/key/").status_code == 200
    assert {page.client.get(path).status_code for path in ("/", "/other/")} == {404}
    assert page.client.get("/key/", headers={"Host": "example.com"}).status_code == 400
    assert page.client.post("/key/decide", data="{}").status_code == 415


def test_a_faulty_file_is_named_and_left_alone(course, page):
    decide(course, "s1", "1b", points="seven")
    assert "line 2" in page.get("/key/").text_content()
    assert row(course, "s1")["points"] == "seven"


def test_a_written_answer_stays_text_and_takes_letters(course):
    in_words.build(course)
    course.grade(in_words.as_csv(["student", "1b"], ["s1", "<script>x</script><b>b</b>"]))
    page = Page(course)
    (shown,) = page.item("s1", "1b").xpath("//*[@class='theirs']/*")
    assert (shown.text, len(shown)) == ("<script>x</script><b>b</b>", 0)
    assert page.decide("s1", "1b", points="A")["said"] == "1b: Your points, 3 of 4."


def test_a_misconception_lists_its_students_but_the_report_does_not(course):
    course.build(TEXTBOOK)
    course.grade(answers(s1=RIGHT, s2="0.8,0.19,holds"))
    listed = Page(course).get("/key/misconceptions").xpath("//ul[@class='people']//bdi[1]/text()")
    assert listed == ["Student s2"]
    assert "Student s2" not in (course.graded / "report.html").read_text(encoding="utf-8")


def test_lateness_is_waived(course):
    policy = "deadline = 2020-03-12T17:00:00\n[policy]\nlate = { per_day = 0.5 }"
    course.build(TEXTBOOK, top=f"pool = 4\n{policy}")
    course.grade(f"student,1a,1b,1c,timestamp\ns1,{RIGHT},2020-03-13 09:00\n")
    page = Page(course)
    assert "costing 1.5 points" in page.get("/key/").text_content()
    assert page.decide("s1", "", points="waive")["said"] == "The whole submission: 3 of 3."
    assert finish(course).students[0].points == 3


def test_responses_that_have_moved_are_asked_for(course, page):
    moved = (course.folder / "responses.csv").rename(course.folder / "moved.csv")
    assert "are not at" in run("review", course.out, "--no-page").output
    assert "Awaiting review: 2" in run("review", course.out, moved, "--no-page").output


@pytest.mark.parametrize(
    "typed",
    [
        {"points": "0,5"},
        {"reading": "0.19\u200b"},
        {"comment": "Cafe\u0301"},
        {"comment": 'Not "holds" , surely'},
        {"comment": "'- see me"},
    ],
)
def test_a_decision_that_the_file_spells_otherwise_can_be_withdrawn(course, page, typed):
    page.decide("s1", "1b", **typed)
    page.desk.write_file()
    page.decide("s1", "1b")
    assert finish(course).students[0].status == "review"
    assert [row(course, "s1")[cell] for cell in typed] == [""]


def test_damaged_records_are_named_or_cost_nothing(course, page):
    ledger, marks = (course.graded / ".exgen" / name for name in ("written.json", "marks.json"))
    ledger.write_text('{"scores.csv": [[], []]}')
    assert finish(course).students[2].points == 3
    marks.write_text(marks.read_text().replace("1b,", "1b"))
    with pytest.raises(exgen.ExgenError, match=r"marks\.json: it is damaged"):
        finish(course)


def test_half_a_character_is_a_bad_request(page):
    entry = {"student": 0, "label": "1b", "seen": page.seen("s1", "1b"), "comment": "\ud83d"}
    assert page.client.post("/key/decide", json={"entries": [entry]}).status_code == 400
