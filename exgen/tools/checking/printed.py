"""Whether the numbers that a question prints tell enough, and not too much."""

import numpy as np

from exgen.formulas.batch import Batch, Floats
from exgen.formulas.intervals import agree
from exgen.formulas.tree import named
from exgen.model.slot_format import slot_name
from exgen.samples.measures import Statistic
from exgen.solver.formatted import as_read, slots_in, unshown_digits
from exgen.solver.windows import Windows
from exgen.tools.checking.figures import drawn
from exgen.tools.checking.subject import Subject, among

_CLOSE_CALLS, _NEARLY_ALWAYS = 0.05, 0.9


def check_digits(subject: Subject, candidates: Batch) -> None:
    """A few close calls are drawn again. More than that, and the format hides what is needed."""
    for name, cause, rows in unshown_digits(Windows(subject.exercise, candidates)):
        if rows.mean() > _CLOSE_CALLS:
            subject.fault("not shown", subject.place(name), f"{cause}, {among(rows, 'draws')}.")
            return


def check_printed(subject: Subject, batch: Batch) -> None:
    windows = Windows(subject.exercise, batch)
    _check_leaks(subject, windows)
    _check_bypasses(subject, windows)


def _check_leaks(subject: Subject, windows: Windows) -> None:
    """No step in the statement may be an answer under another name."""
    exercise, definition, batch = subject.exercise, windows.definition, windows.batch
    for text in (p.text for p in definition.statement):
        for slot in (s for s in slots_in(definition, [text]) if slot_name(s) in definition.steps):
            read = as_read(windows, slot)
            for name, part in definition.numbers.items():
                answer = batch.values(named(name))
                last = np.maximum(10.0 ** -windows.result(part).places, _last_place(read))
                same = np.abs(read - answer) <= np.minimum(0.501 * last, np.abs(answer) / 20)
                same &= ~batch.holds(exercise.obvious[name])
                if np.ptp(read) and same.mean() > _NEARLY_ALWAYS:
                    message = f"{{{{{slot}}}}} gives away the answer to {name}. Leave it out, or "
                    message += f"write {{{{?{name}}}}} for a gap."
                    subject.fault("leak", exercise.texts[text], message)


def _check_bypasses(subject: Subject, windows: Windows) -> None:
    """No answer may go round a formatted number to a value that shows only through it."""
    definition, batch = windows.definition, windows.batch
    slots = slots_in(definition, definition.question_texts())
    shown = set(map(slot_name, slots))
    blurred: dict[str, str] = {}
    told = shown.union(*(drawn(definition, story) for story in definition.stories or [""]))
    for slot in slots:
        name = slot_name(slot)
        under = definition.reached(named(name))
        was_rounded = name in definition.steps and definition.steps[name].op == "printed"
        if ":" in slot and (
            was_rounded or not agree(as_read(windows, slot), batch.values(named(name))).all()
        ):
            blurred |= dict.fromkeys(under, slot)
        else:
            told.update(under)
    statistics = {n: f.value for n, f in definition.steps.items() if isinstance(f.value, Statistic)}
    told.update(n for n, own in statistics.items() if own.measures.model.checksum in told)
    unseen = (blurred.keys() - told) & {*definition.givens, *statistics}
    for part in definition.numbers if unseen else ():
        for name in definition.reached(named(part), stop_at=[*shown, *statistics]):
            if name in unseen:
                message = (
                    f"{part} rests on {name}, which shows only as rounded in "
                    f"{{{{{blurred[name]}}}}}. Work from {slot_name(blurred[name])} itself, as a "
                    "step of rounded(x, places)."
                )
                subject.fault("not shown", subject.place(part), message)
                return


def _last_place(values: Floats) -> float:
    return next((10.0**-n for n in range(9) if agree(values.round(n), values).all()), 0)
