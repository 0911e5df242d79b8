import pytest

import riverwalk
from tests.web.running import running, serve


@pytest.fixture(scope="session")
def app(monaco):
    return riverwalk.create_app("monaco")


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture(scope="session")
def server(monaco, tmp_path_factory):
    """`riverwalk serve` with two workers, and a cache of its own."""
    home = tmp_path_factory.mktemp("served")
    (home / monaco.path.name).write_bytes(monaco.path.read_bytes())
    with running(serve(workers=2), home, RIVERWALK_HOME=str(home)) as started:
        yield started


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    """Clients that honour the machine's proxy settings must still stay on loopback."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
