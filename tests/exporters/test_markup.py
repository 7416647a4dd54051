import os
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lxml import etree

from exgen.errors import ExgenError
from exgen.exporters.document import Text
from exgen.exporters.markup.html import to_html, to_mathml_html
from exgen.exporters.markup.latex import to_latex
from exgen.exporters.markup.maths.spoken import spoken
from exgen.exporters.markup.plain import to_plain
from exgen.exporters.markup.typst import to_typst
from exgen.exporters.paper.typst_engine import compile_pdf
from tests.exporters.documents import EVERY_SYMBOL, NOTATION, VALUES


def text(source):
    return Text(source, VALUES)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"$\hat\beta_1 = {{f1}}$", "β̂₁ = 1.05"),
        (r"$\lVert y - X\beta\rVert_2^2$", "‖y − Xβ‖₂²"),
        (r"$|-x| - |y|$", "|−x| − |y|"),
        (r"$\frac{{{n}}}{2}$", "30/2"),
        (r"$\frac{a-b}{2n}$", "(a − b)/(2n)"),
        (r"$\frac{1}{2}x$", "(1/2)x"),
        (r"$a/\frac{b}{c}$", "a/(b/c)"),
        (r"$\frac{a}{b}^2$", "(a/b)²"),
        (r"$\sqrt{1-r^2}$", "√(1 − r²)"),
        (r"$x^23$", "x²3"),
        (r"$1 - {{(r1)}}^2$ and {{r1}}, but `{{r1}}`", "1 − (−0.19)² and −0.19, but -0.19"),
        (r"$\begin{aligned} a &= b \\ &- c \\ d &= e \end{aligned}$", "a = b − c; d = e"),
        ('"It\'s" 5% of $8, or \\$x, or ${{n}}', "“It’s” 5% of $8, or $x, or $30"),
        ("$8 buys $x$", "$8 buys x"),
        ("`$x$` and $a*b*c$", "$x$ and a ∗ b ∗ c"),
        ("| $|r|$ | b |\n|-|-|\n| 1 | 2 |", "|r| | b\n1   | 2"),
    ],
)
def test_plain_text_keeps_the_meaning(source, expected):
    assert to_plain(text(source)) == expected


@pytest.mark.parametrize(
    ("tex", "words"),
    [
        (r"\hat\beta_1^2", "beta hat sub 1 squared"),
        (r"|c| \le \lambda", "absolute value of c end absolute value is at most lambda"),
        (r"P(A|B)", "P open bracket A given B close bracket"),
        (r"\frac{a-b}{2}", "the fraction a minus b over 2 end fraction"),
        (r"x^\top y", "x transpose y"),
        (r"\sum_{i=1}^n x", "sum from i equals 1 to n, x"),
    ],
)
def test_formulas_are_spoken(tex, words):
    assert spoken(tex) == words


def test_html_leaves_maths_to_mathjax_and_raw_html_as_text():
    assert to_html(text("<b>*a*</b> $x < {{r1}}$ $$y$$")) == (
        r"<p>&lt;b&gt;<em>a</em>&lt;/b&gt; \(x &lt; -0.19\) \[y\]</p>"
    )
    assert to_html(text("**a**"), inline=True) == "<strong>a</strong>"


def test_a_number_stays_one_item_in_tex():
    assert to_latex(text(r"$x^{{n}} \sqrt{{n}} \frac{{n}}{{f1}} |{{r1}}| 5%$ {{r1}}")) == (
        r"$x^{30} \sqrt{30} \frac{30}{1.05} |{-0.19}| 5\%$ \ensuremath{-}0.19"
    )


def test_variants_of_one_source_get_their_own_numbers():
    assert [to_plain(Text("{{a}}%", {"a": a})) for a in ("1", "-2")] == ["1%", "−2%"]


def test_mathml_is_valid():
    if not (schemas := os.environ.get("EXGEN_SCHEMAS")):
        pytest.skip("EXGEN_SCHEMAS does not name a folder with the MathML 2 schema")
    schema = etree.XMLSchema(file=str(Path(schemas, "w3", "mathml2", "mathml2.xsd")))
    page = "".join(map(to_mathml_html, [*NOTATION, EVERY_SYMBOL]))
    formulas = list(etree.fromstring(f"<div>{page}</div>").iter("{*}math"))
    assert len(formulas) > 50
    for formula in formulas:
        schema.assertValid(formula)


def test_mathml_is_well_formed_and_unstyled():
    page = etree.fromstring(f"<div>{''.join(map(to_mathml_html, NOTATION))}</div>")
    assert not page.xpath("//@style")
    assert "(−0.19)" in [number.text for number in page.iter("{*}mn")]


@pytest.mark.parametrize("write", [to_plain, to_mathml_html, to_typst])
@pytest.mark.parametrize(
    ("source", "named"),
    [
        (r"$\lamda$", r"'\lamda'. Did you mean '\lambda'"),
        (r"$\color{red} x$", r"\color"),
        (r"$\begin{tikzcd} a \end{tikzcd}$", "tikzcd"),
        (r"$\begin{cases} a \end{matrix}$", r"\end{matrix}"),
        (r"$\begin{cases} a & b & c \end{cases}$", "too many &"),
        (r"$\frac{a}$", r"\frac lacks an argument"),
        (r"${a$", "closing }"),
        (r"$a}$", "} is out of place"),
        (r"$a & b$", "& is out of place"),
        (r"$x_1_2$", "double subscript"),
        (r"$\mathbf{\begin{matrix} a & b \end{matrix}}$", "font command"),
        (r"$\left( a$", r"\right"),
        (r"$\text{\bf a}$", r"\bf"),
        (r"${{n}} \foo$", r"${{n}} \foo$"),
    ],
)
def test_maths_that_cannot_be_set_is_named(write, source, named):
    with pytest.raises(ExgenError) as error:
        write(text(source))
    assert named in str(error.value).partition('": ')[2]


@pytest.mark.parametrize("write", [to_plain, to_html, to_typst, to_latex])
@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("# Title", "heading"),
        ("[a](b)", "link"),
        ("![a](b.png)", "image"),
        ("> a", "quotation"),
        ("3. a", "start at 1"),
        ("$ x $", "no partner"),
        (r"\(x\)", "outside maths"),
        ("$\beta$", "raw string"),
        ("{{rho}}", "'rho'"),
    ],
)
def test_markdown_that_cannot_be_set_is_named(write, source, named):
    with pytest.raises(ExgenError, match=named):
        write(text(source))


TOKENS = r"""x 1 . - = , | \| ( ) [ ] { } ^ _ ' & \\ \, \hat \frac \sqrt \left \right \middle \big
    \langle \mathbf \text{a}
    \max \sum \limits \operatorname \overset \underbrace \displaystyle {{r1}}
    \begin{aligned} \end{aligned} \begin{cases} \end{cases}"""


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(TOKENS.split()), min_size=1, max_size=7))
@example(["x", "=", "-", "1"])
def test_any_maths_is_set_by_typst_or_refused_by_name(tokens):
    formula = text(f"$${' '.join(tokens)}$$")
    try:
        markup = to_typst(formula)
    except ExgenError:
        assert not set(tokens) <= set("x1.-=,()[]"), "plain symbols are never refused"
        return
    to_plain(formula)
    etree.fromstring(to_mathml_html(formula))
    head = '#import "page.typ": *\n#set document(title: "x")\n'
    assert compile_pdf(head + markup).startswith(b"%PDF")
