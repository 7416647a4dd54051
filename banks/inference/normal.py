"""Go from a value to an area under a normal curve, and from an area back to a value."""

from exgen import Exercise, normal_cdf, normal_quantile, sqrt, where

from ._curves import EDGE, shaded

ex = Exercise("inference.normal", "Areas under a normal curve", working_places=4)
ex.about("Standardizes a value, and finds a normal probability and a percentile.",
         topic="inference", order=10, level="introductory", minutes=6,
         assumes="Mean, variance and standard deviation; the normal table",
         cases={"upper": "The probability is that of an upper tail.",
                "lower": "It is that of a lower tail.",
                "between": "It is that of an interval, which takes a second z-score."})
ex.accept_tables()

# Givens
mu = ex.given("mu", r"\mu", 160, 240)
variance = ex.given("variance", r"\sigma^2", 80, 400, 5, least=1)
a = ex.given("a", "a", -45, 45, around=mu)
b = ex.given("b", "b", 8, 45, around=a)
percent = ex.given("percent", "k", 2, 98)
region = ex.given_from("region", "r", [1, 2, 3])
upper, lower, between = region == 1, region == 2, region == 3
ex.cases(upper=upper, lower=lower, between=between)

# Working
sd = ex.step("sd", r"\sigma", sqrt(variance))
z = ex.step("z", "z", (a - mu) / sd)
z_b = ex.step("z_b", "z_b", (b - mu) / sd)
p = ex.step("p", "P(A)", where(upper, 1 - normal_cdf(z),
                               where(lower, normal_cdf(z), normal_cdf(z_b) - normal_cdf(z))))
z_k = ex.step("z_k", "z_k", normal_quantile(percent / 100))
cutoff = ex.step("cutoff", "x", mu + z_k * sd)
ex.require("the interval runs upwards", ~between | (b > a))
ex.prefer("the z-scores are well inside a table",
          (abs(z) > 0.3) & (abs(z) < 2.3) & (~between | (abs(z_b) < 2.6)))
ex.prefer("the percentile is away from the median", abs(percent - 50) >= 15)

# Question
ex.stories({
    "apples": {"quantity": "weight", "one": "apple", "all": "an orchard's apples", "unit": "g"},
    "maize": {"quantity": "height", "one": "plant", "all": "a field's maize plants", "unit": "cm"},
    "trout": {"quantity": "length", "one": "trout", "all": "a farm's young trout", "unit": "mm"},
})
ex.question(r"""Among {{all}}, {{quantity}} (in {{unit}}) is normally distributed with mean
    ${{mu}}$ and variance ${{variance}}$.""")
for asked, words in ((upper, "more than ${{a}}$"), (lower, "less than ${{a}}$"),
                     (between, "between ${{a}}$ and ${{b}}$")):
    ex.question("One {{one}} is chosen at random. Let $A$ be the event that its {{quantity}} is "
                + words + " {{unit}}.", when=asked)
ex.number(z, "Find the $z$-score of a {{quantity}} of ${{a}}$ {{unit}}.", places=3)
ex.number(p, "Find $P(A)$.", places=3, least=0, most=1)
ex.number(cutoff, """Find the {{quantity}} $x$, in {{unit}}, below which {{percent}}% of this
    population lies.""", places=1, least=0)

# Solution
ex.explain("""**Standardize.** A $z$-score counts standard deviations from the mean, so take the
    root of the variance first. With $a = {{a}}$:""", sd, z)
ex.explain(r"""**The area.** A table's $\Phi(z)$ is the area below $z$, and $A$ lies above, so
    take the complement:""", p, when=upper)
ex.explain(r"**The area.** $A$ lies below $z$, which is the area that $\Phi$ gives:", p,
           when=lower)
ex.explain("""**The area.** Standardize $b = {{b}}$ too. The area between is the area below $z_b$
    less the area below $z$:""", z_b, p, when=between)
ex.explain("""**The percentile.** Work backwards: find the $z$-score with $k = {{percent}}$ per cent
    of the area below it, then return to the original units.""", z_k, cutoff)
shaded(ex, "The standard normal curve. The shaded area is $P(A)$.", "$z$",
       (where(lower, -EDGE, z), where(upper, EDGE, where(lower, z, z_b))))

# Mistakes
VARIANCE = """You used the variance where the standard deviation belongs. The variance is in squared
    units: take its square root first."""
ex.mistake("variance_for_sd", z, (a - mu) / variance, VARIANCE, when=~between, slip=True)
ex.mistake("variance_for_sd", [z, z_b], [(a - mu) / variance, (b - mu) / variance], VARIANCE,
           when=between, slip=True)
ex.mistake("variance_for_sd", cutoff, mu + z_k * variance, VARIANCE, slip=True)
ex.mistake("wrong_tail", p, 1 - p, r"""That is the area outside $A$. Sketch the curve and shade $A$;
    $\Phi(z)$ is always the area to the left of $z$.""")
ex.mistake("one_end", p, normal_cdf(z_b), """That is all the area below the upper end. Take away the
    area below the lower end.""", when=between)
ex.mistake("percentile_from_top", z_k, -z_k, """That value has {{percent}}% above it. A value with
    less than half of the area below it lies under the mean, and one with more lies over it.""")
ex.mistake("area_for_z", z_k, percent / 100, """You used the area as if it were a $z$-score. Find
    the area in the body of the table, and read $z$ from the margins.""")

# Examples
ex.example(mu=200, variance=100, a=215, b=230, percent=90, region=1,
           z="1.500", p="0.067", cutoff="212.8")
ex.example(mu=180, variance=400, a=160, b=220, percent=25, region=3,
           z="-1.000", p="0.819", cutoff="166.5")


@ex.oracle
def by_scipy(
    mu: float, variance: float, a: float, b: float, percent: float, region: int
) -> dict[str, float]:
    from scipy.stats import norm

    size = norm(mu, variance**0.5)
    areas = {1: size.sf(a), 2: size.cdf(a), 3: size.sf(a) - size.sf(b)}
    return {"z": norm.ppf(size.cdf(a)), "p": areas[region], "cutoff": size.ppf(percent / 100)}
