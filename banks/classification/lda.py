"""Linear discriminant analysis with one predictor and unequal priors."""

from exgen import Exercise, exp, log, rounded, sqrt

ex = Exercise("classification.lda", "Linear discriminant analysis", working_places=4)
ex.about("Finds LDA's posterior probability, class and decision boundary, with unequal priors.",
         topic="classification", order=30, level="intermediate", minutes=9,
         assumes="Bayes' rule; the normal density; discriminant functions",
         cases={"prior_decides": "The priors send the value to the class with the farther mean.",
                "nearer_mean": "It goes to the class with the nearer mean, as with equal priors."})

# Givens
n1 = ex.given("n1", "n_1", 20, 160, least=2)
n2 = ex.given("n2", "n_2", 20, 160, least=2)
m1 = ex.given("m1", r"\hat\mu_1", "18.0", "32.0", "0.1")
m2 = ex.given("m2", r"\hat\mu_2", "3.0", "7.0", "0.1", around=m1)
s = ex.given("s", r"\hat\sigma", "2.0", "3.6", "0.1")
x = ex.given("x", "x_0", "-3.0", "3.0", "0.1", around=rounded((m1 + m2) / 2, 1))
ex.require("the standard deviation is positive", s > 0)
ex.require("the means differ", abs(m2 - m1) > 0)
ex.prefer("one class is much the commoner", (n1 > 1.8 * n2) | (n2 > 1.8 * n1))

# Working
prior1 = ex.step("prior1", r"\hat\pi_1", n1 / (n1 + n2))
prior2 = ex.step("prior2", r"\hat\pi_2", n2 / (n1 + n2))
middle = ex.step("middle", "m", (m1 + m2) / 2)
tilt = ex.step("tilt", "L", log(prior1 / prior2))
ex.route(tilt, log(prior1) - log(prior2))
variance = ex.step("variance", r"\hat\sigma^2", s**2)
gap = ex.step("gap", "g", (m2 - m1) * (x - middle) / variance - tilt)
boundary = ex.step("boundary", "x^*", middle + variance * tilt / (m2 - m1))
ex.route(gap, (m2 - m1) * (x - boundary) / variance)
(slope1, level1), (slope2, level2) = ((m / variance, log(prior) - m**2 / (2 * variance))
                                      for m, prior in ((m1, prior1), (m2, prior2)))
ex.route(gap, (slope2 * x + level2) - (slope1 * x + level1))  # from the two discriminants
ex.route(boundary, (level1 - level2) / (slope2 - slope1))
posterior = ex.step("posterior", r"P(2 \mid x_0)", 1 / (1 + exp(-gap)))
height1, height2 = (prior * exp(-((x - m) ** 2) / (2 * s**2))
                    for m, prior in ((m1, prior1), (m2, prior2)))
ex.route(posterior, height2 / (height1 + height2))
ex.prefer("the boundary lies near the means", abs(boundary - middle) < 0.7 * abs(m2 - m1))
ex.prefer("x0 is clear of both boundaries", (abs(x - middle) > 0.2) & (abs(gap) > 0.12))
ex.prefer("the class is in some doubt", abs(gap) < 3)
between = (x - middle) * (x - boundary) < 0
ex.cases(prior_decides=between, nearer_mean=~between)

# Question
ex.stories({
    "fish": {"who": "A fishery tells two species of fish apart", "one": "fish", "all": "fish",
             "measure": "length in centimetres", "Class": "Species", "class": "species"},
    "beetles": {"who": "A survey tells two species of beetle apart", "one": "beetle",
                "all": "beetles", "measure": "length in millimetres", "Class": "Species",
                "class": "species"},
    "plums": {"who": "A packing house tells two varieties of plum apart", "one": "plum",
              "all": "plums", "measure": "weight in grams", "Class": "Variety",
              "class": "variety"},
})
ex.question(r"""{{who}} by their {{measure}} ($x$), using linear discriminant analysis: $x$ is
    taken to be normal in each {{class}}, with a common variance. A random sample of {{all}} gave
    the table, and the pooled standard deviation $\hat\sigma = {{s}}$. Estimate the priors by the
    sample proportions, and count both kinds of error as equally costly.""")
