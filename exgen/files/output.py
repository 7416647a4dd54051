"""Writing a folder safely: files appear whole, and exgen deletes only what it wrote."""

import json
import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from typing import NamedTuple, TypeVar

from filelock import FileLock, Timeout

from exgen.aliases import Warn
from exgen.errors import ExgenError
from exgen.files.recipes import Recipes
from exgen.files.recipes import digest_of as digest_of
from exgen.workers import in_order

PRIVATE = ".exgen"
_LEDGER = f"{PRIVATE}/written.json"
_RECIPES = f"{PRIVATE}/recipes.json"
_STAGING = f"{PRIVATE}/staging"

File = tuple[str, bytes]
T = TypeVar("T")


class _Staged(NamedTuple):
    name: str
    digest: str
    draft: str  # its name in the staging folder; empty if the file is in place already
    group: str  # empty for a record


class Output:
    """Stages files, then moves them into place. A ledger records what exgen wrote."""

    def __init__(self, folder: Path, warn: Warn, progress: Callable[[str], None]) -> None:
        self._folder = folder
        self._warn = warn
        self._staging = folder / _STAGING
        self._staged: dict[str, _Staged] = {}
        self._progress = progress

    @cached_property
    def _recipes(self) -> Recipes:
        return Recipes(self._folder, self._folder / _RECIPES)

    def add(self, group: str, files: Iterable[File], recipe: bytes = b"") -> None:
        """Stage files that can be made again. `group` says which go out of date together.

        `recipe` holds all that they are made from, if a later run may `keep` them.
        """
        self._take((_staged(self._folder, group, file) for file in files), recipe)

    def keep(self, group: str, recipe: bytes) -> list[File]:
        """Stage the files that this code made from the recipe, if they are in place unchanged."""
        found = self._recipes.earlier(recipe)
        self._take([_Staged(name, digest, "", group) for name, _, digest in found], b"")
        return [(name, content) for name, content, _ in found]

    def make(
        self,
        group: str,
        write: Callable[[T], Iterable[File]],
        items: Sequence[T],
        recipe: Callable[[T], bytes],
    ) -> None:
        """Keep each item's files, or else write them, in workers if there is much to do."""
        recipes = list(map(recipe, items))
        wanted = [at for at, own in enumerate(recipes) if not self.keep(group, own)]
        work = partial(_written, self._folder, group, write)
        with closing(in_order(work, [items[at] for at in wanted])) as written:
            for at, files in zip(wanted, written, strict=True):
                self._take(files, recipes[at])

    def add_record(self, name: str, content: bytes) -> Path:
        """Stage a file that cannot be made again. The caller has read the one it replaces.

        Returns where it can be read until `commit`.
        """
        draft = digest_of(name.encode())
        _write_to_disk(self._staging / draft, content)
        self._staged[name] = _Staged(name, "", draft, "")
        return self._staging / draft

    def _take(self, files: Iterable[_Staged], recipe: bytes) -> None:
        digests = {}
        for file in files:
            self._staged[file.name], digests[file.name] = file, file.digest
            if not file.name.startswith(PRIVATE):
                self._progress(file.name)
        if recipe:
            self._recipes.remember(recipe, digests)

    def standing(self, groups: Collection[str]) -> set[str]:
        """Those of the groups that have a file from an earlier run."""
        written = _read_ledger(self._folder).items()
        return {g for name, (g, *_) in written if g in groups and (self._folder / name).exists()}

    def commit(self, outdated: Collection[str]) -> list[Path]:
        """Remove what is left of the `outdated` groups, then move the files in, in order."""
        ledger = _read_ledger(self._folder)
        made = {name: [own.group, own.digest] for name, own in self._staged.items() if own.group}
        # Until the move is done, either the new content or an older one may be there.
        during = {name: _merged(entry, ledger.get(name, [])) for name, entry in made.items()}
        self._write_ledger(ledger | during)
        for name, (group, *digests) in list(ledger.items()):
            if name not in self._staged and (group in outdated or self._left_behind(name, digests)):
                self._remove(name, ledger.pop(name)[1:])
        moving = [(self._folder / name, own) for name, own in self._staged.items() if own.draft]
        for parent in {path.parent for path, _ in moving}:
            parent.mkdir(parents=True, exist_ok=True)
        for path, own in moving:
            if own.group and _is_foreign(path, during[own.name][1:]):
                self._set_aside(path)
            (self._staging / own.draft).replace(path)
        self._write_ledger(ledger | made)
        if "_recipes" in vars(self):
            (self._folder / _RECIPES).write_bytes(self._recipes.to_bytes(ledger | made))
        return [self._folder / name for name in self._staged if not name.startswith(PRIVATE)]

    def _left_behind(self, name: str, digests: Sequence[str]) -> bool:
        """Whether a run was cut short before it replaced this file, which may hold an old key."""
        path = self._folder / name
        behind = len(digests) > 1 and path.exists() and not _is_foreign(path, digests[1:])
        if behind:
            self._warn("A run that was cut short left some files out of date; they are removed.")
        return behind

    def _remove(self, name: str, digests: Collection[str]) -> None:
        path = self._folder / name
        if _is_foreign(path, digests):
            self._warn(f"{path} is out of date, but you have edited it, so it stays.")
        else:
            path.unlink(missing_ok=True)
            with suppress(OSError):
                path.parent.rmdir()

    def _set_aside(self, path: Path) -> None:
        names = (path.with_stem(f"{path.stem}.yours{n if n > 1 else ''}") for n in count(1))
        kept = path.rename(next(name for name in names if not name.exists()))
        self._warn(f"{path} held changes of yours, so it is kept as {kept.name}.")

    def _write_ledger(self, ledger: dict[str, list[str]]) -> None:
        draft = self._staging / "ledger"
        _write_to_disk(draft, json.dumps(ledger, sort_keys=True).encode())
        draft.replace(self._folder / _LEDGER)


