from concurrent.futures import ThreadPoolExecutor

from exgen.authoring.bank import load

EXERCISE = """
from exgen import Exercise
from ._shared import TITLE

ex = Exercise("own.double", TITLE)
x = ex.given("x", "x", 1, 99)
ex.question("Take $x = {{x}}$.")
ex.number(ex.step("y", "y", 2 * x), "Double it.", places=0)
"""


def test_threads_load_an_exercise_and_its_helper_at_once(tmp_path):
    (tmp_path / "_shared.py").write_text("import time\ntime.sleep(0.02)\nTITLE = 'Twice'\n")
    (file := tmp_path / "own.py").write_text(EXERCISE)
    with ThreadPoolExecutor(4) as pool:
        assert {own.definition.title for own in pool.map(load, [file] * 8)} == {"Twice"}
