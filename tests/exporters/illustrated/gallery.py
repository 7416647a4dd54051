from exgen import Exercise

ex = Exercise("gallery", "Every chart")
x = ex.given_list("x", "x", 12, 1, 9, 0.1)
y = ex.given_list("y", "y", 12, -2, 2, 0.1, around=x)
sold = ex.given_list("sold", "s", 4, 20, 90)
knot = ex.given("knot", "k", 1.2, 2.8, 0.1)
ex.question("Look at the figures.")

figure = ex.figure("Three plots of land.", x="Rain (cm)", y="Yield (t)", in_question=True)
for at, name in enumerate(["Clay", "Loam", "Sand"]):
    figure.scatter(x[at::3], y[at::3], label=name)
figure.line((0, 0), (10, 10), colour="grey", label="$y = x$")

ex.figure("Yields.", x="Yield (t)", y="Plots", in_question=True).histogram(y, width=2)

figure = ex.figure("Sales.", x="", y=("Cups sold", 0, 100), in_question=True)
days = ["Monday morning", "Tuesday", "Wednesday", "Thursday evening"]
figure.bars(dict(zip(days, sold, strict=True)), label="Tea")
figure.bars(dict(zip(days, sold[::-1], strict=True)), label="Coffee")
figure.bars(dict.fromkeys(days, 15), label="Cocoa")
tea = figure.read_y("tea", "t", sold[1], within=2)

figure = ex.figure("A lasso path.", x=(r"$\lambda$", 0, 4), y="Coefficient", in_question=True)
for j, (start, end) in enumerate([(3, 3.6), (-2, knot), (1.5, 1), (-0.6, 0.5)], start=1):
    figure.curve([0, end, 4], [start, 0, 0], label=rf"$\beta_{j}$")
entry = figure.read_x("entry", r"\lambda_2", knot, within=0.05)

figure = ex.figure("Incomes.", x="Income", y="Households", in_question=True)
figure.histogram_from(sold, start=0, width=500_000)

ex.number(tea, "How much tea was sold on Tuesday?", places=0)
ex.number(entry, r"Where does $\beta_2$ reach 0?", places=2)
