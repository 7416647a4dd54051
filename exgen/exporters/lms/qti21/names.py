"""The identifiers of an item. Ours hold a hyphen, which no name in an exercise can."""

import zlib
from string import ascii_uppercase

from exgen.model.definition import Definition, options_of

SCORE, MAXIMUM, FEEDBACK = "SCORE", "MAXSCORE", "FEEDBACKMODAL"
SOLUTION = "worked-solution"
_LONGEST = 32  # QTI recommends no more, and OpenOlat's engine warns
_TAKEN = (SCORE, MAXIMUM, "MINSCORE", FEEDBACK, "completionStatus", "duration", "numAttempts")


class Identifiers:
    """A response is called after its part, and a choice `<part>_<option>`.

    They share one namespace with QTI's own variables, so a name that is taken gets a number.
    """

    def __init__(self, definition: Definition) -> None:
        taken = set(_TAKEN)

        def free(name: str) -> str:
            found = f"{name}-{len(taken)}" if name in taken else name
            taken.add(found)
            return found

        self.responses = {part.id: free(part.id) for part in definition.parts}
        self.choices = {
            part.id: {option: free(f"{part.id}_{option}") for option in options_of(part)}
            for part in definition.parts
        }
        # The numbers that are offered differ between variants, so they go by their letters.
        for part in definition.numbers.values():
            letters = ascii_uppercase[: part.choices]
            self.choices[part.id] = {letter: free(f"{part.id}_{letter}") for letter in letters}


def verdict(part: str, outcome: str, mistake: str = "") -> str:
    """A value of the part's outcome variable, and the name of the feedback that it shows."""
    name = f"{part}-by-{mistake}" if mistake else f"{part}-is-{outcome}"
    if len(name) <= _LONGEST:
        return name
    return f"{name[: _LONGEST - 9]}-{zlib.crc32(name.encode()):08x}"
