"""OpenStack's own sign-in library uses both Keystone clouds of the sandbox beside Nodeyard."""

import re
from pathlib import Path

import pytest
from keystoneauth1.adapter import Adapter
from keystoneauth1.exceptions import Unauthorized
from keystoneauth1.identity.v3 import Password
from keystoneauth1.session import Session

from conformance.drive import assignments
from conformance.samples import assert_holds
from harness import wait_until
from harness.yard import Yard, only, settings

TAINTS = [{"key": "dedicated", "value": "cache", "effect": "NoSchedule"}]
EDITS = ["--size=2", "--label=tier=cache", "--taint=dedicated=cache:NoSchedule"]
SHOWN = {
    "scale": {"mode": "fixed", "size": 2},
    "labels": {"tier": "cache"},
    "taints": TAINTS,
    "disk_size": 60,
}


def session(yard: Yard, cloud: str, password: str | None = None) -> Session:
    """Signs in with what the account's openrc file says."""
    account = yard.sandbox.account(cloud)
    rc = dict(re.findall(r"export (OS_\w+)=['\"]?([^'\"\n]*)", Path(account["file"]).read_text()))
    assert rc["OS_AUTH_URL"].startswith(yard.sandbox.url)
    identity = Password(
        auth_url=rc["OS_AUTH_URL"],
        username=rc["OS_USERNAME"],
        password=password or account["password"],
        user_domain_name=rc["OS_USER_DOMAIN_NAME"],
        project_id=rc["OS_PROJECT_ID"],
    )
    signed_in = Session(identity, timeout=60)
    signed_in.session.trust_env = False
    return signed_in


def kubernetes(yard: Yard, cloud: str, service: str, region: str) -> Adapter:
    """The service, found in the catalog."""
    api = Adapter(session(yard, cloud), service, interface="public", region_name=region)
    assert api.get_endpoint().startswith(yard.sandbox.url)
    return api


def new_group(yard: Yard, known: list[dict]) -> dict:
    """How Nodeyard shows the one group that is not among the known rows, once it is ready."""

    def ready() -> list[dict]:
        yard.ctl("sync")
        ids = [row["id"] for row in known]
        return [it for it in yard.ctl.json("list", "state:ready") if it["id"] not in ids]

    [row] = wait_until(ready, "the new group to be ready")
    return yard.ctl.json("show", row["ref"])


@pytest.mark.parametrize(
    "cloud", [pytest.param(it, marks=only(it)) for it in ["selectel", "vkcloud"]]
)
def test_the_password_gives_a_token_for_the_project_and_a_wrong_one_does_not(yard, cloud):
    assert session(yard, cloud).get_project_id() == yard.sandbox.account(cloud)["scope"]
    with pytest.raises(Unauthorized):
        session(yard, cloud, "wrong").get_token()


@only("selectel")
def test_selectel_groups_are_the_same_to_both_clients(ctl, yard):
    yard.join("selectel")
    api, known = kubernetes(yard, "selectel", "managed-kubernetes", "ru-7"), ctl.json("list")
    groups = f"/clusters/{ctl.json('cluster', 'show', 'analytics')['id']}/nodegroups"
    spec = {
        "volume_gb": 60,
        "volume_type": "fast.ru-7a",
        "availability_zone": "ru-7a",
        "labels": {"tier": "cache"},
        "taints": TAINTS,
    }
    machines = {"count": 2, "cpus": 2, "ram_mb": 4096, "install_nvidia_device_plugin": False}
    api.post(groups, json={"nodegroup": spec | machines})
    theirs = new_group(yard, known)
    own = {"vcpu": 2, "ram": 4, "disk_type": "fast.ru-7a", "zones": ["ru-7a"]}
    assert_holds(settings(theirs), SHOWN | own)

    own = ["--set=vcpu=2", "--set=ram=4", "--set=disk_size=60", "--set=zones=ru-7a"]
    ref = ctl.json("create", "--in=analytics", *EDITS, *own, "--yes")["ref"]
    ours = api.get(f"{groups}/{ctl.json('show', ref)['id']}").json()["nodegroup"]
    assert_holds(ours, spec)
    assert len(ours["nodes"]) == 2


@only("vkcloud")
def test_vk_cloud_groups_are_the_same_to_both_clients(ctl, yard):
    yard.join("vkcloud")
    api, known = kubernetes(yard, "vkcloud", "managed-k8s", "RegionOne"), ctl.json("list")
    flavor = settings(yard.row("search"))["flavor"]
    spec = {
        "vm_engine": {"nova_engine": {"flavor_id": flavor}},
        "zones": ["MS1"],
        "scale_spec": {"fixed_scale": {"size": 2}},
        "labels": {"tier": "cache"},
        "taints": TAINTS,
        "parallel_upgrade_chunk": 25,
        "disk_type": {"cinder_volume_type": {"type": "ceph-ssd", "size": 60}},
    }
    cluster = ctl.json("cluster", "show", "shop-msk")["id"]
    body = {"cluster_id": cluster, "node_group_spec": spec | {"name": "theirs"}}
    api.post("/node-groups", json=body)
    own = {"flavor": flavor, "zones": ["MS1"], "disk_type": "ceph-ssd", "upgrade_chunk": 25}
    assert_holds(settings(new_group(yard, known)), SHOWN | own | {"name": "theirs"})

    own = assignments(own | {"zones": "MS1", "disk_size": 60})
    ref = ctl.json("create", "--in=shop-msk", "--name=ours", *EDITS, *own, "--yes")["ref"]
    ours = api.get(f"/node-groups/{ctl.json('show', ref)['id']}").json()["node_group"]
    assert_holds(ours, spec | {"name": "ours"})
