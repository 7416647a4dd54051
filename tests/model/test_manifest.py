"""The manifest is the same everywhere, and a bad one is refused by name."""

import json
import os
import subprocess
import sys

import pytest

import exgen
from exgen.model.manifest import read_manifest
from tests.built_in import FEATURED
from tests.course import exercise, snapshot

PROBLEMS = "".join(
    f'[[problem]]\nexercise = "{name}"\n' + "data = true\n" * bool(exercise(name).definition.data)
    for name in FEATURED
)


def test_a_build_is_the_same_in_any_locale_time_zone_or_hash_seed(course):
    course.set_up(PROBLEMS, ["00417", "Łucja"], top='title = "Übung 李"\npool = 2')
    built = []
    for seed, zone, locale in (("1", "Asia/Tokyo", "C"), ("2", "America/Lima", "C.UTF-8")):
        out = course.folder / seed
        setting = {"PYTHONHASHSEED": seed, "TZ": zone, "LC_ALL": locale, "PYTHONUTF8": "0"}
        command = [sys.executable, "-m", "exgen", "build", course.assignment, "--out", out]
        subprocess.run(command, env=os.environ | setting, check=True, capture_output=True)
        built.append({path.relative_to(out): content for path, content in snapshot(out).items()})
    assert len(built[0]) > 40
    assert [name for name in built[0] | built[1] if built[0].get(name) != built[1].get(name)] == []


def test_a_manifest_that_an_editor_has_laid_out_reads_the_same(course):
    written = course.build().manifest.to_bytes()
    path = course.out / "manifest.json"
    path.write_text(json.dumps(json.loads(written), indent=2), newline="\r\n")
    assert read_manifest(course.out).to_bytes() == written


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: b"", "damaged"),
        (lambda content: content[: len(content) // 2], "damaged"),
        (lambda content: content.removesuffix(b"]}\n"), "damaged"),
        (lambda content: content.replace(b'{"id":"resid2","answer"', b'{"id":"x","answer"'), "dam"),
        (lambda content: content.replace(b'"format":2', b'"format":3'), "newer release"),
    ],
)
def test_a_damaged_or_newer_manifest_is_refused_and_left_alone(course, damage, message):
    course.build()
    path = course.out / "manifest.json"
    path.write_bytes(damage(path.read_bytes()))
    before = snapshot(course.out)
    for attempt in (course.rebuild, lambda: course.grade("student,1a\ns1,0.5\n")):
        with pytest.raises(exgen.ExgenError, match=f"manifest.json: .*{message}"):
            attempt()
    assert snapshot(course.out) == before
