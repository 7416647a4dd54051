"""Read two boxplots, and tell a shift from a change of spread or of shape."""

from typing import NamedTuple

from exgen import Exercise, Formula, maximum, minimum

ex = Exercise("inference.boxplots", "Comparing two boxplots", working_places=2)
ex.about("Reads a median and an interquartile range off boxplots, and compares two groups.",
         topic="inference", order=30, level="introductory", minutes=5,
         assumes="Median, quartiles and mean; skewness",
         cases={"shift": "The groups differ in centre alone.",
                "spread": "They differ in spread alone.",
                "skew": "One is skewed, and the other is nearly symmetric."})

# Givens. Positions are hundredths of the axis, whose length varies to spread the answers.
top = ex.given_from("top", "T", [15, 30, 60, 120, 180, 300])
LEANS = ["0.20", "0.22", "0.24", "0.49", "0.51", "0.76", "0.78"]


class Box(NamedTuple):
    five: list[Formula]
    mean: Formula
    lean: Formula  # the share of the box that lies below the median


def draw(name: str) -> Box:
    centre = ex.given(f"centre_{name}", f"c_{name}", "25.0", "70.0", "0.5")
    width = ex.given(f"width_{name}", f"w_{name}", "13.0", "32.0", "0.5", least=1)
    lean = ex.given_from(f"lean_{name}", f"l_{name}", LEANS)
    reach = ex.given(f"reach_{name}", f"r_{name}", "2.4", "2.8", "0.1")
    below, above = lean * width, (1 - lean) * width
    five = [(centre + offset) * top / 100
            for offset in (-reach * below, -below, 0, above, reach * above)]
    ex.require(f"{name} fits on the axis", (five[0] > 0.03 * top) & (five[4] < 0.98 * top))
    ex.require(f"{name}'s whiskers are at most 1.5 IQR long",
               (reach - 1) * maximum(lean, 1 - lean) <= 1.5)
    # The mean of data that are spread evenly within each quarter.
    return Box(five, ((five[0] + five[4]) / 2 + five[1] + five[2] + five[3]) / 4, lean)


a, b = draw("A"), draw("B")
iqr_a, iqr_b = a.five[3] - a.five[1], b.five[3] - b.five[1]
gap = abs(a.five[2] - b.five[2]) / maximum(iqr_a, iqr_b)
ratio = maximum(iqr_a, iqr_b) / minimum(iqr_a, iqr_b)
a_even, b_even = abs(a.lean - 0.5) < 0.05, abs(b.lean - 0.5) < 0.05
same_shape = abs(a.lean - b.lean) < 0.05
shift = (gap > 0.9) & (ratio < 1.12) & same_shape
spread = (gap < 0.1) & (ratio > 1.7) & same_shape
skew = (gap < 0.12) & (ratio < 1.12) & ((a_even & ~b_even) | (b_even & ~a_even))
ex.require("the groups differ clearly in just one way", shift | spread | skew)
ex.cases(shift=shift, spread=spread, skew=skew)

# Question
ex.stories({
    "museums": {"what": "how long visitors stayed at two museums", "place": "Museum"},
    "garages": {"what": "how long repairs took at two garages", "place": "Garage"},
    "clinics": {"what": "how long patients spent at two clinics", "place": "Clinic"},
})
ex.stories({
    "calls": {"what": "how long calls lasted at two help desks", "place": "Desk"},
    "queues": {"what": "how long passengers queued at two airports", "place": "Airport"},
}, when=top < 100)
ex.question("A survey recorded {{what}}. Neither sample has outliers.")
figure = ex.figure("Boxplots of the times. A dot marks each sample's mean.", x="{{place}}",
                   y=("Minutes", 0, top), in_question=True)
for at, (name, box) in enumerate({"A": a, "B": b}.items(), start=1):
    figure.box_from(name, box.five)
    figure.point((at, box.mean))

