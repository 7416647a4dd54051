"""Compare three nested models by Cp, AIC, BIC and adjusted R²."""

from exgen import Exercise, Formula, log, minimum, rounded

ex = Exercise("selection.criteria", "Choosing by a criterion", working_places=4, convention=r"""
    **Criteria.** For a least squares model with an intercept and $d$ predictors, use
    $C_p = (\mathrm{RSS} + 2d\hat\sigma^2)/n$,
    $\mathrm{AIC} = n\ln(\mathrm{RSS}/n) + 2(d + 1)$ and
    $\mathrm{BIC} = n\ln(\mathrm{RSS}/n) + (d + 1)\ln n$. Here $\hat\sigma^2$ is the unbiased
    estimate of the error variance from the largest model.""")
ex.about("Finds Cp, AIC, BIC and adjusted R² from residual sums of squares, and chooses a model.",
         topic="selection", order=10, level="intermediate", minutes=10,
         assumes="Multiple regression; RSS and R²; natural logarithms",
         cases={"agree": "AIC and BIC choose the same model.",
                "differ": "BIC chooses a smaller model than AIC does."})

# Givens
n = ex.given("n", "n", 50, 160)
d_a = ex.given("d_a", "d_A", 1, 4, least=0)
d_b = ex.given("d_b", "d_B", 1, 2, around=d_a)
d_c = ex.given("d_c", "d_C", 2, 4, around=d_b)
rss_c = ex.given("rss_c", r"\mathrm{RSS}_C", -400, 400, around=20 * n)
rss_b = ex.given("rss_b", r"\mathrm{RSS}_B", 10, 260, around=rss_c)
rss_a = ex.given("rss_a", r"\mathrm{RSS}_A", 10, 260, around=rss_b)
tss = ex.given("tss", r"\mathrm{TSS}", -700, 700, around=2.2 * rss_a)
ex.require("the models grow, and leave a degree of freedom",
           (d_a < d_b) & (d_b < d_c) & (d_c < n - 1))
ex.require("RSS falls as they grow", (tss >= rss_a) & (rss_a >= rss_b) & (rss_b >= rss_c))

# Working
variance = ex.step("variance", r"\hat\sigma^2", rss_c / (n - d_c - 1))
cp = ex.step("cp", "C_p", (rss_b + 2 * d_b * variance) / n)
adjusted = ex.step("adjusted", r"R^2_{\mathrm{adj}}",
                   1 - (rss_b / (n - d_b - 1)) / (tss / (n - 1)))
ex.route(adjusted, 1 - (rss_b / tss) * (n - 1) / (n - d_b - 1))


def criterion(name: str, price: Formula | int) -> dict[str, Formula]:
    """Its value for each model, at this price for a coefficient. A's and C's are printed."""
    values = {}
    for model, rss, d in (("a", rss_a, d_a), ("b", rss_b, d_b), ("c", rss_c, d_c)):
        value = n * log(rss / n) + price * (d + 1)
        values[model] = ex.step(f"{name}_{model}", rf"\mathrm{{{name.upper()}}}_{model.upper()}",
                                value if model == "b" else rounded(value, 1))
    a, b, c = values.values()
    ex.prefer(f"the values of {name} are clearly apart",
              minimum(abs(a - b), abs(b - c), abs(a - c)) > 0.4)
    return values


def least(values: dict[str, Formula]) -> dict[str, Formula]:
    return {model: value < minimum(*(v for other, v in values.items() if other != model))
            for model, value in values.items()}


aic, bic = criterion("aic", 2), criterion("bic", log(n))

# Question
ex.stories({
    "cars": {"who": "An engineer", "what": "the fuel economy, in miles a gallon, of",
             "units": "cars"},
    "fat": {"who": "A physiologist", "what": "the body fat, in per cent, of", "units": "adults"},
    "wheat": {"who": "An agronomist", "what": "the height, in cm, of the wheat on",
              "units": "plots"},
})
ex.question(r"""{{who}} models {{what}} $n = {{n}}$ {{units}}. Each of three least squares models
    has an intercept, and holds the predictors of the one before. The total sum of squares is
    $\mathrm{TSS} = {{tss}}$.""")
completed = ex.two_way(
    {"Predictors, $d$": "d", "RSS": "", "AIC": ".1f", "BIC": ".1f"},
    {"A": [d_a, rss_a, aic["a"], bic["a"]], "B": [d_b, rss_b, aic["b"], bic["b"]],
     "C": [d_c, rss_c, aic["c"], bic["c"]]}, corner="Model")
ex.number(variance, r"Find $\hat\sigma^2$.", places=2, least=0)
ex.number(cp, "Find $C_p$ for model B.", places=2, least=0)
ex.number(adjusted, "Find the adjusted $R^2$ of model B.", places=3, most=1)
ex.number(aic["b"], "Find the AIC of model B.", places=1)
ex.number(bic["b"], "Find the BIC of model B.", places=1)
by_aic, by_bic = (
    ex.choice(f"by_{name}", f"Which model does {name.upper()} choose?", shuffle=False,
              a=("Model A", best["a"]), b=("Model B", best["b"]), c=("Model C", best["c"]))
    for name, best in (("aic", least(aic)), ("bic", least(bic))))
