"""Students with a calculator: each exercise worked as a person would, rounding along the way."""

from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal


class Student:
    """Follows the sheet's rule in a random way, and makes the named mistake if there is one."""

    def __init__(self, chance, mistake=None):
        self.chance = chance
        self.mistake = mistake
        self.answers = {}
        self.slipped = []

    def _shortened(self, value, places):
        rounding = self.chance.choice([ROUND_HALF_UP, ROUND_DOWN])
        return value.quantize(Decimal(10) ** -(places + self.chance.choice([0, 0, 1, 3])), rounding)

    def keep(self, value):
        return self._shortened(value, 6)

    def give(self, part, value, places):
        """Write the answer down, then go on with it or with the digits in the calculator."""
        self.answers[part] = self._shortened(value, places)
        return self.chance.choice([self.answers[part], self.keep(value)])

    def choose(self, part, option):
        self.answers[part] = option

    def slips(self, mistake, *parts):
        if mistake == self.mistake:
            self.slipped += parts
        return mistake == self.mistake

    def either(self):
        return self.chance.random() < 0.5


def one_active(s, rho, c1, c2, lam):
    b1 = s.give("b1", c1 if s.slips("no_shrinkage", "b1") else c1 - lam, 4)
    explained = b1 if s.slips("rho_dropped", "resid2") else s.keep(rho * b1)
    resid = s.give("resid2", c2 if s.slips("raw_correlation", "resid2") else c2 - explained, 4)
    unsigned = resid < -lam and s.slips("absolute_value_ignored", "kkt")
    s.choose("kkt", "holds" if unsigned or abs(resid) <= lam else "fails")


def two_equations(s, rho, a1, a2):
    if s.either():
        b1 = s.give("b1", (a1 - rho * a2) / (1 - rho**2), 4)
        routes = [(a2 - rho * a1) / (1 - rho**2), a2 - s.keep(rho * b1), (a1 - b1) / rho]
        b2 = s.give("b2", s.chance.choice(routes), 4)
    else:
        b2 = s.give("b2", (a2 - rho * a1) / (1 - rho**2), 4)
        b1 = s.give("b1", a1 - s.keep(rho * b2), 4)
    return b1, b2


def positive_pair(s, rho, c1, c2, lam):
    a1, a2 = (c1, c2) if s.slips("penalty_left_out", "b1", "b2") else (c1 - lam, c2 - lam)
    if s.slips("fitted_alone", "b1", "b2"):
        return s.give("b1", a1, 4), s.give("b2", a2, 4)
    return two_equations(s, rho, a1, a2)


def two_active(s, rho, c1, c2, lam):
    s.choose("signs", "valid" if min(positive_pair(s, rho, c1, c2, lam)) > 0 else "invalid")


def third_predictor(s, rho12, rho13, rho23, c1, c2, c3, lam):
    b1, b2 = positive_pair(s, rho12, c1, c2, lam)
    terms = [s.keep(rho13 * b1), s.keep(rho23 * b2)]
    if s.slips("term_forgotten", "resid3"):
        terms = [s.chance.choice(terms)]
    resid = s.give("resid3", c3 - (0 if s.slips("raw_correlation", "resid3") else sum(terms)), 4)
    unsigned = resid < -lam and s.slips("absolute_value_ignored", "kkt")
    if abs(abs(resid) - lam) > Decimal("0.0002") or not s.mistake:
        s.choose("kkt", "holds" if unsigned or abs(resid) <= lam else "fails")


