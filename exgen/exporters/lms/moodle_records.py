"""Questions as a Moodle backup holds them: taken apart, as its importer would store them."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from decimal import Decimal
from html import unescape
from mimetypes import MimeTypes
from typing import TypeAlias

from exgen.exporters.lms.moodle import BankQuestion, Html
from exgen.exporters.lms.xml import clean

Record: TypeAlias = Mapping[str, "str | int | Record | list[Record] | None"]

CONTEXT = 2  # the quiz's own
HTML = 1
_NULL = "$@NULL@$"
# `moodle.py` leaves none of the marks that these look for in an author's text.
_BLANK = re.compile(r"\{(\d+):([A-Z_]+):(.*?)\}", re.DOTALL)
_ALTERNATIVE = re.compile(r"(?:(=)|%(-?[\d.]+)%)?(.+?)(?:(?<!&)#(.*))?", re.DOTALL)
_NO_UNITS = {"id": 1, "showunits": 3, "unitsleft": 0, "unitgradingtype": 0, "unitpenalty": 1}
_COMBINED_FEEDBACK = {
    f"{how}feedback{what}": value
    for how in ("correct", "partiallycorrect", "incorrect")
    for what, value in (("", ""), ("format", HTML))
}


def as_xml(record: Record) -> str:
    """A whole-number `id` is an attribute, and a list repeats its tag. A tree is much slower."""
    pieces = []
    for tag, value in record.items():
        if isinstance(value, str):
            text = value.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
            pieces.append(f"<{tag}>{text}</{tag}>")
        elif value is None or isinstance(value, int):
            if tag != "id":
                pieces.append(f"<{tag}>{_NULL if value is None else value}</{tag}>")
        else:
            for one in value if isinstance(value, list) else [value]:
                number = f' id="{one["id"]}"' if isinstance(one.get("id"), int) else ""
                pieces.append(f"<{tag}{number}>{as_xml(one)}</{tag}>\n")
    return "".join(pieces)


class Records:
    """Numbers the questions and their answers, and collects the files that they carry."""

    def __init__(self, stamp: str) -> None:
        self.files: list[Record] = []
        self.contents: dict[str, bytes] = {}  # by SHA-1
        self._stamp = stamp
        self._last = Counter[str]()
        self._types = MimeTypes()  # Python's own table, which is the same on every computer

    def entries(self, question: BankQuestion, category: int) -> Iterator[Record]:
        """The question, then one for each of its blanks."""
        number = self._next("question")
        self._attach(question.text, "questiontext", number)
        self._attach(question.solution, "generalfeedback", number)
        text, children = question.text.html, list[Record]()
        if essay := question.essay:
            options = {
                "id": number,
                **essay.options,
                "minwordlimit": None,
                "maxwordlimit": None,
                "attachmentsrequired": 0,
                "graderinfo": essay.rubric.html,
                "graderinfoformat": HTML,
                "responsetemplate": "",
                "responsetemplateformat": HTML,
            }
            own = _question(number, "essay", text, essay.points, {"essay": options})
        else:
            blanks = list(_BLANK.finditer(text))
            for place, blank in enumerate(blanks, start=1):
                children.append({**self._blank(blank), "parent": number})
                text = text.replace(blank[0], f"{{#{place}}}", 1)
            sequence = ",".join(str(child["id"]) for child in children)
            parts: Record = {"id": number, "question": number, "sequence": sequence}
            mark = str(sum(int(blank[1]) for blank in blanks))
            own = _question(number, "multianswer", text, mark, {"multianswer": parts})
        for one in ({**own, "generalfeedback": question.solution.html}, *children):
            stamp = f"{self._stamp}+{question.code}+{one['id']}"
            named: Record = {"question": {"name": question.name, "stamp": stamp, **one}}
            version = {"id": one["id"], "version": 1, "status": "ready", "questions": named}
            yield {
                "id": one["id"],
                "questioncategoryid": category,
                "idnumber": None if one["parent"] else question.code,
                "ownerid": None,
                "question_version": {"question_versions": version},
            }

    def _blank(self, blank: re.Match[str]) -> Record:
        weight, kind, body = blank.groups()
        found = [_ALTERNATIVE.fullmatch(text) for text in body.split("~")]
        alternatives = [each.groups() for each in found if each]
        shares = [Decimal(100 if right else share or 0) / 100 for right, share, *_ in alternatives]
        if kind == "MULTIRESPONSE":
            shares = _of_ticks(shares)
        answers: list[Record] = []
        tolerances: list[Record] = []
        for (_, _, text, feedback), share in zip(alternatives, shares, strict=True):
            answer = self._next("answer")
            if kind == "NUMERICAL":
                text, _, tolerance = text.partition(":")
                tolerances.append({"id": answer, "answer": answer, "tolerance": tolerance or "0"})
            answers.append(
                {
                    "id": answer,
                    "answertext": _decoded(text),
                    "answerformat": HTML if kind.startswith("MULTI") else 0,
                    "fraction": f"{share:.7f}",
                    "feedback": _decoded(feedback or ""),
                    "feedbackformat": HTML,
                }
            )
        number = self._next("question")
        options: Record
        if kind == "NUMERICAL":
            qtype = "numerical"
            options = {
                "numerical_options": {"numerical_option": _NO_UNITS},
                "numerical_records": {"numerical_record": tolerances},
            }
        elif kind == "SHORTANSWER":
            qtype, options = "shortanswer", {"shortanswer": {"id": number, "usecase": 0}}
        else:
            qtype = "multichoice"
            layout = {"layout": 1, "single": int(kind != "MULTIRESPONSE"), "shuffleanswers": 0}
            options = {qtype: {"id": number, **layout, "answernumbering": 0, **_COMBINED_FEEDBACK}}
        return _question(
            number, qtype, blank[0], weight, {"answers": {"answer": answers}, **options}
        )

    def _attach(self, text: Html, area: str, question: int) -> None:
        for name, content in text.attached.items():
            digest = hashlib.sha1(content, usedforsecurity=False).hexdigest()
            self.contents[digest] = content
            self.files.append(
                {
                    "id": self._next("file"),
                    "contenthash": digest,
                    "contextid": CONTEXT,
                    "component": "question",
                    "filearea": area,
                    "itemid": question,
                    "filepath": "/",
                    "filename": clean(name),
                    "filesize": len(content),
                    "mimetype": self._types.guess_type(name)[0],
                    **dict.fromkeys(("status", "timecreated", "timemodified", "sortorder"), 0),
                    **dict.fromkeys(("userid", "source", "author", "license"), None),
                    **dict.fromkeys(("repositorytype", "repositoryid", "reference"), None),
                }
            )

    def _next(self, table: str) -> int:
        self._last[table] += 1
        return self._last[table]


def _question(number: int, qtype: str, text: str, mark: str, options: Record) -> Record:
    """Its options go last, since Moodle stores the question as soon as it meets them."""
    return {
        "id": number,
        "parent": 0,
        "questiontext": text,
        "questiontextformat": HTML,
        "generalfeedback": "",
        "generalfeedbackformat": HTML,
        "defaultmark": mark,
        "penalty": 0,
        "qtype": qtype,
        "createdby": None,
        "modifiedby": None,
        f"plugin_qtype_{qtype}_question": options,
    }


def _of_ticks(shares: list[Decimal]) -> list[Decimal]:
    """The right ticks share the mark. A wrong one costs as much, unless any states its cost."""
    right = sum(share for share in shares if share > 0)
    stated = any(share not in (0, 1) for share in shares)
    return [
        s / right if s > 0 else s if stated or not right else -1 / Decimal(right) for s in shares
    ]


def _decoded(text: str) -> str:
    return unescape(text).replace(r"\}", "}").replace(r"\#", "#")
