"""Writing a folder safely: files appear whole, and exgen deletes only what it wrote."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from exgen.errors import ExgenError

_PRIVATE = ".exgen"


class Output:
    """Stages files, then moves them into place. A ledger records what exgen wrote."""

    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self._folder = folder
        self._warn = warn
        self._staging = folder / _PRIVATE / "staging"
        self._ledger_path = folder / _PRIVATE / "written.json"
        self._staged: dict[str, tuple[str, str]] = {}
        self._records: set[str] = set()

    def add(self, group: str, files: Iterable[tuple[str, bytes]]) -> None:
        """Stage files that can be made again. `group` says which go out of date together."""
        for name, content in files:
            (self._staging / str(len(self._staged))).write_bytes(content)
            self._staged[name] = (group, _digest(content))

    def add_record(self, name: str, content: bytes) -> None:
        """Stage a file that cannot be made again. The caller has read the one it replaces."""
        _write_to_disk(self._staging / str(len(self._staged)), content)
        self._staged[name] = ("", "")
        self._records.add(name)

    def standing(self, groups: Collection[str]) -> set[str]:
        """Those of the groups that have a file from an earlier run."""
        written = self._read_ledger().items()
        return {g for name, (g, *_) in written if g in groups and (self._folder / name).exists()}

    def commit(self, outdated: Collection[str]) -> list[Path]:
        """Remove what is left of the `outdated` groups, then move the files in, in order."""
        ledger = self._read_ledger()
        stale = [n for n, (g, *_) in ledger.items() if g in outdated and n not in self._staged]
        for name in stale:
            self._remove(name, ledger.pop(name)[1:])
        made = {name: list(entry) for name, entry in self._staged.items() if entry[0]}
        # Until the move is done, either the old or the new content may be there.
        during = {name: [*entry, *ledger.get(name, [])[1:]] for name, entry in made.items()}
        self._write_ledger(ledger | during)
        for parent in {(self._folder / name).parent for name in self._staged}:
            parent.mkdir(parents=True, exist_ok=True)
        for position, name in enumerate(self._staged):
            path = self._folder / name
            if name not in self._records and _is_foreign(path, during[name][1:]):
                self._set_aside(path)
            (self._staging / str(position)).replace(path)
        self._write_ledger(ledger | made)
        return [self._folder / name for name in self._staged]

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

    def _read_ledger(self) -> dict[str, list[str]]:
        try:
            return dict(json.loads(self._ledger_path.read_bytes()))
        except (FileNotFoundError, ValueError):
            return {}  # Then no file counts as exgen's, and none is lost.

    def _write_ledger(self, ledger: dict[str, list[str]]) -> None:
        draft = self._staging / "ledger"
        _write_to_disk(draft, json.dumps(ledger, sort_keys=True).encode())
        draft.replace(self._ledger_path)


@contextmanager
def writing(folder: Path, warn: Callable[[str], None]) -> Iterator[Output]:
    """Hold a folder for one run. A failure before `commit` leaves it as it was."""
    private = folder / _PRIVATE
    created = [path for path in (private, *private.parents) if not path.exists()]
    try:
        private.mkdir(parents=True, exist_ok=True)
        with FileLock(private / "lock", timeout=0):
            shutil.rmtree(private / "staging", ignore_errors=True)
            (private / "staging").mkdir()
            try:
                yield Output(folder, warn)
            finally:
                shutil.rmtree(private / "staging", ignore_errors=True)
    except Timeout:
        created = []
        raise ExgenError(f"{folder}: another exgen is writing here. Wait for it to end.") from None
    except OSError as error:
        raise ExgenError(
            f"{error.filename2 or error.filename or folder}: {error.strerror}. Check that there is "
            "room on the disk and that no other program has the file open, then run again."
        ) from None
    finally:
        if created and not (private / "written.json").exists():
            with suppress(OSError):
                (private / "lock").unlink(missing_ok=True)
                for path in created:
                    path.rmdir()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]


def _is_foreign(path: Path, digests: Collection[str]) -> bool:
    return path.exists() and _digest(path.read_bytes()) not in digests


def _write_to_disk(path: Path, content: bytes) -> None:
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