median = figure.read_y("median", r"\mathrm{median}_A", a.five[2], within=top / 60)
q1 = figure.read_y("q1", "Q_1", b.five[1], within=top / 60)
q3 = figure.read_y("q3", "Q_3", b.five[3], within=top / 60)
iqr = ex.step("iqr", r"\mathrm{IQR}_B", q3 - q1)
ex.number(median, "Estimate the median time at {{place}} A, in minutes.", places=1, least=0)
ex.number(iqr, "Estimate the interquartile range at {{place}} B, in minutes.", places=1, least=0)
ex.choice("difference", "In which one of these do the two samples clearly differ?", shuffle=False,
          centre=("Their medians", shift), width=("Their interquartile ranges", spread),
          shape=("Their skewness", skew))
shape_a = ex.choice("shape_a", "Which best describes the times at {{place}} A?", shuffle=False,
                    left=("Skewed to the left (towards short times)", a.lean > 0.55),
                    even=("Roughly symmetric", abs(a.lean - 0.5) <= 0.05),
                    right=("Skewed to the right (towards long times)", a.lean < 0.45))

# Solution
ex.explain("The line across a box is the median. The dot is the mean, which may differ.", median)
ex.explain("A box runs from the lower quartile to the upper, and holds the middle half. For B:",
           q1, q3, iqr)
ex.explain("""The boxes are alike in length and shape, but one lies well above the other: the
    samples differ in their medians.""", when=shift)
ex.explain("""The medians nearly agree and the shapes are alike, but one box is much longer: the
    samples differ in their interquartile ranges.""", when=spread)
ex.explain("""The medians and the lengths of the boxes nearly agree, but only one plot is lopsided
    about its median: the samples differ in skewness.""", when=skew)
ex.explain("A's plot is balanced about its median, so it is roughly symmetric.", when=a_even)
for leans, side, way in ((a.lean < 0.45, "above", "right"), (a.lean > 0.55, "below", "left")):
    ex.explain(f"""A's box and whisker reach further {side} the median, and that tail pulls the
        mean {side} it: the times are skewed to the {way}.""", when=leans)

# Mistakes
ex.mistake("mean_for_median", median, a.mean, """That is the dot, which marks the mean. A long tail
    pulls the mean towards it. The median is the line across the box.""", when=~a_even)
ex.mistake("range_for_iqr", [q1, q3], [b.five[0], b.five[4]], """That is the range, from one
    whisker's end to the other's. The interquartile range is the length of the box alone.""")
ex.mistake("skew_reversed", shape_a, shape_a.rule(even=a_even, left=a.lean < 0.5, right=True),
           "Skew is named for the side of the long tail, and not for where the values bunch.")

# B's box runs from 50 to 70 hundredths of an axis 120 long.
ex.example(top=120, centre_A=35, width_A=20, lean_A="0.50", reach_A="2.5",
           centre_B=60, width_B=20, lean_B="0.50", reach_B="2.5",
           median="42.0", iqr="24.0", difference="centre", shape_a="even")


@ex.oracle
def from_data(top: float, **givens: float) -> dict[str, float | str]:
    import numpy as np
    from scipy import stats

    def times(name: str) -> list[float]:
        centre, width, lean, reach = (
            givens[f"{given}_{name}"] for given in ("centre", "width", "lean", "reach"))
        quarters = width * np.array([(reach - 1) * lean, lean, 1 - lean, (reach - 1) * (1 - lean)])
        values = np.cumsum([0, *np.repeat(quarters / 10, 10)])
        return list((values - values[20] + centre) * top / 100)

    first, second = times("A"), times("B")
    differences = {"centre": abs(np.median(first) - np.median(second)) / stats.iqr(first),
                   "width": abs(np.log(stats.iqr(first) / stats.iqr(second))),
                   "shape": abs(stats.skew(first) - stats.skew(second))}
    skewness = stats.skew(first)
    return {"median": np.median(first), "iqr": stats.iqr(second),
            "difference": max(differences, key=lambda name: differences[name]),
            "shape_a": "even" if abs(skewness) < 0.3 else "right" if skewness > 0 else "left"}
