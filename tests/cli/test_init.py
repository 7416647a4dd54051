import pytest

from tests.course import run


@pytest.mark.parametrize(("example", "wanted"), [("homework", True), ("exam", False)])
def test_init_asks_for_a_class_only_where_the_assignment_reads_one(tmp_path, example, wanted):
    said = run("init", str(tmp_path / "week"), "--example", example).output
    assert "exgen build" in said
    assert ("Put your class in" in said) == wanted
