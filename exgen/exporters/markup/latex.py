"""Texts as LaTeX, for the page template."""

import re
import unicodedata
from functools import lru_cache

from pylatex.utils import escape_latex

from exgen.exporters.markup.markdown import MarkupWriter, filled_tex
from exgen.exporters.markup.maths.symbols import SYMBOLS
from exgen.exporters.markup.scripts import code_points, runs
from exgen.exporters.markup.slots import converter
from exgen.model.icon import Icon, icon_name

_COMMANDS = {
    character: typed
    for typed, (_, character) in reversed(SYMBOLS.items())
    if typed[0] == "\\" and not character.isascii()
}
_COMMANDS |= {"−": "-", "·": r"\cdot", "‖": r"\|"}
# TeX would curl these, or join them into ligatures.
_LITERAL = str.maketrans(
    {
        "'": r"\textquotesingle{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
    }
)
# Whatever is not in the fonts that every TeX engine starts with, nor the mark of a slot.
_LETTER = "[^\0-\x7f¡-ĥĨ-ķĹ-ľŁ-ňŊ-ťŨ-ž\xa0–—‘’“”„…•€\U000f0000-\U000fffff]"
_ROWS_KEPT_TOGETHER = 30
_FOREIGN = re.compile(f"({_LETTER}+(?: {_LETTER}+)*)")


@lru_cache(maxsize=1024)
def escape(text: str) -> str:
    """LaTeX that prints plain text as typed."""
    pieces = _FOREIGN.split(unicodedata.normalize("NFC", text))
    return "".join(_foreign(piece) if at % 2 else _latin(piece) for at, piece in enumerate(pieces))


def _latin(text: str) -> str:
    return str(escape_latex(text)).translate(_LITERAL).replace(",,", ",{},")


def _foreign(text: str) -> str:
    pieces = []
    for script, run in runs(text):
        greek_word = script.name == "Greek" and re.search(r"[^\W₀-₉]{2}", run)
        symbols = [_symbol(character) for character in run]
        if all(symbols) and not greek_word:
            pieces += symbols
        else:
            direction = "R" if script.right_to_left else "L"
            arguments = [",".join(script.fonts), script.tag, direction, run, code_points(run)]
            pieces.append(r"\exgenscript{" + "}{".join(arguments) + "}")
    return "".join(pieces)


def _symbol(character: str) -> str:
    """A Greek letter or a sign typed in prose needs no font beyond those of maths."""
    if character in _COMMANDS:
        return rf"\ensuremath{{{_COMMANDS[character]}}}"
    form, _, _ = unicodedata.decomposition(character).partition(" ")
    plain = unicodedata.normalize("NFKC", character)
    sign = {"<sub>": "_", "<super>": "^"}.get(form)
    if sign and (plain.isascii() or plain == "−"):
        return r"\ensuremath{{}" + sign + _COMMANDS.get(plain, plain) + "}"
    return " " if character.isspace() else ""


class _Latex(MarkupWriter):
    line_break = r"\newline "

    def words(self, text: str) -> str:
        return escape(text)

    def maths(self, tex: str, display: bool) -> str:
        tex = filled_tex(tex).strip(" ") + " " * tex.endswith("\\ ")
        tex = "".join(rf"\ensuremath{{{_COMMANDS[c]}}}" if c in _COMMANDS else c for c in tex)
        return rf"\exgendisplayed{{{tex}}}" if display else f"${tex}$"

    def emphasis(self, content: str, strong: bool) -> str:
        return rf"\{'textbf' if strong else 'emph'}{{{content}}}"

    def code(self, text: str, block: bool) -> str:
        lines = [escape(line.replace(" ", "\xa0")) for line in text.expandtabs(4).split("\n")]
        if not block:
            return rf"\texttt{{{lines[0]}}}"
        return _environment("flushleft", r"\ttfamily\small\mbox{}" + "\\\\\n\\mbox{}".join(lines))

    def icon(self, icon: Icon) -> str:
        image = rf"\includegraphics[width={icon.width}bp]{{{icon_name(icon.url)}}}"
        return rf"\raisebox{{\dimexpr.6ex-.5\height}}[\dimexpr.6ex+.5\height+4pt]{{{image}}}"

    def printout(self, content: str) -> str:
        return _environment("exgenunbroken", content)

    def items(self, items: list[str], numbered: bool) -> str:
        content = "\n".join(rf"\item {item}" for item in items)
        return _environment("enumerate" if numbered else "itemize", content)

    def table(self, rows: list[list[str]], aligns: list[str]) -> str:
        head, *body = ["{}" + " & ".join(row) + r" \\" for row in rows]
        columns = "".join(align[0] for align in aligns)
        tables = []
        for start in range(0, len(body) or 1, _ROWS_KEPT_TOGETHER):
            lines = [head, r"\midrule", *body[start : start + _ROWS_KEPT_TOGETHER], r"\bottomrule"]
            tabular = _environment("tabular", "\n".join([rf"{{{columns}}}\toprule", *lines]))
            tables.append(rf"\exgenfitted{{{tabular}}}")
        return "\n".join(tables)


def _environment(name: str, content: str) -> str:
    return f"\\begin{{{name}}}\n{content}\n\\end{{{name}}}"


to_latex = converter(_Latex.blocks, minus=r"\ensuremath{-}")
