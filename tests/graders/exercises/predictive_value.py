from exgen import Exercise

ex = Exercise("predictive_value", "Bayes' rule, with its denominator first")
base, hit = ex.given("base", "b", 2, 30), ex.given("hit", "h", 80, 99)
alarm = ex.given("alarm", "a", 3, 20)
both = ex.step("both", "j", base / 100 * hit / 100)
positive = ex.step("positive", "P", both + (1 - base / 100) * alarm / 100)
value = ex.step("value", "V", both / positive)
ex.question("{{base}}% are ill. A test flags {{hit}}% of them, and {{alarm}}% of the rest.")
ex.number(positive, "Find the share that is flagged.", places=4)
ex.number(value, "Find the predictive value.", places=3)
