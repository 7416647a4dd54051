from exgen import Exercise, where

ex = Exercise("residuals", "A residual plot")
n = ex.given_from("n", "n", [120])
fans = ex.given("fans", "f", 0, 1)
level = ex.given("level", "a", 10, 90)
d = ex.sample("d", n)
g = d.groups("g", ["Old", "New"])
x = d.column("x", "x", d.uniform(1, 10), places=2)
y = d.column("y", "y", level + 2 * x + d.normal(0, where(fans == 1, 0.6 * x, 3)), places=2)
fit = d.least_squares(y, x)

ex.question("A line is fitted to {{n}} observations.")
figure = ex.figure("Its residuals.", x="Fitted value", y="Residual", in_question=True)
figure.scatter(fit.fitted, fit.residuals)
figure.line((d.minimum(fit.fitted), 0), (d.maximum(fit.fitted), 0), colour="grey", dashed=True)

figure = ex.figure("The response by group.", x="Group", y="$y$", in_question=True)
for label in g.labels:
    figure.box(label, y, rows=g.is_(label))
median = figure.read_y("median", "m", d.where(g.is_("New")).median(y), within=1)

ex.choice("spread", "Is the spread even?", no=("No.", fans == 1), yes=("Yes.", fans == 0))
ex.number(median, "Find the median of the new group.", places=1)
ex.figure("The residuals.", x="Residual", y="Density").histogram(fit.residuals, density=True)
