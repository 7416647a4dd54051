"""What a check finds."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Finding:
    severity: Literal["fault", "warning"]
    kind: str
    place: str  # the author's file and line
    message: str
    command: tuple[str, ...]  # the arguments to `exgen` that show it again


@dataclass(frozen=True)
class Count:
    """A case's different variants. Unless it is exact, the number is scaled up from a sample."""

    number: int
    exact: bool


@dataclass(frozen=True)
class Guess:
    """The answer that would be right most often."""

    answer: str
    share: float


@dataclass(frozen=True)
class Gamed:
    """The best answers found that a whole class could share."""

    share: float  # of the number marks, less those for answers declared obvious
    answers: dict[str, str]  # by part; the rest are left blank
    parts: dict[str, float]  # how much of the share each number part gives
    variants: int  # on which it was measured, none of which had a say in the answers


@dataclass(frozen=True)
class Carried:
    """How often a number that is rightly worked from one honest slip earns full marks."""

    share: float
    kinds: dict[str, float]  # the same, by kind of slip
    answers: int  # how many were marked


@dataclass
class Report:
    """The check of one exercise. A share is from 0 to 1."""

    target: str  # the name or the file that was asked for
    name: str = ""
    findings: list[Finding] = field(default_factory=list)
    examples: int = 0  # how many were compared with the key
    oracle_variants: int = 0
    unverified: list[str] = field(default_factory=list)  # parts and claims compared with nothing
    checked: int = 0  # variants solved
    variants: dict[str, Count] = field(default_factory=dict)  # by case
    rejected: dict[str, float] = field(default_factory=dict)  # by requirement, of all draws
    redrawn: dict[str, float] = field(default_factory=dict)  # by cause, of the draws that are left
    guesses: dict[str, Guess] = field(default_factory=dict)  # by part
    texts: int = 0
    gamed: Gamed | None = None
    carried: Carried | None = None

    @property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "fault"]

    @property
    def status(self) -> Literal["ok", "unverified", "faulty"]:
        return "faulty" if self.faults else "unverified" if self.unverified else "ok"


@dataclass(frozen=True)
class Check:
    """What `exgen.check` returns. It is true if no exercise has a fault."""

    reports: list[Report]

    @property
    def faults(self) -> list[Finding]:
        return [fault for report in self.reports for fault in report.faults]

    def __bool__(self) -> bool:
        return not self.faults
