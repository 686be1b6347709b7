"""Everything that passes between the client and the sandbox fits Google's discovery documents, and
everything that they let a request say is either said or left out for a reason."""

from urllib.parse import parse_qs, urlsplit

import pytest

from conformance.clients import REGION, ZONE
from conformance.drive import Drive, assert_covered, paths
from conformance.google_schema import check_reply, check_request, writable
from conformance.samples import Nonconforming
from harness.yard import Yard, only, settings

pytestmark = only("google")

LEFT_OUT_OF_GROUPS = {
    "locationHint": "Google reserves it for its own tools. It is shown.",
    "fingerprint": "Not a setting. It is undocumented, and gcloud leaves it out too. It is shown.",
}
LEFT_OUT_OF_TEMPLATES = {}
LEFT_OUT_OF_POOLS = {"name": "It is in the path, or on creation in bareMetalNodePoolId."}

GROUPS = f"/compute/v1/projects/corp/zones/{ZONE}/nodeGroups"
POOL = "/v1/projects/corp/locations/l/bareMetalClusters/c/bareMetalNodePools/p"


def checked(yard: Yard) -> dict[str, list[dict]]:
    """Validates each logged request and reply, and returns the calls by method."""
    calls = {}
    # OAuth has no discovery document.
    for entry in (it for it in yard.sandbox.get("requests") if it["path"] != "/token"):
        method = check_request(entry["method"], entry["path"], entry["body"])
        check_reply(method, entry["status"], entry["reply"])
        calls.setdefault(method.id, []).append(entry)
    return calls


def carried(calls: dict, *methods: str) -> set[str]:
    return set(paths([it["body"] for method in methods for it in calls[method] if it["applied"]]))


def test_sign_in_discovery_and_a_paged_sync(ctl, yard):
    yard.sandbox.post("quirks", {"maxPageSize": 1})
    yard.link("google-corp")
    ctl("sync", "--nodes")
    assert len(ctl.json("list")) == yard.count()
    assert yard.calls("GET", "pageToken=")
    assert checked(yard).keys() == {
        "projects.search",
        "nodeGroups.aggregatedList",
        "nodeGroups.listNodes",
        "nodeTemplates.aggregatedList",
        "bareMetalClusters.list",
        "bareMetalNodePools.list",
    }


def test_templates_carry_every_writable_field(yard):
    yard.join("google")
    drive = Drive(yard, "sole_tenant", "template")
    ref = drive(
        "template",
        "create",
        name="all",
        description="Everything",
        region=REGION,
        node_type="n1-node-96-624",
        cpu_overcommit="on",
        accelerators="type=nvidia-tesla-t4,count=4",
        disks="type=local-ssd,count=16,size=375",
        server_binding="RESTART_NODE_ON_MINIMAL_SERVERS",
        affinity_labels="workload=sql",
    )
    flexible = {"flexible_cpus": "any", "flexible_memory": "any", "flexible_local_ssd": "any"}
    drive("template", "create", name="any", region=REGION, node_type="", **flexible)
    drive.assert_every_input_was_set()
    drive("template", "delete", ref)

    calls = checked(yard)
    assert {"nodeTemplates.delete", "regionOperations.get"} <= calls.keys()
    sent = carried(calls, "nodeTemplates.insert")
    assert_covered(writable("compute", "NodeTemplate"), sent, LEFT_OUT_OF_TEMPLATES)


def test_groups_carry_every_writable_field(ctl, yard):
    yard.join("google")
    drive = Drive(yard, "sole_tenant")
    sql, render = (settings(yard.row(it))["template"] for it in ["sql-hosts", "render-hosts"])
    create = ["create", "--in", yard.place("sql-hosts")]
    drive(
        *create,
        name="all",
        description="Everything",
        zone=ZONE,
        template=render,
        scale="1-4",
        initial_size=2,
        scale_out_only="on",
        maintenance_policy="RESTART_IN_PLACE",
        window="daily 08:00+4h",
        sharing="SPECIFIC_PROJECTS",
        shared_with="corp-dev",
    )
    drive(*create, name="rare", zone=ZONE, template=sql, maintenance_interval="RECURRENT")
    drive.assert_every_input_was_set()

    drive("apply", "all", scale="2-5", shared_with="corp-test")
    drive("apply", "licence-hosts", scale=3, template=render)
    ctl("sync", "--nodes")
    for action in ctl.json("action", "sql-hosts"):
        drive("action", "sql-hosts", action["id"], "--node", action["nodes"][0])
    drive("delete", "rare")

    calls = checked(yard)
    writes = [
        "insert",
        "patch",
        "addNodes",
        "deleteNodes",
        "setNodeTemplate",
        "performMaintenance",
        "delete",
    ]
    assert {f"nodeGroups.{it}" for it in writes} <= calls.keys()
    sent = carried(calls, "nodeGroups.insert", "nodeGroups.patch")
    assert_covered(writable("compute", "NodeGroup"), sent, LEFT_OUT_OF_GROUPS)


