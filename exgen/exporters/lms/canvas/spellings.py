"""What a typed blank accepts. Canvas compares text, so every spelling has to be listed."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import chain

from exgen.formulas.exact import evaluate
from exgen.model.definition import Definition, NumberPart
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


def number_spellings(key: Key, part: NumberPart, exact: Fraction) -> list[str]:
    """The key comes first. Each is inside a window, so exgen gives it full marks too."""
    decimals, places = [key.answer], _places(key, part)
    for window, answer in _windows(key, places):
        near = range(max(window[0], answer - WIDEST), min(window[-1], answer + WIDEST) + 1)
        decimals += (_decimal(units, places) for units in near)
    low, high = _units(key.low, places), _units(key.high, places)
    top, bottom = exact.as_integer_ratio()
    # The same fraction, in units of the last place.
    above, below = abs(top) * 10 ** max(places, 0), bottom * 10 ** max(-places, 0)
    sign = -1 if top < 0 else 1
    for more in range(1, _MORE_PLACES + 1):
        cut, rest = divmod(above * 10**more, below)
        for units in (sign * (cut + (2 * rest >= below)), sign * cut):
            if low * 10**more <= units <= high * 10**more:
                decimals.append(_decimal(units, places + more))
    spellings = dict.fromkeys(chain.from_iterable(map(_forms, dict.fromkeys(decimals))))
    if part.figures:
        spellings |= dict.fromkeys(chain.from_iterable(_scientific(d, part) for d in decimals))
    if 1 < bottom <= _LARGEST_DENOMINATOR and low * below <= sign * above <= high * below:
        spellings[f"{top}/{bottom}"] = None
    return list(spellings)


def too_wide(key: Key, part: NumberPart) -> bool:
    windows = _windows(key, _places(key, part))
    return any(max(at - window[0], window[-1] - at) > WIDEST for window, at in windows)


def letter_spellings(letters: Sequence[str]) -> list[str]:
    """Canvas ignores case."""
    if len(letters) == 1:
        return [form.format(*letters) for form in ("{}", "{}.", "{})", "({})")]
    joined = [between.join(letters) for between in (", ", ",", " ", "", "; ", ";")]
    return [*joined, listed(letters)]


def _places(key: Key, part: NumberPart) -> int:
    """To significant figures, a window that spans a power of ten is counted in the finer unit."""
    if not part.figures:
        return part.places
    ends = (Decimal(end) for window in key.windows for end in (key.answer, *window))
    return max((part.places_for(end) for end in ends if end), default=part.places)


def _windows(key: Key, places: int) -> Iterator[tuple[range, int]]:
    """Each accepted window and its own answer, in units of the last place."""
    for answer, low, high in [(key.answer, key.low, key.high), *(m[1:] for m in key.methods)]:
        yield range(_units(low, places), _units(high, places) + 1), _units(answer, places)


def _units(text: str, places: int) -> int:
    return int(Decimal(text).scaleb(places))


def _decimal(units: int, places: int) -> str:
    return format(Decimal(f"{units}e{-places}"), "f")


def _scientific(decimal: str, part: NumberPart) -> Iterator[str]:
    """As calculators and programs print it: 1.20e-9, 1.2e-09, 1.2e+7."""
    number = Decimal(decimal).normalize()
    power, digits = number.adjusted(), len(number.as_tuple().digits)
    for figures in range(digits, max(digits, part.figures) + 1):
        front = f"{number.scaleb(-power):.{figures - 1}f}"
        yield from (f"{front}e{power:{form}}" for form in ("d", "+d", "+03d"))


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
