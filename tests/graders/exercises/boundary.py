from exgen import Exercise, exp

ex = Exercise("boundary", "A posterior from its boundary")
m1, m2 = ex.given("m1", "m_1", "18.0", "21.9", "0.1"), ex.given("m2", "m_2", "23.0", "27.0", "0.1")
x = ex.given("x", "x", "21.0", "24.0", "0.1")
boundary = ex.step("boundary", "B", (m1 + m2) / 2 + 3 / (m2 - m1))
p = ex.step("p", "p", 1 / (1 + exp((m2 - m1) * (boundary - x) / 4)))
ex.question("The means are {{m1}} and {{m2}}, and a new value is {{x}}.")
ex.number(boundary, "Find the boundary.", places=2)
ex.number(p, "Find the posterior.", places=3)
ex.choice("side", "Which class?", first=("1", x <= boundary), second=("2", x > boundary))
