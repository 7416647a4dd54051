"""From an assignment, a roster and any earlier manifest to the new manifest."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from string import ascii_uppercase
from typing import NamedTuple

from exgen.aliases import Warn
from exgen.building.assignment import Assignment
from exgen.building.holdings import Held, complete, deal, lower_first
from exgen.building.planning import Plan
from exgen.building.reissue import changed_keys, conflicts, solve_again, unfairness
from exgen.building.seeds import fingerprint
from exgen.building.versions import warn_of_unequal
from exgen.errors import ExgenError, located
from exgen.generator import streams
from exgen.generator.dealing import Numbers
from exgen.generator.peers import draw_peers
from exgen.model.manifest import IssuedSheet, Manifest, SheetKind, label
from exgen.model.peers import Peers
from exgen.model.students import Student, file_stem
from exgen.model.variant import Variant
from exgen.people.continuity import under_issued_ids
from exgen.workers import in_order

MOST_VARIANTS = 500_000
_MOST_TO_COPY = 20_000  # issued variants, of which each dealing worker would hold a copy


class Issuance(NamedTuple):
    manifest: Manifest
    reissued: bool  # issued numbers or labels were given up


def issue(
    assignment: Assignment,
    plans: Sequence[Plan],
    students: Sequence[Student],
    old: Manifest | None,
    *,
    source: str = "",
    practised: Mapping[str, Collection[Numbers]],
    reissue: bool,
    warn: Warn,
) -> Issuance:
    seed_check = fingerprint(assignment.seed)
    if old and old.seed_check == seed_check:
        named = (sheet.owner for sheet in old.sheets if sheet.kind == "student")
        students = under_issued_ids(named, students, warn)
    kind, owners = _owners(assignment, students)
    if (len(owners) + assignment.pool) * len(plans) > MOST_VARIANTS:
        raise ExgenError(f"a build is limited to {MOST_VARIANTS:,} variants. Split the assignment.")
    standing, reasons = _standing(old, plans, seed_check, reissue) if old else ({}, [])
    if old and any(sheet.kind != kind for sheet in old.sheets) and owners:
        reasons.append(f"it was issued with a sheet for each {old.sheets[0].kind}")
        standing, old = {}, replace(old, sheets=[])
    if any(len(held.pool) > assignment.pool for held in standing.values()):
        if reissue:
            reasons.append("the pool is smaller")
            standing = {name: held._replace(pool=[]) for name, held in standing.items()}
        else:
            warn("Issued pool variants stand. To make the pool smaller, build with --reissue.")
    if reasons and not reissue:
        raise ExgenError(
            f"this would change what was already issued: {reasons[0]}. Undo the change, or build "
            "with --reissue if the old sheets and banks are withdrawn. Another assignment needs a "
            "folder of its own."
        )

    if reasons:
        warn(f"Reissued, because {'; '.join(reasons)}.")
    elif reissue and old:
        warn("Nothing needed reissuing. For new numbers, change the seed or a problem's id.")

    sheets = _sheets(kind, owners, old)
    codes = {variant.code for held in standing.values() for variant in held.variants}
    holdings = [
        _refreshed(standing.get(plan.problem.id, Held({}, [])), plan, old, warn) for plan in plans
    ]
    dealer = partial(deal, assignment, [sheet.owner.id for sheet in sheets], practised)
    tasks, problems = list(zip(plans, holdings, strict=True)), []
    fork, large = not any(plan.calls_author for plan in plans), len(codes) > _MOST_TO_COPY
    dealt = (dealer(t) for t in tasks) if large else in_order(dealer, tasks, few=True, fork=fork)
    with closing(dealt):
        for (plan, held), deals in zip(tasks, dealt, strict=True):
            with located(f"problem {plan.number}"):
                earlier = old if held.variants else None
                told = {s.owner.id: _stories(s, holdings[plan.number :]) for s in sheets}
                complete(held, plan, deals, told, codes, _prefixed(warn, plan))
                pool = sorted(held.pool, key=lambda variant: variant.code)
                problems.append(replace(plan.problem, pool=pool, peers=_peers(plan, pool, earlier)))
            for sheet in sheets:
                sheet.variants.append(held.owned[sheet.owner.id])

    warn_of_unequal(sheets, warn)
    _give_codes(sheets, old, assignment.seed, codes)
    used = {n: s.space.exercise.definition for p in plans for n, s in p.sources.items()}
    manifest = Manifest(
        seed_check=seed_check,
        identity=old.identity if old and old.seed_check == seed_check else "",
        source=source,
        settings=assignment.settings(),
        students=list(students),
        exercises={name: definition.as_issued() for name, definition in used.items()},
        problems=problems,
        sheets=sheets,
    )
    return Issuance(manifest, bool(reasons))


def _owners(assignment: Assignment, students: Sequence[Student]) -> tuple[SheetKind, list[Student]]:
    if assignment.copies and assignment.versions:
        raise ExgenError("give either copies or versions, not both.")
    if assignment.versions:
        letters = ascii_uppercase[: assignment.versions]
        return "version", [Student(f"version-{letter}") for letter in letters]
    if assignment.copies:
        return "copy", [Student(f"copy-{number:03}") for number in range(1, assignment.copies + 1)]
    return "student", list(students)


def _standing(
    old: Manifest, plans: Sequence[Plan], seed_check: str, reissue: bool
) -> tuple[dict[str, Held], list[str]]:
    """The issued variants that can stay, by problem id, and why the others cannot."""
    if old.seed_check != seed_check:
        return {}, ["the seed is different"]
    planned = {plan.problem.id: (place, plan) for place, plan in enumerate(plans)}
    standing, reasons = {}, []
    for place, problem in enumerate(old.problems):
        held = Held({s.owner.id: s.variants[place] for s in old.sheets}, problem.pool)
        new_place, plan = planned.get(problem.id, (None, None))
        if new_place != place:
            reasons.append(f"problem {place + 1} was issued as {problem.id.removesuffix('#1')}")
        if plan is None:
            continue
        reason = next(conflicts(old, problem, held.variants, plan), None)
        if reason is None and reissue and plan.problem.request != problem.request:
            reason = "its cases or givens have changed"
        if reason:
            reasons.append(f"problem {place + 1}: {reason}")
        else:
            standing[problem.id] = held
    return standing, reasons


def _peers(plan: Plan, pool: Sequence[Variant], old: Manifest | None) -> dict[str, Peers]:
    """Those of an issued problem stand while they fit its formulas, so that no mark drifts."""
    ids = [problem.id for problem in old.problems] if old else []
    kept = old.with_peers(ids.index(plan.problem.id)).peers if old else {}
    peers = {}
    for name, source in plan.sources.items():
        definition = source.space.exercise.definition
        fit = kept.get(name, {}).keys() == {*definition.givens, *definition.function_steps}
        own = [variant for variant in pool if variant.exercise == name]
        peers[name] = kept.get(name, {}) if fit else draw_peers(*source, own)
    return peers


def _request(old: Manifest, plan: Plan) -> str:
    return next(problem.request for problem in old.problems if problem.id == plan.problem.id)


def _sheets(kind: SheetKind, owners: Sequence[Student], old: Manifest | None) -> list[IssuedSheet]:
    """A sheet for each owner, with no variants or code yet. Nobody who had one loses it."""
    issued = {sheet.owner.id: sheet for sheet in old.sheets} if old else {}
    stems = {sheet.stem.casefold() for sheet in issued.values()}
    current = {owner.id: owner for owner in owners}
    sheets = {
        owner_id: replace(sheet, current=owner_id in current, variants=[])
        for owner_id, sheet in issued.items()
    }
    for owner_id in sorted(current, key=lower_first):
        stem = issued[owner_id].stem if owner_id in issued else file_stem(owner_id, stems)
        sheets[owner_id] = IssuedSheet(kind, current[owner_id], stem, "", True, [])
    return [sheets[owner_id] for owner_id in current | dict.fromkeys(issued)]


def _refreshed(before: Held, plan: Plan, manifest: Manifest | None, warn: Warn) -> Held:
    number, warn = plan.number, _prefixed(warn, plan)
    with located(f"problem {number}"):
        solved = solve_again(before.variants, plan)
    changes = [c for old in before.variants for c in changed_keys(old, solved[old.code])]
    for position, count in Counter(position for position, _, _ in changes).items():
        old, new = next((old, new) for at, old, new in changes if at == position)
        was, now = (f"{k.answer} ({k.low} to {k.high})" if k.low else k.answer for k in (old, new))
        warn(
            f"the key of {label(number, position)} ({new.id}) changed in {count} issued variants, "
            f"for example from {was} to {now}. Grade again, and import any LMS bank again."
        )
    for flaw in unfairness(before.variants, plan) if changes else ():
        warn(f"{flaw}. They stand: check their marks, or drop the part.")
    if before.variants and manifest and _request(manifest, plan) != plan.problem.request:
        warn(
            "issued variants stand, and the new cases or givens apply to new ones only. "
            "To draw them all again, build with --reissue."
        )
    # The old manifest is still in memory, so an unchanged variant is not held twice.
    solved |= {old.code: old for old in before.variants if solved[old.code] == old}
    owned = {owner: solved[variant.code] for owner, variant in before.owned.items()}
    return Held(owned, [solved[variant.code] for variant in before.pool])


def _stories(sheet: IssuedSheet, later: Sequence[Held]) -> list[str]:
    """Those of the sheet's problems so far, and of later ones that are already issued."""
    issued = (held.owned[sheet.owner.id] for held in later if sheet.owner.id in held.owned)
    return [variant.story for variant in (*sheet.variants, *issued)]


def _give_codes(
    sheets: Sequence[IssuedSheet], old: Manifest | None, seed: str, codes: set[str]
) -> None:
    """A sheet keeps its code while its problems stand, so a withdrawn sheet is recognised."""
    issued = {sheet.owner.id: sheet for sheet in old.sheets} if old else {}
    codes.update(sheet.code for sheet in issued.values())
    for sheet in sorted(sheets, key=lambda sheet: sheet.owner.id):
        own = [variant.code for variant in sheet.variants]
        before = issued.get(sheet.owner.id)
        if before and [v.code for v in before.variants] == own[: len(before.variants)]:
            sheet.code = before.code
        else:
            sheet.code = streams.new_code(codes, seed, "sheet", sheet.owner.id, *own)


def _prefixed(warn: Warn, plan: Plan) -> Warn:
    return lambda note: warn(f"Problem {plan.number}: {note}")
