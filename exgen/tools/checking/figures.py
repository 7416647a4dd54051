"""Whether figures can be read, by eye and by ear, and give nothing away."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from exgen.exporters.document import Drawing, Label
from exgen.exporters.figures import figures
from exgen.exporters.figures.frame import width_of
from exgen.exporters.markup.plain import to_plain
from exgen.exporters.svg import alternative_text
from exgen.formulas.exact import evaluate
from exgen.formulas.tree import CONDITIONS, Formula, named
from exgen.model.definition import Definition
from exgen.model.plot import Plot
from exgen.model.variant import Variant
from exgen.solver.figures import shown_by
from exgen.tools.checking.subject import Subject

_DRAWN = 12  # variants
_LONGEST_ALT = 10_000  # characters; past 16,000, Moodle's report loses the variant's code
_NUMBER = re.compile(r"−?\d+(?:\.\d+)?")
_SHARE_BEFORE = {"start": 0, "middle": 0.5, "end": 1}


def drawn(definition: Definition, story: str) -> set[str]:
    """The givens and steps on which the question's figures rest."""
    plots = (plot for plot in definition.question_figures if plot.story in ("", story))
    return {
        name for plot in plots for f in shown_by(definition, plot) for name in definition.reached(f)
    }


def unread_givens(subject: Subject, pictured: set[str]) -> None:
    """A number that only a figure shows has no window wide enough, unless it is a reading."""
    definition = subject.exercise.definition
    exact = [
        f for plot in definition.question_figures for f in (plot.when, *plot.printed_heights())
    ]
    only_drawn = pictured.intersection(definition.givens).difference(
        *map(definition.reached, exact)
    )
    seeds = [model.seed for model in definition.samples.values()]
    for part, places in definition.asked_places.items() if only_drawn else ():
        if name := next((n for n in _measured(definition, named(part)) if n in only_drawn), ""):
            if any(n in only_drawn for n in seeds if n in definition.reached(named(part))):
                name = "the data"
            (subject.fault if places else subject.warn)(
                "figure",
                subject.place(part),
                f"{part} needs {name} exactly, which only a figure shows. Work from "
                "figure.read_x() or figure.read_y(), which state a tolerance.",
            )


def _measured(definition: Definition, formula: Formula) -> Iterator[str]:
    """The names that enter as numbers: neither through a reading, nor only in a comparison."""
    waiting, met = [formula], set(definition.readings)
    while waiting:
        node = waiting.pop()
        if node.op == "name" and node.value not in met:
            met.add(node.value)
            waiting += [definition.steps[node.value]] if node.value in definition.steps else []
            yield node.value
        elif node.op not in CONDITIONS:
            waiting += node.args


def check_figures(subject: Subject, variants: Sequence[Variant]) -> None:
    definition = subject.exercise.definition
    if any(fault.kind == "text" for fault in subject.report.faults):
        return
    said: set[tuple[Plot, str]] = set()
    for variant in variants[:: len(variants) // _DRAWN + 1] if definition.question_figures else ():
        shown = list(figures(definition, variant, variant.slots(), in_question=True))
        if sum(len(alternative_text(figure)) for _, figure in shown) > _LONGEST_ALT:
            message = f"the figures take over {_LONGEST_ALT:,} characters to describe. Draw less."
            subject.fault("figure", subject.exercise.place, message)
        for plot, figure in shown:
            if isinstance(figure, Drawing):
                place = subject.place(f"figure {definition.figures.index(plot) + 1}")
                for kind, message in _faults(definition, variant, plot, figure):
                    if (plot, kind) not in said:
                        said.add((plot, kind))
                        report = subject.warn if kind == "crowded" else subject.fault
                        report("figure", place, message, subject.check_at(variant.givens))


def _faults(
    definition: Definition, variant: Variant, plot: Plot, figure: Drawing
) -> Iterator[tuple[str, str]]:
    if not (plot.series or plot.marks):
        yield "empty", "this figure shows nothing. Add a chart, such as figure.scatter(x, y)."
    known = variant.known(definition.function_steps)
    heard = [float(n.replace("−", "-")) for n in _NUMBER.findall(figure.alt)]
    # A value on a line lies between the points that are listed.
    kinds = {series.kind for series in plot.series} | {mark.kind for mark in plot.marks}
    for reading in () if kinds & {"curve", "line", "dashes"} else plot.readings:
        value, within = (
            float(evaluate(f, definition.steps, known))
            for f in (named(reading.step), reading.within)
        )
        if not any(abs(number - value) <= within for number in heard):
            yield (
                reading.step,
                (
                    f"{reading.step} is {value:g}, but the alternative text has nothing there. "
                    "Check that the figure shows it, and say where with figure.describe()."
                ),
            )
    heights = [height.as_data() for height in plot.printed_heights()]
    for part in definition.asked_places:
        if named(part).as_data() in heights or definition.steps[part].as_data() in heights:
            yield part, f"bar() prints its height, which answers {part}. Use bars()."
    spans = [(label, *_span(label)) for label in figure.labels]
    for label, left, right in spans:
        if left < -3 or right > figure.width + 3:
            yield "crowded", f'"{to_plain(label.text)}" runs off the figure. Shorten it.'
    for (one, left, right), (other, start, end) in combinations(spans, 2):
        if abs(one.at[1] - other.at[1]) < 7 and min(right, end) > max(left, start):
            both = f'"{to_plain(one.text)}" and "{to_plain(other.text)}"'
            yield "crowded", f"{both} overlap. Shorten them, or move them apart."


def _span(label: Label) -> tuple[float, float]:
    width = width_of(label.text)
    left = label.at[0] - width * _SHARE_BEFORE[label.anchor]
    return left, left + width
