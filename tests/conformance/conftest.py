import json
from collections.abc import Callable, Iterator

import pytest

from conformance.clients import Gcloud, Tofu, refusing
from conformance.samples import Replay, folder
from harness import Ctl, Sandbox
from harness.yard import Yard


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
    ctl.env["NODEYARD_TEMPO"] = "200"
    with Replay() as server:
        yield server


@pytest.fixture
def yard(yard: Yard, sandbox: Sandbox) -> Yard:
    sandbox.post("quirks", {"logReplies": True})
    sandbox.post("clock", {"speed": 4000})
    return yard


@pytest.fixture
def refuser() -> Iterator[str]:
    with refusing() as address:
        yield address


@pytest.fixture
def gcloud(yard, env, refuser, tmp_path) -> Gcloud:
    return Gcloud(yard.sandbox, env, refuser, tmp_path / "gcloud")


@pytest.fixture
def tofu(yard, env, refuser, tmp_path) -> Tofu:
    return Tofu(yard.sandbox, env, refuser, tmp_path / "tofu")
