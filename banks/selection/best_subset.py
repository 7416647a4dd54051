"""Run forward, backward and best subset selection on one table of RSS."""

from collections.abc import Iterable
from functools import cache, reduce
from itertools import combinations

from exgen import Exercise, Formula, maximum, minimum, rounded, total, where

ex = Exercise("selection.best_subset", "Three searches for a model", working_places=4,
              convention="""
    **Searches.** Every model has an intercept and is fitted by least squares. Forward selection
    starts from the intercept alone, and backward selection from all the predictors. Each step adds
    or drops the one predictor that gives the least RSS.""")
ex.about("Runs forward, backward and best subset selection on a table of residual sums of squares.",
         topic="selection", order=20, level="intermediate", minutes=7,
         assumes="Multiple regression; RSS",
         cases={"finds": "Forward selection reaches the best pair.",
                "misses": "The best pair lacks the best single predictor, so forward misses it."})

# Givens: unseen correlations, so that real data have this table. A model is a text, such as "13".
PREDICTORS = "1234"
SINGLES, PAIRS, TRIPLES = (["".join(c) for c in combinations(PREDICTORS, d)] for d in (1, 2, 3))
r = {pair: ex.given(f"r{pair}", f"r_{{{pair}}}", "-0.30", "0.70", "0.01") for pair in PAIRS}
r |= {j + "y": ex.given(f"r{j}y", f"r_{{{j}y}}", "0.25", "0.60", "0.01") for j in PREDICTORS}
ex.correlations(*([r[i + j] for i in PREDICTORS[:at]] for at, j in enumerate("234y", 1)))
tss = ex.given("tss", r"\mathrm{TSS}", 2000, 9000)
p = ex.given("p", "p", 9, 40, least=1)


# Working
@cache
def left(i: str, j: str, model: str) -> Formula | int:
    """The covariance of two standardized variables that the model leaves unexplained."""
    if not model:
        return 1 if i == j else r[i + j]
    rest, last = model[:-1], model[-1]
    return ex.step(f"left_{i}{j}_{model}", "", left(i, j, rest)
                   - left(last, i, rest) * left(last, j, rest) / left(last, last, rest))


rss = {model: ex.step(f"rss_{model}", rf"\mathrm{{RSS}}_{{{model}}}",
                      rounded(tss * left("y", "y", model), 0))
       for model in (*SINGLES, *PAIRS, *TRIPLES, PREDICTORS)}
ex.prefer("the full model leaves much unexplained", rss[PREDICTORS] > 0.15 * tss)


def named(model: str) -> str:
    return "$" + ", ".join(f"x_{j}" for j in model) + "$"


def without(j: str) -> str:
    return PREDICTORS.replace(j, "")


def least(model: str, among: Iterable[str]) -> Formula:
    return rss[model] < minimum(*(rss[other] for other in among if other != model))


def either(conditions: Iterable[Formula]) -> Formula:
    return reduce(Formula.__or__, conditions)


def ask(name: str, prompt: str, right: dict[str, Formula]) -> Formula:
    options = {f"x{model}": (named(model), when) for model, when in right.items()}
    return ex.choice(name, prompt, show=None, shuffle=False, obvious=False, **options)


def chose(choice: Formula, model: str) -> Formula:
    return choice == (SINGLES if len(model) == 1 else PAIRS).index(model)


# Question
ex.stories({
    "houses": {"who": "A valuer", "what": "the prices of houses"},
    "lakes": {"who": "An ecologist", "what": "the growth of algae in lakes"},
    "stores": {"who": "An analyst", "what": "the weekly sales of a chain's shops"},
})
ex.question("""{{who}} models {{what}} with four candidate predictors. The residual sum of squares
    (RSS) is ${{tss}}$ with the intercept alone, and ${{rss_1234:d}}$ with all four. The table has
    the models in between.""")
lines = [["One predictor", "RSS", "Two predictors", "RSS", "Three predictors", "RSS"],
         ["--:"] * 6]
for row in range(6):
    lines.append([cell for models in (SINGLES, PAIRS, TRIPLES) for cell in (
        (named(models[row]), f"{{{{rss_{models[row]}:d}}}}") if row < len(models) else ("", ""))])
ex.question("\n".join(f"| {' | '.join(line)} |" for line in lines))

# Each second step is worked from the first choice, so it follows through from the student's.
first = ask("first", "Which predictor does forward selection add first?",
            {j: least(j, SINGLES) for j in SINGLES})
forward = ask("forward", "Which two does forward selection hold after its second step?", {
    pair: either(chose(first, j) & least(pair, (q for q in PAIRS if j in q)) for j in pair)
    for pair in PAIRS})
dropped = ask("dropped", "Which predictor does backward selection drop first?",
              {j: least(without(j), TRIPLES) for j in SINGLES})
backward = ask("backward", "Which two does backward selection hold after its second step?", {
    pair: either(chose(dropped, j) & least(pair, (q for q in PAIRS if j not in q))
                 for j in SINGLES if j not in pair)
    for pair in PAIRS})
best = ask("best", "Which model with two predictors does best subset selection choose?",
           {pair: least(pair, PAIRS) for pair in PAIRS})
fits = ex.step("fits", "N", 1 + p * (p + 1) / 2)
ex.number(fits, """Another study has $p = {{p}}$ candidates and many more observations. How many
    models does forward selection fit if it runs on to the full model? Count that one, and the one
    with the intercept alone.""", places=0, least=1)
best_alone = {pair: maximum(*(rss[j] for j in pair))
              < minimum(*(rss[j] for j in SINGLES if j not in pair)) for pair in PAIRS}