class Written:
    """Reads files back, but only as exgen last wrote them. `cure` ends the complaint."""

    def __init__(self, folder: Path, cure: str) -> None:
        self._folder, self._cure = folder, cure
        self._ledger = _read_ledger(folder)
        self.names = self._ledger.keys()

    def read(self, name: str) -> bytes:
        path = self._folder / name
        with suppress(FileNotFoundError):
            content = path.read_bytes()
            if digest_of(content) in self._ledger.get(name, [])[1:2]:
                return content
        raise ExgenError(f"{path}: it is missing, or is not what exgen last wrote. {self._cure}")


@contextmanager
def writing(
    folder: Path, warn: Warn, progress: Callable[[str], None] = lambda name: None
) -> Iterator[Output]:
    """Hold a folder for one run. A failure before `commit` leaves it as it was."""
    private = folder / PRIVATE
    created = [path for path in (private, *private.parents) if not path.exists()]
    try:
        private.mkdir(parents=True, exist_ok=True)
        with FileLock(private / "lock", timeout=0):
            shutil.rmtree(private / "staging", ignore_errors=True)
            try:
                (private / "staging").mkdir()
                yield Output(folder, warn, progress)
            finally:
                shutil.rmtree(private / "staging", ignore_errors=True)
    except Timeout:
        created = []
        raise ExgenError(f"{folder}: another exgen is writing here. Wait for it to end.") from None
    except OSError as error:
        path = Path(error.filename2 or error.filename or folder)
        raise ExgenError(
            f"{folder if PRIVATE in path.parts else path}: {error.strerror}. Check that there is "
            "room on the disk and that no other program has the file open, then run again."
        ) from None
    finally:
        # Another run may have taken the lock by now, and then it has a staging folder.
        if created and not any((private / name).exists() for name in ("written.json", "staging")):
            with suppress(OSError):
                (private / "lock").unlink(missing_ok=True)
                for path in created:
                    path.rmdir()


def _written(
    folder: Path, group: str, write: Callable[[T], Iterable[File]], item: T
) -> list[_Staged]:
    return [_staged(folder, group, file) for file in write(item)]


def _staged(folder: Path, group: str, file: File) -> _Staged:
    name, content = file
    digest = digest_of(content)
    with suppress(OSError):
        path = folder / name
        if path.stat().st_size == len(content) and path.read_bytes() == content:
            return _Staged(name, digest, "", group)
    # Workers may all write the same shared image, and none may cut another's short.
    draft = f"{os.getpid()}-{digest_of(name.encode())}"
    (folder / _STAGING / draft).write_bytes(content)
    return _Staged(name, digest, draft, group)


def _read_ledger(folder: Path) -> dict[str, list[str]]:
    try:
        written = dict(json.loads((folder / _LEDGER).read_bytes())).items()
        return {name: [str(group), *map(str, digests)] for name, (group, *digests) in written}
    except (FileNotFoundError, ValueError, TypeError):
        return {}  # Then no file counts as exgen's, and none is lost.


def _merged(new: list[str], old: list[str]) -> list[str]:
    return list(dict.fromkeys([*new, *old[1:]]))


def _is_foreign(path: Path, digests: Collection[str]) -> bool:
    return path.exists() and digest_of(path.read_bytes()) not in digests


def _write_to_disk(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
