"""The built-in exercises, as the tests take them."""

from exgen.authoring.bank import built_in_files

EVERY = sorted(built_in_files())
# For tests too slow to run on every exercise. Each is here for what follows its name.
FEATURED = [
    "lasso.one_active",  # cases, a choice that follows a number, a data file
    "lasso.two_active",  # a choice that rests on two numbers
    "lasso.solve",  # numbers that follow a choice
    "lasso.switch",  # two fits, and follow-through by several routes
    "lasso.third_predictor",  # a long chain of numbers
    "lasso.interpret",  # a tick list
    "stepwise.forced",  # slips, and negative answers
    "stepwise.threshold",  # working that branches
    "regression.fit",  # a sample in a data file, and a p-value
    "regression.output",  # printed output, and a printed table's readings
    "ridge.correlated",  # matrices
    "lasso.read_path",  # a figure in the question, and numbers read from it
]
