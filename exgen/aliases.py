"""Names for the types of arguments that every layer takes."""

from collections.abc import Callable
from os import PathLike

PathName = str | PathLike[str]
Warn = Callable[[str], None]
