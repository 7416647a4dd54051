"""A whole Moodle quiz as an activity backup: its settings, random slots and own question bank."""

import json
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from exgen.exporters.compose import Composer
from exgen.exporters.lms.moodle import bank_question, category_name, plain_name, stored_html
from exgen.exporters.lms.moodle_records import CONTEXT, HTML, Record, Records, as_xml
from exgen.exporters.lms.package import zipped
from exgen.exporters.lms.questions import each_written
from exgen.exporters.lms.slots import Slot, quiz_slots
from exgen.exporters.lms.xml import clean
from exgen.exporters.wording import paragraphs
from exgen.model.deadlines import last_arrival
from exgen.model.manifest import Manifest
from exgen.model.settings import Settings

_VERSION = "2024100700"  # Moodle 4.5
_FOLDER = "activities/quiz_1"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_TOP = 1  # the category above those of the slots
_MODULE_LEVEL = 70
_DURING, _JUST_AFTER, _WHILE_OPEN, _AFTER_CLOSE = 0x10000, 0x1000, 0x100, 0x10
_AFTER = _JUST_AFTER | _WHILE_OPEN | _AFTER_CLOSE
# Until the quiz closes a student sees only their total: an attempt shows each blank's mark.
_REVIEW = {
    "reviewattempt": _DURING | _AFTER_CLOSE,
    "reviewmaxmarks": _DURING | _AFTER,
    "reviewmarks": _AFTER,
    "reviewcorrectness": _AFTER_CLOSE,
    "reviewspecificfeedback": _AFTER_CLOSE,
    "reviewgeneralfeedback": _AFTER_CLOSE,
    "reviewrightanswer": _AFTER_CLOSE,
    "reviewoverallfeedback": _AFTER_CLOSE,
}


def content(composer: Composer) -> bytes:
    return zipped(_members(composer))


def departures(composer: Composer) -> Iterator[str]:
    settings = composer.manifest.settings
    if settings.deadline and not closing_time(settings):
        yield (
            "moodle-quiz.mbz has no closing time, as the deadline's zone is not known. Add a line "
            'such as timezone = "Europe/Dublin", or set the time in Moodle.'
        )


def closing_time(settings: Settings) -> int:
    """In seconds since 1970, or 0 for never."""
    end = last_arrival(settings)
    return int(end.timestamp()) if end and end.tzinfo else 0


def _members(composer: Composer) -> Iterator[tuple[str, bytes | Iterable[bytes]]]:
    manifest = composer.manifest
    title, stamp = plain_name(manifest.settings.title), f"exgen+{manifest.identity}"
    asked = quiz_slots(composer)
    records = Records(stamp)
    # Without these references the restore succeeds, but the slots have nothing to draw.
    categories: list[Record] = [{"id": str(_TOP + number)} for number in range(len(asked) + 1)]
    item: Record = {**_GRADE_ITEM, "itemname": title, "grademax": f"{manifest.points:f}"}
    documents: dict[str, Record] = {
        "moodle_backup": {"moodle_backup": {"information": _information(title)}},
        "roles": {"roles_definition": ""},
        "groups": {"groups": ""},
        "scales": {"scales_definition": ""},
        "outcomes": {"outcomes_definition": ""},
        f"{_FOLDER}/module": {"module": _MODULE},
        f"{_FOLDER}/inforef": {
            "inforef": {
                "grade_itemref": {"grade_item": {"id": "1"}},
                "question_categoryref": {"question_category": categories},
            }
        },
        f"{_FOLDER}/grades": {"activity_gradebook": {"grade_items": {"grade_item": item}}},
        f"{_FOLDER}/roles": {"roles": ""},
    }
    for name, record in documents.items():
        yield f"{name}.xml", _document(as_xml(record))
    quiz = as_xml({"quiz": _quiz(manifest, title, asked)})
    opening = f'<activity id="1" moduleid="1" modulename="quiz" contextid="{CONTEXT}">'
    yield f"{_FOLDER}/quiz.xml", _document(f"{opening}{quiz}</activity>")
    yield "questions.xml", map(str.encode, _questions(manifest.settings, asked, records, stamp))
    yield "files.xml", _document(as_xml({"files": {"file": records.files}}))
    for digest, attached in records.contents.items():
        yield f"files/{digest[:2]}/{digest}", attached


def _document(xml: str) -> bytes:
    return (_DECLARATION + xml).encode()


def _questions(
    settings: Settings, asked: Sequence[Slot], records: Records, stamp: str
) -> Iterator[str]:
    """In pieces, since a large bank does not fit in memory."""
    written = each_written(
        lambda at, variant: bank_question(asked[at], variant, settings), [s.pool for s in asked]
    )
    yield f"{_DECLARATION}<question_categories>"
    for number, slot in enumerate([None, *asked], start=_TOP):
        category: Record = {
            "name": category_name(slot) if slot else "top",
            "contextid": CONTEXT,
            "contextlevel": _MODULE_LEVEL,
            "contextinstanceid": 1,
            "info": "",
            "infoformat": 0,
            "stamp": f"{stamp}+{number}",
            "parent": _TOP if slot else 0,
            "sortorder": number - _TOP,
            "idnumber": None,
        }
        yield f'<question_category id="{number}">{as_xml(category)}<question_bank_entries>'
        for question in next(written) if slot else ():
            yield as_xml({"question_bank_entry": list(records.entries(question, number))})
        yield "</question_bank_entries></question_category>"
    yield "</question_categories>"


