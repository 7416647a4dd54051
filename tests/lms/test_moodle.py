import json
import re
import subprocess
from base64 import b64decode
from fractions import Fraction
from html import unescape
from typing import NamedTuple

import pytest
from lxml import etree

from tests.course import TEXTBOOK
from tests.lms.attempts import letters
from tests.lms.quizzes import PROBLEMS, located_by, problem, quiz

BLANK = re.compile(r"\{(\d*):([A-Z_]+):(.*?)\}", re.DOTALL)
ALTERNATIVE = re.compile(r"(=|%-?[\d.]+%)?(.+?)(?:(?<!&)#(.*))?", re.DOTALL)
FINE_WEIGHTS = problem("lasso.one_active", "weights = { b1 = 33.3333, resid2 = 66.6667 }")


class Alternative(NamedTuple):
    credit: Fraction
    answer: str
    feedback: str


class Blank(NamedTuple):
    weight: int
    kind: str
    alternatives: list[Alternative]

    def matches(self, response):
        if self.kind != "NUMERICAL":
            return [each for each in self.alternatives if each.answer[0] in response]
        for each in self.alternatives if response else ():
            centre, _, tolerance = each.answer.partition(":")
            if abs(Fraction(response) - Fraction(centre)) <= Fraction(tolerance or 0):
                return [each]
        return []

    def credit(self, response):
        matches = self.matches(response)
        if self.kind != "MULTIRESPONSE":
            return sum(each.credit for each in matches)
        true = sum(each.credit > 0 for each in self.alternatives)
        net = sum(
            Fraction(1, true) if a.credit > 0 else a.credit or Fraction(-1, true) for a in matches
        )
        return Fraction(max(0, net)).limit_denominator(1000)  # a stated score has five decimals


def decoded(text):
    return unescape(text or "").replace(r"\}", "}").replace(r"\#", "#")


def blanks(cloze):
    def alternative(text):
        score, answer, feedback = ALTERNATIVE.fullmatch(text).groups()
        credit = Fraction(100 if score == "=" else (score or "0").strip("%")) / 100
        return Alternative(credit, decoded(answer), decoded(feedback))

    return [
        Blank(int(weight), kind, [alternative(text) for text in body.split("~")])
        for weight, kind, body in BLANK.findall(cloze.findtext("questiontext/text"))
    ]


def clozes(built):
    root = etree.fromstring(built.files["moodle.xml"])
    return {each.findtext("idnumber"): each for each in root.iterfind("question[@type='cloze']")}


def typed(variant, attempt):
    """What goes into each blank: a number's text, or a list of letters."""
    responses = ((key, attempt.responses[key.id]) for key in variant.keys)
    return [letters(key, response) if key.options else response for key, response in responses]


def expected(attempt):
    """The share that exgen gives, less follow-through, which the import steps say is lost."""
    marks = zip(attempt.unaided, attempt.part_points, strict=True)
    return sum(mark.credit * points for mark, points in marks) / sum(attempt.part_points)


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_bank_read_back_gives_exgens_marks(name):
    built = quiz(PROBLEMS[name])
    read = {code: blanks(cloze) for code, cloze in clozes(built).items()}
    assert list(read) == [variant.code for variant in built.manifest.problems[0].pool]
    for _, variant, attempt in built.attempts():
        own = read[variant.code]
        pairs = zip(own, typed(variant, attempt), strict=True)
        earned = sum(blank.weight * blank.credit(response) for blank, response in pairs)
        assert earned / Fraction(sum(blank.weight for blank in own)) == expected(attempt), attempt


@pytest.mark.parametrize("name", PROBLEMS)
def test_each_named_mistake_has_feedback_and_the_key_comes_first(name):
    built = quiz(PROBLEMS[name])
    for variant in built.manifest.problems[0].pool:
        for key, blank in zip(variant.keys, blanks(clozes(built)[variant.code]), strict=True):
            assert key.options or blank.alternatives[0].answer == f"{key.answer}:0"
            for mistake in key.mistakes:
                response = letters(key, mistake.answer) if key.options else mistake.answer
                assert blank.matches(response)[0].feedback


def test_no_mark_of_the_authors_breaks_a_blank_or_shows_an_answer():
    built = quiz(PROBLEMS["awkward"])
    for variant in built.manifest.problems[0].pool:
        cloze = clozes(built)[variant.code]
        shown = BLANK.sub("", cloze.findtext("questiontext/text"))
        assert len(blanks(cloze)) == len(variant.keys)
        assert "{#" not in shown
        assert variant.keys[0].answer not in shown
        assert "Mind the sign" not in shown
        assert unescape(shown).count("{1:NUMERICAL:=3} {:SA:=x} {#1} } ~ #") == 2
        for option in blanks(cloze)[4].alternatives:
            assert r"} ~ # &amp; &amp; &lt; &gt; ]]&gt; \ [answer_a] 😀" in option.answer
            assert r"\(\{a\}^{2} &lt; \#\tilde b\)" in option.answer
    assert max(built.files["moodle.xml"].decode()) <= "\uffff"


