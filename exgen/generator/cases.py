"""Which cases a request can be dealt in, or why it cannot be dealt at all."""

from collections.abc import Mapping

from exgen.aliases import Warn
from exgen.errors import ExgenError, check_known
from exgen.generator.space import Space


def settle_cases(
    space: Space, asked: Mapping[str, int], warn: Warn
) -> tuple[Space, dict[str, int]]:
    """The space to draw from and each case's weight. The case "" stands for any."""
    exercise = space.exercise
    known = exercise.case_list
    check_known(f"case of {exercise.name}", known, *asked)
    default = [name for name, case in known.items() if not (case.on_request or space.fixed)]
    # In the exercise's order, so that reordering `cases` changes nobody's draw.
    wanted = [name for name in known if name in asked] or default or [""]

    possible = [case for case in wanted if space.has(case)]
    relaxed = Space(exercise, space.narrowed, wishes=not space.narrowed)
    if possible != wanted and space.narrowed and not space.fixed:
        more = [case for case in wanted if relaxed.has(case)]
        if gained := [case for case in more if case not in possible]:
            warn(f"the exercise's preferences are set aside. {space.why_empty(gained[0])}")
            space, possible = relaxed, more

    missing = [case for case in wanted if case not in possible]
    for case in missing if default and not asked else ():
        if not _excluded(space, case):
            raise ExgenError(
                f"{exercise.name} has no variant{of_case(case)}. {relaxed.why_empty(case)} "
                "Correct the exercise, or name the cases to draw from."
            )
    if not possible and not asked:
        possible = [name for name, case in known.items() if case.on_request and space.has(name)]
    if not possible or (missing and asked):
        case = missing[0] if relaxed.has("") else ""
        raise ExgenError(
            f"{exercise.name} has no variant{of_case(case)} with these givens. "
            f"{relaxed.why_empty(case)} "
            f"Change the givens{', or leave the case out' if case and asked else ''}."
        )
    if missing:
        warn(f"these givens rule out {' and '.join(missing)}, leaving {' and '.join(possible)}.")
    return space, {case: asked.get(case, 1) for case in possible}


def _excluded(space: Space, case: str) -> bool:
    """Whether the givens that were set rule the case out, and not the exercise itself."""
    if not space.narrowed:
        return False
    whole = Space(space.exercise, {})
    return whole.has(case) or (whole.meets(case) and not space.meets(case))


def of_case(case: str) -> str:
    return f" of case '{case}'" if case else ""
