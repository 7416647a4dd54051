import webbrowser
from pathlib import Path

import pytest
from lxml import html

import exgen
from exgen import ExgenError
from tests.course import ONE_ACTIVE, TEXTBOOK, run, snapshot

SMALL = '[[problem]]\nexercise = "lasso.fit_difference"\n'
SMALL += "set = { rho = 0.90, b = { from = 0.41, to = 0.52, step = 0.01 } }\n"
POOL = """
from exgen import Exercise
ex = Exercise("pool", "Claims")
m = ex.given("m", "m", 1, 40)
ex.question("Take {{m}}.")
ex.ticks("claims", "Which?", count=2)
ex.claim("plus", "It is positive.", "Look.", true=True)
ex.claim("minus", "It is negative.", "Look.", true=False, mistake="sign_lost")
ex.claim("high", "{{m}} is above 30.", "Look.", true=m > 30)
ex.claim("most", "{{m}} is the most.", "Look.", true=True, when=m == 40)
ex.claim("huge", "It is huge.", "Look.", true=True, when=m > 99)
"""


@pytest.fixture(autouse=True)
def opened(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    addresses = []
    monkeypatch.setattr(webbrowser, "open", addresses.append)
    return addresses


def page_of(target, **options):
    return html.fromstring(exgen.preview(target, open=False, **options).read_bytes())


def givens_in(page):
    texts = page.xpath("//summary/span/text()")
    return [text.replace("\xa0", "").replace(",", "").replace("−", "-") for text in texts]


def test_an_exercise_shows_each_case_with_its_key_windows_and_mistakes():
    page = page_of("lasso.one_active")
    assert set(page.xpath("//summary/b/text()")) == {"holds", "fails", "boundary", "overshoot"}
    assert not page.xpath("//script | //*[starts-with(@src, 'http') or starts-with(@href, 'http')]")
    assert len(page.find_class("histogram")) == 2
    assert page.xpath("//*[@class='tally']/span[not(i)]/text()") == ["holds", "50%", "fails", "50%"]
    for details, givens in zip(page.iter("details"), givens_in(page), strict=True):
        numbers = {name: float(value) for name, value in (g.split("=") for g in givens.split())}
        key, mistake, *_ = details.xpath(".//td[@class='number']/text()")
        assert float(key) == pytest.approx(numbers["c1"] - numbers["lam"])
        assert float(mistake) == numbers["c1"]
        assert "Worked solution" in details.text_content()


def test_the_page_opens_unless_told_not_to(opened):
    assert run("preview", "lasso.fit_difference", "--no-open").exit_code == 0 and not opened
    run("preview", "lasso.fit_difference", "--out", "a page.html")
    assert opened == [Path("a page.html").resolve().as_uri()]


def test_an_assignment_issues_nothing_and_shows_no_variant_that_a_build_issues(course):
    course.set_up(SMALL, top="pool = 6")
    before = snapshot(course.folder)
    shown = {g for seed in "abcdef" for g in givens_in(page_of(course.assignment, seed=seed))}
    made = {path.name for path in snapshot(course.folder).keys() - before}
    assert made == {"output", "homework-preview.html"}
    course.rebuild()
    issued = {row["givens"] for row in course.key()}
    assert len(issued) == 9 and len(shown) == 3 and shown.isdisjoint(issued)


def test_what_an_earlier_build_issued_is_left_out_too(course):
    course.set_up(SMALL, students=["a", "b", "c", "d", "e"], top="pool = 4")
    built = exgen.build(course.assignment, to="moodle").manifest
    course.set_up(SMALL, students=["late"], top="pool = 4")
    shown = {g for seed in "abcdef" for g in givens_in(page_of(course.assignment, seed=seed))}
    issued = {f"rho=0.90 b={sheet.variants[0].givens['b']}" for sheet in built.sheets}
    assert shown and shown.isdisjoint(issued)


def test_fixed_givens_are_shown_and_said_to_be_the_students_own(course):
    course.set_up(TEXTBOOK)
    page = page_of(course.assignment)
    assert givens_in(page) == ["rho=0.90 c1=0.80 c2=0.73 lam=0.20"]
    assert "(issued)" in page.xpath("string(//summary)")
    assert "Keep this page from the class" in page.text_content()


def test_narrow_givens_that_the_pool_uses_up_are_shown(course):
    course.set_up(SMALL, top="pool = 20")
    page = page_of(course.assignment)
    assert len(givens_in(page)) == 2 and page.find_class("spreads")


def test_every_claim_is_listed_with_its_truth_and_misconception():
    Path("pool.py").write_text(POOL)
    rows = page_of("pool.py").xpath("//table[contains(@class, 'claims')]/tbody/tr")
    cells = [[" ".join(cell.text_content().split()) for cell in row] for row in rows]
    above = "True" if int(cells[2][0].split()[0]) > 30 else "False"
    assert [truth for _, truth in cells] == [
        *("True always", "False always", f"{above} here; true in 25%"),
        *("True always", "Never shown with these givens"),
    ]
    assert cells[1][0].endswith("Misconception: sign_lost")
    assert cells[3][0].startswith("40 is the most.")


def test_an_instructors_text_stays_text(course):
    course.set_up(ONE_ACTIVE, top='title = "<script>1</script>"')
    page = page_of(course.assignment)
    assert not page.xpath("//script") and page.findtext(".//h1") == "<script>1</script>"


def test_a_preview_enters_no_build_and_replaces_only_a_preview(course):
    course.build()
    with pytest.raises(ExgenError, match="does not belong in the build"):
        exgen.preview(course.assignment, out=course.out / "handouts")
    mine = course.write("mine.html", "mine")
    with pytest.raises(ExgenError, match="is left alone"):
        exgen.preview("lasso.one_active", out=mine)
    assert mine.read_text() == "mine"
