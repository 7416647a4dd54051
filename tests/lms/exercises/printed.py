"""Formats, a table with gaps, and a system of equations."""

from exgen import Exercise, identity

ex = Exercise("printed", "Printed output")
G = ex.given_matrix("G", "G", 2, "2.0", "9.0", "0.1", shape="symmetric", diagonal=(10, 20))
c = ex.given_vector("c", "c", 2, 500, 3000)
share = ex.given("share", "s", "0.0001", "0.0020", "0.0001")
A = ex.matrix("A", "A", G + 3 * identity(2))
d = ex.determinant("d", r"\det A", A)
x = ex.solve("x", "x", A, c)

ex.question(r"Solve $Ax = c$, with $A = G + 3I$ and $$G = {{G}}, \quad c = {{c:,d}}.$$")
completed = ex.output(
    {"Estimate": ".2f", "Pr(>|t|)": ".3p"},
    {"x1": [x[0], share], "x2": [x[1], None]},
    after="determinant: {{?d}}, p-value = {{share:.3p}}",
)
ex.number(d, "Find the determinant.", places=2)
for entry in x:
    ex.number(entry, "Find this unknown.", places=2)
ex.choice(
    "larger",
    "Which is larger?",
    first=("The first: $p = {{share:.3p}}$, or {{share:.2%}}.", x[0] > x[1]),
    second=("The second: p = {{share:.3p}}, or ${{c_1:,d}}$.", x[0] < x[1]),
)
ex.explain(completed, A, d, x)
ex.mistake("bare", A, G, r"Add 3 to the diagonal of ${{G}}$; $p = {{share:.3p}}$, {{share:.2%}}.")