def solve(s, rho, c1, c2, lam):
    c, b = {1: c1, 2: c2}, {1: Decimal(0), 2: Decimal(0)}
    j, k = sorted(c, key=lambda index: -abs(c[index]))
    alone = {index: c[index] - lam.copy_sign(c[index]) for index in c}
    left = c[k] - rho * alone[j]
    if abs(c[j]) <= lam:
        s.choose("active", "none")
    elif s.mistake == "separate_thresholding":
        s.slips(s.mistake, f"b{k}", *["active"] * (abs(left) <= lam))
        s.choose("active", "both")
        s.give(f"b{k}", alone[k], 4)
        return  # The leader's value is right, or else the same as if it were the only one active.
    elif abs(left) <= lam or s.slips("only_one_active", "active"):
        s.choose("active", f"x{j}")
        b[j] = alone[j]
        if abs(left) <= lam and s.slips("no_shrinkage", f"b{j}"):
            b[j] = c[j]
        if abs(left) <= lam and c[j] < 0 and s.slips("penalty_sign", f"b{j}"):
            b[j] = c[j] - lam
    else:
        s.choose("active", "both")
        a = {j: alone[j], k: c[k] - lam.copy_sign(left)}
        if min(c[j], left) < 0 and s.slips("penalty_sign", "b1", "b2"):
            s.give("b1", (c1 - lam - rho * (c2 - lam)) / (1 - rho**2), 4)
            s.give("b2", (c2 - lam - rho * (c1 - lam)) / (1 - rho**2), 4)
        else:
            two_equations(s, rho, a[1], a[2])
        return
    for index in b:
        s.give(f"b{index}", b[index], 4)


def entry_point(s, rho, c1, c2):
    lead, other = sorted((c1, c2), key=abs, reverse=True)
    s.give("lam_first", lead if lead < 0 and s.slips("sign_kept", "lam_first") else abs(lead), 4)
    # Solve other - rho * (lead - lam * sign) = lam * bound for each bound.
    slope = rho if lead > 0 else -rho
    wrong, right = sorted((other - rho * lead) / (bound - slope) for bound in (1, -1))
    for mistake, value in (
        ("entry_at_c", abs(other)),
        ("no_shrinkage", abs(other - rho * lead)),
        ("wrong_bound", wrong if s.either() else -wrong),
    ):
        right = value if s.slips(mistake, "lam_second") else right
    s.give("lam_second", right, 4)


def convention(s, n, loss, penalty, scale, c1):
    factor = [2 * n, n, Decimal(2)][int(loss) - 1]
    if s.slips("factor_2", "lam"):
        factor = [n, 2 * n, Decimal(1)][int(loss) - 1]
    unit = 1 if s.slips("scale_ignored", "lam") else scale
    lam = s.keep(penalty / factor) / unit if s.either() else s.keep(penalty / unit) / factor
    lam = s.give("lam", penalty if s.slips("lambda_unchanged", "lam") else lam, 4)
    if lam >= c1:  # The sheet says that the coefficient is not zero, so the student stops.
        return
    beta = c1 if s.slips("no_shrinkage", "b") else c1 - lam
    power = 0 if s.slips("not_rescaled", "b") else 1 if s.slips("scale_inverted", "b") else -1
    s.give("b", beta * scale**power, 4)


def switch(s, rho, lam, c1, c2, c1_new, c2_new):
    coefficients = []
    for tag, c in (("", (c1, c2)), ("_new", (c1_new, c2_new))):
        s.choose(f"selected{tag}", "x1" if c[0] > c[1] else "x2")
        b = s.give(f"b{tag}", max(c) - (0 if s.slips("no_shrinkage", f"b{tag}") else lam), 4)
        raw = s.slips("raw_correlation", f"resid{tag}")
        s.give(f"resid{tag}", min(c) - (0 if raw else s.keep(rho * b)), 4)
        coefficients.append(b)
    if s.answers["selected"] == s.answers["selected_new"]:
        r = rho if s.slips("switch_assumed", "rms") else 1
    else:
        r = 0 if s.slips("coefficient_distance", "rms") else rho
        r = 1 if s.slips("sizes_compared", "rms") else r
    b, b_new = coefficients
    s.give("rms", (s.keep(b**2) + s.keep(b_new**2) - s.keep(2 * r * b * b_new)).sqrt(), 4)


def lasso_fit_difference(s, rho, b):
    factor = 1 if s.slips("no_factor_2", "rms") else 2
    inside = factor * (1 - (rho**2 if s.slips("rho_squared", "rms") else rho))
    if s.slips("no_root", "rms"):
        s.give("rms", inside * (b if s.either() else b**2), 4)
    else:
        whole = s.either() and not s.mistake
        s.give("rms", s.keep(b**2 * inside).sqrt() if whole else b * s.keep(inside.sqrt()), 4)


