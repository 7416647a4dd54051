"""A formula as a field of the manifest."""

from typing import Annotated

from pydantic import GetPydanticSchema
from pydantic_core import core_schema

from exgen.formula import Formula

_AS_DATA = core_schema.no_info_plain_validator_function(
    Formula.from_data,
    serialization=core_schema.plain_serializer_function_ser_schema(Formula.as_data),
)
Stored = Annotated[Formula, GetPydanticSchema(lambda *_: _AS_DATA)]
