from collections.abc import Iterator
from pathlib import Path

import pytest

from harness import Ctl, Sandbox, Window
from harness.desktop import xvfb
from harness.keyring import Keyring
from harness.loopback import Refused
from harness.process import Env, isolated_env
from harness.yard import Yard


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "sandbox(*args, speed): options for `sandbox serve`")


@pytest.fixture
def env(tmp_path: Path) -> Env:
    """The environment of every program in a test. Changes reach those started afterwards."""
    return isolated_env(tmp_path / "home")


@pytest.fixture
def data_dir(tmp_path: Path) -> Path:
    """Shared by `ctl` and `window`."""
    return tmp_path / "data"


@pytest.fixture
def sandbox(request: pytest.FixtureRequest, tmp_path: Path, env: Env) -> Iterator[Sandbox]:
    options = request.node.get_closest_marker("sandbox", pytest.mark.sandbox.mark)
    clouds = Sandbox(tmp_path / "sandbox", env, *options.args, **options.kwargs)
    try:
        clouds.start()
        yield clouds
    finally:
        clouds.stop()


@pytest.fixture
def ctl(data_dir: Path, env: Env) -> Iterator[Ctl]:
    program = Ctl(data_dir, env)
    yield program
    program.close()


@pytest.fixture
def yard(ctl: Ctl, sandbox: Sandbox) -> Yard:
    return Yard(ctl, sandbox)


@pytest.fixture
def keyring(env: Env) -> Iterator[Keyring]:
    """Gives the test's programs a real, unlocked keyring. Without it they have none."""
    with Keyring(env) as running:
        yield running


@pytest.fixture(scope="session")
def display() -> Iterator[str]:
    with xvfb() as name:
        yield name


@pytest.fixture
def window(data_dir: Path, env: Env, display: str) -> Iterator[Window]:
    """The app, ready to `launch`."""
    env["DISPLAY"] = display
    app = Window(data_dir, env)
    yield app
    app.quit()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Function):
    """Adds a screenshot to the report of a test that fails with the window open."""
    report = yield
    app = item.funcargs.get("window")
    if report.failed and app and app.is_open:
        path = app.data_dir.with_name("failure.png")
        try:
            app.screenshot(path)
            report.sections.append(("Window", f"Screenshot: {path}\n{app.text}"))
        except (Refused, OSError) as error:
            report.sections.append(("Window", f"No screenshot: {error}"))
    return report
