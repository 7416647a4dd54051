"""What an exercise says of itself for the catalogue."""

import pytest

import exgen
from exgen.authoring.bank import load


def written(folder, about):
    file = folder / "own.py"
    file.unlink(missing_ok=True)
    text = exgen.new(file).read_text(encoding="utf-8")
    file.write_text(f"{text}\n\nex.about({about})\n", encoding="utf-8")
    return file


@pytest.mark.parametrize(
    ("about", "message"),
    [
        ('level="advance"', "Did you mean 'advanced'"),
        ("minutes=0", "minutes must be a whole number"),
        ('minutes="5"', "minutes must be a whole number"),
        ("order=None", "order must be a whole number"),
        ('assumes=["t", "z"]', "assumes must be one text"),
        ('cases=["reject"]', "write cases="),
        ('cases={"rejects": "It does."}', "Did you mean 'reject'"),
    ],
)
def test_a_faulty_description_is_refused_at_its_line(tmp_path, about, message):
    with pytest.raises(exgen.ExgenError, match=rf"own\.py, line \d+: .*{message}"):
        load(written(tmp_path, about))


def test_a_text_may_run_over_lines(tmp_path):
    assert load(written(tmp_path, '"""Finds\n    z."""')).facts.summary == "Finds z."
