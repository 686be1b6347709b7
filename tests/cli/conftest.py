import pytest

from harness.yard import CLOUDS, PROVIDERS, Cloud, Provider, Yard, only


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


@pytest.fixture(params=[pytest.param(it, id=it.id, marks=only(it.cloud)) for it in PROVIDERS])
def provider(request: pytest.FixtureRequest, yard: Yard) -> Provider:
    """Each provider in turn, with its account linked and synced, and its work done at once."""
    yard.ctl.env["NODEYARD_TEMPO"] = "200"
    yard.sandbox.post("clock", {"speed": 4000})
    yard.join(request.param.cloud)
    return request.param