def first_step(s, n, r12, r1, r2, tag=""):
    f = []
    for part, r in ((f"f1{tag}", r1), (f"f2{tag}", r2)):
        df = (
            n
            if s.slips("n_for_df", part)
            else n - 1
            if s.slips("n_minus_1_for_df", part)
            else n - 2
        )
        share = r if s.slips("r_not_squared", part) else r**2
        value = df * s.keep(share / (1 - share)) if s.either() else df * share / (1 - share)
        f.append(s.give(part, value, 2))
    if r1 < 0 and s.slips("signed_r_ranked", f"first{tag}"):
        f = [r1, r2]
    s.choose(f"first{tag}", "x1" if f[0] > f[1] else "x2")
    return max(f)


def threshold(s, n, r12, r1, r2, f_enter):
    best = first_step(s, n, r12, r1, r2)
    lead, other = (r1, r2) if s.answers["first"] == "x1" else (r2, r1)
    if s.slips("marginal_f_reused", "f_partial"):
        f = (n - 2) * other**2 / (1 - other**2)
    elif s.mistake or s.either():
        p = s.keep((other - r12 * lead) / s.keep(s.keep((1 - r12**2) * (1 - lead**2)).sqrt()))
        f = (n - (2 if s.slips("n_minus_2_for_df", "f_partial") else 3)) * p**2 / (1 - p**2)
    else:
        explained = s.keep((r1**2 + r2**2 - 2 * r12 * r1 * r2) / (1 - r12**2))
        f = (n - 3) * (explained - lead**2) / (1 - explained)
    f = s.give("f_partial", f, 2)
    if min(abs(best - f_enter), abs(f - f_enter)) > Decimal("0.02") or not s.mistake:
        entered = "both" if f > f_enter else s.answers["first"]
        s.choose("final", entered if best > f_enter else "none")


def reversal(s, n, r12, r1, r2, r1_new, r2_new):
    first_step(s, n, r12, r1, r2)
    first_step(s, n, r12, r1_new, r2_new, "_new")


def stepwise_fit_difference(s, n, r12, r1, r2):
    cross = 2 * s.keep(r1 * r2 * r12) if s.either() else s.keep(s.keep(2 * r12 * r1) * r2)
    cross = 0 if s.slips("cross_term_dropped", "variance") else cross
    variance = s.give("variance", r1**2 + r2**2 - cross, 6)
    factor = 1 if s.slips("factor_left_out", "rms") else s.keep((n - 1) / n)
    square = s.keep(variance * factor)
    s.give("rms", square if s.slips("no_root", "rms") else square.sqrt(), 4)


def forced(s, n, r12, r1, r2, r1z, r2z, ryz):
    f = []
    for j, r, rz in ((1, r1, r1z), (2, r2, r2z)):
        scale = s.keep((1 - rz**2) * (1 - ryz**2))
        if not s.slips("no_root", f"p{j}"):
            apart = s.keep((1 - rz**2).sqrt()) * s.keep((1 - ryz**2).sqrt())
            scale = s.keep(apart if s.either() else scale.sqrt())
        p = s.give(f"p{j}", r if s.slips("marginal_r", f"p{j}") else (r - rz * ryz) / scale, 4)
        if p >= Decimal("0.95"):  # An impossible or absurd correlation makes a student stop.
            return
        df = n - 2 if s.slips("n_minus_2_for_df", f"f{j}") else n - 3
        f.append(s.give(f"f{j}", df * s.keep(p**2) / (1 - s.keep(p**2)), 2))
    if abs(f[0] - f[1]) > Decimal("0.02") or not s.mistake:
        s.choose("first", "x1" if f[0] > f[1] else "x2")


WORKINGS = {
    "lasso.one_active": one_active,
    "lasso.two_active": two_active,
    "lasso.switch": switch,
    "lasso.fit_difference": lasso_fit_difference,
    "lasso.solve": solve,
    "lasso.entry_point": entry_point,
    "lasso.third_predictor": third_predictor,
    "lasso.convention": convention,
    "stepwise.threshold": threshold,
    "stepwise.first_step": first_step,
    "stepwise.reversal": reversal,
    "stepwise.fit_difference": stepwise_fit_difference,
    "stepwise.forced": forced,
}


def work(exercise, givens, chance, mistake=None):
    student = Student(chance, mistake)
    WORKINGS[exercise](student, **{name: Decimal(value) for name, value in givens.items()})
    return student
