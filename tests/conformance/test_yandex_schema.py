"""Everything that passes between the client and the sandbox fits Yandex Cloud's own schema, and
everything that the schema lets a request say is either said or left out for a reason."""

import pytest
from google.protobuf.json_format import ParseError
from yandex.cloud.k8s.v1.node_group_service_pb2 import (
    CreateNodeGroupRequest,
    UpdateNodeGroupRequest,
)

from conformance.drive import Drive, assert_covered, is_under, paths
from conformance.samples import Nonconforming
from conformance.yandex_schema import check_reply, check_request, writable
from harness.loopback import Refused
from harness.yard import Yard, only

pytestmark = only("yandex")

GROUPS = "/managed-kubernetes/v1/nodeGroups"
DAILY = "maintenancePolicy.maintenanceWindow.dailyMaintenanceWindow.startTime"
WEEKLY = "maintenancePolicy.maintenanceWindow.weeklyMaintenanceWindow.daysOfWeek.startTime"

LEFT_OUT = {
    "allocationPolicy.locations.subnetId": "Deprecated: the interfaces name the subnets.",
    "nodeTemplate.v4AddressSpec": "Deprecated: the interfaces hold the addresses. It is shown.",
    "nodeTemplate.networkInterfaceSpecs.primaryV6AddressSpec.oneToOneNatSpec": (
        "The cloud offers NAT for IPv4 only. An edit keeps one that is there."
    ),
    **{f"{start}.nanos": "A window starts on a whole second." for start in [DAILY, WEEKLY]},
}
LEFT_OUT_OF_UPDATES = LEFT_OUT | {
    "nodeGroupId": "It is in the path.",
    **dict.fromkeys(
        [
            "allowedUnsafeSysctls",
            "nodeTemplate.gpuSettings",
            "nodeTemplate.containerNetworkSettings",
        ],
        "Set on creation only: the vendor's own tools replace the group to change it.",
    ),
}

SSH_KEY = "ops:ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"
GPU_MACHINE = {"platform": "gpu-standard-v3", "vcpu": 224, "ram": 952, "gpus": 8}
POOLED = {"reserved_pool": "reserved-a", "vcpu": 8, "ram": 32}
# Each differs from a new group's default, so it can be given on creation or as a change.
SETTINGS = {
    "description": "Everything",
    "platform": "standard-v2",
    "vcpu": 4,
    "core_fraction": 50,
    "ram": 16,
    "disk_size": 128,
    "disk_type": "network-hdd",
    "preemptible": "on",
    "ssh_keys": SSH_KEY,
    "name_pattern": "all-{instance.index}",
    "scale": 3,
    "zones": "ru-central1-b",
    "placement_group": "spread-racks",
    "rollout": "2/1",
    "window": "mon,thu 01:30+3h",
    "auto_upgrade": "off",
    "auto_repair": "off",
    "labels": "tier=web",
    "taints": "a=b:NoSchedule",
    "group_labels": "env=test",
    "vm_labels": "team=web",
    "workload_identity": "on",
    "metadata": "serial-port-enable=1",
    "variables": "tier=web",
}


def network(yard: Yard) -> dict:
    """An interface and DNS records with every column filled."""

    def ids(path: str) -> dict:
        [items] = yard.call("yc-prod", "GET", path).values()
        return {item["name"]: item["id"] for item in items}

    cluster = yard.ctl.json("cluster", "show", "prod-main")["raw"]
    subnet = ids(f"/vpc/v1/networks/{cluster['networkId']}/subnets")["k8s-ru-central1-b"]
    guard = ids(f"/vpc/v1/networks/{cluster['networkId']}/security_groups")["k8s-ssh"]
    zone = ids(f"/dns/v1/zones?folderId={cluster['folderId']}")["internal"]
    record = f"{{instance.index}}.internal.example.,dns_zone={zone},ttl=60,ptr"
    return {
        "interfaces": f"subnets={subnet},security_groups={guard},ipv4,public_ip,ipv6",
        "dns_records": f"fqdn=a-{record};fqdn=b-{record},ipv6",
    }


