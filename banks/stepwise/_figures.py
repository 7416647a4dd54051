"""The candidates' F statistics as bars."""

from collections.abc import Mapping

from exgen import Exercise, Formula, ceil, maximum


def side_by_side(
    ex: Exercise, description: str, groups: Mapping[str, tuple[Formula, Formula]]
) -> None:
    """The two candidates' F statistics as bars, under one heading or several."""
    top = 5 * ceil(0.22 * maximum(*(f for pair in groups.values() for f in pair)))
    margin = 1.5 if len(groups) == 1 else 0.8
    figure = ex.figure(description, x=("", -margin, 3 * len(groups) - 2 + margin),
                       y=("$F$", 0, top))
    for at, (heading, (f1, f2)) in enumerate(groups.items()):
        figure.bar((3 * at, f1), places=2, label="$x_1$")
        figure.bar((3 * at + 1, f2), places=2, label="$x_2$", colour="orange")
        figure.heading(3 * at + 0.5, heading)
        for j, leads in ((1, f1 > f2), (2, f2 > f1)):
            figure.say(f"{heading}, $x_{j}$ has the larger $F$.", when=leads)


def both_versions(ex: Exercise, old: tuple[Formula, Formula], new: tuple[Formula, Formula]) -> None:
    side_by_side(ex, "The $F$ statistics for entering first, drawn from zero to keep their gap in "
                 "proportion.", {"In the original data": old, "In the revised data": new})


def against_threshold(
    ex: Exercise, f1: Formula, f2: Formula, f_partial: Formula, f_enter: Formula, *,
    x1_leads: Formula, starts: Formula, goes_on: Formula,
) -> None:
    """Both steps of selection, under the line that a candidate must pass."""
    figure = ex.figure(
        r"The $F$ statistics against the threshold $F_{\mathrm{in}} = {{f_enter}}$, shown dashed.",
        x=("", -0.8, 4), y=("$F$", 0, ceil(1.12 * maximum(f1, f2, f_partial, f_enter))),
    )
    for j, f, colour, trails in ((1, f1, "blue", ~x1_leads), (2, f2, "orange", x1_leads)):
        figure.bar((j - 1, f), places=2, label=f"$x_{j}$", colour=colour)
        figure.bar((3, f_partial), places=2, label=f"$x_{j}$ after $x_{3 - j}$", colour=colour,
                   when=trails)
    figure.heading(0.5, "First step")
    figure.heading(3, "Second step")
    figure.line((-0.8, f_enter), (4, f_enter), dashed=True, colour="grey")
    figure.say("Neither candidate passes it at the first step, so there is no second.",
               when=~starts)
    figure.say("It is passed at the first step, but not at the second.", when=starts & ~goes_on)
    figure.say("It is passed at both steps.", when=starts & goes_on)
