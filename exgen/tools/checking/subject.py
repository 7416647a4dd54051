"""An exercise under check, and the recording of what is found."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from exgen.authoring.exercise import Exercise
from exgen.authoring.source_lines import SourceLine
from exgen.authoring.working import gathered
from exgen.formulas.batch import Batch, Flags
from exgen.model.definition import Departure
from exgen.tools.checking.report import Finding, Report

Where = SourceLine | str


@dataclass(frozen=True)
class Subject:
    exercise: Exercise
    report: Report
    settings: Mapping[str, Any]
    case: str

    @property
    def whole(self) -> bool:
        """Whether every case is checked, over the exercise's own ranges."""
        return not (self.settings or self.case)

    @property
    def mentions_correlations(self) -> bool:
        return "correlat" in " ".join(self.exercise.texts).lower()

    def place(self, about: str | Departure) -> SourceLine:
        if isinstance(about, Departure):
            return self.exercise.departures[about]
        return self.exercise.places.get(about, self.exercise.place)

    def check_at(self, givens: Mapping[str, str]) -> tuple[str, ...]:
        """The command that checks this one variant."""
        settings = gathered(self.exercise, givens, rows=False)
        return ("check", self.report.target, *_options(settings, ""))

    def command(self, name: str, case: str = "") -> tuple[str, ...]:
        return (name, self.report.target, *_options(self.settings, case or self.case))

    def fault(self, kind: str, place: Where, message: str, command: tuple[str, ...] = ()) -> None:
        self._record("fault", kind, place, message, command)

    def warn(self, kind: str, place: Where, message: str, command: tuple[str, ...] = ()) -> None:
        self._record("warning", kind, place, message, command)

    def _record(
        self,
        severity: Literal["fault", "warning"],
        kind: str,
        place: Where,
        message: str,
        command: tuple[str, ...],
    ) -> None:
        finding = Finding(severity, kind, nearby(place), message, command or self.command("check"))
        if not any((f.place, f.message) == (finding.place, message) for f in self.report.findings):
            self.report.findings.append(finding)


def nearby(place: Where) -> str:
    return str(place).removeprefix(f"{Path.cwd()}{os.sep}")


def first(batch: Batch, rows: Flags) -> dict[str, str]:
    """The givens of the first of these rows."""
    return batch.take(rows.nonzero()[0][:1]).rows()[0]


def among(rows: Flags, noun: str, of: Flags | None = None) -> str:
    """How often something happens, in words that also suit a single variant."""
    size = len(rows) if of is None else int(of.sum())
    return "with these givens" if size == 1 else f"in {int(rows.sum()):,} of {size:,} {noun}"


def _options(settings: Mapping[str, Any], case: str) -> list[str]:
    options = ["--case", case] if case else []
    for name, setting in settings.items():
        if isinstance(setting, Mapping):
            setting = ":".join(str(setting[k]) for k in ("from", "to", "step") if k in setting)
        elif isinstance(setting, list | tuple):
            setting = f"[{','.join(map(str, setting))}]"
        options += ["--set", f"{name}={setting}"]
    return options
