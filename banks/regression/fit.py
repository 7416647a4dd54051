"""A multiple regression fitted to a data file, in R or Python."""

from typing import Any

from exgen import Exercise, t_cdf

from . import _refit

ex = Exercise("regression.fit", "Fitting a regression to data", working_places=4)
ex.about("Fits a multiple regression to a data file in R or Python, tests a slope, and predicts.",
         topic="regression", order=20, level="intermediate", minutes=10,
         assumes="Reading a CSV file in R or Python; multiple regression; the t test of a slope",
         cases={"significant": "Age is significant, given the other predictors.",
                "unclear": "Age is not significant, given the other predictors."})

# Givens
n = ex.given("n", "n", 40, 70, least=6)
effect = ex.given_from("effect", r"\beta", ["-1.5", "-2.5", "-3.5"])
area0 = ex.given("area0", r"\mathrm{area}", 50, 90)
age0 = ex.given("age0", r"\mathrm{age}", 15, 45)
distance0 = ex.given("distance0", r"\mathrm{distance}", "3.0", "8.0", "0.5")

d = ex.sample("d", n)
area = d.column("area", "x_1", d.uniform(35, 110), places=0)
distance = d.column("distance", "x_2", d.uniform(0.5, 11), places=1)
age = d.column("age", "x_3", d.uniform(25, 70) - 2 * distance, places=0)
rent = d.column("rent", "y", d.normal(760 + 9 * area - 25 * distance + effect * age, 120), places=0)

# Working
point = {"area": area0, "distance": distance0, "age": age0}
model = d.least_squares(rent, area, distance, age)
b = ex.step("b", r"\hat\beta_3", model.coefficient(age))
se = ex.step("se", r"\operatorname{SE}(\hat\beta_3)", model.se(age))
df = ex.step("df", r"\nu", model.df)
t = ex.step("t", "t", model.t(age))
p = ex.step("p", "p", 2 * (1 - t_cdf(abs(t), df)))
r2 = ex.step("r2", "R^2", model.r2)
adjusted = ex.step("adjusted", r"R^2_{\mathrm{adj}}", 1 - (1 - r2) * (n - 1) / df)
predicted = ex.step("predicted", r"\hat y", model.predict(**point))
ex.prefer("p shows in three places, and is clear of 0.05", (p > 0.002) & (abs(p - 0.05) > 0.005))
ex.cases(significant=p < 0.05, unclear=p >= 0.05)

# Question
ex.stories({"flats": {"who": "A letting agent", "unit": "flat", "place": "the city centre"},
            "offices": {"who": "A surveyor", "unit": "office", "place": "the main station"}})
ex.question("""{{who}} recorded, for a random sample of {{unit}}s, the monthly `rent` in euros,
    the floor `area` in square metres, the `distance` from {{place}} in kilometres and the
    building's `age` in years.""")
d.attach(
    r='''
    rents <- read.csv("{{data_file}}")
    model <- lm(rent ~ area + distance + age, rents)
    summary(model)
    predict(model, data.frame(area = {{area0}}, distance = {{distance0}}, age = {{age0}}))''',
    python='''
    import pandas as pd
    import statsmodels.formula.api as smf

    rents = pd.read_csv("{{data_file}}")
    model = smf.ols("rent ~ area + distance + age", rents).fit()
    print(model.params, model.bse, model.pvalues, model.rsquared_adj)
    print(model.predict({"area": {{area0}}, "distance": {{distance0}}, "age": {{age0}}}))''')
ex.question("""Fit one least-squares regression of `rent` on the other three variables, with an
    intercept. Use `lm` in R, or `ols` from `statsmodels.formula.api` in Python.""")
ex.number(b, "Give the coefficient of `age`.", places=3)
ex.number(se, "Give its standard error.", places=3, least=0)
ex.number(p, "Give the two-sided $p$-value for the hypothesis that it is 0 in the population.",
          places=3, least=0, most=1)
