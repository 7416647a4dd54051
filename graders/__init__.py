"""Pure marking: typed text and a key go in, a mark comes out. No files, and nothing of exgen."""

from graders.choice import ChoiceKey, Option, TickKey, grade_choice, grade_ticks
from graders.marks import Mark, Outcome, Policy, Reason
from graders.number import NOISE, NumberKey, Window, grade_number, places_typed
from graders.typed import UnreadableError, read_number
from graders.words import RubricKey, TextKey, grade_by_rubric, grade_text, grade_written

__all__ = [
    "NOISE",
    "ChoiceKey",
    "Mark",
    "NumberKey",
    "Option",
    "Outcome",
    "Policy",
    "Reason",
    "RubricKey",
    "TextKey",
    "TickKey",
    "UnreadableError",
    "Window",
    "grade_by_rubric",
    "grade_choice",
    "grade_number",
    "grade_text",
    "grade_ticks",
    "grade_written",
    "places_typed",
    "read_number",
]
