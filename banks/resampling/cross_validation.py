"""Choose a model by five-fold cross-validation and the one-standard-error rule."""

from functools import reduce

from exgen import Exercise, Formula, minimum, sqrt, total, where

ex = Exercise("resampling.cross_validation", "The one-standard-error rule", working_places=4,
              convention="""
    **Cross-validation (CV).** A model's CV error is the mean of its errors on the folds. Its
    standard error is that of a mean, from the sample standard deviation of those errors.""")
ex.about("Averages k-fold cross-validation errors, and applies the one-standard-error rule.",
         topic="resampling", order=10, level="intermediate", minutes=8,
         assumes="k-fold cross-validation; the standard error of a mean",
         cases={"same": "The rule keeps the model with the least error.",
                "simpler": "The rule chooses a simpler model than the minimum."})

# Givens: a fold that is hard for one model is hard for all. The unseen shifts shape the curve.
K = 5
SIZES = range(1, 6)
errors = {3: ex.given_list("e3", "e^{(3)}", K, "16.0", "25.0", "0.1", least=0)}
for size, beside, low, high in ((2, 3, "-1.6", "3.2"), (1, 2, "0.8", "5.0"),
                                (4, 3, "-1.8", "1.8"), (5, 4, "0.2", "1.6")):
    shift = ex.given(f"shift_{size}", rf"\delta_{size}", low, high, "0.1")
    errors[size] = ex.given_list(f"e{size}", f"e^{{({size})}}", K, "-0.8", "0.8", "0.1",
                                 around=[e + shift for e in errors[beside]], least=0)

# Working
cv = {size: ex.step(f"cv_{size}", rf"\mathrm{{CV}}_{size}", total(errors[size]) / K)
      for size in SIZES}

# Question
ex.stories({
    "cars": {"who": "An engineer", "what": "a car's fuel economy from its power by a polynomial",
             "knob": "degree", "Knob": "Degree"},
    "trees": {"who": "A forester", "what": "the height of a pine by a regression tree",
              "knob": "depth", "Knob": "Depth"},
    "concrete": {"who": "A laboratory", "knob": "degree", "Knob": "Degree",
                 "what": "the strength of concrete from its age by a polynomial"},
})
ex.question("""{{who}} predicts {{what}}, and chooses its {{knob}} by cross-validation with five
    folds of equal size. The table has the mean squared error on each held-out fold.""")
ex.two_way({**{f"Fold {fold}": "" for fold in range(1, K + 1)}, "CV error": ".2f"},
           {str(size): [*errors[size], cv[size]] for size in SIZES}, corner="{{Knob}}")
for size in (3, 4):
    ex.number(cv[size], f"Find the CV error at {{{{knob}}}} {size}.", places=2, least=0)


def options(right: dict[int, Formula]) -> dict[str, tuple[str, Formula]]:
    return {f"size_{size}": (f"{{{{Knob}}}} {size}", right[size]) for size in SIZES}


lowest = ex.choice("lowest", "Which {{knob}} has the least CV error?", show=None, shuffle=False,
                   obvious=False, **options({
    size: cv[size] < minimum(*(cv[other] for other in SIZES if other != size)) for size in SIZES}))


def at_lowest(name: str, symbol: str, values: dict[int, Formula]) -> Formula:
    """The value for that choice, so that the rest follows through from the student's."""
    return ex.step(name, symbol, reduce(
        lambda rest, size: where(lowest.is_(f"size_{size}"), values[size], rest),
        SIZES[1:], values[1]))


least_cv = at_lowest("least_cv", "", cv)
own = [at_lowest(f"own_{fold}", "", {size: errors[size][fold] for size in SIZES})
       for fold in range(K)]
squares = total([(e - least_cv) ** 2 for e in own])
sd = ex.step("sd", "s", sqrt(squares / (K - 1)))
ex.route(sd, sqrt((total([e**2 for e in own]) - total(own) ** 2 / K) / (K - 1)))
se = ex.step("se", r"\mathrm{SE}", sd / sqrt(K))
ex.number(se, "Find the standard error of that least CV error.", places=2, least=0)

