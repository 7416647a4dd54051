"""Set up .venv beside this file, then run the example or the tests. Needs only Python 3.11+."""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
EXAMPLE = "output/homework"

TASKS = {
    "example": [
        f"exgen build banks/assignments/homework.toml --out {EXAMPLE}",
        f"exgen simulate {EXAMPLE}",
        f"exgen grade {EXAMPLE} {EXAMPLE}/simulated-responses.csv",
        "exgen practice banks/assignments/homework.toml --no-open",
    ],
    "test": ["pytest -n auto --dist worksteal"],
    "lint": ["ruff check .", "ruff format --check .", "mypy", "lint-imports"],
}


def run(program: str, *arguments: str) -> None:
    if status := subprocess.run([PROGRAMS / program, *arguments], cwd=ROOT).returncode:
        sys.exit(status)


def install(task: str) -> None:
    """Install what the task needs, unless that was done for this pyproject.toml already."""
    stamp, project = ENVIRONMENT / f"{task}.installed", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == project:
        return
    print("Setting up .venv", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    target = "." if task == "example" else f".[{task}]"
    run("pip", "install", "--quiet", "--disable-pip-version-check", "--editable", target)
    stamp.write_bytes(project)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=TASKS)
    chosen = parser.parse_args().task
    if sys.version_info < (3, 11):  # noqa: UP036
        parser.error("exgen needs Python 3.11 or newer")
    install(chosen)
    for command in TASKS[chosen]:
        print(f"\n$ {command}", flush=True)
        run(*command.split())
