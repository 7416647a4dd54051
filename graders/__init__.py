"""Pure marking: typed text and a key go in, a mark comes out. No files, and nothing of exgen."""

from graders.choice import ChoiceKey, Option, TickKey, grade_choice, grade_ticks
from graders.follow_through import Rework, grade_problem
from graders.marks import Mark, Outcome, Policy
from graders.number import NumberKey, Window, grade_number
from graders.typed import UnreadableError, read_number

__all__ = [
    "ChoiceKey",
    "Mark",
    "NumberKey",
    "Option",
    "Outcome",
    "Policy",
    "Rework",
    "TickKey",
    "UnreadableError",
    "Window",
    "grade_choice",
    "grade_number",
    "grade_problem",
    "grade_ticks",
    "read_number",
]
