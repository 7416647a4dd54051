"""A formula as a field of the manifest."""

from typing import Annotated, Any

from exgen.formulas.tree import Formula


class _AsData:
    def __get_pydantic_core_schema__(self, *_: Any) -> Any:
        from pydantic_core import core_schema  # here, so that listing exercises does not load it

        return core_schema.no_info_plain_validator_function(
            Formula.from_data,
            serialization=core_schema.plain_serializer_function_ser_schema(Formula.as_data),
        )


Stored = Annotated[Formula, _AsData()]
