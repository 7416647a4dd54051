"""What `grade` was last asked to do in a folder, so that `review` can do it again."""

from dataclasses import dataclass, replace
from pathlib import Path

from exgen.building.origin import source_of
from exgen.files.output import PRIVATE
from exgen.grading.marking.attempts import Attempt
from exgen.grading.review.records import FORMAT, read_record, to_bytes

_FILE_NAME = f"{PRIVATE}/request.json"


@dataclass(frozen=True)
class Request:
    """Each run writes it afresh. In the file, paths start from the graded folder."""

    format: int = FORMAT
    responses: tuple[Path, ...] = ()
    attempt: Attempt | None = None
    mark_anyway: bool = False
    as_built: bool = False
    gradebook: Path | None = None
    column: str | None = None
    out_of: float | None = None
    pdf: bool = False


def request_file(request: Request, folder: Path) -> tuple[str, bytes]:
    def stored(path: Path) -> Path:
        return Path(source_of(path, folder) or path.resolve())

    responses = tuple(map(stored, request.responses))
    gradebook = request.gradebook and stored(request.gradebook)
    return _FILE_NAME, to_bytes(replace(request, responses=responses, gradebook=gradebook))


def read_request(folder: Path) -> Request | None:
    def found(path: Path) -> Path:
        path, here = (folder / path).resolve(), Path.cwd()
        return path.relative_to(here) if path.is_relative_to(here) else path

    request = read_record(folder / _FILE_NAME, Request, dict, "grade again")
    if request is None:
        return None
    gradebook = request.gradebook and found(request.gradebook)
    return replace(request, responses=tuple(map(found, request.responses)), gradebook=gradebook)
