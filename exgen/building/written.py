"""A written question that is asked in the assignment file, as an exercise."""

import re

from exgen.authoring.exercise import Exercise
from exgen.building.assignment import ProblemRequest
from exgen.errors import ExgenError

PREFIX = "written."  # of its name


def written_exercise(request: ProblemRequest, number: int) -> Exercise:
    """`number` counts the written questions without an id. The name lasts through a rewording."""
    suffix = f"id_{request.id.encode().hex()}" if request.id else f"question{number}"
    exercise = Exercise(PREFIX + suffix, "Written question")
    try:
        exercise.written(
            "answer",
            request.text,
            rubric=request.rubric,
            answer=request.answer,
            lines=request.lines,
        )
    except ExgenError as error:
        # The cures are worded for Python.
        message = re.sub(r'r"\.\.\." strings', "single quotes", str(error))
        if "name in a text" in message:
            message = "a written question has no {{values}}. For those, write an exercise."
        raise ExgenError(message) from None
    return exercise
