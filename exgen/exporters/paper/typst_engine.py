"""Compile Typst, with the machine's fonts only for characters that the embedded ones lack."""

import re
import threading
from functools import cache
from importlib.resources import files

import typst

from exgen.exporters.markup.maths.typst import string

_TEMPLATE = files(__package__).joinpath("page.typ").read_bytes()
_BEYOND_LATIN = re.compile("[^\0-ſ]")
_thread = threading.local()


def missing(text: str) -> set[str]:
    """The characters that no installed font has."""
    return {character for character in _beyond_embedded(text) if not _has(character, system=True)}


def compile_pdf(source: str) -> bytes:
    return _compile(source, bool(_beyond_embedded(source)))


def _beyond_embedded(text: str) -> list[str]:
    return [c for c in set(_BEYOND_LATIN.findall(text)) if not _has(c, system=False)]


@cache
def _has(character: str, system: bool) -> bool:
    try:
        # PDF/UA forbids the empty box, so the engine itself is the judge.
        _compile(f'#set document(title: "x")\n#{string(character)}', system)
    except typst.TypstError:
        return False
    return True


@cache
def _fonts(system: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=system)


def _compile(source: str, system: bool) -> bytes:
    compilers = vars(_thread)
    if (name := f"system={system}") not in compilers:
        compilers[name] = typst.Compiler(font_paths=_fonts(system))
    pdf: bytes = compilers[name].compile(
        {"main.typ": source.encode(), "page.typ": _TEMPLATE},
        pdf_standards=["ua-1"],
        timestamp=0,
    )
    return pdf
