"""What earlier runs made each file from, so that one is made again only if that has changed."""

import hashlib
import json
import os
import secrets
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import exgen
import graders


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]


def code_digest() -> str:
    """Stands for Python, every installed library, and exgen's own code as this process runs it."""
    folders = (*exgen.__path__, *graders.__path__)
    own = sorted(found for folder in folders for found in _own_files(folder))
    if max(changed for *_, changed in own) >= exgen.IMPORTED_AT:
        return secrets.token_hex()  # as in a notebook that ran an upgrade: old code may be running
    installed = [sorted(p.name for p in Path(folder).glob("*-info")) for folder in sys.path]
    return digest_of(repr((sys.version, list(filter(None, installed)), own)).encode())


def _own_files(folder: str) -> Iterator[tuple[str, int, int]]:
    for entry in os.scandir(folder):
        if not entry.is_dir():
            found = entry.stat()
            yield entry.path, found.st_size, max(found.st_mtime_ns, found.st_ctime_ns)
        elif entry.name != "__pycache__":
            yield from _own_files(entry.path)


class Recipes:
    """A recipe is bytes that hold all that some files are made from, except for the code.

    Each is stored with the digests of its files, and counts only while they are all still there.
    So a record that is lost, damaged or behind the folder costs nothing but time.
    """

    def __init__(self, folder: Path, record: Path) -> None:
        self._folder, self._code = folder, code_digest().encode()
        self._made: dict[str, dict[str, str]] = {}
        with suppress(FileNotFoundError, ValueError, TypeError):
            self._made = {
                key: dict(own) for key, own in dict(json.loads(record.read_bytes())).items()
            }

    def earlier(self, recipe: bytes) -> list[tuple[str, bytes, str]]:
        """Each file's name, content and digest. There are none unless all are as they were made."""
        made = self._made.get(digest_of(self._code + recipe), {})
        with suppress(OSError):
            found = [(name, (self._folder / name).read_bytes(), made[name]) for name in made]
            if all(digest_of(content) == digest for _, content, digest in found):
                return found
        return []

    def remember(self, recipe: bytes, digests: Mapping[str, str]) -> None:
        key = digest_of(self._code + recipe)
        self._made.pop(key, None)  # so that the latest stands last
        self._made[key] = dict(digests)

    def to_bytes(self, ledger: Mapping[str, Sequence[str]]) -> bytes:
        """Without those that later ones replaced, or whose files the ledger no longer has."""
        latest = {name: key for key, made in self._made.items() for name in made}
        standing = {
            key: made
            for key, made in self._made.items()
            if any(latest[name] == key for name in made)
            and all(digest in ledger.get(name, ())[1:2] for name, digest in made.items())
        }
        return json.dumps(dict(sorted(standing.items()))).encode()
