"""The description of marking, as data for the page's interpreter."""

import json
from collections.abc import Collection, Iterator, Mapping
from typing import Any, assert_never

from exgen.formulas import precision
from exgen.formulas.operators import OPERATORS
from exgen.formulas.tree import Formula
from exgen.grading.reports.pages.feedback import FOR_REASON, VERDICTS
from exgen.model.definition import Definition
from exgen.model.peers import Peers
from exgen.model.variant import Variant
from exgen.rules.marking import OUTCOMES, SMALLEST
from exgen.rules.program import Among, Cases, Common, Defined, Program, Rule, Worked, most_peers
from graders import NOISE, Reason, words

Json = dict[str, Any]

CONSTANTS: Json = {
    "digits": precision.DIGITS,
    "tieDigits": precision.TIE_DIGITS,
    "leastPower": precision.LEAST_POWER,
    "mostPower": precision.MOST_POWER,
    "noise": NOISE,
    "smallest": str(SMALLEST),
    "alike": words.ALIKE,
    "shortestStem": words.SHORTEST_STEM,
    "outcomes": OUTCOMES,
    "verdicts": VERDICTS,
    "reasons": Reason.__members__.copy(),
    "forReason": FOR_REASON,
    "notes": [reason.note("{}") for reason in Reason],
}


def operators(names: Collection[str]) -> Iterator[tuple[str, Json, str]]:
    """Those among the names: what the interpreter must know of each, and its function."""
    for name, own in OPERATORS.items():
        if name in names:
            domain = [(at, relation.__name__, *rest) for at, relation, *rest in own.domain]
            facts = {"jumps": own.jumps, "lazy": own.lazy, "domain": domain}
            yield name, facts, own.script if isinstance(own.script, str) else own.script()


class Nodes:
    """Rules and the steps that they reach, as one flat list in which nothing is written twice."""

    def __init__(self, definition: Definition) -> None:
        self.nodes: list[list[Any]] = []
        self.steps: dict[str, int] = {}
        self._definition = definition
        self._places: dict[str, int] = {}
        self._of_formulas: dict[Formula, int] = {}

    def place(self, rule: Rule) -> int:
        match rule:
            case Formula():
                if rule not in self._of_formulas:
                    rest = map(self.place, rule.args) if rule.args else [str(rule.value)]
                    self._of_formulas[rule] = self._add(rule.op, *rest)
                return self._of_formulas[rule]
            case Cases():
                cases = (list(map(self.place, case)) for case in rule.cases)
                return self._add("cases", self.place(rule.otherwise), *cases)
            case Among():
                return self._add("among", self.place(rule.value), rule.windows)
            case Worked():
                return self._add("result", self._worked(rule))
            case Defined():
                return self._add("defined", self._worked(rule.worked))
            case Common():
                value, reach = self.place(rule.value), self.place(rule.reach)
                return self._add("common", self._worked(rule.worked), value, reach)
        assert_never(rule)

    def _worked(self, worked: Worked) -> int:
        steps, known = self._definition.steps, self._definition.function_steps
        for name in self._definition.reached(worked.formula, known):
            if name in steps and name not in known:
                self.steps[name] = self.place(steps[name])
        own = {part: self.place(formula) for part, formula in worked.own.items()}
        return self._add("worked", self.place(worked.formula), own)

    def _add(self, *node: Any) -> int:
        place = self._places.setdefault(json.dumps(node), len(self.nodes))
        if place == len(self.nodes):
            self.nodes.append(list(node))
        return place


def of_program(program: Program, definition: Definition, peers: Peers) -> Json:
    flat = Nodes(definition)
    rules = {name: flat.place(rule) for name, rule in program.rules.items()}
    rows = [dict(zip(peers, row, strict=True)) for row in zip(*peers.values(), strict=True)]
    return {
        "rules": rules,
        "nodes": flat.nodes,
        "steps": flat.steps,
        "peers": rows,
        "mostPeers": most_peers(len(rows)),
    }


def of_variant(program: Program, definition: Definition, variant: Variant) -> Json:
    """The constants to which the rules refer. A window that is a point has one end."""
    return {
        "known": _as_texts(variant.known(definition.function_steps)),
        "numbers": _as_texts({name: number(variant) for name, number in program.numbers.items()}),
        "windows": {
            name: [list(map(str, dict.fromkeys(window))) for window in windows(variant)]
            for name, windows in program.windows.items()
        },
    }


def _as_texts(numbers: Mapping[str, object]) -> dict[str, str]:
    return {name: str(number) for name, number in numbers.items()}
