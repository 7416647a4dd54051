"""The variants of a practice page: none that is issued, and the cases in turn."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest

from exgen.aliases import Warn
from exgen.building.assignment import Assignment
from exgen.building.planning import Plan, Source
from exgen.errors import ExgenError, located
from exgen.exporters.compose import ProblemComposer
from exgen.generator.dealing import Generator, Numbers
from exgen.model.peers import peers_of
from exgen.model.variant import Variant
from exgen.tools.practising.topic import Topic


def topics(
    assignment: Assignment,
    plans: Sequence[Plan],
    count: int,
    issued: Mapping[str, Collection[Numbers]],
    same_questions: bool,
    warn: Warn,
) -> Iterator[Topic]:
    for problem, sources, number, _ in plans:
        for name, source in sources.items():
            definition, avoided = source.space.exercise.definition, issued.get(name, ())
            if issued and not definition.givens and not same_questions:
                warn(
                    f"Problem {number} is left out: it has no numbers to change, so its answers "
                    "are those of the sheets. To include it, give --same-questions."
                )
                continue
            with located(f"problem {number}"):
                labels = (assignment.seed, f"practice {problem.id}")
                variants = _dealt(source, labels, count, avoided if definition.givens else ())
            if len(variants) < count and not source.space.fixed:
                warn(f"Problem {number}: the givens allow only {len(variants)} variants.")
            # The build's peers are its pool, which the page must not hold.
            own = replace(problem, peers={name: peers_of(definition, variants)})
            composer = ProblemComposer(number, own, definition, figures=assignment.figures)
            yield Topic(composer, assignment.policy, variants)


def _dealt(
    source: Source, labels: tuple[str, str], count: int, avoided: Collection[Numbers]
) -> list[Variant]:
    evenly = dict.fromkeys(source.cases, 1)
    generator = Generator(source.space, evenly, *labels, lambda note: None, avoided)
    variants = generator.pool(count, set())
    if avoided and len(variants) < count:
        fewer = f", or ask for --count {len(variants)}" if variants else ""
        raise ExgenError(
            f"the givens leave {len(variants)} variants beside those of the sheets and the pool, "
            f"not {count}, and a practice page shows its answers. Widen the givens{fewer}."
        )
    by_case = defaultdict(list)
    for variant in variants:
        by_case[variant.case].append(variant)
    return [variant for turn in zip_longest(*by_case.values()) for variant in turn if variant]
