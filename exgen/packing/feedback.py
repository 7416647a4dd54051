"""Which feedback may go out: that of real, current and final marks, once all work is in."""

import time
from pathlib import Path

from pydantic import TypeAdapter

from exgen.building.origin import check_current
from exgen.errors import ExgenError
from exgen.files.output import Written
from exgen.grading.handback import HANDBACK, Handback, Recipient, changed_since
from exgen.grading.review.extensions import kept_extensions
from exgen.model.deadlines import last_arrival
from exgen.model.manifest import FILE_NAME, Manifest
from exgen.packing.parcels import LeftOut, Parcel
from exgen.phrases import some

_AGAIN = "Grade again, then pack."


class Graded:
    """The last run of `grade` in a folder. It is refused unless its marks are real and current."""

    def __init__(self, build: Path, manifest: Manifest, folder: Path) -> None:
        self._manifest, self._folder = manifest, folder
        self._source = Written(folder, _AGAIN)
        try:
            run = TypeAdapter(Handback).validate_json(self._source.read(HANDBACK))
        except (ExgenError, ValueError):
            raise ExgenError(f"{folder}: its last grading did not finish. {_AGAIN}") from None
        if run.trial:
            raise ExgenError(f"{folder}: these marks are simulated. Grade the real answers first.")
        for path in changed_since(run, folder, build / FILE_NAME):
            raise ExgenError(f"{path} has changed since {folder} was graded. {_AGAIN}")
        if not run.as_built:
            check_current(build / FILE_NAME, manifest)
        self.students = run.students

    def parcels(self, now: bool, left_out: LeftOut) -> list[Parcel]:
        if not now:
            self._check_time()
        awaited = [] if now else [each.student.id for each in self.students if each.awaited]
        sharing = (
            f"their solution may be that of {some(awaited, 5)}, who handed nothing in; give "
            "the absent a total in review, or give --now"
        )
        parcels = []
        for each in self.students:
            if each.status == "review":
                left_out.add("their marks await review", each.student.id)
            elif awaited and (each.shared or (each.worded and not self._closes)):
                left_out.add(sharing, each.student.id)
            else:
                parcels.append(self._parcel(each))
        return parcels

    @property
    def _closes(self) -> bool:
        """Whether there is a time after which no work is taken."""
        settings = self._manifest.settings
        return bool(settings.policy.late.until if settings.policy.late else settings.deadline)

    def _parcel(self, each: Recipient) -> Parcel:
        """Its names differ from the sheet's, which Moodle would otherwise replace."""
        endings = ["html", *["pdf"] * (f"feedback/{each.stem}.pdf" in self._source.names)]
        files = {f"{each.stem}-feedback.{end}": f"feedback/{each.stem}.{end}" for end in endings}
        return Parcel(each.student, each.stem, files, self._source, each.share)

    def _check_time(self) -> None:
        extensions = kept_extensions(self._folder, self._manifest).values()
        last = last_arrival(self._manifest.settings, extensions)
        if last and last.timestamp() > time.time():
            raise ExgenError(
                f"Work may arrive until {last:%Y-%m-%d %H:%M}, and feedback holds the solutions. "
                "Pack it after that, or give --now."
            )
