"""A formula as a field of the manifest: a flat list, which no depth of formula makes unreadable.

Each node follows its arguments, so c1 - 2 is ["name c1", "number 2", "sub 2"]. A leaf gives its
value, and an operator the number of its arguments.
"""

from decimal import Decimal
from typing import Annotated, Any

from exgen.formulas.tree import Formula

_LEAVES = {"number": Decimal, "name": str, "frozen": str}


def flattened(formula: Formula) -> list[str]:
    words, waiting = [], [formula]
    while waiting:
        node = waiting.pop()
        if node.op == "call":  # the function is left out: variants hold its value
            words.append(f"frozen {node.value.name}")
        else:
            words.append(f"{node.op} {node.value if node.op in _LEAVES else len(node.args)}")
            waiting += node.args
    return words[::-1]


def _rebuilt(words: list[str]) -> Formula:
    made: list[Formula] = []
    for word in words:
        op, rest = word.split(" ", 1)
        if op in _LEAVES:
            made.append(Formula(op, value=_LEAVES[op](rest)))
        else:
            made.append(Formula(op, *reversed([made.pop() for _ in range(int(rest))])))
    (formula,) = made
    return formula


class _Flat:
    def __get_pydantic_core_schema__(self, *_: Any) -> Any:
        from pydantic_core import core_schema  # here, so that listing exercises does not load it

        return core_schema.no_info_after_validator_function(
            _rebuilt,
            core_schema.list_schema(core_schema.str_schema()),
            serialization=core_schema.plain_serializer_function_ser_schema(flattened),
        )


Stored = Annotated[Formula, _Flat()]
