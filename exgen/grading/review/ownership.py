"""Whether something kept from an earlier run is about this assignment, and this person."""

from exgen.grading.review.records import name_in_format_1
from exgen.model.manifest import Manifest
from exgen.model.students import Student
from exgen.people.sameness import another_person


def same_assignment(kept: str, manifest: Manifest) -> bool:
    now = name_in_format_1(manifest.seed_check, [problem.id for problem in manifest.problems])
    return kept == manifest.identity or (kept != "" and now.startswith(kept))


def same_person(kept: Student, now: Student, manifest: Manifest) -> bool:
    """Both have one id. A build keeps the details that it was told are the same person's."""
    if kept[:3] == now[:3]:
        return True
    former = (earlier for earlier in manifest.formerly if earlier.id == now.id)
    return not all(another_person(kept, known) for known in (now, *former))
