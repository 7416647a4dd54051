"""Compile Typst, with the machine's fonts only for characters that the embedded ones lack."""

import re
import threading
from functools import cache, lru_cache
from pathlib import Path

import typst

from exgen.exporters.markup.maths.typst import string

_TEMPLATES = Path(__file__).parent  # a file that Typst reads itself is parsed only once
# Typst reuses a layout only if its place in the source is the same; all of an `eval` has one place.
# It also parses each file that it is handed, so the body comes as a comment.
_MAIN = b'#eval(read("body.typ").slice(2), mode: "markup")'
_BEYOND_LATIN = re.compile("[^\0-ſ]+")
_thread = threading.local()


def missing(text: str) -> set[str]:
    """The characters that no installed font can print where they stand."""
    lacking = set()
    for word in beyond_embedded(text):
        if not _prints(word, system=True):
            characters = set("".join(_BEYOND_LATIN.findall(word)))
            lacking |= {c for c in characters if not _prints(c, system=True)} or characters
    return lacking


def compile_pdf(*pieces: str) -> bytes:
    return _compile("".join(pieces), system=any(map(beyond_embedded, pieces)))


@lru_cache(maxsize=64)  # it is asked several times of each sheet
def beyond_embedded(text: str) -> list[str]:
    # The letter before is included, as an accent must be in the same font as its letter.
    words = {text[max(run.start() - 1, 0) : run.end()] for run in _BEYOND_LATIN.finditer(text)}
    return [word for word in words if not _prints(word, system=False)]


@cache
def _prints(text: str, system: bool) -> bool:
    try:
        # PDF/UA forbids the empty box, so the engine itself is the judge.
        _compile(f'#set document(title: "x")\n#{string(text)}', system)
    except typst.TypstError:
        return False
    return True


@cache
def _fonts(system: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=system)


def _compile(source: str, system: bool) -> bytes:
    compilers = vars(_thread)
    if (name := f"system={system}") not in compilers:
        compilers[name] = typst.Compiler(root=_TEMPLATES, font_paths=_fonts(system))
    files = {"main.typ": _MAIN, "body.typ": f"/*{source}".encode()}
    pdf: bytes = compilers[name].compile(files, pdf_standards=["ua-1"], timestamp=0)
    return pdf
