"""Why a person should look at a mark. Code tests the kind; the words are here alone."""

from collections.abc import Hashable, Iterable
from enum import Enum, unique
from typing import NamedTuple

from exgen.phrases import few


@unique
class Why(Enum):
    # About one answer.
    UNREADABLE = "{note}"
    NEAR_MISS = "it is close to an accepted answer, such as '{answer}'; give its points, or 0"
    WRITTEN = "a written answer, for you to mark"
    NO_COLUMN = "the file has no column for this part"
    UNSPLIT = "the report's cell cannot be split into this problem's parts"
    UNDATED = "answered more than once, and no timestamp shows which is the {end}"
    REPEATED = "{told}: {places}"  # the student is not told the places in the instructor's files
    MAY_FOLLOW = (
        "it may follow from {part}, whose value is not known; "
        "give a reading for {part}, or decide here"
    )
    OVERTAKEN = "points were given for an earlier answer, which has changed"
    ON_PAPER = "no answer was received; give its points, or the answer as a reading"
    DISPUTED = (
        "{source} decided otherwise; leave the right decision under points and reading, and "
        "empty 'other points' and 'other reading'"
    )
    SCANNED = "read from {picture}; put ok if that is what it says, or else give the reading"
    SCANNED_UNCLEAR = (
        "it is in {picture}, and cannot be marked as read; give the reading, or - for nothing"
    )
    SCANNED_WORDS = "it is in {picture}"
    NO_PAGE = "page {page} of their sheet is not among the scans"

    # Whose a row is.
    NOBODY = "there is no id, email or name to say whose answers these are"
    NO_ID = "it has no id or email"
    UNKNOWN = "no student with a sheet has this id or email"
    AMBIGUOUS = "{fits}"
    STRANGERS_NAME = "the id fits {student}, but the name is not theirs"
    MISNAMED = "the id is theirs, but the name given is {given:.60}, not {name}"
    STRANGERS_EMAIL = (
        "the id is theirs, but the email given is {given:.60}, and nothing else shows that the "
        "row is theirs; correct the id in the responses file, or put ok"
    )
    NAME_OF = "the name is that of {student}"
    SEVERAL_PEOPLE = "these rows may be different people's: {rows}; correct or remove the others"
    OTHERS_FILE = "they handed in the answers of {student} ({place})"
    SEVERAL_UPLOADERS = "their answers were handed in by more than one person: {names}"
    FAULTY_FILE = "{fault}"
    ONLY_FAULTY_FILES = "nothing they handed in can be marked: {files}"

    # Which sheet or variant it was worked on. `code` is such as "the sheet code K7M2".
    NO_CODE = "there is no sheet code, so the student's numbers are not known"
    CODE_OF = "the sheet code is that of {student}"
    OTHERS_CODE = "{code} belongs to {student}"
    QUIZ_CODE = "{code} is that of a quiz question, not of a sheet"
    REISSUED_CODE = "{code} belongs to the {issue.standing} issue; {issue.cure}"
    UNKNOWN_CODE = "{code} is not one of this build"
    OWN_CODE = "theirs is {code}"
    SHARED_CODE = "several students gave the sheet code {code}: {students}"
    SEVERAL_CODES = "they sent answers under more than one sheet code"
    FITS_VERSION = (
        "their answers fit {sheet} better ({evidence}); "
        "if that is what they had, correct the version in the responses file"
    )
    FITS_REISSUE = (
        "their answers fit {sheet} of the {issue.standing} issue better ({evidence}); {issue.cure}"
    )
    NO_CODE_BUT_FIT = "there is no sheet code, so they are marked on {sheet}, which fits {count}"
    OTHERS_NUMBERS = (
        "their answers fit the sheet of {student} better ({evidence}); "
        "if the row is under the wrong id or code, correct it in the responses file"
    )
    NUMBERS_OF = "the numbers fit the sheet of {student}"
    NUMBERS_UNDER = "nothing under their id fits their sheet, but the answers of {student} do"
    UNMARKED_ROW = "nothing of theirs is marked, but {place} may be their work"
    NOTHING_FITS = (
        "their {count} numbers fit their sheet no better than chance, so they may be answers to "
        "another assignment; check the file, or put ok"
    )
    NUMBERS_FIT = "{there} of their {count} numbers, against {here}"
    CHOICES_FIT = "only their choices can tell"

    # Which attempt counts.
    AFTER_FEEDBACK = (
        "their answers arrived or changed after feedback was packed, so they may have seen the "
        "solution"
    )
    ASKED_TWICE = "the quiz asked problem {problem} more than once"
    NOT_ASKED = "the attempt has no question for {parts}"
    UNORDERED = "the times do not show which attempt was the {attempt}"
    RIVAL_ATTEMPT = "another attempt could be the best: {unsettled}"

    # When it came.
    ONLY_LATE = "it came at {when}, after the deadline, and nothing came in time"
    AFTER_THE_END = "it came at {when}, after late work had ended, and nothing came before"
    FLAGGED_LATE = "Canvas marks it as late, but does not say how late"
    UNCLEAR_TIME = (
        "the time '{when}' does not settle how late it is: "
        "the month, the hour or the time zone is open"
    )
    UNREAD_TIME = "the time '{when:.100}' cannot be read, so it may be late"
    NO_RECEIPT = "the worksheet shows no submission of theirs, so it may be late; download it again"
    EXTENDED_IN_LMS = "it is late, but Moodle gives them dates of their own; give --extensions"
    REPLACED_UPLOAD = "two downloads hold different files of theirs, and only the last has a time"

    def of(self, **facts: Hashable) -> "Doubt":
        """A fact that is a tuple is worded as a short list."""
        return Doubt(self, tuple(facts.items()))


class Doubt(NamedTuple):
    kind: Why
    facts: tuple[tuple[str, Hashable], ...] = ()

    def fact(self, name: str) -> Hashable:
        return dict(self.facts).get(name)

    def __str__(self) -> str:
        return self.kind.value.format_map({name: _shown(fact) for name, fact in self.facts})


Doubts = tuple[Doubt, ...]


class UnmatchedError(Exception):
    """It is not clear whose a row is."""

    def __init__(self, *doubts: Doubt) -> None:
        self.doubts = doubts


def worded(doubts: Iterable[Doubt]) -> str:
    return "; ".join(map(str, doubts))


def _shown(fact: Hashable) -> object:
    return few(list(map(str, fact))) if type(fact) is tuple else fact
