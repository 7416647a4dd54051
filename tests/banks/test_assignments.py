"""The example assignments."""

import pytest

import exgen
from exgen.authoring.bank import BUILT_IN


@pytest.mark.parametrize(
    ("name", "to", "written"),
    [
        ("homework", "html", "handouts/s001-data4.csv"),
        ("quiz", "moodle,canvas,qti21", "lms/canvas.zip"),
        ("exam", "pdf", "handouts/all.pdf"),
    ],
)
def test_an_example_builds(name, to, written, tmp_path):
    exgen.build(BUILT_IN / "assignments" / f"{name}.toml", to=to, out=tmp_path)
    assert (tmp_path / written).stat().st_size > 0
