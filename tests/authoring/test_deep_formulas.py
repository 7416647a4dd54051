"""Long sums and long chains of steps build and grade, up to a stated depth."""

import pytest

import exgen

PROBLEM = '[[problem]]\nexercise = "deep.py"\nset = { a = 12.5 }\n'
EXERCISE = """from exgen import Exercise, total
ex = Exercise("deep", "Deep")
x = a = ex.given("a", "a", "10.0", "30.0", "0.1")
ex.question("{{a}}")
for i in range(%d):
    x = ex.step(f"x{i}", f"x_{{{i}}}", total([x, *[a] * %d]))
ex.number(x, "Find it.", places=1)
"""


@pytest.mark.parametrize(("steps", "terms"), [(1, 900), (450, 1)])
def test_a_deep_formula_builds_and_grades(course, steps, terms):
    course.write("deep.py", EXERCISE % (steps, terms))
    course.build(PROBLEM, to="html,moodle,qti21")
    right = 12.5 * (steps * terms + 1)
    course.grade(f"student,1a\ns1,{right}\ns2,{right + 12.5}\n")
    assert [course.scores()[student][0] for student in ("s1", "s2")] == ["1", "0"]


@pytest.mark.parametrize(("steps", "terms"), [(1, 20_000), (600, 1)])
def test_a_deeper_one_is_refused_at_its_line(course, steps, terms):
    course.write("deep.py", EXERCISE % (steps, terms))
    with pytest.raises(exgen.ExgenError, match="line 6: a formula is limited to 1,000"):
        course.build(PROBLEM)
