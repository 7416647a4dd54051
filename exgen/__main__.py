from exgen.cli import run

run()
