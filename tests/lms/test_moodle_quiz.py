"""The ready quiz: read back, and restored and attempted on a real Moodle."""

import json
import re
import subprocess
from base64 import b64decode
from datetime import UTC, datetime
from fractions import Fraction
from hashlib import sha1
from io import BytesIO
from zipfile import ZipFile

import pytest
from lxml import etree, html

import exgen
from tests import in_words
from tests.course import TEXTBOOK, Course
from tests.exporters.test_question_figures import PROBLEMS as ILLUSTRATED
from tests.lms.quizzes import OWN_BANK, PROBLEMS, Quiz, located_by, quiz
from tests.lms.test_moodle import blanks, clozes, expected, in_moodle, typed

BOTH = "moodle-quiz,moodle"
DEADLINE = "deadline = 2037-07-10T17:00:00"
SETTINGS = f"""{DEADLINE}
timezone = "Europe/Dublin"
attempts = 3
time_limit = 45
instructions = "Use <b> & work alone."
[policy]
late = {{ per_day = 0.1, grace_minutes = 15, until = 2037-07-12T17:00:00 }}
"""
CLOSES = int(datetime(2037, 7, 12, 16, 15, tzinfo=UTC).timestamp())
KINDS = ("awkward", "choices", "offered", "data", "dropped", "one of", "lasso.interpret")
EVERY_KIND = in_words.PROBLEMS + ILLUSTRATED + "".join(PROBLEMS[name] for name in KINDS)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("quiz"))
    made = in_words.build(course, EVERY_KIND, top=f"{OWN_BANK}\npool = 2\n{SETTINGS}", to=BOTH)
    files = {path.name: path.read_bytes() for path in (course.out / "lms").iterdir()}
    return Quiz(made.manifest, files, made.notes)


def member(built, name):
    return ZipFile(BytesIO(built.files["moodle-quiz.mbz"])).read(name)


def document(built, name):
    return etree.fromstring(member(built, f"{name}.xml"))


def in_the_bank(built):
    """Each question with the names and digests of its files."""
    for question in etree.fromstring(built.files["moodle.xml"]).iterfind("question[idnumber]"):
        files = {
            f"{file.getparent().tag}/{file.get('name')}": sha1(b64decode(file.text)).hexdigest()
            for file in question.iter("file")
        }
        yield question, files


def test_the_settings_are_the_assignments(built):
    own = document(built, "activities/quiz_1/quiz").find("quiz")
    wanted = {"timeclose": CLOSES, "timelimit": 2700, "attempts_number": 3}
    assert {name: int(own.findtext(name)) for name in wanted} == wanted
    assert own.findtext("intro") == "<p>Use &lt;b&gt; &amp; work alone.</p>"
    marks = [Fraction(mark.text) for mark in own.iter("maxmark")]
    assert marks[:4] == [3, 4, 4, 1]
    assert sum(marks) == Fraction(own.findtext("grade")) == built.manifest.points
    assert document(built, "activities/quiz_1/module").findtext("visible") == "0"
    just_after_or_while_open = 0x1100
    for what in ("attempt", "correctness", "specificfeedback", "generalfeedback", "rightanswer"):
        assert not int(own.findtext(f"review{what}")) & just_after_or_while_open


def test_each_slot_draws_the_questions_and_files_of_the_bank(built):
    bank, stored = document(built, "questions"), document(built, "files")
    by_id = {question.get("id"): question for question in bank.iterfind(".//questions/question")}
    drawn = []
    for condition in document(built, "activities/quiz_1/quiz").iter("filtercondition"):
        (category,) = json.loads(condition.text)["filter"]["category"]["values"]
        drawn += bank.xpath(f"*[@id={category}]//question[parent=0]")
    for ours, (theirs, files) in zip(drawn, in_the_bank(built), strict=True):
        text = ours.findtext("questiontext")
        children = [by_id[n] for n in re.findall(r"\d+", ours.findtext(".//sequence", ""))]
        for place, (child, blank) in enumerate(zip(children, blanks(theirs), strict=True), 1):
            text = text.replace(f"{{#{place}}}", child.findtext("questiontext"))
            feedback = [each.findtext("feedback") for each in child.iterfind("*/answers/answer")]
            assert feedback == [each.feedback for each in blank.alternatives]
        assert text == theirs.findtext("questiontext/text")
        assert ours.findtext("generalfeedback") == theirs.findtext("generalfeedback/text")
        held = {
            f"{file.findtext('filearea')}/{file.findtext('filename')}": file.findtext("contenthash")
            for file in stored.xpath(f"file[itemid={ours.get('id')}]")
        }
        assert held == files
        for digest in held.values():
            assert sha1(member(built, f"files/{digest[:2]}/{digest}")).hexdigest() == digest
    assert {"essay", "numerical", "shortanswer", "multichoice"} < set(bank.xpath("//qtype/text()"))
    assert {"image/png", "image/svg+xml", "text/csv"} <= set(stored.xpath("*/mimetype/text()"))


