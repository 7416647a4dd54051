"""`list` and `show`."""

import json
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from exgen.cli.options import as_json, set_givens
from exgen.cli.terminal import note

if TYPE_CHECKING:
    from exgen.model.definition import Definition
    from exgen.model.variant import Variant


@click.command("list")
@click.argument("banks", nargs=-1, type=click.Path(), metavar="[FILE|FOLDER]...")
@as_json
@click.option("--markdown", is_flag=True, help="Print a catalogue page, with a variant of each.")
def list_(banks: tuple[str, ...], as_json: bool, markdown: bool) -> None:
    """List the exercises, with their cases and givens."""
    from exgen.authoring.bank import Bank
    from exgen.tools.catalogue import exercises

    if markdown:
        from exgen.tools.catalogue_page import catalogue_page

        click.echo(catalogue_page(Bank(map(Path, banks))).encode(), nl=False)
        return
    found = exercises(banks)
    if as_json:
        click.echo(json.dumps(found, indent=2))
        return
    for exercise in found:
        click.echo(f"{click.style(exercise['name'], bold=True)}  {exercise['title']}")
        cases = [c + " (on request)" * (c in exercise["on_request"]) for c in exercise["cases"]]
        givens = [f"{name}: {grid}" for name, grid in exercise["givens"].items()]
        lines = {"cases": ", ".join(cases), "givens": f"\n{'':12}".join(givens)}
        for heading, text in (
            lines | {h: ", ".join(exercise[h]) for h in ("parts", "mistakes")}
        ).items():
            if text:
                click.echo(f"  {heading:10}{text}")
        click.echo()


@click.command()
@click.argument("exercise")
@click.option("--case", help="Draw only this case.")
@set_givens
@click.option("--seed", help="Draw the same variants each time.")
@click.option("--count", default=1, help="How many variants to draw.")
@as_json
def show(
    exercise: str,
    case: str | None,
    settings: dict[str, Any],
    seed: str | None,
    count: int,
    as_json: bool,
) -> None:
    """Draw and solve variants of EXERCISE, a built-in name or a file."""
    from exgen.authoring.bank import Bank
    from exgen.tools.catalogue import describe, sample

    found = Bank().find(exercise)
    variants = sample(found, case, settings, seed, count, note)
    if as_json:
        click.echo(json.dumps([describe(found.definition, v) for v in variants], indent=2))
    else:
        _print(found.definition, variants)


def _print(definition: "Definition", variants: "list[Variant]") -> None:
    from exgen.exporters.compose import ProblemComposer
    from exgen.exporters.document import Text
    from exgen.exporters.markup.plain import to_plain
    from exgen.exporters.svg import in_words

    def say(text: str, indent: str = "") -> None:
        for line in text.splitlines():
            click.echo(textwrap.fill(line, 96, initial_indent=indent, subsequent_indent=indent))

    composer = ProblemComposer.alone(definition)
    for variant in variants:
        problem = composer.problem(variant)
        assert problem.solution is not None
        case = f", case {variant.case}" if variant.case else ""
        click.secho(f"{problem.title} ({variant.exercise}{case}, {variant.code})\n", bold=True)
        for block in (*problem.rules, *problem.statement):
            say(to_plain(block) if isinstance(block, Text) else in_words(block))
            click.echo()
        if problem.data:
            say("\n".join([*problem.data.content().decode().splitlines()[:4], "…"]), "    ")
            click.echo()
        rows = zip(problem.parts, variant.keys, problem.solution.answers, strict=True)
        for part, key, answer in rows:
            say(f"({part.letter}) {to_plain(part.prompt)}")
            for option in part.options:
                say(f"{option.letter}. {to_plain(option.text)}", "    ")
            accepted = f"  (accepted: {answer.accepted})" if answer.accepted else ""
            click.secho(f"    {part.id} = {key.answer or answer.short}{accepted}", bold=True)
            if part.lines:
                say(to_plain(answer.text), "    ")
            for reason in answer.reasons:
                say(to_plain(reason), "    ")
            for mistake in key.mistakes:
                say(f"mistake {mistake.id}: {mistake.answer}", "    ")
        click.echo()
        for text in problem.solution.working:
            say(to_plain(text), "    " if text.source.startswith("$$") else "")
        click.echo()
