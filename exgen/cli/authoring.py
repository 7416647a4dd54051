"""`new`, `check` and `preview`."""

import json
import os
import shlex
import subprocess
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

import exgen
from exgen.cli.options import as_json, set_givens
from exgen.cli.terminal import hanging, headed, printable, progress
from exgen.phrases import counted

if TYPE_CHECKING:
    from exgen.tools.checking.report import Count, Report

_COLOURS = {"ok": "green", "unverified": "yellow", "warning": "yellow"}
_MOST_CAUSES = 6


@click.command()
@click.argument("name")
def new(name: str) -> None:
    """Start an exercise of your own in NAME.py."""
    file = str(exgen.new(name))
    click.echo(f"Wrote {file}. Edit it, then run:")
    click.echo(f"  {_typed(['check', file])}\n  {_typed(['preview', file])}")


@click.command()
@click.argument("targets", nargs=-1, metavar="[EXERCISE|FILE|FOLDER]...")
@click.option("--case", help="Check only this case.")
@set_givens
@click.option("--count", default=1000, show_default=True, help="How many variants a case.")
@as_json
def check(
    targets: tuple[str, ...], case: str | None, settings: dict[str, Any], count: int, as_json: bool
) -> None:
    """Look for faults in exercises, by default the built-in ones."""
    heard = (lambda report: None) if as_json else _print
    found = exgen.check(*targets, case=case, set=settings, count=count, progress=heard)
    if as_json:
        described = [{"status": report.status} | asdict(report) for report in found.reports]
        click.echo(json.dumps(described, indent=2))
    else:
        tally = Counter(report.status for report in found.reports)
        warnings = sum(len(report.findings) - len(report.faults) for report in found.reports)
        counts = [f"{status}: {number}" for status, number in sorted(tally.items())]
        click.echo(
            f"Exercises {', '.join(counts)}. Faults: {len(found.faults)}. Warnings: {warnings}."
        )
    if found.faults:
        raise SystemExit(1)


@click.command()
@click.argument("target", required=False, metavar="[EXERCISE|ASSIGNMENT|FOLDER]")
@click.option("--out", type=click.Path(), help="The page, or its folder. Default: output/.")
@click.option("--open/--no-open", default=True, help="Whether to open the page in a browser.")
@click.option("--seed", default="", help="Show other variants.")
@click.option("--roster", type=click.Path(), help="The class whose numbers to leave out.")
def preview(target: str | None, **options: Any) -> None:
    """Show the catalogue, an exercise or an assignment in the browser, issuing nothing."""
    with progress("Previewing"):
        page = exgen.preview(target, **options)
    click.echo(f"Wrote {page}")


def _typed(arguments: Sequence[str]) -> str:
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return printable(join(["exgen", *arguments]))


def _print(report: "Report") -> None:
    status = click.style(report.status, fg=_COLOURS.get(report.status, "red"), bold=True)
    click.echo(f"{click.style(printable(report.target), bold=True)}: {status}")
    for heading, lines in _summary(report):
        headed(heading, lines, 12)
    for finding in report.findings:
        colour = _COLOURS.get(finding.severity, "red")
        click.secho(f"\n  {finding.severity.title()}: {printable(finding.place)}", fg=colour)
        hanging("    ", finding.message)
        click.echo(f"    $ {_typed(finding.command)}")
    click.echo()


def _summary(report: "Report") -> Iterator[tuple[str, list[str]]]:
    if report.checked:
        yield "key", [_verdict(report)]
    counts = [f"{case} {_about(count)}".strip() for case, count in report.variants.items()]
    yield "variants", [f"{'; '.join(counts)} ({report.checked:,} checked)"] if counts else []
    yield "rejected", _shares(report.rejected)
    causes = _shares(report.redrawn)
    if len(causes) > _MOST_CAUSES + 1:
        causes[_MOST_CAUSES:] = [f"{'':8}and {len(causes) - _MOST_CAUSES} rarer causes, in --json"]
    yield "redrawn", causes
    guesses = [f"{part} = {g.answer} ({g.share:.1%})" for part, g in report.guesses.items()]
    yield "best guess", [", ".join(guesses)] if guesses else []
    if gamed := report.gamed:
        answers = ", ".join(f"{part} = {answer}" for part, answer in gamed.answers.items())
        yield "gamed", [f"{gamed.share:.1%} of the number marks, by sharing {answers}"]
    if carried := report.carried:
        kinds = ", ".join(f"{kind} {share:.0%}" for kind, share in carried.kinds.items())
        yield "carried", [f"{carried.share:.0%} of the numbers worked from an honest slip: {kinds}"]
    if report.texts and not any(fault.kind == "text" for fault in report.faults):
        yield "texts", [f"{report.texts} written as Typst, LaTeX, HTML, MathML and plain text"]


def _verdict(report: "Report") -> str:
    if any(fault.kind in ("wrong key", "example", "oracle") for fault in report.faults):
        return "not verified: see below"
    witnesses = [counted(report.examples, "example")] if report.examples else []
    if report.oracle_variants:
        witnesses.append(f"the oracle in {counted(f'{report.oracle_variants:,}', 'variant')}")
    if not (witnesses or report.unverified):
        return "none to verify: no answer is calculated"
    if not witnesses:
        return "not verified: there is no example or oracle to compare it with"
    rest = f", but {', '.join(report.unverified)} not verified" if report.unverified else ""
    return f"agrees with {' and with '.join(witnesses)}{rest}"


def _about(count: "Count") -> str:
    if count.exact or not count.number:
        return f"{count.number:,}"
    digits = len(str(count.number))
    return f"about {round(count.number, 2 - digits):,}" if digits <= 12 else f"over 10^{digits - 1}"


def _shares(shares: Mapping[str, float]) -> list[str]:
    return [
        f"{'<0.1%' if 0 < share < 0.001 else f'{share:.1%}':>6}  {name}"
        for name, share in shares.items()
    ]
