"""The catalogue as a page of Markdown."""

from collections.abc import Iterable, Iterator
from typing import assert_never

from exgen.authoring.exercise import Exercise
from exgen.exporters.compose import ProblemComposer
from exgen.exporters.document import Figure, Text
from exgen.exporters.svg import in_words
from exgen.exporters.wording import one_line
from exgen.model.definition import (
    ChoicePart,
    Definition,
    NumberPart,
    Part,
    TextPart,
    TicksPart,
    WrittenPart,
    filled,
)
from exgen.model.sample import shipped_sample
from exgen.phrases import counted
from exgen.tools.catalogue import ranges, sample

_OPENING = """\
# The exercises

<!-- Written by: exgen list --markdown > docs/exercises.md -->

Names in `code` go in an assignment: exercises after `exercise`, givens in `set`, cases in `cases`,
parts in `weights` and `drop`, and mistakes in `mistakes`. `exgen preview NAME` shows an exercise
with its solutions. To add your own, start with the [tutorial](tutorial.md)."""


def catalogue_page(exercises: Iterable[Exercise]) -> str:
    exercises = list(exercises)
    rows = (
        (f"[`{e.name}`](#{e.name.replace('.', '').lower()})", e.definition.title, _cases(e))
        for e in exercises
    )
    blocks = [_OPENING, _table(("Exercise", "Title", "Cases"), rows)]
    if conventions := dict.fromkeys(filter(None, (e.definition.convention for e in exercises))):
        blocks += ["## Conventions", *map(one_line, conventions)]
    blocks += [block for exercise in exercises for block in _entry(exercise)]
    return "\n\n".join(blocks) + "\n"


def _entry(exercise: Exercise) -> Iterator[str]:
    definition = exercise.definition
    (variant,) = sample(exercise, None, {}, "catalogue", 1, lambda note: None)
    composer = ProblemComposer.alone(definition)
    problem = composer.problem(variant)
    yield f"## {exercise.name}"
    yield f"**{definition.title}{'.' * definition.title[-1:].isalnum()}** One variant reads:"
    statement = "\n\n".join(map(_markdown, problem.statement))
    yield "\n".join(f"> {line}".rstrip() for line in statement.splitlines())
    yield _table(
        ("Part", "Question", "Answer"),
        (
            (f"`{part.id}`", _markdown(asked.prompt), _form(part))
            for part, asked in zip(definition.parts, problem.parts, strict=True)
        ),
    )
    yield _table(("Given", "Drawn from"), ((f"`{n}`", r) for n, r in ranges(exercise).items()))
    if mistakes := dict.fromkeys(mistake.id for mistake in definition.mistakes):
        feedback = ((f"`{m}`", _markdown(composer.feedback(variant, m))) for m in mistakes)
        yield _table(("Mistake", "Feedback"), feedback)
    claims = [c for p in definition.parts if isinstance(p, TicksPart) for c in p.claims.values()]
    facts = {
        "Cases": _cases(exercise),
        "Misconceptions": _names(dict.fromkeys(claim.mistake for claim in claims if claim.mistake)),
        "Accepted methods": _names(dict.fromkeys(method.id for method in definition.methods)),
        "Stories": ", ".join(definition.stories),
        "Solutions": "have a figure" * (len(definition.figures) > len(definition.question_figures)),
        "Data": _data(definition),
    }
    if lines := [f"- {heading}: {fact}" for heading, fact in facts.items() if fact]:
        yield "\n".join(lines)


def _data(definition: Definition) -> str:
    if shipped_sample(definition.samples, asked=False):
        return "each student gets a CSV file"
    optional = definition.data or shipped_sample(definition.samples, asked=True)
    return "`data = true` gives each student a CSV file" if optional else ""


def _markdown(block: Text | Figure) -> str:
    return filled(block.source, block.values) if isinstance(block, Text) else in_words(block)


def _names(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _cases(exercise: Exercise) -> str:
    cases = exercise.case_list.items()
    usual, rare = (_names(n for n, c in cases if c.on_request == r) for r in (False, True))
    return f"{usual}; on request {rare}" if rare else usual


def _form(part: Part) -> str:
    match part:
        case NumberPart() if part.figures:
            return f"{part.figures} significant figures"
        case NumberPart():
            return counted(part.places, "place") if part.places else "a whole number"
        case ChoicePart():
            return _names(part.options)
        case TicksPart():
            return f"ticks on {part.count} of {len(part.claims)} claims"
        case TextPart():
            return "a word or a phrase"
        case WrittenPart():
            return "written, and marked by a person"
        case _:
            assert_never(part)


def _table(header: tuple[str, ...], rows: Iterable[Iterable[str]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    cells = ([one_line(cell).replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)
