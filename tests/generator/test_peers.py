from collections import Counter

from exgen.generator.peers import draw_peers
from exgen.generator.request import narrow
from exgen.rules.program import most_peers
from tests.course import exercise


def test_what_a_quarter_of_the_class_shares_is_common_among_drawn_peers():
    # An invented t with its true p-value fits everyone who has the same n.
    sizes = draw_peers(narrow(exercise("inference.paired"), {}), {})["n"]
    counts = Counter(sizes)
    assert counts.keys() == set("6789")
    assert min(counts.values()) > most_peers(len(sizes))
