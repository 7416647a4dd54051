"""What a typed blank accepts. Canvas compares text, so every spelling has to be listed."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain

from exgen.formulas.exact import evaluate
from exgen.model.definition import Definition
from exgen.model.variant import Key, Variant, fraction
from exgen.phrases import listed

WIDEST = 100  # units of the last place, either side; only fixed givens lead to so wide a window
_MORE_PLACES = 3
_LARGEST_DENOMINATOR = 10_000


def exact_keys(definition: Definition, variant: Variant) -> dict[str, Fraction]:
    """The value of each number part, to all its digits."""
    unending = variant.rounded.split()
    known = variant.known(definition.function_steps)
    for part in definition.asked_places:
        if part not in unending:
            known[part] = fraction(variant.values[part])
        elif part not in known:
            known[part] = evaluate(definition.steps[part], definition.steps, known)
    return known


def number_spellings(key: Key, places: int, exact: Fraction) -> list[str]:
    """The key comes first. Each is inside a window, so exgen gives it full marks too."""
    decimals = [key.answer]
    for window, answer in _windows(key):
        near = range(max(window[0], answer - WIDEST), min(window[-1], answer + WIDEST) + 1)
        decimals += (_decimal(units, places) for units in near)
    low, high = _units(key.low), _units(key.high)
    top, bottom = exact.as_integer_ratio()
    sign = -1 if top < 0 else 1
    for more in range(1, _MORE_PLACES + 1):
        cut, rest = divmod(abs(top) * 10 ** (places + more), bottom)
        for units in (sign * (cut + (2 * rest >= bottom)), sign * cut):
            if low * 10**more <= units <= high * 10**more:
                decimals.append(_decimal(units, places + more))
    spellings = dict.fromkeys(chain.from_iterable(map(_forms, dict.fromkeys(decimals))))
    if 1 < bottom <= _LARGEST_DENOMINATOR and low * bottom <= top * 10**places <= high * bottom:
        spellings[f"{top}/{bottom}"] = None
    return list(spellings)


def too_wide(key: Key) -> bool:
    return any(max(at - window[0], window[-1] - at) > WIDEST for window, at in _windows(key))


def letter_spellings(letters: Sequence[str]) -> list[str]:
    """Canvas ignores case."""
    if len(letters) == 1:
        return [form.format(*letters) for form in ("{}", "{}.", "{})", "({})")]
    joined = [between.join(letters) for between in (", ", ",", " ", "", "; ", ";")]
    return [*joined, listed(letters)]


def _windows(key: Key) -> Iterator[tuple[range, int]]:
    """Each accepted window and its own answer, in units of the last place."""
    for answer, low, high in [(key.answer, key.low, key.high), *(m[1:] for m in key.methods)]:
        yield range(_units(low), _units(high) + 1), _units(answer)


def _units(text: str) -> int:
    return int(text.replace(".", ""))


def _decimal(units: int, places: int) -> str:
    digits = str(abs(units)).zfill(places + 1)
    text = f"{digits[:-places]}.{digits[-places:]}" if places else digits
    return f"-{text}" if units < 0 else text


def _forms(decimal: str) -> list[str]:
    """With each number of trailing zeros, with a comma, and without the leading zero."""
    whole, _, digits = decimal.partition(".")
    if not digits:
        return [whole]
    forms = [decimal]
    if whole in ("0", "-0"):
        forms += f"{whole},{digits}", f"{whole[:-1]}.{digits}", f"{whole[:-1]},{digits}"
    elif len(digits) != 3:  # 1,250 could be 1250
        forms.append(f"{whole},{digits}")
    return forms + _forms(decimal[:-1]) if digits[-1] == "0" else forms
