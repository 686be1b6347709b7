import pytest

from harness import Clouds, Window


@pytest.fixture
def clouds(window: Window) -> Clouds:
    """The window is open on its own sandbox, whose work is done at once."""
    return window.launch_sandbox(speed=2000)
