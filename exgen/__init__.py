"""An exercise generator and grading engine for statistics instructors."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from exgen.building import Build, build
    from exgen.catalogue import exercises, show
    from exgen.checking.report import Check
    from exgen.checking.run import check
    from exgen.errors import ExgenError
    from exgen.exercise import Exercise
    from exgen.formula import Formula, ceil, maximum, minimum, sign, sqrt, total, where
    from exgen.grading import grade
    from exgen.previewing.page import preview
    from exgen.results.model import Grades
    from exgen.simulation import simulate
    from exgen.starter import init, new

__all__ = [
    "Build",
    "Check",
    "Exercise",
    "ExgenError",
    "Formula",
    "Grades",
    "build",
    "ceil",
    "check",
    "exercises",
    "grade",
    "init",
    "maximum",
    "minimum",
    "new",
    "preview",
    "show",
    "sign",
    "simulate",
    "sqrt",
    "total",
    "where",
]

# Imported on first use, so that a command loads only the libraries that it needs.
_HOMES = {
    "building": ("Build", "build"),
    "catalogue": ("exercises", "show"),
    "checking.report": ("Check",),
    "checking.run": ("check",),
    "errors": ("ExgenError",),
    "exercise": ("Exercise",),
    "formula": ("Formula", "ceil", "maximum", "minimum", "sign", "sqrt", "total", "where"),
    "grading": ("grade",),
    "previewing.page": ("preview",),
    "results.model": ("Grades",),
    "simulation": ("simulate",),
    "starter": ("init", "new"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"exgen.{module}"), name)
    raise AttributeError(f"module 'exgen' has no attribute '{name}'")
