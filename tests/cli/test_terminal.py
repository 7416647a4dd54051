import os
import subprocess
import sys

import pytest

from exgen.cli import main
from exgen.cli.terminal import progress
from tests.course import run


@pytest.mark.parametrize("command", ["", *main.commands])
def test_every_command_has_short_help(command):
    short, long = (run(*command.split(), flag) for flag in ("-h", "--help"))
    assert (short.exit_code, short.output) == (0, long.output)


def test_redirected_output_is_utf_8_whatever_the_code_page():
    def output(*arguments):
        command = [sys.executable, "-m", "exgen", "show", *arguments]
        return subprocess.run(
            command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True
        )

    assert "ρ" in output("lasso.one_active").stdout.decode("utf-8")
    assert "λ" in output("λ").stderr.decode("utf-8")


def test_progress_fits_its_terminal_though_the_output_is_redirected(monkeypatch):
    termios = pytest.importorskip("termios")
    screen, line = os.openpty()
    termios.tcsetwinsize(line, (24, 20))
    with os.fdopen(screen, "rb", 0) as shown, os.fdopen(line, "w") as terminal:
        monkeypatch.setattr(sys, "stderr", terminal)
        with progress("Building " * 9):
            assert shown.read(21) == b"\rBuilding Building B\r"
