"""The givens that only say how data are drawn. A student can neither use nor copy them."""

import re
from functools import lru_cache

from exgen.formulas.batch import Batch, Floats
from exgen.model.definition import Definition

_SLOT_START = re.compile(r"\{\{\(?(\w+)")


@lru_cache(maxsize=64)
def unseen_givens(definition: Definition) -> frozenset[str]:
    models = definition.samples.values()
    formulas = (variable.formula for model in models for variable in model.columns.values())
    drawing = {name for formula in formulas for name in definition.reached(formula)}
    counts = (name for model in models for name in definition.reached(model.rows))
    hidden = drawing.intersection(definition.givens).difference(_printed(definition), counts)
    return frozenset([*hidden, *(model.seed for model in models)])


def _printed(definition: Definition) -> list[str]:
    stories = (words for story in definition.stories.values() for words in story.values())
    return _SLOT_START.findall(" ".join([*definition.question_texts(), *stories]))


def _only_in_figures(definition: Definition) -> set[str]:
    """To copy one of these is to read the figure, which is the work that is asked."""
    formulas = (formula for plot in definition.question_figures for formula in plot.formulas())
    return {name for f in formulas for name in definition.reached(f)} - {*_printed(definition)}


def seen_givens(definition: Definition, batch: Batch) -> list[Floats]:
    """The values that a student could copy."""
    unseen = unseen_givens(definition) | _only_in_figures(definition)
    return [column.floats() for name, column in batch.givens.items() if name not in unseen]
