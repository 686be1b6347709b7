"""Everything that passes between the client and the sandbox fits Yandex Cloud's own schema."""

import json
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from google.protobuf.json_format import ParseError

from cli.yard import Yard
from cli.yard import settings
from conformance.yandex_schema import Nonconforming, check_reply, check_request

GROUPS = "/managed-kubernetes/v1/nodeGroups"

# By field, in the order made: the group, what is typed, and what must read back.
EDITS = {
    "description": ("system", "Core add-ons", "Core add-ons"),
    "platform": ("system", "standard-v2", "standard-v2"),
    "vcpu": ("system", "2", 2),
    "ram": ("system", "8", 8),
    "core_fraction": ("system", "50", 50),
    "gpus": ("gpu-inference", "2", 2),
    "disk_size": ("system", "128", 128),
    "disk_type": ("system", "network-hdd", "network-hdd"),
    "preemptible": ("system", "on", True),
    "scale": ("system", "2", {"mode": "fixed", "size": 2}),
    "initial_size": ("batch-spot", "3", 3),
    "rollout": ("system", "2/2", {"extra": 2, "unavailable": 2}),
    "auto_upgrade": ("api-workers", "off", False),
    "auto_repair": ("api-workers", "off", False),
    "labels": ("api-workers", "tier-,team=web", {"team": "web"}),
    "taints": ("system", "a=b:NoExecute", {"key": "a", "value": "b", "effect": "NoExecute"}),
    "group_labels": ("api-workers", "env=test", {"env": "test"}),
    "vm_labels": ("api-workers", "team=web", {"team": "web"}),
    "name": ("system", "core", "core"),
}
# Two GPUs exist only on another machine.
ALONG_WITH = {"gpus": ["--set=platform=gpu-standard-v3", "--set=vcpu=56", "--set=ram=238"]}


def call(yard: Yard, method: str, path: str, body: dict | None = None) -> int:
    token = yard.accounts["yc-prod"]["token"]
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    data = None if body is None else json.dumps(body).encode()
    request = Request(yard.sandbox.url + path, data, headers, method=method)
    try:
        with build_opener(ProxyHandler({})).open(request, timeout=60) as reply:
            return reply.status
    except HTTPError as refusal:
        return refusal.code


def checked(yard: Yard) -> list[str]:
    """Parses each logged request and reply, and returns the methods called."""
    called = []
    for entry in yard.sandbox.get("requests"):
        method = check_request(entry["method"], entry["path"], entry["body"])
        check_reply(method, entry["status"], entry["reply"])
        called.append(f"{method.containing_service.name.removesuffix('Service')}.{method.name}")
    return called


@pytest.fixture
def yard(ctl, sandbox) -> Yard:
    sandbox.post("quirks", {"logReplies": True})
    return Yard(ctl, sandbox)


def test_every_editable_field_has_a_test_value(ctl):
    assert {it["id"] for it in ctl.json("fields", "yandex") if it["editable"]} == set(EDITS)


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


def test_an_edit_of_every_editable_field(ctl, yard):
    yard.join("yandex")
    yard.sandbox.post("clock", {"speed": 4000})
    bounds = ("scale", ("gpu-inference", "1-6", {"mode": "auto", "min": 1, "max": 6}))
    edits = [*EDITS.items(), bounds]
    for field, (name, typed, expected) in edits:
        group = yard.id(name)
        edit = ["--set", f"{field}={typed}", *ALONG_WITH.get(field, [])]
        ctl("apply", group, *edit, "--yes", "--confirm", group)
        read = settings(ctl.json("show", group))[field]
        assert expected in read if field == "taints" else read == expected, field

    called = checked(yard)
    assert called.count("NodeGroup.Update") == len(edits)
    assert {"NodeGroup.Get", "NodeGroup.ListOperations", "Cluster.Get", "Operation.Get"} <= {
        *called
    }


def test_a_create_a_delete_and_errors(ctl, yard):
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
    yard.next_operation("ingress", "fail", message="No room left")
    ctl("apply", "ingress", "--size", 5, "--yes", status=1)
    assert "Operation.Get" in checked(yard)[5:]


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