ex.cases(agree=by_aic == by_bic, differ=by_aic != by_bic)

# Solution
ex.explain("""RSS never rises as predictors are added, so each criterion charges for them.
    $C_p$ takes the error variance from model C, whichever model it judges:""", variance, cp)
ex.explain("Adjusted $R^2$ divides each sum of squares by its degrees of freedom:", adjusted)
ex.explain(r"AIC charges 2 for a coefficient, and BIC charges $\ln n$:", aic["b"], bic["b"])
ex.explain(completed)
for name, choice in (("AIC", by_aic), ("BIC", by_bic)):
    for model in "abc":
        ex.explain(f"{name} is least for model {model.upper()}, and so chooses it.",
                   when=choice.is_(model))
ex.explain(r"""They differ because $\ln n > 2$: the further predictors lower RSS by enough to pay
    AIC's charge, but not BIC's.""", when=by_aic != by_bic)
figure = ex.figure("Each criterion chooses its own lowest point.",
                   x=("Predictors", 0, d_c + 1), y="Criterion")
for name, values in (("AIC", aic), ("BIC", bic)):
    figure.curve([d_a, d_b, d_c], list(values.values()), label=name)
    figure.scatter([d_a, d_b, d_c], list(values.values()), label=name)

# Mistakes
ex.mistake("own_variance", variance, rss_b / (n - d_b - 1), r"""That takes $\hat\sigma^2$ from
    model B. Use the largest model's, so that all are judged on one scale.""")
ex.mistake("variance_over_n", variance, rss_c / n, r"""The unbiased $\hat\sigma^2$ divides RSS by
    its degrees of freedom, $n - d - 1$, not by $n$.""")
ex.mistake("charge_halved", cp, (rss_b + d_b * variance) / n,
           r"Each predictor is charged twice $\hat\sigma^2$.", slip=True)
ex.mistake("training_error", cp, rss_b / n,
           r"That is the training error. Add the charge $2d\hat\sigma^2$ to RSS first.")
ex.mistake("unadjusted", adjusted, 1 - rss_b / tss,
           "That is $R^2$ itself. Divide RSS by $n - d - 1$, and TSS by $n - 1$.")
ex.mistake("intercept_left_out", adjusted, 1 - (rss_b / (n - d_b)) / (tss / (n - 1)),
           "The intercept uses a degree of freedom too, which leaves $n - d - 1$.", slip=True)
for values, price, in_tens in ((aic, 2, 2), (bic, log(n), log(n, 10))):
    ex.mistake("base_ten", values["b"], n * log(rss_b / n, 10) + in_tens * (d_b + 1),
               "Use the natural logarithm, the key marked ln, not the one to base 10.", slip=True)
    ex.mistake("intercept_left_out", values["b"], n * log(rss_b / n) + price * d_b,
               "The intercept is a coefficient too, so there are $d + 1$ to pay for.", slip=True)
for values, choice in ((aic, by_aic), (bic, by_bic)):
    largest = least({model: -value for model, value in values.items()})
    ex.mistake("largest_chosen", choice, choice.rule(**largest),
               "That model has the largest value. For AIC and BIC, smaller is better.",
               when=~largest["c"])
    ex.mistake("training_rss", choice, choice.rule(c=True), """The largest model always has the
        least RSS, but that is no reason to choose it. Take the smallest value of the criterion.""")

# Examples: σ² = 1900/95 = 20, ln 20 = 2.99573 and ln 100 = 4.60517.
ex.example(n=100, d_a=1, d_b=2, d_c=4, rss_a=2200, rss_b=2000, rss_c=1900, tss=4950,
           variance=20, cp="20.80", adjusted="0.588", aic_b="305.6", bic_b="313.4",
           by_aic="c", by_bic="b")


@ex.oracle
def by_statsmodels(
    n: int, d_a: int, d_b: int, d_c: int, rss_a: float, rss_b: float, rss_c: float, tss: float
) -> dict[str, float | str]:
    import numpy as np
    from statsmodels.regression.linear_model import OLS

    # Orthonormal columns, the first of them constant, and a response with these sums of squares.
    x = np.linalg.qr(np.vander(np.linspace(-1, 1, n), d_c + 2, increasing=True))[0]
    y = x[:, [d_a, d_b, d_c, d_c + 1]] @ np.sqrt(-np.diff([tss, rss_a, rss_b, rss_c, 0]))
    x[:, 0] = 1
    fits = {model: OLS(y, x[:, : d + 1]).fit() for model, d in (("a", d_a), ("b", d_b), ("c", d_c))}
    b, constant = fits["b"], n * np.log(2 * np.pi * np.e)
    return {"variance": fits["c"].scale,
            "cp": np.mean(b.resid**2) + 2 * b.df_model * fits["c"].scale / n,
            "adjusted": b.rsquared_adj, "aic_b": b.aic - constant, "bic_b": b.bic - constant,
            "by_aic": min(fits, key=lambda model: fits[model].aic),
            "by_bic": min(fits, key=lambda model: fits[model].bic)}