def test_pools_carry_every_writable_field(yard):
    def everything(rack: int) -> dict:
        return {
            "display_name": f"Rack {rack}",
            "machines": f"10.9.{rack}.1-6 rack=r{rack}",
            "concurrent_nodes": rack + 1,
            "minimum_available_nodes": rack + 1,
            "labels": f"rack=r{rack}",
            "taints": f"rack=r{rack}:NoSchedule",
            "annotations": f"rack=r{rack}",
            "registry_pull_qps": rack + 7,
            "registry_burst": rack + 20,
            "parallel_image_pulls": "on" if rack == 1 else "off",
        }

    yard.join("google")
    create, update = Drive(yard, "bare_metal"), Drive(yard, "bare_metal")
    ref = create("create", "--in=dc1-edge", name="all", operating_system="LINUX", **everything(1))
    create.assert_every_input_was_set()
    update("apply", ref, **everything(2))
    update.assert_every_editable_field_was_set()
    update("delete", ref)

    calls = checked(yard)
    assert "etag" in parse_qs(urlsplit(calls["bareMetalNodePools.delete"][-1]["path"]).query)
    sent = carried(calls, "bareMetalNodePools.create", "bareMetalNodePools.patch")
    assert_covered(writable("gkeonprem", "BareMetalNodePool"), sent, LEFT_OUT_OF_POOLS)


def test_quotas_operations_and_cancelling(ctl, yard):
    yard.join("google")
    ctl("plan", "licence-hosts", "--size=3")
    for group in ["sql-hosts", "vision-qa"]:
        ctl("operations", group)
    yard.sandbox.next_operation("factory-line", "hang")
    ctl("apply", "factory-line", "--label=a=b", "--yes", "--no-wait")
    ctl("runs", "cancel", 1)
    called = {"regions.get", "zoneOperations.list", "operations.list", "operations.cancel"}
    assert called <= checked(yard).keys()


def test_failed_operations(ctl, yard):
    yard.join("google")
    for group, edit in [("licence-hosts", "--size=3"), ("factory-line", "--label=a=b")]:
        yard.sandbox.next_operation(group, "fail", message="No room left")
        assert "No room left" in ctl("apply", group, edit, "--yes", status=1).stderr
    calls = checked(yard)
    assert all("error" in calls[it][-1]["reply"] for it in ["zoneOperations.get", "operations.get"])


@pytest.mark.parametrize(
    ("method", "path", "body", "cause"),
    [
        ("PATCH", f"{GROUPS}/g", {"title": "a"}, "no field title"),
        ("PATCH", f"{GROUPS}/g", {"autoscalingPolicy": {"min": 1}}, "no field min"),
        ("PATCH", f"{GROUPS}/g", {"autoscalingPolicy": {"minNodes": "1"}}, "not of type integer"),
        ("PATCH", f"{GROUPS}/g", {"autoscalingPolicy": {"mode": "on"}}, "cannot be on"),
        ("PATCH", f"{GROUPS}/g", {"size": 3}, "output only"),
        ("PATCH", f"{GROUPS}/g?updateMask=name", {}, "no parameter updateMask"),
        ("POST", GROUPS, {"name": "g"}, "needs the parameter initialNodeCount"),
        ("GET", f"{GROUPS}?maxResults=many", None, "not of type integer"),
        ("GET", f"{GROUPS}/Upper", None, "does not match"),
        ("GET", f"{GROUPS}/g/listNodes", None, "No method"),
        ("POST", f"{GROUPS}/g/listNodes", {}, "takes no body"),
        ("PATCH", f"{POOL}?updateMask=node_pool_config.size", {}, "mask names"),
        ("PATCH", POOL, {"nodePoolConfig": {"taints": [{"effect": "NoSchedule"}]}}, "NoSchedule"),
    ],
)
def test_the_validator_rejects_a_wrong_request(method, path, body, cause):
    with pytest.raises(Nonconforming, match=cause):
        check_request(method, path, body)


def test_the_validator_rejects_a_wrong_reply():
    get = check_request("GET", f"{GROUPS}/g", None)
    delete = check_request("DELETE", POOL, None)
    packed = {"@type": "type.googleapis.com/google.cloud.gkeonprem.v1.OperationMetadata"}
    check_reply(get, 200, {"id": "41", "size": 2})
    check_reply(delete, 200, {"metadata": packed | {"verb": "delete"}})
    for method, status, reply, cause in [
        (get, 200, {"id": 41}, "not of type string"),
        (get, 200, {"nodes": []}, "no field nodes"),
        (get, 404, {"message": "Not found"}, "envelope"),
        (delete, 200, {"metadata": packed | {"action": "delete"}}, "no field action"),
    ]:
        with pytest.raises(Nonconforming, match=cause):
            check_reply(method, status, reply)
