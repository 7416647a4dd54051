"""Finding and loading exercises. Built-in ones are loaded exactly as an instructor's are."""

import hashlib
import re
import sys
import threading
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path
from types import ModuleType

from exgen.authoring.exercise import Exercise
from exgen.authoring.source_lines import BANK_PACKAGE, SourceLine, blamed
from exgen.errors import ExgenError, unknown
from exgen.model.definition import SLOT
from exgen.model.slot_format import slot_name

_PACKAGE = Path(__file__).parents[1]
# Inside the package in a wheel, beside it in a checkout.
BUILT_IN = _PACKAGE / "banks" if (_PACKAGE / "banks").is_dir() else _PACKAGE.parent / "banks"
_WRITES_AN_EXERCISE = re.compile(rb"\bExercise\b|^from \.", re.MULTILINE)
_LOADING = threading.RLock()  # as each load forgets the modules of the one before


def exercise_files(path: Path) -> list[Path]:
    """The file itself, or a folder's exercises. Its other scripts are never run."""
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise ExgenError(f"{path}: there is no such file or folder.")
    found = []
    for entry in sorted(path.iterdir()):
        if entry.name.startswith(("_", ".")):
            continue
        if entry.is_dir() and not (entry.is_symlink() or (entry / "pyvenv.cfg").exists()):
            found += exercise_files(entry)
        elif entry.suffix == ".py" and _WRITES_AN_EXERCISE.search(entry.read_bytes()):
            found.append(entry)
    return found


def built_in_files() -> dict[str, Path]:
    return {f"{file.parent.name}.{file.stem}": file for file in exercise_files(BUILT_IN)}


class Bank:
    """The built-in exercises and those of some files or folders, which take precedence."""

    def __init__(self, paths: Iterable[Path] = (), folder: Path = Path()) -> None:
        self._folder = folder
        self._loaded: dict[str, Exercise] = {}
        sources: dict[str, Path] = {}
        for file in (file for path in paths for file in exercise_files(folder / path)):
            exercise = load(file)
            if not sources.setdefault(exercise.name, file).samefile(file):
                raise ExgenError(
                    f"{sources[exercise.name]} and {file} both define '{exercise.name}'. "
                    "Rename one."
                )
            self._loaded[exercise.name] = exercise
        self.own = dict(self._loaded)

    def names(self) -> list[str]:
        return sorted({*self._loaded, *built_in_files()})

    def __iter__(self) -> Iterator[Exercise]:
        return map(self.find, self.names())

    def find(self, name: str) -> Exercise:
        """The exercise with this name, or in this file."""
        if name not in self._loaded:
            file = self._folder / name if name.endswith(".py") else built_in_files().get(name)
            if file is None and (self._folder / f"{name}.py").is_file():
                raise ExgenError(f"unknown exercise '{name}'. Did you mean the file '{name}.py'?")
            if file is None:
                raise ExgenError(unknown("exercise", name, self.names()))
            self._loaded[name] = load(file)
        return self._loaded[name]


def load(file: Path) -> Exercise:
    """Run a file that defines one exercise. It may import its neighbours: `from ._shared`."""
    if not file.is_file():
        raise ExgenError("there is no such file.", file)
    if file.suffix != ".py":
        raise ExgenError("an exercise is a Python file, with a name that ends in .py.", file)
    with _LOADING:
        module = _run(file)
    found = {value for value in vars(module).values() if isinstance(value, Exercise)}
    if len(found) != 1:
        raise ExgenError(
            f"a file must define one Exercise, and this one defines {len(found)}. "
            "Start the name of a file that is not an exercise with _.",
            file,
        )
    exercise = found.pop()
    for place, fault in _faults(exercise):
        raise ExgenError(fault, place or file)
    return exercise


def _run(file: Path) -> ModuleType:
    folder = file.resolve().parent
    package = ModuleType(BANK_PACKAGE + hashlib.sha256(bytes(folder)).hexdigest()[:12])
    package.__path__ = [str(folder)]
    # Its neighbours may have been edited since a notebook last loaded them.
    for name in [name for name in sys.modules if name.startswith(package.__name__)]:
        del sys.modules[name]
    sys.modules[package.__name__] = package
    module = ModuleType(f"{package.__name__}.{file.stem}")
    module.__package__, module.__file__ = package.__name__, str(file)
    sys.modules[module.__name__] = module
    try:
        # Compiled afresh: cached bytecode misses an edit made within the same second.
        exec(compile(file.read_bytes(), str(file), "exec"), vars(module))
    except Exception as error:
        raise blamed(error, file) from error
    return module


def _faults(exercise: Exercise) -> Iterator[tuple[SourceLine | None, str]]:
    """What can only be judged once the whole exercise is written, each after its place if known."""
    definition = exercise.definition
    # A question of fact or in words can be its prompt alone.
    calculates = definition.numbers or (definition.givens and definition.worked_parts)
    if not definition.parts or (calculates and not (definition.givens and definition.statement)):
        yield None, "an exercise needs a given, a question and at least one part to answer."
    for name, model in definition.samples.items():
        if model.checksum not in definition.steps:
            yield exercise.places[name], f"nothing uses {name}. Add {name}.table() or .attach()."
        elif model.attached and definition.data:
            yield exercise.places[name], "an exercise has one file: use attach() or ex.data()."
    if exercise.case_list and all(case.on_request for case in exercise.case_list.values()):
        yield None, "every case is on request. Declare at least one with ex.cases()."
    for name in exercise.facts.cases:
        if name not in exercise.case_list:
            yield exercise.places["the description"], unknown("case", name, exercise.case_list)
    asked = definition.asked_places
    for text, story in product(definition.question_texts(), definition.stories or [""]):
        for slot in SLOT.findall(definition.told(text, story)):
            if slot_name(slot) in asked:
                fault = f"the question shows {{{{{slot}}}}}, which is the answer to a part."
                yield exercise.texts[text], fault
