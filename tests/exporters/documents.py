"""Hand-made documents for the exporters' tests."""

from exgen.exporters.document import (
    Layout,
    Part,
    Problem,
    Sheet,
    ShownAnswer,
    ShownOption,
    Solution,
    Text,
)
from exgen.exporters.markup.maths.symbols import SYMBOLS
from exgen.exporters.paper.shelf import LooseSheets

VALUES = {"n": "30", "r1": "-0.19", "(r1)": "(-0.19)", "f1": "1.05"}
NOTATION = [
    Text(source, VALUES)
    for source in (
        r"Norms: $\lVert y - X\beta \rVert_2^2$, $\|\beta\|_1$, $\left\| \frac{a}{b} \right\|$.",
        r"Absolute values: $|c_2 - \rho b| \le \lambda$, $2|x| + |-y|$, $\bigl| |a| - b \bigr|$.",
        r"Accents: $\hat\beta_1$, $\bar{x}$, $\hat y_i^2$, $\tilde\beta$, $\widehat{\mathrm{se}}$, "
        r"$\overline{XY}$, $\hat{\boldsymbol\beta}$, $\dot x$, $\vec v$.",
        r"Transposes: $x_j^\top y/n$, $(X^{\mathsf T}X)^{-1}$, $X'X$, $b_1'$, $f''(x)$, $\beta^*$.",
        r"Conditioning: $P(A \mid B)$, $P(A|B)\,P(B|C)$, $\mathbb{E}[Y \mid X = x]$, "
        r"$\left( \frac{a}{b} \middle| c \right)$, $r_{12 \cdot Z}$.",
        r"Names: $\operatorname{sign}(c_1)\max(|c_1| - \lambda, 0)$, $2\log n$, $\Pr(Z > z)$, "
        r"$\mathrm{RSS}_1/n$, $c_1^{\text{new}}$, $a \text{ if } b$, $\operatorname{Var} X$.",
        r"Fonts: $\mathbf{x}$, $\mathbb{R}^p$, $\mathcal{N}(\mu, \sigma^2)$, $\Sigma$, $\ell_1$, "
        r"$\varepsilon_i \overset{\text{iid}}{\sim} F_{1,\,n-2}$, $\bar X \xrightarrow{p} \mu$.",
        r"Odds and ends: $\{1, \dots, p\}$, $(0, 1]$, $95\%$, $1{,}000$, $H_0\colon \mu \ne 0$, "
        r"$n!$, $\tfrac12$, $\dfrac{1}{2n}$, $\sqrt[3]{x}$, $\binom{n}{k}$, $\boxed{x = -1}$.",
        r"Slots: {{r1}} and $r = {{r1}}$, $1 - {{(r1)}}^2$, $x^{{n}}$, $\frac{{{n}}}{2}$, "
        r"$\sqrt{{n}}$, `r <- {{r1}}`.",
        r"$$\hat\beta = \operatorname*{arg\,min}_{\beta} \frac{1}{2n} \sum_{i=1}^n "
        r"\left( y_i - x_i^\top \beta \right)^2 + \underbrace{\lambda \|\beta\|_1}_{\text{penalty}}"
        r", \qquad \int_0^\infty e^{-x}\,dx = 1$$",
        r"$$\begin{aligned} F_1 &= \frac{(n-2)\,r_1^{2}}{1-r_1^{2}} \\ &= \frac{({{n}}-2)\cdot "
        r"{{(r1)}}^{2}}{1-{{(r1)}}^{2}} \approx {{f1}} \end{aligned}$$",
        r"$$S(c) = \begin{cases} c - \lambda & \text{if } c > \lambda, \\ "
        r"0 & \text{if $|c| \le \lambda$,} \\ c + \lambda & \text{otherwise.} \end{cases}$$",
        r"$$\begin{pmatrix} 1 & \rho \\ \rho & 1 \end{pmatrix}^{-1} "
        r"\begin{bmatrix} c_1 \\ -c_2 \end{bmatrix} \quad "
        r"\begin{vmatrix} a & b \\ c & d \end{vmatrix} \quad \left\{ \begin{aligned} "
        r"b_1 + \rho b_2 &= c_1 \\[2pt] b_2 &= c_2 - \lambda \end{aligned} \right. \quad "
        r"\begin{array}{lr} 1 & 200 \\ 300 & 4 \end{array}$$",
        "| Predictor | $|r|$ | $n$ |\n|---|--:|:-:|\n"
        "| $x_1$ | {{r1}} | {{n}} |\n| $x_2$ | 0.5 | 8 |",
        'Prose: *stress*, **strong**, "quotes", it\'s <b>R&D_5% #1</b> for $8 @ ~a // [b] -- c.'
        "\n\n- one\n- two\n  1. three\n  2. four\n\n"
        "```r\nfit <- lm(y ~ x, d)  # 5% of $y\n  {{n}}\n```",
    )
]
EVERY_SYMBOL = Text(" ".join(f"${typed}$" for typed in SYMBOLS if typed[1:]), {})

