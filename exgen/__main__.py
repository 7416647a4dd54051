from exgen.cli import main

main(prog_name="exgen")