verdict = ex.choice(
    "verdict", "At the 5% level, what does this show about {{unit}}s of equal area and distance?",
    related=("There is evidence that their mean rent varies with age.", p < 0.05),
    unclear=("There is too little evidence that their mean rent varies with age.", p >= 0.05),
    unrelated=("There is evidence that their mean rent is the same at every age.", False,
               "A test can fail to find an effect, but it cannot show that there is none."))
ex.number(adjusted, "Give the adjusted $R^2$.", places=3, most=1)
ex.number(predicted, """Predict the rent for an area of {{area0}} square metres, a distance of
    {{distance0}} kilometres and an age of {{age0}} years.""", places=0)

# Solution
ex.explain("""**The coefficient** of `age` is the difference in fitted rent, in euros a month,
    between {{unit}}s of equal area and distance whose ages differ by a year.""", b, se)
ex.explain("**The test** has $n - 4$ degrees of freedom, as four coefficients are fitted.",
           df, t, p)
ex.explain("""$p < 0.05$, so there is evidence that age helps to predict rent, even when area and
    distance are known.""", when=p < 0.05)
ex.explain(r"""$p \ge 0.05$, so a coefficient of 0 is compatible with the data. So are others: this
    does not show that age has no bearing on rent.""", when=p >= 0.05)
ex.explain("**Adjusted $R^2$** charges $R^2$ for each predictor.", r2, adjusted)
ex.explain("**The prediction** uses every coefficient, significant or not.", predicted)
figure = ex.figure("The residuals should show no curve and no fan, if the test is to be trusted.",
                   x="Fitted rent", y="Residual")
figure.line((d.minimum(model.fitted), 0), (d.maximum(model.fitted), 0), colour="grey", dashed=True)
figure.scatter(model.fitted, model.residuals)

# Mistakes
bare = d.least_squares(rent, area, distance, age, intercept=False)
ex.mistake("no_intercept", [b, se, df, adjusted, predicted],
           [bare.coefficient(age), bare.se(age), n - 3, bare.adjusted_r2, bare.predict(**point)],
           "That fit has no intercept. `sm.OLS` adds none by itself; `smf.ols` does.", slip=True)
alone = d.least_squares(rent, age)
ex.mistake("age_alone", [b, se, df, adjusted, predicted],
           [alone.coefficient(age), alone.se(age), n - 2, alone.adjusted_r2,
            alone.predict(age=age0)],
           "That is the regression on `age` alone. Fit all three predictors together.", slip=True)
ex.mistake("one_sided", p, p / 2, "That is one tail. The printed $p$-value is already two-sided.")
ex.mistake("not_adjusted", adjusted, r2, "That is the plain $R^2$. The adjusted one is smaller.")
ex.mistake("large_p_as_proof", verdict, verdict.rule(related=p < 0.05, unrelated=True),
           "A large $p$-value is a lack of evidence for an effect, not evidence of none.")

# Examples
# A two-level design, in which each slope is a difference of means. Every residual is 20 or -20.
ex.example(d={"area": [50, 90] * 4, "distance": [2, 2, 8, 8] * 2, "age": [10] * 4 + [50] * 4,
              "rent": [1080, 1520, 1000, 1360, 1040, 1400, 880, 1320]},
           area0=80, distance0=5, age0=20, b="-2.000", se="0.500", p="0.016", verdict="related",
           adjusted="0.985", predicted=1320)


@ex.oracle
def by_statsmodels(d: Any, area0: float, distance0: float, age0: float,
                   **givens: Any) -> dict[str, float | str]:
    model = _refit.fit(d["rent"], d["area"], d["distance"], d["age"])
    low, high = model.conf_int()[3]
    return {"b": model.params[3], "se": model.bse[3], "p": model.pvalues[3],
            "verdict": "unclear" if low <= 0 <= high else "related", "adjusted": model.rsquared_adj,
            "predicted": model.predict([1, area0, distance0, age0])[0]}
