import shutil
import subprocess
from dataclasses import replace

import pytest

from exgen.errors import ExgenError
from exgen.exporters.document import Text
from exgen.exporters.paper import latex
from tests.exporters.documents import (
    EVERY_SYMBOL,
    LAYOUT,
    NAMES,
    NOTATION,
    printed,
    sheet,
    sheet_of,
)
from tests.exporters.test_pdf import needs_tex, shows


def compiled(sheets, preamble=""):
    return printed(latex, replace(LAYOUT, preamble=preamble), sheets, pytest.fail)


def test_only_the_solution_s_source_holds_the_answer():
    files = dict(latex.files(LAYOUT, sheet(3)))
    holds = {path: b"0.5030" in source for path, source in files.items()}
    assert holds == {"latex/sheets/s3.tex": False, "latex/solutions/s3.tex": True}


@pytest.mark.parametrize("program", ["pdflatex", "xelatex", "lualatex"])
def test_sources_compile_on_their_own(program, tmp_path):
    if not shutil.which(program):
        pytest.skip(f"{program} is not on the PATH")
    # Debian ships lualatex without its font loader, which is in texlive-luatex.
    finding = ["kpsewhich", "luaotfload-main.lua"]
    if program == "lualatex" and subprocess.run(finding, capture_output=True).returncode:
        pytest.skip("lualatex cannot load fonts, as luaotfload is not installed")
    one = sheet_of(*NOTATION, EVERY_SYMBOL)._replace(name="Тест 李明 اختبار")
    layout = replace(LAYOUT, title=f"{NAMES[0]} {NAMES[-1]}")
    for _, source in latex.files(layout, one):
        (tmp_path / "main.tex").write_bytes(source)
        command = [program, "-interaction=nonstopmode", "-halt-on-error", "main.tex"]
        log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
        assert b"Missing character" not in log
        assert shows((tmp_path / "main.pdf").read_bytes(), layout.title, "s0", "otherwise")


@needs_tex
def test_the_instructor_s_preamble_is_used():
    preamble = r"""\usepackage[utf8]{inputenc}\usepackage[T1]{fontenc}\usepackage{amsmath}
        \usepackage[dvipsnames]{xcolor}\usepackage[margin=1in]{geometry}
        \newcommand\mine{\text{my macro}} % with no line end"""
    one = sheet_of(Text(r"$\mine$", {}))._replace(name="Łucja Weiß")
    assert shows(compiled([one], preamble)["handouts/s0.pdf"], "my macro", "Łucja Weiß")


@needs_tex
def test_shell_escape_is_off():
    preamble = r"\newcommand\escaping{\text{status \the\shellescape}}"
    files = compiled([sheet_of(Text(r"$\escaping$", {}))], preamble)
    assert shows(files["handouts/s0.pdf"], "status 0")


@needs_tex
@pytest.mark.parametrize(
    ("preamble", "source", "message"),
    [
        (r"\usepackage{no-such-package}", "a", "no-such-package.sty' not found"),
        (r"\relax\mistyped", "a", r"(?s)Undefined control sequence.*\\relax\\mistyped"),
        ("", r"$$a + \lamda$$", r"(?s)Undefined control sequence.*a \+ \\lamda"),
        ("", r"$\text{李}$", "leave out a character.*李"),
    ],
)
def test_a_failure_gives_the_cause_and_the_line(preamble, source, message):
    with pytest.raises(ExgenError, match=message):
        compiled([sheet_of(Text(source, {}))], preamble)


def test_missing_tex_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ExgenError, match="needs xelatex"):
        compiled([sheet()])