ex.prefer("the two best single predictors are not the best pair",
          ~either(best_alone[pair] & chose(best, pair) for pair in PAIRS))
ex.cases(finds=forward == best, misses=forward != best)

# Solution
for j in SINGLES:
    ex.explain(f"""**Forward.** Alone, $x_{j}$ has the least RSS, so it enters and stays. Only the
        three pairs that hold it are tried next.""", when=chose(first, j))
BEST_OF = "The best of these is {}, with RSS ${{{{rss_{}:d}}}}$."
for pair in PAIRS:
    ex.explain(BEST_OF.format(named(pair), pair), when=chose(forward, pair))
for j in SINGLES:
    ex.explain(f"""**Backward.** The best model with three predictors is {named(without(j))}, so
        $x_{j}$ goes for good. Only the three pairs without it are tried next.""",
        when=chose(dropped, j))
for pair in PAIRS:
    ex.explain(BEST_OF.format(named(pair), pair), when=chose(backward, pair))
for pair in PAIRS:
    ex.explain("**Best subset** tries all six pairs. " + BEST_OF.format(named(pair), pair),
               when=chose(best, pair))
ex.explain("""Forward selection misses it, because it cannot undo its first step. The best pair need
    not hold the best single predictor.""", when=forward != best)
ex.explain("Forward selection finds it here, though nothing guarantees that.", when=forward == best)
ex.explain("Backward selection misses it, having already dropped one of the two.",
           when=backward != best)
ex.explain("""**The cost.** Best subset selection fits $2^p$ models. Forward selection fits the
    intercept alone, then $p$ models, then $p - 1$, and so on down to 1:""", fits)


def rss_of(choice: Formula, models: list[str]) -> Formula:
    return total([where(choice == at, rss[model], 0) for at, model in enumerate(models)])


figure = ex.figure("Every model's RSS, and the first two steps of each search.",
                   x="Predictors", y="RSS")
figure.scatter([0, *map(len, rss)], [tss, *rss.values()])
figure.line((0, tss), (1, rss_of(first, SINGLES)), (2, rss_of(forward, PAIRS)), label="Forward")
figure.line((4, rss[PREDICTORS]), (3, minimum(*(rss[model] for model in TRIPLES))),
            (2, rss_of(backward, PAIRS)), label="Backward", colour="orange", dashed=True)
figure.point((2, rss_of(best, PAIRS)), label="Best pair", hollow=True, colour="green")


# Mistakes
def position(conditions: Iterable[Formula]) -> Formula:
    """Of the option whose condition holds, or -1 at a tie."""
    return total([where(condition, at, 0) for at, condition in enumerate(conditions, 1)]) - 1


lowest_pair = position(least(pair, PAIRS) for pair in PAIRS)
ex.mistake("all_pairs_searched", forward, lowest_pair, """That is the best of all pairs, but forward
    selection must keep the predictor that it added first.""")
ex.mistake("ranked_alone", forward, position(best_alone.values()), """Those two are the best alone,
    but they may explain the same thing. Compare the pairs that hold the first predictor.""")
ex.mistake("weakest_alone", dropped,
           position(rss[j] > maximum(*(rss[k] for k in without(j))) for j in SINGLES),
           """That predictor is the weakest alone. Backward selection asks which is missed least
           beside the others, so compare the models with three.""")
ex.mistake("all_pairs_searched", backward, lowest_pair, """That is the best of all pairs, but
    backward selection cannot take back the predictor that it dropped.""")
ex.mistake("nesting_assumed", best, forward, """That is the best pair that holds the best single
    predictor. Best subset selection starts afresh at each size, so compare all six.""")
ex.mistake("ranked_alone", best, position(best_alone.values()), """Those two are the best alone, but
    they may explain the same thing. Compare the RSS of all six pairs.""")
ex.mistake("every_subset", fits, 2**p, "That counts every subset, as best subset selection does.")
ex.mistake("winners_only", fits, p + 1, """That counts only the models that are kept. Each step fits
    one model for every candidate that remains.""")
ex.mistake("null_left_out", fits, fits - 1, "Add the model with the intercept alone.", slip=True)

# Examples: x₁ is a noisy blend of x₂ and x₃, and x₄ stands apart. R² is 0.36 for x₁, 0.45 for
# x₁ and x₄, and 0.25 + 0.2304 for x₂ and x₃, which x₄ raises by 0.09 and x₁ by less than 0.01.
ex.example(r12="0.60", r13="0.60", r14=0, r23=0, r24=0, r34=0, r1y="0.60", r2y="0.50", r3y="0.48",
           r4y="0.30", tss=5000, p=20,
           first="x1", forward="x14", dropped="x1", backward="x23", best="x23", fits=211)


@ex.oracle
def by_fitting_data(p: int, tss: int, **given: float) -> dict[str, float | str]:
    import numpy as np

    names = PREDICTORS + "y"
    matrix = [[given.get(f"r{i}{j}", given.get(f"r{j}{i}", 1)) for i in names] for j in names]
    root = np.linalg.cholesky(matrix).T
    data = np.vstack([root, -root])  # centred, with these correlations

    def misfit(model: str) -> float:
        return float(np.linalg.lstsq(data[:, [int(j) - 1 for j in model]], data[:, 4])[1][0])

    one, three = min(SINGLES, key=misfit), min(TRIPLES, key=misfit)
    return {"first": f"x{one}", "dropped": "x" + next(j for j in SINGLES if j not in three),
            "forward": "x" + min((pair for pair in PAIRS if one in pair), key=misfit),
            "backward": "x" + min((pair for pair in PAIRS if set(pair) < set(three)), key=misfit),
            "best": "x" + min(PAIRS, key=misfit), "fits": 1 + sum(range(p, 0, -1))}
