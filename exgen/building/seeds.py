"""Keeping seeds secret: whoever has one can work out every key."""

import hashlib
from pathlib import Path

from exgen.aliases import Warn
from exgen.authoring.bank import BUILT_IN
from exgen.errors import ExgenError

EXAMPLES = {file.stem: file for file in sorted((BUILT_IN / "assignments").glob("*.toml"))}
_OF_EXAMPLES = {
    f"the example {name}'s seed, which is public: choose your own": file.name
    for name, file in EXAMPLES.items()
}
_IN_THE_MANUAL = ("any text, kept secret", "choose your own, and keep it secret")


def fingerprint(seed: str) -> str:
    """What a manifest keeps in place of the seed."""
    return hashlib.sha256(f"exgen seed {seed}".encode()).hexdigest()[:16]


def check_secret(seed: str, assignment: Path, issued: bool, warn: Warn) -> None:
    """An example's seed serves only that example, and builds that were `issued` with it."""
    example = _OF_EXAMPLES.get(seed)
    if example and assignment.resolve().match(f"banks/assignments/{example}"):
        return
    danger = "seed is published with exgen, so anyone can work out every key."
    if example and not issued:
        raise ExgenError(f"the {danger} Replace it with a long text of your own.")
    if example or seed in _IN_THE_MANUAL:
        warn(f"The {danger} Give a class only work that has a seed of your own.")
