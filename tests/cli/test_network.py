"""Behind a company's proxy and certificate authority, for the clouds and for their clusters."""

import base64
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

import pytest

from harness.kubeconfig import kubeconfig
from harness.network import FAR, Authority, Front, Proxy
from harness.yard import ACCOUNTS, Yard, only

PASSWORD = "p@ss: w/örd-4417"
LOGIN = f"me:{quote(PASSWORD, safe='')}"


@pytest.fixture
def authority(tmp_path: Path) -> Authority:
    return Authority(tmp_path / "company")


@pytest.fixture
def front(yard: Yard, authority: Authority) -> Iterator[Front]:
    with Front(yard.sandbox.url, authority) as server:
        yield server


@pytest.fixture
def proxy(yard: Yard, front: Front, authority: Authority) -> Iterator[Proxy]:
    """With the variables set that get a program through it."""
    with Proxy(front, f"me:{PASSWORD}") as server:
        yard.ctl.env["HTTPS_PROXY"] = server.url.replace("//", f"//{LOGIN}@")
        yard.ctl.env["SSL_CERT_FILE"] = str(authority.file)
        yield server


def adding(yard: Yard, front: Front, cloud: str) -> list:
    account = yard.accounts[ACCOUNTS[cloud]]
    file = yard.sandbox.directory / f"{cloud}-behind-the-front"
    file.write_text(front.readdress(Path(account["file"]).read_text()))
    yard.ctl.env["OS_PASSWORD"] = account.get("password", "")
    return [front.readdress(str(it)) for it in [*yard.adding(account["name"], file), "--link"]]


@pytest.mark.parametrize("cloud", ACCOUNTS)
def test_a_cloud_is_read_through_the_proxy(ctl, yard, front, proxy, cloud):
    ctl(*adding(yard, front, cloud))
    ctl("sync")
    own = {it["id"] for it in yard.sandbox.get("groups") if it["account"] == ACCOUNTS[cloud]}
    assert len(ctl.json("list")) == len(own) > 0
    # The front closes each connection, so every request took a tunnel of its own.
    assert len(proxy.seen) >= len(front.seen) == len(yard.sandbox.get("requests"))
    assert set(proxy.seen) == {f"CONNECT {FAR}:{front.server_port}"}


@pytest.fixture(params=["cloud", "cluster"])
def call(request: pytest.FixtureRequest, yard: Yard, front: Front, proxy: Proxy) -> list:
    """A command that calls the front, once for each of the two HTTP clients."""
    yard.ctl(*adding(yard, front, "vkcloud"))
    yard.ctl("sync")
    cluster = yard.row("search")["cluster"]
    file = yard.sandbox.directory / "kubeconfig"
    file.write_text(front.readdress(file.read_text()))
    own = ["access", "on", cluster, "--context", cluster, "--kubeconfig", file]
    return {"cloud": ["sync"], "cluster": own}[request.param]


@only("vkcloud")
def test_the_proxy_variables_are_read_as_people_write_them(ctl, front, proxy, call):
    address = ctl.env.pop("HTTPS_PROXY")
    for variables, is_used in [
        ({"HTTPS_PROXY": address}, True),
        ({"https_proxy": address.removeprefix("http://"), "no_proxy": ",a.test, .b.test,"}, True),
        ({"ALL_PROXY": address}, True),
        ({"HTTPS_PROXY": address, "NO_PROXY": f"a.test,{FAR}"}, False),
        ({"HTTPS_PROXY": address, "no_proxy": f"{FAR}/8"}, False),
    ]:
        proxy.seen.clear()
        front.seen.clear()
        ctl(*call, env=variables)
        assert front.seen, variables
        assert bool(proxy.seen) == is_used, variables


@only("vkcloud")
def test_what_stops_a_call_is_named_without_the_proxys_password(ctl, front, proxy, call, tmp_path):
    address, stranger = ctl.env["HTTPS_PROXY"], Authority(tmp_path / "stranger")
    front.seen.clear()
    for variables, advice in [
        ({"SSL_CERT_FILE": str(stranger.file)}, "name it in SSL_CERT_FILE"),
        ({"HTTPS_PROXY": address.replace("me:", "you:")}, "the proxy refused the sign-in"),
    ]:
        done = ctl(*call, status=1, env=variables | {"NODEYARD_LOG": "trace"})
        told = done.stdout + done.stderr + ctl("diagnostics").stdout
        assert advice in told
        assert f"through the proxy {proxy.url.removeprefix('http://')}" in told
        assert "rd-4417" not in told
    assert front.seen == []


@only("vkcloud")
@pytest.mark.parametrize("call", ["cluster"], indirect=True)
def test_a_kubeconfigs_own_authority_is_the_only_one_trusted(ctl, yard, front, authority, call):
    server = front.url + yard.kubernetes_path("search")
    user = {"token": yard.accounts["vk-prod"]["token"]}
    stranger = Authority(authority.file.parent / "stranger")
    for own, system, status in [(authority, stranger, 0), (stranger, authority, 1)]:
        data = base64.b64encode(own.file.read_bytes()).decode()
        cluster = {"server": server, "certificate-authority-data": data}
        call[-1].write_text(kubeconfig(call[2], cluster, user))
        done = ctl(*call, status=status, env={"SSL_CERT_FILE": str(system.file)})
    assert "unknown issuer" in done.stderr


def test_loopback_never_goes_through_the_proxy(ctl, yard, proxy):
    ctl.env |= dict.fromkeys(["HTTP_PROXY", "ALL_PROXY"], ctl.env["HTTPS_PROXY"])
    yard.join("yandex")
    ctl("access", "on", "prod-main")
    assert proxy.seen == []
