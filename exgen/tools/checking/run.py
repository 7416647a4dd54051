"""The order of the checks."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from exgen.aliases import PathName
from exgen.authoring.bank import Bank, built_in_files, exercise_files, load
from exgen.errors import ExgenError, unknown
from exgen.generator.cases import of_case, settle_cases
from exgen.generator.dealing import Generator
from exgen.generator.options import varies_by_options
from exgen.generator.request import narrow
from exgen.generator.space import Space
from exgen.model.variant import Variant
from exgen.solver.windows import batch_of
from exgen.tools.catalogue import check_count
from exgen.tools.checking import consistency, shown
from exgen.tools.checking.census import Census
from exgen.tools.checking.figures import check_figures
from exgen.tools.checking.guessing import check_guessing
from exgen.tools.checking.key import check_key
from exgen.tools.checking.printed import check_printed
from exgen.tools.checking.report import Check, Count, Finding, Report
from exgen.tools.checking.subject import Subject, nearby
from exgen.tools.checking.texts import check_texts
from exgen.workers import in_order

_FEW_VARIANTS = 50  # the size of an LMS pool, unless an assignment says otherwise
_ENOUGH_TO_JUDGE = 100  # variants a case, for what is never or nearly always so


def check(
    *targets: PathName,
    case: str | None = None,
    set: Mapping[str, Any] | None = None,
    count: int = 1000,
    progress: Callable[[Report], None] = lambda report: None,
) -> Check:
    """Check exercises, files and folders, by default the built-in bank, in `count` variants a case.

    `case` and `set` narrow the check as they would a problem. `progress` hears each report.
    """
    check_count(count)
    reports: list[Report] = []
    files = dict(_files(list(map(str, targets)) or list(built_in_files())))
    work = partial(_report, settings=set or {}, case=case or "", count=count)
    for report in in_order(work, list(files.items()), few=True, fork=False):
        reports.append(report)
        progress(report)
    return Check(reports)


def _files(targets: Sequence[str]) -> Iterator[tuple[str, Path]]:
    built_in = built_in_files()
    for target in targets:
        if target in built_in:
            yield target, built_in[target]
        elif not (Path(target).exists() or target.endswith(".py")):
            Bank().find(target)  # which words the complaint
        elif Path(target).is_file() and not target.endswith(".py"):
            raise ExgenError(f"{target} is not an exercise. Name a .py file, or a folder of them.")
        elif files := exercise_files(Path(target)):
            yield from ((str(file), file) for file in files)
        else:
            raise ExgenError(f"{target}: this folder holds no exercise. `exgen new` starts one.")


def _report(target: tuple[str, Path], settings: Mapping[str, Any], case: str, count: int) -> Report:
    name, file = target
    report = Report(name)
    try:
        exercise = load(file)
    except ExgenError as error:
        command = ("show", report.target)
        report.findings.append(Finding("fault", "load", nearby(error.place), error.cause, command))
        return report
    report.name = exercise.name
    if case and case not in exercise.case_list:
        raise ExgenError(unknown(f"case of {exercise.name}", case, exercise.case_list))
    subject, space = Subject(exercise, report, settings, case), narrow(exercise, settings)
    try:
        _examine(subject, space, count)
    except ExgenError as error:  # from a function of the author's
        subject.fault("function", error.place, error.cause)
    report.findings.sort(key=lambda finding: finding.severity)
    return report


def _examine(subject: Subject, space: Space, count: int) -> None:
    exercise = subject.exercise
    cases = [subject.case] if subject.case or space.fixed else list(exercise.case_list) or [""]
    if subject.settings and not space.fixed:
        try:
            space, weights = settle_cases(
                space, dict.fromkeys(filter(None, [subject.case]), 1), _ignore
            )
            cases = list(weights)
        except ExgenError:
            pass  # The census names the cause, with its line.
    census = Census(subject, space, cases)
    variants = [
        variant
        for case in cases
        if case not in census.hopeless
        for variant in _variants(subject, space, case, count)
    ]
    subject.report.checked = len(variants)
    batch = batch_of(exercise, [variant.givens for variant in variants]) if variants else None
    check_key(subject, variants, batch)
    shown.check_named(subject)
    if batch is None:
        return
    check_printed(subject, batch)
    shown.check_determined(subject, variants, batch)
    consistency.check_routes(subject, variants, batch)
    consistency.check_bounds(subject, variants, batch)
    consistency.check_correlations(subject, batch)
    consistency.check_data(subject, variants)
    check_texts(subject, variants)
    check_figures(subject, variants)
    if not subject.case and not space.fixed and count >= _ENOUGH_TO_JUDGE:
        check_guessing(subject, variants, batch)
        if subject.whole:
            consistency.check_unused(subject, variants, batch)


def _ignore(note: str) -> None:
    """What the generator would remark on, the check reports in its own words."""


def _variants(subject: Subject, space: Space, case: str, count: int) -> list[Variant]:
    report, place = subject.report, subject.place(f"case {case}")
    show = (*subject.command("show", case), "--seed", "check", "--count", str(count))
    try:
        generator = Generator(space, {case: 1} if case else {}, "check", "", _ignore)
        variants = generator.surveyed(case, count)
    except ExgenError as error:
        if error.__cause__:
            raise
        if not (space.fixed and report.faults):
            subject.fault("no variant", place, str(error), show)
        report.variants[case] = Count(0, exact=False)
        return []
    estimate = report.variants.get(case, Count(0, exact=False))
    if len(variants) < count and space.surveyed == space.size:
        report.variants[case] = Count(len(variants), exact=True)
    elif estimate.number < len(variants):
        report.variants[case] = Count(len(variants), exact=False)
    may_share = space.fixed or varies_by_options(subject.exercise.definition.parts)
    if len(variants) < min(count, _FEW_VARIANTS) and not may_share:
        message = (
            f"there are only {len(variants)} variants{of_case(case)}, so students will share "
            "their numbers. Widen the givens, or make their steps finer."
        )
        subject.warn("few variants", place, message, show)
    return variants
