"""Who a sheet is for."""

from typing import NamedTuple


class Student(NamedTuple):
    """A member of the class. The id alone decides which variants are theirs."""

    id: str
    name: str = ""
    email: str = ""
