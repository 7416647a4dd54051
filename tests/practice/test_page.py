"""The practice page in Chromium: its marks against exgen's, and a student's use of it."""

from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from selenium.webdriver.common.keys import Keys

from exgen.formulas.exact import UndefinedError, evaluate
from exgen.formulas.operators import OPERATORS
from exgen.formulas.tree import Formula
from exgen.tools.practising import marking
from exgen.tools.practising.page import exercise_topics, page_of
from tests import in_words
from tests.course import exercise
from tests.formulas.formulas import ROWS, formulas
from tests.practice.attempts import compared
from tests.web.test_browser import chromium, pytestmark, tab  # noqa: F401

NAMES = ["lasso.one_active", "lasso.solve", "lasso.interpret", "regression.fit", "lasso.read_path"]
EVALUATE = """
const [nodes, places, rows] = arguments;
return places.map((place) => rows.map((row) => {
  try {
    return `${settled(evaluator(nodes, { name: (name) => exact(row[name]) })(place))}`;
  } catch (error) {
    if (error instanceof Undefined) return error.message;
    throw error;
  }
}));
"""
FAR_OUT = [
    Formula("normal_upper", 37),
    Formula("normal_cdf", -(10**20)),
    Formula("t_upper", 2, 10**6),
    Formula("t_upper", 10**15, 0.5),
    Formula("chi2_upper", 900, 3),
    Formula("chi2_upper", 10**6 + 50, 10**6),
    Formula("f_upper", 400, 2, 90),
    Formula("binomial_cdf", 2, 4, 0.5),
    Formula("binomial_upper", 499_000, 10**6, 0.5),
    Formula("normal_quantile", 1e-30),
    Formula("t_quantile", 0.975, 10**6),
    Formula("chi2_quantile", 0.001, 0.5),
    Formula("f_quantile", 0.999, 1, 1),
]


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    folder = tmp_path_factory.mktemp("practice")
    (folder / "mixed.py").write_text(in_words.MIXED, encoding="utf-8")
    own = [folder / "mixed.py", Path(__file__).parent / "exercises/sizes.py"]
    assignment, topics = exercise_topics([*NAMES, *map(str, own)], 6, print)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(topics[0]), "operators", set(OPERATORS))
        (folder / "page.html").write_bytes(page_of(assignment, topics))
    return folder / "page.html", topics


class Student:
    def __init__(self, tab, file, topics):  # noqa: F811
        self.tab, self.file, self.topics = tab, file, topics
        self.come_back()

    def come_back(self):
        self.tab.open(self.file)
        self.tab.wait(lambda: self.tab.texts("#dealt"))

    def choose(self, at):
        self.tab.find(f'#topics [value="{at}"]').send_keys(Keys.ENTER)
        self.tab.wait(lambda: self.tab.find("h2").text.startswith(f"Problem {at + 1}."))

    def answer(self, label, text):
        """With the keyboard alone. Returns what the page says."""
        field = self.tab.find(f'[name="{label}"]')
        if field.get_attribute("type") == "radio":
            self.tab.find(f'[name="{label}"][value={text}]').send_keys(Keys.SPACE)
        else:
            field.clear()
            field.send_keys(text)
        self.tab.find(f'form:has([name="{label}"]) .check').send_keys(Keys.ENTER)
        return self.tab.find(f'form:has([name="{label}"]) [role=status]').text

    def solve(self, variant):
        for letter, key in zip("abc", variant.keys, strict=True):
            right = chr(65 + key.options.index(key.answer)) if key.options else key.answer
            assert "Correct" in self.answer(f"1{letter}", right)

    def deal(self):
        self.tab.find("#deal").send_keys(Keys.ENTER)

    def standing(self):
        return self.tab.find("#topics [aria-current=true] .chip").text


@pytest.fixture
def student(tab, written):  # noqa: F811
    return Student(tab, *written)


def test_the_page_marks_as_grading_does(student):
    marks = [
        each
        for at, topic in enumerate(student.topics)
        for each in compared(student.tab.driver, at, topic, Random(at), 80)
    ]
    assert [shown for _, same, shown in marks if not same] == []
    assert {mark.outcome for mark, _, _ in marks} >= set(marking.OUTCOMES) - {"unreadable"}


