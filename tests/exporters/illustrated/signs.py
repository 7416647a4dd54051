from exgen import Exercise

ex = Exercise("signs", "A sign")
shown = ex.given("shown", "s", 1, 2)
ex.question("Look at this sign.")
ex.image("ring.svg", "A red ring around 30.", width=3, when=shown == 1, in_question=True)
ex.image("wedge.svg", "A red triangle.", caption="A sign.", when=shown == 2, in_question=True)
ex.choice(
    "means", "What does it do?", orders=("It orders.", shown == 1), warns=("It warns.", shown == 2)
)
ex.explain("Circles order, and triangles warn.")
ex.image("ring.svg", "The secret of the solution.", width=2)
