"""`list` and `show`."""

import json
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import exgen
from exgen.cli.options import as_json, set_givens
from exgen.cli.terminal import headed, note

if TYPE_CHECKING:
    from exgen.authoring.bank import Bank
    from exgen.model.definition import Definition
    from exgen.model.variant import Variant
    from exgen.tools.contents import Listing


@click.command("list")
@click.argument("words", nargs=-1, metavar="[TOPIC|EXERCISE|FILE|FOLDER]...")
@click.option("--topic", multiple=True, help="A topic, where a folder here has the same name.")
@as_json
@click.option("--markdown", is_flag=True, help="Print an index, as a page of Markdown.")
def list_(words: tuple[str, ...], topic: tuple[str, ...], as_json: bool, markdown: bool) -> None:
    """List the exercises in teaching order, or describe those that are named."""
    from exgen.authoring.bank import Bank
    from exgen.tools.contents import ESTIMATES, contents
    from exgen.tools.index_page import index_page

    paths = [w for w in words if Path(w).exists() or Path(w).name != w or w.endswith(".py")]
    wanted = [*topic, *(word for word in words if word not in paths)]
    if as_json:
        click.echo(json.dumps(exgen.exercises(paths, topic=wanted), indent=2))
        return
    bank = Bank(map(Path, paths))
    entries = contents(bank, wanted)
    if markdown:
        click.echo(index_page(entries).encode(), nl=False)
        return
    if not wanted:
        _print_contents(entries)
    for entry in entries:
        if wanted or entry.name in bank.own:
            _print_details(entry, bank)
    click.echo(ESTIMATES)
    if not wanted:
        click.echo("For cases and givens: exgen list TOPIC, or exgen list EXERCISE")
        click.echo("For solved samples, with search: exgen preview")


def _print_contents(entries: "list[Listing]") -> None:
    from exgen.tools.contents import by_topic

    width = max(len(entry.name) for entry in entries)
    for topic, heading, own in by_topic(entries):
        click.secho(f"{heading} ({topic})", bold=True)
        for name, title, facts in own:
            minutes = f"{facts.minutes} min" if facts.minutes else ""
            click.echo(f"  {name:{width}}  {facts.level or '':12} {minutes:>6}  {title}")
        click.echo()


def _print_details(entry: "Listing", bank: "Bank") -> None:
    from exgen.tools.catalogue import listed

    about, facts = listed(entry, bank.find(entry.name)), entry.facts
    minutes = f"about {facts.minutes} min" if facts.minutes else ""
    data = {"always": "a CSV file", "optional": "a CSV file, with data = true"}
    rows = {
        "student": [facts.summary],
        "level": [", ".join(filter(None, (facts.level, minutes)))],
        "assumes": [facts.assumes],
        "cases": [
            f"{case}{' (on request)' * (case in about['on_request'])}"
            + (f": {facts.cases[case]}" if case in facts.cases else "")
            for case in about["cases"]
        ],
        "givens": [f"{name}: {grid}" for name, grid in about["givens"].items()],
        "data": [data.get(about["data"], "")],
        **{heading: [", ".join(about[heading])] for heading in ("parts", "mistakes")},
    }
    click.echo(f"{click.style(entry.name, bold=True)}  {entry.title}")
    for heading, lines in rows.items():
        headed(heading, filter(None, lines), 10)
    click.echo()


@click.command()
@click.argument("exercise")
@click.option("--case", help="Draw only this case.")
@set_givens
@click.option("--seed", help="Draw the same variants each time.")
@click.option("--count", default=1, help="How many variants to draw.")
@as_json
def show(exercise: str, as_json: bool, **options: Any) -> None:
    """Draw and solve variants of EXERCISE, a built-in name or a file."""
    from exgen.authoring.bank import Bank
    from exgen.tools.catalogue import describe, sample

    found = Bank().find(exercise)
    variants = sample(found, warn=note, **options)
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
            for name in dict.fromkeys(mistake.id for mistake in key.mistakes):
                answers = dict.fromkeys(m.answer for m in key.mistakes if m.id == name)
                say(f"mistake {name}: {' or '.join(answers)}", "    ")
        click.echo()
        for text in problem.solution.working:
            say(to_plain(text), "    " if text.source.startswith("$$") else "")
        click.echo()
