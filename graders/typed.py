"""Read the number that a student typed, or say why it has no single meaning."""

import re
import unicodedata
from fractions import Fraction

from graders.arithmetic import DecimalMark, UnreadableError, evaluate

__all__ = ["DecimalMark", "UnreadableError", "read_number"]

MAX_LENGTH = 300

# Three places are left to the full reader, since 1.250 depends on the decimal mark.
_PLAIN = re.compile(r"-?(?:0\.[0-9]{1,30}|[0-9]{1,30}(?:\.(?:[0-9]{1,2}|[0-9]{4,30}))?)")

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
# Spelt out, because NFKC would turn 0.8² into 0.82 and 1½ into 11/2.
_LOOK_ALIKES = str.maketrans(
    {chr(code + 0xFEE0): chr(code) for code in range(ord("!"), ord("~") + 1)}
    | dict.fromkeys("−‐‑‒–—﹣", "-")
    | dict.fromkeys("×✕∗", "*")
    | dict.fromkeys("⋅∙", "·")
    | dict.fromkeys("÷⁄∕", "/")
    | dict.fromkeys("≈≃≅≐≒", "=")
    | {"’": "'", "‘": "'", "∼": "~", "…": "...", "。": ".", "٫": "."}
)
_SPELLINGS = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        (r"\\[()\[\]]|\\left|\\right", ""),
        (r"\\times|\\cdot|(?<=[\d)])( ?)x\1(?=[-\d(.])", "*"),
        (r"\\approx|^(?:about|approx(?:imately|\.)?) ", "="),
        (r"\\[dt]?frac", "frac"),
        (r"\\?sqrt", "√"),
        (r"\\%", "%"),
        (r"\{,\}", ","),
        (r"\*\*", "^"),
        (r"^([^\W\d][^=:~]*)[:~]", r"\1="),
    ]
]

_MONTH = (
    r"(?:jan|ene|gen|f[eé][bv]|m[aä]r|mrz|a[pbv]r|ma[yig]|mei|ju[nil]|giu|lug|aug|ago|ao[uû]"
    r"|se[pt]|o[cktu]t|nov|d[eéi][cz])[a-zéû]{0,6}"
)
_DATE_OR_TIME = re.compile(
    rf"\d\d?[-./ ]+{_MONTH}\b[-./ \d:]*|{_MONTH}[-./ ]+\d[-,./ \d:]*|.*\d月.*"
    r"|(?:\d{4}([-./])\d\d\1\d\d|(?:19|20)\d\d/\d\d?/\d\d?|\d\d?([-./])\d\d?\2\d{4}"
    r"|\d\d?([./])\d\d?\3\d\d|\d\d?-0\d-\d\d|0\d-\d\d?-\d\d)(?:[ t]\d\d?:.*)?"
    r"|(?:\d+ days?, )?\d+:\d\d(?::[\d.]+)?(?: ?[ap]m)?"
)
_NUMBER = r"\d*[.,]?\d+"
# Each of these would work out as arithmetic, to a value that the student may not have meant.
_DOUBTS = [
    (re.compile(pattern), reason)
    for pattern, reason in [
        (r"\+/?-|±", "it gives a value with a margin, or with two signs"),
        (rf"^-?{_NUMBER} [-+]{_NUMBER}$", "it could be two numbers or a sum"),
        (r"[\d%] [(\[][^()]*[)\]]$", "the brackets could hold a factor or a remark"),
        (rf"^\({_NUMBER}\)$", "the brackets could be how a spreadsheet shows a minus sign"),
        (r"^-?\d*[.,]\d+\(\d+\)$", "the brackets could hold a factor or recurring digits"),
        (r"(?<![\d.,])\d+·(?!10\^)\d+(?![.,]?\d)", "the raised dot could be a decimal point"),
        (r"[*·] ?10-\d+$", "the power of ten seems to have lost its ^"),
        (r"\d \d+ ?/", "it could be a mixed number or two numbers"),
    ]
]
_ALTERNATIVES = re.compile(r"\b(?:or|and)\b|;|, ")
_INEQUALITY = re.compile(r"[<>≤≥≠]|[!/]=|\bnot\b|\\(?:[lg]eq?|neq?)\b")
_BRACKETED = re.compile(r"\([^()]*\)|\{[^{}]*\}")
# In `b1 = 0.6 b2 = 0.3`, a value runs into the name of the next.
_VALUE_THEN_NAME = re.compile(r"(?<![\w^.])[\d.]*\d(?!e[-+]?\d)[ %,./|&:→⇒]*\\?[^\W\d]")


def read_number(text: str, decimal_mark: DecimalMark | None = None) -> Fraction | None:
    """Return the exact value of a typed answer, or None if it is blank.

    The answer may be arithmetic, and may follow a name or working; the value after the last `=`
    counts. Both a point and a comma are read as the decimal mark wherever that is their only
    meaning. `decimal_mark` settles `1,250`; when it is a comma, `1.250` is in doubt instead.

    Raises UnreadableError rather than guess.
    """
    if _PLAIN.fullmatch(text):
        whole, _, places = text.partition(".")
        return Fraction(int(whole + places), 10 ** len(places))
    if len(text := text.strip()) > MAX_LENGTH:
        raise UnreadableError(f"it is longer than {MAX_LENGTH} characters")
    text = _plain_spelling(text)
    if not text.strip("-"):
        return None
    if _DATE_OR_TIME.fullmatch(text):
        raise UnreadableError(
            "it looks like a date or a time, which a spreadsheet may have made of a fraction "
            "or a decimal"
        )
    answer = _last_value(text)
    for pattern, reason in _DOUBTS:
        if pattern.search(answer):
            raise UnreadableError(reason)
    return evaluate(answer.replace("·", "*"), decimal_mark)


def _plain_spelling(text: str) -> str:
    """Spell each digit, operator and space in one way."""
    if not text.isascii():
        text = "".join(char for char in text if unicodedata.category(char) != "Cf")
        text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
        text = re.sub(
            f"[{_SUPERSCRIPTS}]+", lambda run: f"^({unicodedata.normalize('NFKC', run[0])})", text
        )
        text = text.translate(_LOOK_ALIKES)
    # A new line starts another answer, unless it carries on from an equals sign.
    text = re.sub(r"\s*=\s*", "=", text.strip().lower())
    text = " ".join(re.sub(r"[\t\n\r\v\f\x85\u2028\u2029]+", ";", text).split())
    text = text.strip("'\"“” ")
    for pattern, plain in _SPELLINGS:
        text = pattern.sub(plain, text)
    return text


def _last_value(text: str) -> str:
    """Drop the names and working that lead up to the answer."""
    if _INEQUALITY.search(text):
        raise UnreadableError("it gives a comparison, not a value")
    outline, found = text, 1
    while found:
        outline, found = _BRACKETED.subn("#", outline)
    if _ALTERNATIVES.search(outline) or _VALUE_THEN_NAME.search(outline.rpartition("=")[0]):
        raise UnreadableError("it holds more than one answer")
    answer = text.rpartition("=")[2].lstrip("~$ ").rstrip(".$ ")
    if not any(char.isnumeric() for char in answer):
        raise UnreadableError("it does not end in a number")
    return answer
