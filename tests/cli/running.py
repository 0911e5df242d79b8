from click.testing import CliRunner

from riverwalk.cli.main import main


def run(*arguments, **options):
    """The command, in this process."""
    return CliRunner().invoke(main, list(map(str, arguments)), **options)
