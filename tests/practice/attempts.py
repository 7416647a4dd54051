"""Simulated attempts, marked by the practice page in a browser and by exgen."""

from decimal import Decimal
from fractions import Fraction

from exgen.formulas.rounding import rounded_text
from exgen.grading.marking.marker import Marker
from exgen.rules.interpreter import Attempt

IN_THE_PAGE = """
const [at, attempts] = arguments;
const marked = (topic) => attempts.map(([n, typed]) => marksFor(topic, topic.variants[n], typed));
return topicAt(at).then(marked);
"""
GAMED = [
    "0",
    "1",
    "-1",
    "0.1",
    "10",
    "0.5",
    "2",
    "100",
    "0.0001",
    "1/3",
    "99999999",
    "0,25",
    "1,250",
]


def around(chance, edge, unit):
    """On an edge, or a hair or a last place to either side."""
    hair = chance.choice([1, Fraction(1, 10**6), Fraction(1, 10**8), Fraction(1, 10**12)])
    text = rounded_text(Fraction(edge) + chance.choice([0, 1, -1]) * hair * unit, 24)
    return text.rstrip("0").rstrip(".")


def followed(chance, marker, variant, part, typed):
    """Where the earlier answers lead, or an edge of what is carried. None if they lead nowhere."""
    trial = typed | {part.id: "123.456"}
    marks = marker.against_key(variant, trial)
    attempt = Attempt(marker.rules, variant, dict(marker._inputs(trial, marks)))
    rules = marker.rules.program.rules
    ways = [n for n in rules if n.startswith(f"{part.id}-") and n.endswith("-expected")]
    if not ways or abs(value := Fraction(attempt[way := chance.choice(ways)])) > 10**12:
        return None
    if part.kind == "choice":
        return list(part.options)[int(value)]
    places = part.places_for(value)
    if chance.random() < 0.3:
        slack = Fraction(attempt[way.replace("-expected", "-slack")])
        return around(chance, value + chance.choice([slack, -slack]), Fraction(10) ** -places)
    return rounded_text(value, places - chance.choice([0, 0, 0, 0, 1, 2, -2]))


def number(chance, variant, part, key):
    right, unit = Fraction(key.answer), Fraction(part.unit_for(Decimal(key.answer)))
    places = part.places_for(right)
    edges = [*key.windows, *(mistake[2:] for mistake in key.mistakes)]
    return chance.choice(
        [
            key.answer,
            f"{right.numerator}/{right.denominator}",
            around(chance, chance.choice(chance.choice(key.windows)), unit),
            around(chance, chance.choice(chance.choice(edges)), unit),
            *[chance.choice(key.mistakes).answer if key.mistakes else ""] * 2,
            rounded_text(right, places - chance.randint(1, 3)) + chance.choice(["", "", "0"]),
            rounded_text(right * chance.choice([-1, 10, Fraction(1, 10)]), places),
            rounded_text(right * Fraction(chance.uniform(0.93, 1.07)), places),
            rounded_text(right * Fraction(chance.uniform(0.2, 3)), places),
            chance.choice(GAMED),
            chance.choice([*variant.givens.values(), ""]),
        ]
    )


def words(chance, right):
    cut = chance.randrange(len(right))
    changed = [right[:cut] + right[cut + 1 :], right[:cut], right[cut:] + right[:cut], right[::-1]]
    dressed = [right.upper(), f"“{right}”.", right.replace(" ", "-"), f"not {right}", f"é{right}"]
    return chance.choice([right, "", "—", "something else", *changed, *dressed])


def answers(chance, marker, variant):
    """By part. Most follow from the earlier ones, so that errors are carried far."""
    typed, careful = {}, chance.random()
    for part, key in zip(marker.definition.parts, variant.keys, strict=True):
        own = None
        if part.kind in ("text", "written"):
            own = words(chance, key.answer or "An essay")
        elif typed and part.kind != "ticks" and chance.random() < 0.6:
            own = followed(chance, marker, variant, part, typed)
        if own is None and chance.random() < careful / 2:
            own = key.answer
        if key.options:
            count = chance.randint(0, len(key.options) if part.kind == "ticks" else 1)
            chosen = set((own or "").split()) & {*key.options} or chance.sample(key.options, count)
            own = " ".join(chr(65 + at) for at, name in enumerate(key.options) if name in chosen)
        typed[part.id] = number(chance, variant, part, key) if own is None else own
    return typed


def compared(driver, at, topic, chance, count):
    """For each answer: exgen's mark, whether the page agrees, and what to show if it does not."""
    marker = Marker(topic.composer.definition, topic.composer.issued, topic.policy)
    places = [chance.randrange(len(topic.variants)) for _ in range(count)]
    attempts = [answers(chance, marker, topic.variants[n]) for n in places]
    sent = [[n, list(typed.values())] for n, typed in zip(places, attempts, strict=True)]
    found = driver.execute_script(IN_THE_PAGE, at, sent)
    for n, typed, in_page in zip(places, attempts, found, strict=True):
        variant = topic.variants[n]
        for part, mark, own in zip(typed, marker.mark(variant, typed), in_page, strict=True):
            same = own["outcome"] == mark.outcome and abs(own["credit"] - mark.credit) < 1e-12
            same &= own["mistakes"] == list(mark.mistakes)
            same &= mark.outcome == "unreadable" or own["note"] == mark.note
            yield mark, same, (variant.exercise, variant.givens, typed, part, mark, own)
