"""An exercise generator and grading engine for statistics instructors."""

import time
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import lazy_loader

IMPORTED_AT = time.time_ns()

# The public names are those of _public.pyi and the operators' functions. Each is imported on first
# use, so that a command loads only the libraries that it needs.
if TYPE_CHECKING:
    from exgen._public import *  # noqa: F403
    from exgen.formulas.distributions import *  # noqa: F403
    from exgen.formulas.operators import *  # noqa: F403
else:
    _load, _, _listed = lazy_loader.attach_stub(
        __name__, str(Path(__file__).parent / "_public.pyi")
    )

    def __getattr__(name: str) -> object:
        if name in _listed:
            return _load(name)
        modules = (import_module(f"exgen.formulas.{m}") for m in ("operators", "distributions"))
        functions = {own: getattr(module, own) for module in modules for own in module.__all__}
        if name == "__all__":
            return [*_listed, *functions]
        return functions.get(name) or _load(name)

    def __dir__() -> list[str]:
        return __getattr__("__all__")
