"""A run must not blank marks because a file was forgotten."""

from collections.abc import Iterable, Iterator, Sequence
from glob import escape
from pathlib import Path, PurePath

from exgen.errors import ExgenError
from exgen.grading.grades import Marked, StudentResult
from exgen.grading.review.history import History, answers_of, typed_digest
from exgen.grading.review.on_paper import was_on_paper
from exgen.grading.review.reasons import unpack
from exgen.grading.review.records import Standing, answer_digest
from exgen.phrases import counted, some

_GO_ON = "Nothing has been changed. To go on as it is, give --allow-missing."


def refuse_missing(marked: Marked, history: History, paths: Sequence[Path]) -> None:
    if history.trial and history.regraded and history.last and not history.last.trial:
        raise ExgenError(
            "these answers are simulated, and would replace the real marks and feedback in the "
            f"folder. Give another folder with --out. {_GO_ON}"
        )
    given = {source for result in marked.students for source in result.sources}
    for path in paths:
        kept = sorted(path.parent.glob(f"{escape(path.stem)}.yours*{escape(path.suffix)}"))
        if kept and str(path) not in given and given.isdisjoint(map(str, kept)):
            raise ExgenError(
                f"{path} holds no answers. A build kept the one that you filled in as "
                f"{some(list(map(str, kept)))}; give that. {_GO_ON}"
            )
    if history.trial or not (lost := dict(_lost(marked, history))):
        return
    files = list(dict.fromkeys(source for old in lost.values() for source in old.sources))
    names = _names(given)
    absent = [file for file in files if PurePath(file).name not in names]
    where = f"Missing: {some(absent, 5)}" if absent else f"They were in {some(files, 5)}"
    raise ExgenError(
        f"answers that were marked before are not in these files, for "
        f"{counted(len(lost), 'student')}: {some(lost)}. "
        + (f"{where}. " if files else "")
        + f"Give the earlier files together with any late ones. {_GO_ON}"
    )


def _lost(marked: Marked, history: History) -> Iterator[tuple[str, Standing]]:
    results = {result.student.id: result for result in marked.students}
    codes = marked.manifest.codes() if history.standings else set()
    # Correcting an id moves answers to another student, and loses nothing.
    moved = {
        (typed, _names(result.sources))
        for result in marked.students
        if history.standings and result.state == "submitted"
        for typed, old in [(typed_digest(result), history.standings.get(result.student.id))]
        if old is None or old.typed != typed
    }
    for student, old in history.standings.items():
        result = results.get(student)
        if not old.parts or old.missing or not _has_less(result, old) or was_on_paper(old):
            continue
        issued = all(trace.variant in codes for trace in unpack(old.parts).values())
        # Somebody who has left the roster, or whose sheet is withdrawn, has nothing to mark.
        expected = history.earlier(result.student) if result else not marked.manifest.students
        if issued and expected and (old.typed, _names(old.sources)) not in moved:
            yield student, old


def _has_less(result: StudentResult | None, old: Standing) -> bool:
    """No answers; or others, or no time, because one of their files has gone and none has come."""
    if result is None or result.state != "submitted":
        return True
    fewer = _names(result.sources) < _names(old.sources)
    untimed = old.days_late > 0 and not result.late.when
    return fewer and (untimed or answers_of(old) != list(map(answer_digest, result.parts)))


def _names(sources: Iterable[str]) -> frozenset[str]:
    """Folders move, and are named from wherever the command runs."""
    return frozenset(PurePath(source).name for source in sources)