def test_feedback_in_a_pop_up_holds_no_tex():
    for cloze in clozes(quiz(PROBLEMS["lasso.one_active"])).values():
        feedback = " ".join(each.feedback for each in blanks(cloze)[1].alternatives)
        assert "ρ" in feedback
        assert "\\" not in feedback


def test_the_width_of_a_box_tells_nothing():
    numbers = [b for c in clozes(quiz(PROBLEMS["awkward"])).values() for b in blanks(c)[:4]]
    widths = {max(len(a.answer.split(":")[0]) for a in blank.alternatives) for blank in numbers}
    assert len(widths) == 1


def test_fine_weights_fit_moodles_column():
    for cloze in clozes(quiz(FINE_WEIGHTS)).values():
        weights = [blank.weight for blank in blanks(cloze)]
        assert sum(weights) < 100_000
        assert [w / sum(weights) for w in weights] == pytest.approx(
            [33.3333 / 101, 66.6667 / 101, 1 / 101], abs=1e-4
        )


def test_a_slash_in_a_title_makes_no_category():
    built = quiz(PROBLEMS["awkward"] + PROBLEMS["choices"], 'title = "/Week 1/2"')
    paths = etree.fromstring(built.files["moodle.xml"]).xpath("question/category/text/text()")
    levels = [[name.strip() for name in re.split("(?<!/)/(?!/)", path)] for path in paths]
    assert levels == [
        ["top", "//Week 1//2", "1. A//B ＜i＞tests＜//i＞ & //"],
        ["top", "//Week 1//2", "2. Two signs"],
    ]


def test_id_numbers_outlast_a_larger_pool():
    small, large = (clozes(quiz(PROBLEMS["choices"], pool=size)) for size in (4, 9))
    assert len(large) == 9
    assert small.keys() < large.keys()
    for code, cloze in small.items():
        assert etree.tostring(cloze).strip() == etree.tostring(large[code]).strip()
        assert cloze.findtext("name/text").endswith(code)
        assert cloze.findtext("questiontext/text").endswith(f"Variant {code}</small></p>")


@pytest.mark.parametrize(
    ("name", "place", "start"),
    [("data", "questiontext", b"x,y"), ("awkward", "generalfeedback", b"<svg")],
)
def test_data_goes_with_the_question_and_a_figure_with_the_solution(name, place, start):
    for cloze in clozes(quiz(PROBLEMS[name])).values():
        (file,) = cloze.iter("file")
        assert file.getparent().tag == place
        assert b64decode(file.text).startswith(start)
        assert f'"@@PLUGINFILE@@/{file.get("name")}"' in cloze.findtext(f"{place}/text")


def in_moodle(folder, built, tried=()):
    moodle = located_by("EXGEN_MOODLE", "a throw-away Moodle")
    judge = located_by("EXGEN_JUDGES", "the folder of moodle.php") / "moodle.php"
    (folder / "bank.xml").write_bytes(built.files["moodle.xml"])
    (folder / "attempts.json").write_text(json.dumps(tried), encoding="utf-8")
    command = ["php", judge, moodle, folder / "bank.xml", folder / "attempts.json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


@pytest.mark.parametrize("problems", [*PROBLEMS.values(), FINE_WEIGHTS], ids=[*PROBLEMS, "fine"])
def test_a_real_moodle_gives_exgens_marks(problems, tmp_path, record_property):
    built = quiz(problems)
    imported = {each["idnumber"]: each for each in in_moodle(tmp_path, built)["questions"]}
    assert list(imported) == list(clozes(built))
    for code, question in imported.items():
        assert question["name"].endswith(code)
        for ours, theirs in zip(blanks(clozes(built)[code]), question["blanks"], strict=True):
            for alternative, answer in zip(ours.alternatives, theirs["answers"], strict=True):
                assert answer["feedback"] == alternative.feedback
                assert ours.kind == "NUMERICAL" or answer["answer"] == alternative.answer

    tried, shares = [], []
    for _, variant, attempt in built.attempts():
        question = imported[variant.code]
        parts = [
            response
            if isinstance(response, str)
            else [
                re.sub("<[^>]*>", "", answer["answer"]).strip()
                for answer in blank["answers"]
                if answer["answer"][0] in response
            ]
            for blank, response in zip(question["blanks"], typed(variant, attempt), strict=True)
        ]
        tried.append({"question": question["name"], "parts": parts})
        shares.append((expected(attempt), question["mark"]))
    marks = in_moodle(tmp_path, built, tried)["marks"]
    tolerance = 1e-4 if problems == FINE_WEIGHTS else 1e-6
    for attempt, mark, (share, most) in zip(tried, marks, shares, strict=True):
        assert mark / most == pytest.approx(float(share), abs=tolerance), attempt
    record_property("attempts", len(tried))


def test_a_real_moodle_reads_numbers_as_the_import_steps_say(tmp_path):
    built = quiz(TEXTBOOK, pool=1)
    name = etree.fromstring(built.files["moodle.xml"]).findtext("question/name/text")
    marks = {"0.6": 1, ".60": 1, "6e-1": 1, "0,6": 0, "3/5": 0, "60%": 0, "0.6/19": 1}
    tried = [{"question": name, "parts": [text, "", []]} for text in marks]
    assert in_moodle(tmp_path, built, tried)["marks"] == pytest.approx(list(marks.values()))
