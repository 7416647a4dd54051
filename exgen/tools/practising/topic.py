"""All that the page holds of one exercise in one problem."""

import json
import re
import zlib
from base64 import b64decode, b64encode
from decimal import Decimal
from fractions import Fraction
from hashlib import sha256
from typing import Any, assert_never

from exgen.exporters.compose import ProblemComposer
from exgen.exporters.document import Problem
from exgen.exporters.web.pieces import blocks
from exgen.exporters.web.rendering import environment
from exgen.exporters.wording import places_asked
from exgen.model.definition import ChoicePart, NumberPart, TextPart, TicksPart, WrittenPart
from exgen.model.settings import PolicySettings
from exgen.model.variant import Variant
from exgen.rules.marking import describe
from exgen.tools.practising import marking
from exgen.tools.practising.marking import Json

PACKAGE = "exgen.tools.practising"
_FILE = re.compile(r'(src|href)="data:([^;"]+);base64,([^"]*)"')


class Topic:
    def __init__(
        self, composer: ProblemComposer, policy: PolicySettings, variants: list[Variant]
    ) -> None:
        self.composer, self.policy, self.variants = composer, policy, variants
        self._definition = composer.definition
        self._program = describe(self._definition, composer.issued, policy, as_typed=True)
        self._macros: Any = environment(PACKAGE).get_template("variant.html").module
        self._files: dict[tuple[str, str], int] = {}
        peers = composer.issued.peers[self._definition.name]
        self._rules = marking.of_program(self._program, self._definition, peers)

    @property
    def operators(self) -> set[str]:
        return {node[0] for node in self._rules["nodes"]}

    def entry(self, page: str) -> Json:
        """What the list of exercises needs. The id keeps progress, and the edition an attempt."""
        return {
            "id": _digest([page, self.composer.issued.id, self._definition.name]),
            "edition": _digest([variant.code for variant in self.variants]),
            "title": f"{self.composer.number}. {self.composer.title}".removesuffix(". "),
            "cases": sorted({variant.case for variant in self.variants}),
        }

    def packed(self) -> str:
        problems = [self.composer.problem(variant) for variant in self.variants]
        content = self._rules | {
            "variants": list(map(self._variant, self.variants, problems)),
            "files": list(self._files),
            "parts": self._parts(problems[0]),
            "stated": blocks(problems[0].rules),
            "decimalMark": self.policy.decimal_mark,
        }
        text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
        return b64encode(zlib.compress(text.encode())).decode()

    def _parts(self, problem: Problem) -> list[Json]:
        parts = zip(
            self._definition.parts, problem.parts, self.composer.part_points.values(), strict=True
        )
        return [
            {
                "id": part.id,
                "kind": part.kind,
                "letter": shown.letter,
                "points": float(points),
                "asked": places_asked(shown),
                "mistakes": self._program.mistakes.get(part.id, []),
            }
            | ({"places": part.places, "figures": part.figures} if part.kind == "number" else {})
            for part, shown, points in parts
        ]

    def _variant(self, variant: Variant, problem: Problem) -> Json:
        keys = [self._key(variant, problem, at) for at in range(len(variant.keys))]
        made = {mistake.id for key in variant.keys for mistake in key.mistakes}
        made |= {option.get("mistake") for key in keys for option in key.get("options", ())}
        return marking.of_variant(self._program, self._definition, variant) | {
            "case": variant.case,
            "keys": keys,
            "feedback": {
                mistake: blocks([self.composer.feedback(variant, mistake)])
                for mistake in self._definition.feedback
                if mistake in made
            },
            "question": _FILE.sub(self._filed, str(self._macros.question(problem))),
            "solution": _FILE.sub(self._filed, str(self._macros.solution(problem))),
        }

    def _key(self, variant: Variant, problem: Problem, at: int) -> Json:
        """What reading an answer needs. An option's value is what the rules know it by."""
        part, key = self._definition.parts[at], variant.keys[at]
        letters = {option.id: option.letter for option in problem.parts[at].options}
        match part:
            case NumberPart() if part.choices:
                return {"options": [{"letter": at, "value": text} for text, at in letters.items()]}
            case NumberPart():
                return {"places": part.places_for(Decimal(key.answer))}
            case ChoicePart():
                places = ((name, str(n)) for n, name in enumerate(part.options) if name in letters)
                return {"options": [{"letter": letters[name], "value": n} for name, n in places]}
            case TicksPart():
                true = key.answer.split()
                false = {"value": str(-part.cost(len(true)))}
                claims = (
                    {"letter": letters[name]}
                    | ({"value": "1"} if name in true else false | {"mistake": claim.mistake})
                    for name, claim in part.claims.items()
                    if name in letters
                )
                return {"options": list(claims)}
            case TextPart():
                texts = {"accepted": part.accept, "rejected": part.reject}
                told = self._definition.told
                return {n: [told(text, variant.story) for text in own] for n, own in texts.items()}
            case WrittenPart():
                assert problem.solution is not None
                weights = [Fraction(line.weight) for line in part.rubric]
                shares = [float(weight / sum(weights)) for weight in weights]
                guide = self._macros.guide(problem.solution.answers[at], shares)
                return {"guide": guide, "lines": len(shares)}
            case _:
                assert_never(part)

    def _filed(self, found: re.Match[str]) -> str:
        """A picture is held once, and text as text, which packs far smaller than its base 64."""
        attribute, kind, content = found.groups()
        file = (f"{kind};base64", content)
        if kind in ("text/csv", "image/svg+xml"):
            file = (f"{kind};charset=utf-8", b64decode(content).decode())
        return f'{attribute}="file-{self._files.setdefault(file, len(self._files))}"'


def _digest(texts: list[str]) -> str:
    return sha256(json.dumps(texts).encode()).hexdigest()[:16]