def _quiz(manifest: Manifest, title: str, asked: Sequence[Slot]) -> Record:
    settings, points = manifest.settings, f"{manifest.points:f}"
    intro = "".join(f"<p>{escape(text)}</p>" for text in paragraphs(clean(settings.instructions)))
    section: Record = {"id": 1, "firstslot": 1, "heading": "", "shufflequestions": 0}
    return {
        "id": 1,
        "name": title,
        "intro": stored_html(intro),
        "introformat": HTML,
        "timeopen": 0,
        "timeclose": closing_time(settings),
        "timelimit": 60 * (settings.time_limit or 0),
        "overduehandling": "autosubmit",
        "preferredbehaviour": "deferredfeedback",
        "attempts_number": settings.attempts,
        "grademethod": 1,  # the highest
        "decimalpoints": 2,
        "questiondecimalpoints": -1,
        **_REVIEW,
        "questionsperpage": 1,
        "navmethod": "free",
        "shuffleanswers": 0,
        "sumgrades": points,
        "grade": points,
        "timecreated": 0,
        "timemodified": 0,
        "password": "",
        "subnet": "",
        "browsersecurity": "-",
        "question_instances": {
            "question_instance": [_slot(n, slot) for n, slot in enumerate(asked, start=1)]
        },
        "sections": {"section": section},
    }


def _slot(number: int, slot: Slot) -> Record:
    options = {"includesubcategories": False}
    category = {"jointype": 1, "values": [_TOP + number], "filteroptions": options}
    return {
        "id": number,
        "quizid": 1,
        "slot": number,
        "page": slot.pool.number,
        "displaynumber": slot.label,
        "requireprevious": 0,
        "maxmark": slot.points,
        "question_set_reference": {
            "id": number,
            "usingcontextid": CONTEXT,
            "component": "mod_quiz",
            "questionarea": "slot",
            "questionscontextid": CONTEXT,
            "filtercondition": json.dumps({"filter": {"category": category}}),
        },
    }


_GRADE_ITEM: Record = {
    "id": 1,
    "itemtype": "mod",
    "itemmodule": "quiz",
    "iteminstance": 1,
    "gradetype": 1,  # points
    **dict.fromkeys(("itemnumber", "grademin", "sortorder", "timecreated", "timemodified"), 0),
    **dict.fromkeys(("categoryid", "idnumber", "scaleid", "outcomeid"), None),
}
_MODULE: Record = {
    "id": 1,
    "version": _VERSION,
    "modulename": "quiz",
    "sectionid": 1,
    "sectionnumber": 0,
    "idnumber": "",
    "visible": 0,
    "visibleold": 0,
    "visibleoncoursepage": 1,
    **dict.fromkeys(("added", "score", "indent", "groupmode", "groupingid", "completion"), 0),
    "completionexpected": 0,
    "availability": None,
    "showdescription": 0,
}


def _information(title: str) -> Record:
    included = {"activities": 1, "files": 1, "questionbank": 1, "users": 0, "groups": 0}
    choices: list[Record] = [
        {"level": "activity", "activity": "quiz_1", "name": "quiz_1_included", "value": 1},
        {"level": "activity", "activity": "quiz_1", "name": "quiz_1_userinfo", "value": 0},
    ]
    for name, value in included.items():
        choices.append({"level": "root", "name": name, "value": value})
    activity: Record = {"moduleid": 1, "sectionid": 1, "modulename": "quiz", "title": title}
    return {
        "name": "moodle-quiz.mbz",
        "moodle_version": _VERSION,
        "moodle_release": "4.5",
        "backup_version": _VERSION,
        "backup_release": "4.5",
        "backup_date": 0,
        "mnet_remoteusers": 0,
        "include_files": 1,
        "include_file_references_to_external_content": 0,
        "original_wwwroot": "https://exgen.invalid",
        "original_site_identifier_hash": "exgen",
        "original_course_id": 1,
        "original_course_format": "topics",
        "original_course_fullname": title,
        "original_course_shortname": title,
        "original_course_startdate": 0,  # so that Moodle does not shift the closing time
        "original_course_enddate": 0,
        "original_course_contextid": CONTEXT + 1,
        "original_system_contextid": 1,
        "details": {"detail": _DETAIL},
        "contents": {"activities": {"activity": {**activity, "directory": _FOLDER}}},
        "settings": {"setting": choices},
    }


_DETAIL: Record = {
    "type": "activity",
    "format": "moodle2",
    "interactive": 1,
    "mode": 10,
    "execution": 1,
    "executiontime": 0,
}
