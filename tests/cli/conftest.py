import pytest

from cli.yard import CLOUDS, Cloud, Yard
from harness import Ctl, Sandbox


@pytest.fixture
def yard(ctl: Ctl, sandbox: Sandbox) -> Yard:
    return Yard(ctl, sandbox)


@pytest.fixture(params=CLOUDS, ids=lambda cloud: cloud.id)
def cloud(request: pytest.FixtureRequest, yard: Yard) -> Cloud:
    """Each cloud in turn, with its account linked and synced."""
    yard.join(request.param.id)
    return request.param


@pytest.fixture
def yandex(yard: Yard) -> Cloud:
    """One cloud, for what does not depend on which."""
    yard.join(CLOUDS[0].id)
    return CLOUDS[0]
