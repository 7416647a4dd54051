"""What one row of a table, or one student's file, says that somebody answered."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from exgen.grading.doubts import Doubts
from exgen.grading.scanned import Scanned
from exgen.grading.submissions.stamps import Stamp
from exgen.model.students import Student

_UNDATED = Stamp()


class Uploader(NamedTuple):
    """Who handed a file in, as the LMS put it in the file's name."""

    name: str
    number: str  # the LMS's own, which tells namesakes apart
    known_as: tuple[str, ...] = ()  # ids or emails that the LMS has for them, the surest first


class Receipt(NamedTuple):
    """What an LMS or a form says of when work came. Canvas says only whether it was late."""

    stamps: tuple[Stamp, ...] = ()  # several, if its files disagree
    source: str = ""  # the file that says so, if that is not the work's own
    flagged: bool = False  # as late
    extended: bool = False  # the LMS gives this student dates of their own
    replaced: bool = False  # the time may be that of another upload


@dataclass(frozen=True, slots=True)
class Submission:
    place: str
    who: Student  # as typed
    answers: dict[str, str]  # by label; a part that the file has no column for is left out
    sheet: str = ""
    stamp: Stamp = _UNDATED
    long: bool = False  # a row an answer, where a blank may simply have no row
    uploader: Uploader | None = None
    receipt: Receipt | None = None  # of an upload
    fault: str = ""  # why a file that was handed in cannot be marked
    source: str = ""  # the name of the file that it came from
    table: str = ""  # the name of its table, of which a workbook has several
    # The rest comes from an LMS report, in which each row is one attempt.
    state: Literal["", "finished", "unfinished", "absent"] = ""
    canvas_id: str = ""
    variants: dict[str, str] = field(default_factory=dict)  # codes, by label
    doubts: dict[str, Doubts] = field(default_factory=dict)  # by label; "" is the whole attempt
    lms_share: Fraction | None = None  # the LMS's own mark, out of 1
    lms_rounding: Fraction = Fraction(0)  # how much of that share its rounding may explain
    # From paper, by label. A part whose page is missing has no answer, and a doubt.
    scans: dict[str, Scanned] = field(default_factory=dict)
