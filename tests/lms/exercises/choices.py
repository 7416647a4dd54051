"""Nothing but choices."""

from exgen import Exercise

ex = Exercise("choices", "Two signs")

x = ex.given("x", "x", "-9.5", "9.5", "1.0")
y = ex.given("y", "y", "-9.5", "9.5", "1.0")

ex.question("Take $x = {{x}}$ and $y = {{y}}$.")
first = ex.choice("first", "What of $x$?", up=("$x > 0$", x > 0), down=("$x < 0$", x < 0))
ex.choice("second", "What of $y$?", up=("$y > 0$", y > 0), down=("$y < 0$", y < 0))
ex.explain("Read off the signs.")
ex.mistake("misread", first, first.rule(up=x < 0, down=x > 0), "Look at the sign again.")