limit = ex.step("limit", r"\mathrm{limit}", least_cv + se)
within = {size: cv[size] <= limit for size in SIZES}
simplest = {size: reduce(Formula.__and__, (~within[s] for s in range(1, size)), within[size])
            for size in SIZES}
chosen = ex.choice("chosen", "Which {{knob}} does the one-standard-error rule choose?", show=None,
                   shuffle=False, obvious=False, **options(simplest))
ex.prefer("the minimum is inside the range", (lowest > 0) & (lowest < len(SIZES) - 1))
ex.prefer("no CV error is near the limit", minimum(*(abs(e - limit) for e in cv.values())) > 0.08)
ex.prefer("the folds differ", se > 0.6)
ex.cases(same=chosen == lowest, simpler=chosen != lowest)

# Solution
ex.explain("Average each row over the folds:", cv[3], cv[4])
for size in SIZES:
    ex.explain(f"""The least CV error is at {{{{knob}}}} {size}. It is a mean of five errors, so its
        standard error is their standard deviation over $\\sqrt{{5}}$:""", sd, se,
        when=lowest.is_(f"size_{size}"))
ex.explain("""A gap of less than one standard error is weak evidence that a model predicts worse,
    so the rule takes the simplest whose CV error is at most this limit:""", limit)
for size in SIZES:
    ex.explain(f"That is {{{{knob}}}} {size}.", when=chosen.is_(f"size_{size}"))
figure = ex.figure("The rule takes the leftmost point that is not above the dashed line.",
                   x=("{{Knob}}", 0, 6), y="CV error")
figure.curve(list(SIZES), list(cv.values()))
figure.scatter(list(SIZES), list(cv.values()))
figure.line((0, limit), (6, limit), label="Minimum + SE", dashed=True, colour="orange")

# Mistakes
for size in (3, 4):
    ex.mistake("summed", cv[size], total(errors[size]),
               "That is the total. Divide by the number of folds.", slip=True)
ex.mistake("sd_for_se", se, sd, r"""That is the standard deviation of one fold's error. The CV error
    is a mean of five, so divide by $\sqrt{5}$.""")
ex.mistake("no_root", se, sd / K, r"Divide the standard deviation by $\sqrt{5}$, not by 5.")
ex.mistake("divisor_k", sd, sqrt(squares / K),
           "The sample variance of five errors divides by 4, not by 5.", slip=True)
ex.mistake("minimum_kept", chosen, lowest, """That is the minimum itself. The rule prefers a simpler
    model whose CV error is within one standard error of it.""")
ex.mistake("more_complex", chosen,
           chosen.rule(**{f"size_{size}": within[size] for size in reversed(SIZES)}),
           """That is the most complex model within one standard error. The rule takes the
           simplest, which has the smallest {{knob}}.""",
           when=reduce(Formula.__or__, (within[size] & (lowest < size - 1) for size in SIZES)))

# Examples: at size 3 the squares about 20 add up to 40, so s² = 10 and SE = √2.
ex.example(e1=[22, 24, 26, 28, 30], e2=[17, 19, 21, 23, 25], e3=[16, 18, 20, 22, 24],
           e4=[17, 18, 20, 23, 24], e5=[18, 20, 22, 24, 26],
           shift_1=5, shift_2=1, shift_4="0.4", shift_5="1.6",
           cv_3=20, cv_4="20.40", lowest="size_3", se="1.41", chosen="size_2")


@ex.oracle
def by_scipy(**givens: list[float]) -> dict[str, float | str]:
    import numpy as np
    from scipy.stats import sem

    table = np.array([givens[f"e{size}"] for size in SIZES])
    means = table.mean(axis=1)
    error = sem(table[means.argmin()])
    return {"cv_3": means[2], "cv_4": means[3], "lowest": f"size_{means.argmin() + 1}", "se": error,
            "chosen": f"size_{np.argmax(means - means.min() <= error) + 1}"}
