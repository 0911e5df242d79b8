"""`python -m riverwalk` is the `riverwalk` command."""

from riverwalk.cli.main import main

if __name__ == "__main__":
    main(prog_name="riverwalk")