@pytest.mark.parametrize("name", ["awkward", "choices", "offered", "lasso.interpret"])
def test_the_stored_answers_give_exgens_marks(name):
    built = quiz(PROBLEMS[name], pool=2, to=BOTH)
    bank = document(built, "questions")

    def credit(blank, response):
        answers = [(a.findtext("answertext"), a.findtext("fraction")) for a in blank.iter("answer")]
        answers = [(text, Fraction(share)) for text, share in answers if text]
        if not isinstance(response, str):
            return max(0, sum(share for text, share in answers if text[0] in response))
        widths = (Fraction(tolerance.text) for tolerance in blank.iter("tolerance"))
        pairs = zip(answers, widths, strict=True) if response else ()
        return next((s for (t, s), w in pairs if abs(Fraction(t) - Fraction(response)) <= w), 0)

    for _, variant, attempt in built.attempts():
        own, *parts = bank.xpath(f"//question[contains(name, '{variant.code}')]")
        pairs = zip(parts, typed(variant, attempt), strict=True)
        earned = sum(int(part.findtext("defaultmark")) * credit(part, t) for part, t in pairs)
        share = earned / int(own.findtext("defaultmark"))
        assert share == pytest.approx(float(expected(attempt)), abs=1e-6)


def test_each_build_has_the_same_bytes_and_no_closing_time_is_guessed():
    first, second = (quiz.__wrapped__(TEXTBOOK, DEADLINE, 1, to="moodle-quiz") for _ in "12")
    assert first.files["moodle-quiz.mbz"] == second.files["moodle-quiz.mbz"]
    assert document(first, "activities/quiz_1/quiz").findtext("quiz/timeclose") == "0"
    assert any("no closing time" in note for note in first.notes)
    assert "set “Close the quiz”" in first.files["import-steps.html"].decode()


def test_the_steps_lead_with_it(built):
    page = html.fromstring(built.files["import-steps.html"].decode())
    assert page.xpath("//section/@id") == ["moodle-quiz", "moodle"]
    text = page.find(".//section").text_content()
    assert "closes at 2037-07-12 17:15, Europe/Dublin" in text
    assert "untick “The attempt”" in text


def judge(*arguments):
    moodle = located_by("EXGEN_MOODLE", "a throw-away Moodle")
    script = located_by("EXGEN_JUDGES", "the folder of moodle-quiz.php") / "moodle-quiz.php"
    done = subprocess.run(["php", script, moodle, *map(str, arguments)], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b""), done.stdout[:2000]
    assert b"\n* line " not in done.stdout, done.stdout[:2000]  # a complaint to developers
    return done.stdout


def restored(folder, built, *course):
    (folder / "quiz.mbz").write_bytes(built.files["moodle-quiz.mbz"])
    found = json.loads(judge("restore", folder / "quiz.mbz", *course))
    assert not found["precheck"]
    return found


def attempted(folder, found, attempts):
    (folder / "tried.json").write_text(json.dumps(attempts))
    return json.loads(judge("attempt", found["quiz"]["id"], folder / "tried.json"))


def questions(found):
    return [question for slot in found["slots"] for question in slot["questions"]]