def call(yard: Yard, method: str, path: str, body: dict | None = None) -> int:
    try:
        yard.call("yc-prod", method, path, body)
    except Refused as refusal:
        return refusal.status
    return 200


def checked(yard: Yard) -> list[str]:
    """Parses each logged request and reply, and returns the methods called."""
    called = []
    for entry in yard.sandbox.get("requests"):
        method = check_request(entry["method"], entry["path"], entry["body"])
        check_reply(method, entry["status"], entry["reply"])
        called.append(f"{method.containing_service.name.removesuffix('Service')}.{method.name}")
    return called


def test_sign_in_discovery_and_a_paged_sync(ctl, yard, tmp_path):
    yard.sandbox.post("quirks", {"maxPageSize": 2})
    config = tmp_path / "config.yaml"
    config.write_text("profiles:\n  old:\n    token: y0_sandbox-yc-staging\n")
    ctl(*yard.adding("yc-staging", config), "--link")
    yard.link("yc-prod")
    ctl("sync", "--nodes")
    assert len(ctl.json("list")) == 17
    assert any("pageToken=" in entry["path"] for entry in yard.sandbox.get("requests"))
    assert set(checked(yard)) >= {
        "IamToken.Create",
        "Cloud.List",
        "Folder.List",
        "Cluster.List",
        "NodeGroup.List",
        "NodeGroup.ListNodes",
        "InstanceGroup.ListInstances",
    }


def test_creations_carry_every_writable_field(yard):
    yard.join("yandex")
    drive, create = Drive(yard, "yandex"), ["create", "--in", "prod-main"]
    fixed = {"sysctls": "net.core.somaxconn", "pod_mtu": 8910}
    ref = drive(*create, name="all", **fixed, **SETTINGS, **network(yard))
    drive(*create, name="pooled", window="daily 02:30+4h", runtime="CONTAINERD", **POOLED)
    drive(
        *create,
        name="gpus",
        version="1.33",
        scale="1-3",
        initial_size=2,
        gpu_cluster="training-fabric",
        gpu_environment="RUNC",
        network_acceleration="SOFTWARE_ACCELERATED",
        **GPU_MACHINE,
    )
    drive.assert_every_input_was_set()
    drive("delete", ref)

    called = checked(yard)
    assert (called.count("NodeGroup.Create"), called.count("NodeGroup.Delete")) == (3, 1)
    carried = paths([it["body"] for it in yard.applied()])
    assert_covered(writable(CreateNodeGroupRequest.DESCRIPTOR), carried, LEFT_OUT)


def test_updates_carry_every_writable_field(yard):
    yard.join("yandex")
    yard.patch("system", {"nodeTemplate": {"containerRuntimeSettings": {"type": "DOCKER"}}})
    plain = yard.confirmed("create", "--in", "prod-main", "--name=plain", "--set=version=1.32")[
        "ref"
    ]
    drive = Drive(yard, "yandex")
    drive("apply", plain, window="daily 02:30+4h", **POOLED)
    drive("apply", plain, name="all", reserved_pool="", **SETTINGS, **network(yard))
    drive("apply", plain, window="any")
    drive("apply", "system", runtime="CONTAINERD", network_acceleration="SOFTWARE_ACCELERATED")
    drive("apply", "gpu-inference", scale="1-6", initial_size=3, **GPU_MACHINE)
    drive("apply", plain, version="1.33")
    drive("action", "ledger", "install_revision")
    drive.assert_every_editable_field_was_set()

    reads = {"NodeGroup.Get", "NodeGroup.ListOperations", "Cluster.Get", "Operation.Get"}
    assert reads <= set(checked(yard))
    # What the mask does not name changes nothing.
    carried = [
        path
        for body in (it["body"] for it in yard.calls("PATCH", GROUPS))
        for path in paths(body)
        if any(is_under(path, it) for it in ["updateMask", *body["updateMask"].split(",")])
    ]
    assert_covered(writable(UpdateNodeGroupRequest.DESCRIPTOR), carried, LEFT_OUT_OF_UPDATES)


