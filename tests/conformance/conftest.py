import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from threading import Thread

import pytest

from cli.yard import Yard
from conformance.clients import Gcloud, Refusal, Tofu
from conformance.samples import Replay, folder
from harness import Ctl, Sandbox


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


@contextmanager
def serving(server: ThreadingHTTPServer) -> Iterator:
    with server:
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def replay(ctl: Ctl) -> Iterator[Replay]:
    ctl.env["NODEYARD_TEMPO"] = "200"
    with serving(Replay()) as server:
        yield server


@pytest.fixture
def yard(ctl: Ctl, sandbox: Sandbox) -> Yard:
    yard = Yard(ctl, sandbox)
    sandbox.post("quirks", {"logReplies": True})
    sandbox.post("clock", {"speed": 4000})
    return yard


@pytest.fixture
def refuser() -> Iterator[str]:
    with serving(ThreadingHTTPServer(("127.0.0.1", 0), Refusal)) as server:
        yield f"127.0.0.1:{server.server_port}"


@pytest.fixture
def gcloud(yard, env, refuser, tmp_path) -> Gcloud:
    return Gcloud(yard.sandbox, env, refuser, tmp_path / "gcloud")


@pytest.fixture
def tofu(yard, env, refuser, tmp_path) -> Tofu:
    return Tofu(yard.sandbox, env, refuser, tmp_path / "tofu")
