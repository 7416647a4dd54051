import os
import subprocess
import sys

import pytest

from exgen.cli import main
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