ex.two_way(["Sample size", "Mean of $x$"], {"{{Class}} 1": [n1, m1], "{{Class}} 2": [n2, m2]})
ex.number(posterior, """A new {{one}} has $x_0 = {{x}}$. Find the posterior probability that it is
    of {{class}} 2.""", places=3, least=0, most=1)
assigned = ex.choice("assigned", "To which {{class}} is it assigned?", shuffle=False,
                     first=("{{Class}} 1", posterior < 0.5),
                     second=("{{Class}} 2", posterior >= 0.5))
ex.number(boundary, "Find the value of $x$ at the decision boundary.", places=2)

# Solution
ex.explain("**Priors.** Each is a share of the sample:", prior1, prior2)
ex.explain(r"""**Posterior.** The rule picks the {{class}} with the larger discriminant,
    $$\delta_k(x) = \frac{x \hat\mu_k}{\hat\sigma^2} - \frac{\hat\mu_k^2}{2 \hat\sigma^2}
    + \ln \hat\pi_k.$$
    The difference $g = \delta_2(x_0) - \delta_1(x_0)$ is the log-odds of {{class}} 2. It is short
    to write with the midpoint $m$ of the means:""", variance, middle, tilt, gap, posterior)
ex.explain("That is below one half, so the {{one}} goes to {{class}} 1.", when=posterior < 0.5)
ex.explain("That is at least one half, so the {{one}} goes to {{class}} 2.", when=posterior >= 0.5)
ex.explain("It is nearer to the other mean, but the priors outweigh that.", when=between)
ex.explain("""**Boundary.** Solving $g = 0$ gives the midpoint, moved towards the rarer {{class}},
    so that the commoner one gets more room.""", boundary)
figure = ex.figure("The densities, each times its prior, cross at the dashed boundary.",
                   x="$x$", y="Prior × density")
peak = 1 / (s * sqrt(6.2832))
for k, m, prior, colour in ((1, m1, prior1, "blue"), (2, m2, prior2, "orange")):
    figure.line(*((m + s * (z / 4), prior * peak * exp(-z * z / 32)) for z in range(-13, 14)),
                colour=colour, label="{{Class}} " + str(k))
figure.line((boundary, 0), (boundary, 0.8 * peak), dashed=True, colour="grey")
figure.point((x, 0), label="New {{one}}", colour="black")

# Mistakes
ex.mistake("priors_ignored", tilt, 0,
           "That holds only for equal priors. Weight each density by its prior probability.")
ex.mistake("priors_reversed", tilt, -tilt, """The priors favour the *commoner* {{class}}, so the
    boundary moves towards the rarer one.""", slip=True)
ex.mistake("sd_for_variance", variance, s,
           r"The discriminants use the variance: square $\hat\sigma$.", slip=True)
ex.mistake("common_logarithm", tilt, log(prior1 / prior2, 10),
           "Use the natural logarithm, which undoes the exponential in the normal density.",
           slip=True)
ex.mistake("other_class", posterior, 1 - posterior, "That is the probability of {{class}} 1.")
ex.mistake("nearer_mean", assigned, assigned.rule(first=abs(x - m1) < abs(x - m2), second=True),
           "The nearer mean decides only when the priors are equal.")

# Examples
# A table has the densities 0.1826 at z = 1.25 and 0.3011 at 0.75: with the priors, 0.5478 : 0.3011.
ex.example(n1=75, n2=25, m1=20, m2=24, s=2, x="22.5",
           boundary="23.10", posterior="0.355", assigned="first")


@ex.oracle
def by_crossing_densities(
    n1: int, n2: int, m1: float, m2: float, s: float, x: float
) -> dict[str, float | str]:
    from statistics import NormalDist

    from scipy.optimize import brentq

    def share(at: float) -> float:
        first, second = n1 * NormalDist(m1, s).pdf(at), n2 * NormalDist(m2, s).pdf(at)
        return second / (first + second)

    return {"posterior": share(x),
            "boundary": brentq(lambda at: share(at) - 0.5, m1 - 20 * s, m2 + 20 * s),
            "assigned": "first" if share(x) < 0.5 else "second"}
