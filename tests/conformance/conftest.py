import json
from collections.abc import Callable, Iterator
from threading import Thread

import pytest

from conformance.samples import Replay, folder
from harness import Ctl


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "samples(*files): the sample files that a test answers for")


@pytest.fixture
def sample(request: pytest.FixtureRequest) -> Iterator[Callable[[str], dict]]:
    """Loads a sample of the module's CLOUD. A test must load each one that it claims."""
    loaded = set()

    def load(name: str) -> dict:
        loaded.add(name)
        return json.loads((folder() / request.module.CLOUD / name).read_text())

    yield load
    assert loaded >= set(request.node.get_closest_marker("samples").args)


@pytest.fixture
def replay(ctl: Ctl) -> Iterator[Replay]:
    ctl.env["NODEYARD_TEMPO"] = "50"
    with Replay() as server:
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()