LAYOUT = Layout(
    "Homework 3",
    course="STAT 501: Regression",
    due="Friday 12 March",
    instructions="Your numbers are your own. Show your working.",
)
NAMES = ["Łucja O'Sample", "Тест Пример", "Thử Nghiệm", "李明", "اختبار", r"R&D_5% #1 $8 \x"]
ROUNDING = Text("Keep 6 decimal places in your working, and round each answer as asked.", {})
LASSO = Text(
    r"All variables are centred, with $x_j^\top x_j/n = y^\top y/n = 1$. The lasso minimises "
    r"$\frac{1}{2n}\lVert y - X\beta\rVert^2 + \lambda\lVert\beta\rVert_1$.",
    {},
)
STEPWISE = Text("Variables are standardized, so that every sum of squares is $n - 1$.", {})


def lasso(number, shift):
    c1 = 0.6 + shift % 300 / 1000
    values = {"rho": "0.90", "c1": f"{c1:.3f}", "c2": "0.550", "lam": "0.10"}
    values |= {"b1": f"{c1 - 0.1:.4f}", "resid": f"{0.55 - 0.9 * (c1 - 0.1):.4f}"}

    def text(source):
        return Text(source, values)

    options = (
        ShownOption("holds", "A", text(r"Yes: $\hat\beta_2 = 0$ meets the condition.")),
        ShownOption("fails", "B", text("No: $x_2$ must enter the model.")),
    )
    parts = (
        Part("b1", f"{number}a", "a", "number", text("Fit $x_1$ alone."), "1", r"\hat\beta_1", 4),
        Part(
            "resid2",
            f"{number}b",
            "b",
            "number",
            text("Find the correlation of $x_2$ with the residual $r$."),
            "1",
            r"x_2^\top r/n",
            4,
        ),
        Part(
            "kkt", f"{number}c", "c", "choice", text("Is this the solution?"), "1", options=options
        ),
    )
    working = (
        text("**Method.** Soft-threshold $c_1$, then test $x_2$ against what is left."),
        text(r"$$\hat\beta_1 = c_1 - \lambda = {{c1}} - {{lam}} = {{b1}}$$"),
        text(
            r"$$x_2^\top r/n = c_2 - \rho\hat\beta_1 = {{c2}} - {{rho}} \cdot {{b1}} = {{resid}}$$"
        ),
        text(r"**Check.** Compare $|{{resid}}|$ with $\lambda = {{lam}}$."),
    )
    answers = (
        ShownAnswer(f"{number}a", "a", values["b1"], "", text(r"$\hat\beta_1 = {{b1}}$")),
        ShownAnswer(f"{number}b", "b", values["resid"], "", text(r"$x_2^\top r/n = {{resid}}$")),
        ShownAnswer(f"{number}c", "c", "A", "", text("A. The condition holds.")),
    )
    statement = text(
        r"Two predictors have correlation $\rho = {{rho}}$, and their correlations with the "
        r"response are $c_1 = {{c1}}$ and $c_2 = {{c2}}$. The penalty is $\lambda = {{lam}}$."
    )
    solution = Solution(working, answers)
    return Problem(
        number, "One active predictor", "3", (LASSO, ROUNDING), (statement,), parts, solution
    )


def stepwise(number, shift):
    n = 30 + shift
    f1 = (n - 2) * 0.19**2 / (1 - 0.19**2)
    values = {**VALUES, "n": str(n), "f1": f"{f1:.2f}"}

    def text(source):
        return Text(source, values)

    claims = (
        ShownOption("larger", "A", text("The larger $|r|$ enters first.")),
        ShownOption("causal", "B", text("What enters first is a cause of the response.")),
    )
    parts = (
        Part("f1", f"{number}a", "a", "number", text("Find $F$ for $x_1$."), "1.5", "F_1", 2),
        Part(
            "claims", f"{number}b", "b", "ticks", text("Tick all that hold."), "1", options=claims
        ),
    )
    reasons = (text("A is true: $F$ grows with $r^2$."), text("B is false: order shows no cause."))
    accepted = f"{f1 - 0.01:.2f} to {f1 + 0.01:.2f}"
    answers = (
        ShownAnswer(f"{number}a", "a", values["f1"], accepted, text(r"$F_1 \approx {{f1}}$")),
        ShownAnswer(f"{number}b", "b", "A", "", text("A only."), reasons),
    )
    statement = (
        text("A sample of $n = {{n}}$ gives these correlations."),
        text("| | $x_1$ | $x_2$ |\n|---|--:|--:|\n| $Y$ | {{r1}} | 0.11 |"),
    )
    solution = Solution((text("**Method.** Square $r_1$."), text(NOTATION[10].source)), answers)
    return Problem(
        number, "The first step", "2.5", (STEPWISE, ROUNDING), statement, parts, solution
    )


def sheet(index=0, name="Sample Student"):
    problems = (lasso(1, index), lasso(2, index + 77), stepwise(3, index))
    return Sheet(f"s{index}", f"s{index}", name, f"K7Q-{index:03}", problems)


def sheet_of(*texts):
    """A sheet whose one problem states these texts."""
    problem = lasso(1, 0)._replace(rules=(), statement=texts)
    return sheet()._replace(problems=(problem,))


def printed(engine, layout, sheets, warn):
    """The files that an instructor would see."""
    shelf = LooseSheets(sheets)
    engine.write(layout, shelf, warn)
    return {name: content for name, content in shelf.files.items() if name[0] != "."}
