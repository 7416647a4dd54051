"""Which named mistakes a class made, and how many students had the chance to."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from exgen.exporters.compose import as_told
from exgen.exporters.document import Text
from exgen.grading.grades import PartResult, StudentResult
from exgen.model.definition import Definition, TicksPart
from graders import Outcome

_UNTELLING = (Outcome.BLANK, Outcome.UNREADABLE)


@dataclass
class Misconception:
    name: str
    text: Text  # as one student was told it
    holders: list[str] = field(default_factory=list)  # ids, which the report does not show
    exposed: int = 0
    repeated: int = 0  # students who showed it in more than one part
    labels: dict[tuple[int, int], str] = field(default_factory=dict)  # parts where it was shown

    @property
    def students(self) -> int:
        return len(self.holders)

    @property
    def share(self) -> float:
        return self.students / self.exposed


def misconceptions(
    students: Sequence[StudentResult], exercises: Mapping[str, Definition]
) -> list[Misconception]:
    """Most widely held first. Exercises share a mistake if they name and explain it alike."""
    found: dict[tuple[str, str], Misconception] = {}
    for student in students:
        exposed, shown = set(), Counter[tuple[str, str]]()
        for part in student.parts:
            variant, mark = part.variant, part.mark
            if mark.outcome in _UNTELLING:
                continue
            definition = exercises[variant.exercise]
            texts = definition.feedback
            for name, words in _traps(definition, part).items():
                identity = (name, texts.get(name, variant.exercise))
                if identity not in found:
                    text = as_told(definition, variant, texts.get(name, words))
                    found[identity] = Misconception(name, text)
                exposed.add(identity)
                if name in mark.mistakes:
                    shown[identity] += 1
                    found[identity].labels[part.number, part.position] = part.label
        for identity in exposed:
            found[identity].exposed += 1
        for identity, times in shown.items():
            found[identity].holders.append(student.student.id)
            found[identity].repeated += times > 1
    return sorted(found.values(), key=lambda one: (-one.students, -one.share, one.name))


def _traps(definition: Definition, part: PartResult) -> dict[str, str]:
    """The mistakes that this variant's part can tell, with words for those that are claims."""
    key, asked = part.key, definition.parts[part.position]
    if not isinstance(asked, TicksPart):
        return {mistake.id: "" for mistake in key.mistakes}
    true = key.answer.split()
    claims = (asked.claims[name] for name in key.options if name not in true)
    return {claim.mistake: f"Ticked as true: “{claim.text}”" for claim in claims if claim.mistake}
