"""A written question that is asked in the assignment file, as an exercise."""

from exgen.authoring.exercise import Exercise
from exgen.authoring.working import EscapeError
from exgen.building.assignment import ProblemRequest
from exgen.errors import ExgenError, UnknownNameError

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
    except UnknownNameError:
        message = "a written question has no {{values}}. For those, write an exercise."
        raise ExgenError(message) from None
    except EscapeError as error:
        raise EscapeError(error.character, "single quotes") from None
    return exercise
