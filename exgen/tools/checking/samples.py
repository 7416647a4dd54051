"""Whether a student has the data, and needs nothing of their model, to find an answer."""

from collections.abc import Iterable

from exgen.formulas.tree import Formula
from exgen.samples.measures import Statistic, beyond_data
from exgen.samples.unseen import unseen_givens
from exgen.tools.checking.subject import Subject


def check_sample_shown(
    subject: Subject, answer: str, formula: Formula, sources: Iterable[Formula], shown: set[str]
) -> None:
    """`sources` are what the question shows, and `shown` all that they rest on.

    What is reported joins `shown`, so that nothing is reported twice.
    """
    definition = subject.exercise.definition
    for name in definition.reached(formula) if definition.samples else ():
        statistic = definition.steps[name].value if name in definition.steps else None
        if isinstance(statistic, Statistic) and name not in shown:
            model = statistic.measures.model
            if model.checksum not in shown:
                shown.update([model.checksum, *statistic.measure.givens])
                message = f"{answer} rests on data that the question never shows. Add "
                message += f"{model.name}.table() or {model.name}.attach()."
                subject.fault("not shown", subject.place(model.name), message)
    # A choice may ask which model the data show, but no estimate is the true value.
    if answer in definition.asked_places and (unseen := unseen_givens(definition)):
        unseen = unseen.difference(*(beyond_data(definition, source) for source in sources))
        for name in sorted(unseen.intersection(beyond_data(definition, formula))):
            message = f"{answer} rests on {name}, which students cannot know from the data. "
            message += f"Show {{{{{name}}}}} in the question, or use a statistic in its place."
            subject.fault("not shown", subject.place(name), message)