def test_a_real_moodle_restores_what_it_imports_twice_and_beside_another(built, tmp_path):
    first = restored(tmp_path, built)
    assert (first["visible"], first["out_of"]) == (False, float(built.manifest.points))
    wanted = {"timeclose": CLOSES, "timelimit": 2700, "attempts": 3}
    assert {name: int(first["quiz"][name]) for name in wanted} == wanted

    def comparable(question):
        for blank in question["blanks"]:
            for answer in blank["answers"] if blank["type"] == "numerical" else ():
                answer |= {name: float(answer[name]) for name in ("answer", "tolerance")}
        return {key: value for key, value in question.items() if key not in ("files", "rubric")}

    imported = list(map(comparable, in_moodle(tmp_path, built)["questions"]))
    assert list(map(comparable, questions(first))) == imported
    for ours, (theirs, files) in zip(questions(first), in_the_bank(built), strict=True):
        assert (ours["files"], ours["rubric"]) == (files, theirs.findtext("graderinfo/text", ""))

    another = quiz(PROBLEMS["choices"], pool=3, seed="other", to=BOTH)
    beside = restored(tmp_path, another, first["course"])
    assert [question["idnumber"] for question in questions(beside)] == list(clozes(another))
    second = restored(tmp_path, built, first["course"])
    assert list(map(comparable, questions(second))) == imported
    categories = [slot["category"] for found in (first, beside, second) for slot in found["slots"]]
    assert len(set(categories)) == len(categories)

    slots = [{"question": slot["questions"][0]["name"], "parts": []} for slot in second["slots"]]
    slots[0]["parts"], slots[1]["parts"] = ["", in_words.AWKWARD], ["An essay."]
    (result,) = attempted(tmp_path, second, [{"email": "quiz@example.com", "slots": slots}])
    assert result["marks"][:2] == [pytest.approx(1), None]
    assert "pluginfile.php" in result["page"]
    assert "{#" not in result["page"].replace("{:SA:=x} {#1}", "")  # but for an author's text
    assert not any(secret in result["page"] for secret in in_words.SECRETS)


@pytest.mark.parametrize("name", ["awkward", "lasso.interpret"])
def test_a_real_moodle_marks_attempts_as_it_marks_the_bank(name, tmp_path):
    built = quiz(PROBLEMS[name], pool=2, to=BOTH)
    found = restored(tmp_path, built)
    by_code = {question["idnumber"]: question for question in questions(found)}
    everything = list(built.attempts())
    tried = []
    for _, variant, attempt in everything[:: len(everything) // 12 + 1]:
        question = by_code[variant.code]
        options = (
            [re.sub("<[^>]*>", "", answer["answer"]).strip() for answer in blank["answers"]]
            for blank in question["blanks"]
        )
        parts = [
            own if isinstance(own, str) else [text for text in texts if text[0] in own]
            for texts, own in zip(options, typed(variant, attempt), strict=True)
        ]
        tried.append({"question": question["name"], "parts": parts})
    students = [{"email": f"quiz{n}@example.com", "slots": [one]} for n, one in enumerate(tried)]
    results, marks = (
        attempted(tmp_path, found, students),
        in_moodle(tmp_path, built, tried)["marks"],
    )
    assert [float(result["grade"]) for result in results] == pytest.approx(marks, abs=1e-4)
    assert len(set(marks)) > 2
    assert not any(result["sees"] for result in results)


def test_a_real_moodles_report_is_regraded(course, tmp_path):
    made = course.build(
        TEXTBOOK + "points = 6\n", (), top=f"pool = 1\n{SETTINGS}", to="moodle-quiz"
    )
    files = {"moodle-quiz.mbz": (course.out / "lms/moodle-quiz.mbz").read_bytes()}
    found = restored(tmp_path, Quiz(made.manifest, files, []))
    (question,) = questions(found)
    holds = [a["answer"] for a in question["blanks"][2]["answers"] if a["fraction"]]
    students = [
        {"email": f"quiz{n}@example.com", "time": time, "slots": [slot]}
        for n, (time, first) in enumerate([(CLOSES - 10**6, "3/5"), (CLOSES - 3600, "0.6")])
        for slot in [{"question": question["name"], "parts": [first, "0.19", holds]}]
    ]
    assert [float(result["grade"]) for result in attempted(tmp_path, found, students)] == [4, 6]
    (tmp_path / "report.csv").write_bytes(judge("report", found["quiz"]["id"]))
    grades = exgen.grade(course.out, tmp_path / "report.csv")
    assert sorted(result.points for result in grades.students) == [Fraction("4.8"), 6]
