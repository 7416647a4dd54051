"""One page for the whole class, in which two facts about a student decrypt their sheet.

PBKDF2-SHA-256 and AES-GCM are used because every browser has them built in. Nothing says whose a
sealed sheet is: the page tries its key on each. `class.js` mirrors `_spelt` and `_secret`.
"""

import json
import os
import re
import unicodedata
import zlib
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC

from exgen.errors import ExgenError
from exgen.exporters.compose import Composer
from exgen.exporters.web.rendering import render
from exgen.files.output import PRIVATE, Written
from exgen.model.manifest import IssuedSheet, Manifest
from exgen.model.students import Student
from exgen.packing.parcels import LeftOut, Packing
from exgen.workers import on_threads

ITERATIONS = 600_000

# The same in many sheets, and most of their size. Users' text is escaped, so it is never in one.
_COMMON = re.compile(
    rb"<(style|script)>.*?</\1>|<img src=\"data:image/(?:png|jpe?g);base64,[^\"]*", re.DOTALL
)
# A student's own figure compresses far better as text than as base64.
_DRAWING = re.compile(rb'(?<=<img src="data:image/svg\+xml;base64,)[^"]*')

Facts = dict[str, str]  # two of id, email and name, in that order


class Keys:
    """A build's keys, kept beside its manifest, which holds all that they unlock."""

    _FILE = f"{PRIVATE}/page-keys.json"

    def __init__(self, build: Path) -> None:
        self.salt, self._known = os.urandom(16), dict[str, bytes]()
        # Only as they were written: a damaged key would lock its student out unnoticed.
        with suppress(ExgenError):
            salt, known = json.loads(Written(build, "").read(self._FILE))
            self.salt = b64decode(salt)
            self._known = {name: b64decode(key) for name, key in known.items()}

    def of(self, facts: Facts) -> bytes:
        secret = _secret(facts)
        name = sha256(b"%d %b" % (ITERATIONS, secret)).hexdigest()
        if name not in self._known:
            self._known[name] = PBKDF2HMAC(SHA256(), 32, self.salt, ITERATIONS).derive(secret)
        return self._known[name]

    def file(self) -> tuple[str, bytes]:
        known = {name: b64encode(key).decode() for name, key in self._known.items()}
        return self._FILE, json.dumps([b64encode(self.salt).decode(), known]).encode()


def page(
    manifest: Manifest,
    sheets: Sequence[IssuedSheet],
    keys: Keys,
    left_out: LeftOut,
    progress: Callable[[str], None],
) -> Packing:
    composer = Composer(manifest)
    opening = list(_opening(sheets, left_out))
    common: dict[bytes, int] = {}
    sealed = []

    def set_aside(found: re.Match[bytes]) -> bytes:
        return b"<shared %d>" % common.setdefault(found[0], len(common))

    derived = on_threads(partial(keys.of, facts) for _, facts in opening)
    for (issued, _), own in zip(opening, derived, strict=True):
        progress(issued.stem)
        sheet = composer.sheet(issued, solved=False)
        text = _COMMON.sub(set_aside, render("sheet.html", layout=composer.layout, sheet=sheet))
        text = _DRAWING.sub(lambda found: b"<encoded>%b</encoded>" % b64decode(found[0]), text)
        nonce = os.urandom(12)
        sealed.append(nonce + AESGCM(own).encrypt(nonce, zlib.compress(text, 9), None))
    vault = {
        "salt": b64encode(keys.salt).decode(),
        "iterations": ITERATIONS,
        "pairs": sorted({tuple(facts) for _, facts in opening}),
        "common": [piece.decode() for piece in common],
        "sheets": [b64encode(one).decode() for one in sorted(sealed)],  # by nonce, so at random
    }
    content = render("class.html", __package__, layout=composer.layout, vault=vault)
    return Packing([("class.html", content)], [issued.owner for issued, _ in opening])


def _opening(
    sheets: Sequence[IssuedSheet], left_out: LeftOut
) -> Iterator[tuple[IssuedSheet, Facts]]:
    """Each fact must be one student's alone, or a slip in the other would open a classmate's."""
    known = [_facts(sheet.owner) for sheet in sheets]
    holders = Counter(fact for facts in known for fact in list(facts.items())[:2])
    for sheet, facts in zip(sheets, known, strict=True):
        own = [fact for fact in list(facts.items())[:2] if holders[fact] == 1]
        if len(own) == 2:
            yield sheet, dict(own)
        else:
            why = "the page needs two of an id, an email and a name that are theirs alone"
            left_out.add(why, sheet.owner.id)


def _facts(student: Student) -> Facts:
    """An id that is only the email again is no second fact."""
    latest = student.alias or student.id
    student_id = "" if latest.casefold() == student.email.casefold() else latest
    given = {"id": student_id, "email": student.email, "name": student.name}
    return {kind: spelt for kind, text in given.items() if (spelt := _spelt(kind, text))}


def _spelt(kind: str, text: str) -> str:
    """Case and spaces never count; nor do leading zeros, or a name's accents and word order."""
    text = unicodedata.normalize("NFKD", text).lower()
    if kind != "name":
        return re.sub(r"^0+(?=.)", "", "".join(text.split()))
    bare = "".join(char for char in text if unicodedata.category(char)[0] != "M")
    return " ".join(sorted(re.findall(r"[^\W_]+", bare)))


def _secret(facts: Facts) -> bytes:
    return "\n".join(f"{kind}:{text}" for kind, text in facts.items()).encode()
