from exgen import Exercise

ex = Exercise("boxes", "Two boxplots")
low = ex.given("low", "l", 11, 24)
middle = ex.given("middle", "c", 4, 9, around=low)
high = ex.given("high", "h", 6, 14, around=middle)
other = ex.given_list("other", "b", 9, 20, 34)

ex.question("Two bakeries timed their deliveries.")
figure = ex.figure("Delivery times.", x="Bakery", y=("Minutes", 0, 60), in_question=True)
figure.box_from("North", [low - 8, low, middle, high, high + 5], outliers=[58])
figure.box("South", other)
ex.question("Answer for the North bakery.")

q1 = figure.read_y("q1", "Q_1", low, within=1)
median = figure.read_y("median", "m", middle, within=1)
q3 = figure.read_y("q3", "Q_3", high, within=1)
iqr = ex.step("iqr", r"\mathrm{IQR}", q3 - q1)

ex.number(q1, "Find the lower quartile.", places=1)
ex.number(median, "Find the median.", places=1)
ex.number(iqr, "Find the interquartile range.", places=1)
ex.explain("The box runs between the quartiles.", q1, median, q3, iqr)
ex.mistake("range", iqr, (q3 + 5) - (q1 - 8), "That is the distance between the whiskers.")
ex.figure("The secret of the solution.", x="Group", y="Minutes").bars({"IQR": iqr})
