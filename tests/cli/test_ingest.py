import pytest

from tests.cli.running import run
from tests.village import NODES, WAYS, write, xml, xml_lines

pytestmark = pytest.mark.usefixtures("empty_home")


def test_the_summary_counts_what_was_dropped_and_why(tmp_path):
    ways = WAYS | {15: ([3, 99, 1, 4], {"highway": "path"}), 16: ([6, 8], {"highway": "motorway"})}
    listed = [*xml_lines(NODES, ways), xml_lines()[0], '<node id="-1" action="delete" lat="1" lon="1"/>']
    result = run("ingest", write(tmp_path, xml(listed)), "--name", "My Town")
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert (result.exit_code, result.stderr) == (0, "")
    assert lines[0] == "Read 8 nodes, 6 ways and 1 relation from village.osm."
    assert {"1 repeated objects", "1 objects marked as deleted"} < set(lines)
    assert "missing" in result.stdout
    assert "My Town has 1.1 km of ways" in result.stdout


def test_a_terminal_gets_a_progress_bar_on_standard_error(tmp_path):
    result = run("ingest", write(tmp_path), env={"FORCE_COLOR": "1", "TERM": "xterm"})
    assert "━" in result.stderr
    assert "\x1b" not in result.stdout


def test_a_bbox_may_start_with_a_minus(tmp_path):
    assert run("ingest", write(tmp_path), "--bbox", "-0.5,48.852,2.354,48.854").exit_code == 0
    assert "2.3500,48.8524,2.3530,48.8530" in run("cities").stdout


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "No such file"), ("", "empty"), (xml()[:300], "truncated"), ("hello", "not OpenStreetMap data")],
)
def test_a_bad_file_gets_one_line(tmp_path, content, message):
    result = run("ingest", tmp_path / "village.osm" if content is None else write(tmp_path, content))
    [line] = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in line
    assert "village.osm" in line


def test_cities_lists_the_cache_even_with_a_damaged_file_in_it(tmp_path, empty_home):
    run("ingest", write(tmp_path))
    write(empty_home, (empty_home / "village.riverwalk").read_bytes()[:-100], "broken.riverwalk")
    _, broken, monaco, village = run("cities").stdout.splitlines()
    assert broken.startswith("broken")
    assert "truncated" in broken
    assert monaco.split(maxsplit=1) == ["monaco", "bundled: built on first use"]
    assert village.split()[::4] == ["village", "2.3500,48.8524,2.3560,48.8530"]