def test_coverage_fails_for_a_field_that_is_not_sent_and_for_a_needless_excuse():
    fields = set(writable(CreateNodeGroupRequest.DESCRIPTOR))
    assert_covered(fields, fields - {"nodeTaints.value"}, {"nodeTaints": "A reason."})
    with pytest.raises(AssertionError, match="nodeTaints.value"):
        assert_covered(fields, fields - {"nodeTaints.value"}, {})
    with pytest.raises(AssertionError, match="Listed as left out"):
        assert_covered(fields, fields, {"nodeTaints": "A reason."})


def test_finished_operations_and_errors(ctl, yard):
    system = yard.group("system")["json"]
    scale = {"autoScale": {"maxSize": "2", "initialSize": "1"}}
    new = {"clusterId": system["clusterId"], "nodeTemplate": {}, "scalePolicy": scale}
    assert call(yard, "POST", GROUPS, new) == 200
    assert call(yard, "DELETE", f"{GROUPS}/{system['id']}") == 200
    yard.sandbox.post("clock", {"advanceSeconds": 3600})
    for write in yard.writes():
        assert call(yard, "GET", f"/operations/{write['reply']['id']}") == 200
    assert call(yard, "GET", f"{GROUPS}/{system['id']}") == 404
    assert checked(yard) == [
        "NodeGroup.Create",
        "NodeGroup.Delete",
        *["Operation.Get"] * 2,
        "NodeGroup.Get",
    ]
    assert [entry["reply"].get("done") for entry in yard.sandbox.get("requests")[2:4]] == [True] * 2

    yard.join("yandex")
    yard.sandbox.next_operation("ingress", "fail", message="No room left")
    ctl("apply", "ingress", "--size", 5, "--yes", status=1)
    assert "Operation.Get" in checked(yard)[5:]


def test_quotas_authors_and_cancelling(ctl, yard):
    yard.join("yandex")
    for group in ["payments-api", "search-shards", "ledger"]:
        ctl("operations", group)
    yard.sandbox.next_operation("ingress", "hang")
    ctl("apply", "ingress", "--size", 5, "--yes", "--no-wait")
    ctl("runs", "cancel", 1, status=None)
    assert set(checked(yard)) >= {
        "Folder.Get",
        "QuotaLimit.List",
        "ServiceAccount.Get",
        "UserAccount.Get",
        "Operation.Cancel",
    }


@pytest.mark.parametrize(
    ("method", "path", "body", "cause"),
    [
        ("PATCH", "/g", {"updateMask": "name", "title": "a"}, 'no field named "title"'),
        ("PATCH", "/g", {"updateMask": "nodeTemplate.resources"}, "does not fit"),
        ("PATCH", "/g", {"name": "a"}, "does not fit"),
        ("PATCH", "/g", {"nodeTaints": [{"effect": "NoSchedule"}]}, "NoSchedule"),
        ("PATCH", "/g", {"scalePolicy": {"fixedScale": {"size": "1.5"}}}, "1.5"),
        ("GET", "?folder=f", None, 'no field named "folder"'),
        ("GET", "/g", {}, "takes no body"),
        ("PUT", "/g", {}, "No mapping"),
        ("GET", "/g/nodes", None, "No mapping"),
    ],
)
def test_the_parser_rejects_a_wrong_request(method, path, body, cause):
    with pytest.raises((ParseError, Nonconforming), match=cause):
        check_request(method, GROUPS + path, body)


def test_the_parser_rejects_a_wrong_reply():
    get = check_request("GET", f"{GROUPS}/g", None)
    check_reply(get, 200, {"nodeTemplate": {"resourcesSpec": {"cores": "2"}}})
    with pytest.raises(ParseError, match="vcpus"):
        check_reply(get, 200, {"nodeTemplate": {"resourcesSpec": {"vcpus": "2"}}})
    with pytest.raises(ParseError, match="error"):
        check_reply(get, 404, {"error": "Not found"})