def test_a_typed_zero_counts_as_a_place(tab, tmp_path):  # noqa: F811
    source = 'from exgen import Exercise\nex = Exercise("zero", "Zero")\n'
    source += 'a = ex.given("a", "a", 46102, 46102)\nex.question("Take {{a}}.")\n'
    source += 'ex.number(ex.step("x", "x", a / 20000), "Divide it by 20000.", places=3)'
    (tmp_path / "zero.py").write_text(source, encoding="utf-8")
    assignment, topics = exercise_topics([str(tmp_path / "zero.py")], 1, print)
    (tmp_path / "page.html").write_bytes(page_of(assignment, topics))
    student = Student(tab, tmp_path / "page.html", topics)
    assert "0.5 of 1 point" in student.answer("1a", "2.3")
    assert "0 of 1 point" in student.answer("1a", "2.30")


def test_each_operator_has_the_exact_value_or_is_undefined_for_the_same_reason(student):
    tried = [formula for name in OPERATORS for formula in formulas(name)[:6]] + FAR_OUT
    flat, rows = marking.Nodes(exercise(NAMES[0]).definition), ROWS[:3]
    places = list(map(flat.place, tried))
    found = student.tab.driver.execute_script(EVALUATE, flat.nodes, places, rows)
    for formula, results in zip(tried, found, strict=True):
        for row, own in zip(rows, results, strict=True):
            try:
                value = evaluate(formula, {}, {name: Fraction(text) for name, text in row.items()})
            except UndefinedError as error:
                assert own == str(error), (formula.as_data(), row)
            else:
                assert abs(Fraction(own) - value) <= abs(value) / 10**43, (formula.as_data(), row)


def test_mastery_takes_each_case_at_the_first_check_and_is_kept(student):
    variants = student.topics[0].variants
    cases = len({variant.case for variant in variants})
    student.tab.find("#solve").send_keys(Keys.ENTER)
    assert "Worked solution" in student.tab.find("#solution").text
    student.come_back()
    student.solve(variants[0])
    assert student.standing() == "Not mastered yet"
    for variant in variants[1 : cases + 1]:
        student.deal()
        assert "plain decimal" in student.answer("1a", "about a half")
        student.solve(variant)
    assert student.standing() == "Mastered"
    student.come_back()
    assert student.tab.find("h2").text.startswith("Problem 2.")
    assert student.tab.texts("#topics .chip")[-1] == "Mastered"


def test_a_mistake_that_recurs_brings_its_exercise_first(student):
    student.choose(3)
    for variant in student.topics[3].variants[:2]:
        assert not student.tab.texts("#recurring")
        mistake = variant.keys[0].mistakes[0]
        assert "A common mistake" in student.answer("4a", mistake.answer)
        feedback = student.tab.find("[role=status] .prose").text
        student.deal()
    student.come_back()
    assert student.standing() == "A mistake recurs"
    assert feedback in student.tab.find("#recurring").text


def test_no_variant_comes_again_until_all_have_been_dealt(student):
    seen = []
    for _ in range(7):
        seen.append(student.tab.find("#problem > .prose").text)
        student.deal()
    assert len(set(seen[:6])) == 6 and seen[6] == seen[0]


def test_a_written_answer_is_judged_by_its_rubric(student):
    student.choose(5)
    assert "The divisor" in student.answer("6b", "<b>As it is</b>")
    student.tab.find("[data-share]").send_keys(Keys.SPACE)
    assert "Correct" in student.answer("6c", "Ridge-regression")
    assert student.tab.texts(".verdict .faint") == ["0.75 of 1 point", "1 of 1 point"]


def test_the_data_file_and_the_figure_are_the_variants_own(student):
    topic = student.topics[3]
    data = topic.composer.problem(topic.variants[0]).data
    student.choose(3)
    student.tab.find("[download]").send_keys(Keys.ENTER)
    assert student.tab.downloaded(data.name).read_bytes() == data.content()
    student.choose(4)
    student.tab.wait(lambda: student.tab.find("#problem img").get_property("naturalWidth"))
