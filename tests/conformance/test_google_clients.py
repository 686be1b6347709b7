"""What gcloud and OpenTofu create in the sandbox, Nodeyard shows, and the reverse."""

import json

from conformance.clients import REGION, ZONE
from conformance.google_trio import (
    CLUSTER,
    GROUP,
    NODE_TYPE,
    POOL,
    TEMPLATE,
    create_them_with_nodeyard,
)
from conformance.samples import assert_holds
from harness.yard import Yard, only, settings

pytestmark = only("google")

GROUPS, TEMPLATES = "compute sole-tenancy node-groups", "compute sole-tenancy node-templates"
POOLS = "container bare-metal node-pools"


def location(yard: Yard) -> str:
    return yard.group("edge-workers")["json"]["name"].split("/")[3]


def assert_nodeyard_shows_them(yard: Yard) -> None:
    yard.join("google")
    yard.ctl("sync", "--nodes")
    assert_holds(settings(yard.ctl.json("template", "show", "licensed")), TEMPLATE)
    hosts, cache = yard.ctl.json("show", "hosts"), yard.ctl.json("show", "cache")
    assert_holds(settings(hosts), GROUP)
    assert_holds(settings(cache), POOL)
    assert [(it["state"], it["nodes"]) for it in [hosts, cache]] == [("ready", 2)] * 2


def test_nodeyard_shows_what_gcloud_creates(yard, gcloud):
    gcloud(
        f"{TEMPLATES} create licensed --region={REGION} --node-type={NODE_TYPE}",
        "--description=Per-core licences",
        "--node-affinity-labels=workload=sql",
        "--cpu-overcommit-type=enabled",
        "--server-binding=restart-node-on-minimal-servers",
    )
    gcloud(
        f"{GROUPS} create hosts --zone={ZONE} --node-template=licensed --target-size=2",
        "--description=SQL hosts",
        "--autoscaler-mode=only-scale-out",
        "--min-nodes=2",
        "--max-nodes=5",
        "--maintenance-policy=restart-in-place",
        "--maintenance-window-start-time=08:00",
        "--share-setting=projects",
        "--share-with=corp-dev",
    )
    gcloud(
        f"{POOLS} create cache --cluster={CLUSTER} --location={location(yard)}",
        "--display-name=Edge cache",
        "--node-configs=node-ip=10.9.0.1,labels=rack=r1",
        "--node-configs=node-ip=10.9.0.2",
        "--node-labels=tier=cache",
        "--node-taints=dedicated=cache:PreferNoSchedule",
        "--annotations=owner=edge",
    )
    assert_nodeyard_shows_them(yard)


def declared(yard: Yard) -> dict:
    """The three things as OpenTofu's resources."""
    template = {
        "name": "licensed",
        "region": REGION,
        "node_type": NODE_TYPE,
        "description": "Per-core licences",
        "node_affinity_labels": {"workload": "sql"},
        "cpu_overcommit_type": "ENABLED",
        "server_binding": {"type": "RESTART_NODE_ON_MINIMAL_SERVERS"},
    }
    group = {
        "name": "hosts",
        "zone": ZONE,
        "node_template": "${google_compute_node_template.it.id}",
        "initial_size": 2,
        "description": "SQL hosts",
        "autoscaling_policy": {"mode": "ONLY_SCALE_OUT", "min_nodes": 2, "max_nodes": 5},
        "maintenance_policy": "RESTART_IN_PLACE",
        "maintenance_window": {"start_time": "08:00"},
        "share_settings": {
            "share_type": "SPECIFIC_PROJECTS",
            "project_map": {"id": "corp-dev", "project_id": "corp-dev"},
        },
    }
    pool = {
        "name": "cache",
        "location": location(yard),
        "bare_metal_cluster": CLUSTER,
        "display_name": "Edge cache",
        "annotations": {"owner": "edge"},
        "node_pool_config": {
            "node_configs": [
                {"node_ip": "10.9.0.1", "labels": {"rack": "r1"}},
                {"node_ip": "10.9.0.2"},
            ],
            "labels": {"tier": "cache"},
            "taints": {"key": "dedicated", "value": "cache", "effect": "PREFER_NO_SCHEDULE"},
        },
    }
    return {
        "google_compute_node_template": {"it": template},
        "google_compute_node_group": {"it": group},
        "google_gkeonprem_bare_metal_node_pool": {"it": pool},
    }


def test_nodeyard_shows_what_opentofu_creates(yard, tofu):
    tofu.configure(resource=declared(yard))
    tofu("apply", "-auto-approve")
    assert_nodeyard_shows_them(yard)

    tofu("destroy", "-auto-approve")
    yard.ctl("sync")
    left = yard.ctl.json("list") + yard.ctl.json("template", "list")
    assert not {"licensed", "hosts", "cache"} & {row["name"] for row in left}


def test_gcloud_shows_what_nodeyard_creates(yard, gcloud):
    create_them_with_nodeyard(yard)
    assert_holds(
        gcloud(f"{TEMPLATES} describe licensed --region={REGION}"),
        {
            "description": "Per-core licences",
            "nodeType": NODE_TYPE,
            "nodeAffinityLabels": {"workload": "sql"},
            "cpuOvercommitType": "ENABLED",
            "serverBinding": {"type": "RESTART_NODE_ON_MINIMAL_SERVERS"},
        },
    )
    [hosts] = [it for it in gcloud(f"{GROUPS} list") if it["name"] == "hosts"]
    assert_holds(
        hosts,
        {
            "description": "SQL hosts",
            "size": 2,
            "autoscalingPolicy": {"mode": "ONLY_SCALE_OUT", "minNodes": 2, "maxNodes": 5},
            "maintenancePolicy": "RESTART_IN_PLACE",
            "shareSettings": {
                "shareType": "SPECIFIC_PROJECTS",
                "projectMap": {"corp-dev": {"projectId": "corp-dev"}},
            },
        },
    )
    assert hosts["nodeTemplate"].endswith(f"/regions/{REGION}/nodeTemplates/licensed")
    assert hosts["maintenanceWindow"]["startTime"] == "08:00"
    nodes = [it["name"] for it in gcloud(f"{GROUPS} list-nodes hosts --zone={ZONE}")]
    assert sorted(nodes) == sorted(it["name"] for it in yard.row("hosts")["nodeList"])

    cache = gcloud(f"{POOLS} describe cache --cluster={CLUSTER} --location={location(yard)}")
    assert (cache["displayName"], cache["annotations"]["owner"]) == ("Edge cache", "edge")
    config = {
        "nodeConfigs": [{"nodeIp": "10.9.0.1", "labels": {"rack": "r1"}}, {"nodeIp": "10.9.0.2"}],
        "labels": {"tier": "cache"},
        "taints": [{"key": "dedicated", "value": "cache", "effect": "PREFER_NO_SCHEDULE"}],
        "operatingSystem": "LINUX",
    }
    assert_holds(cache["nodePoolConfig"], config)


def test_opentofu_imports_what_nodeyard_creates_and_finds_nothing_to_change(yard, tofu):
    create_them_with_nodeyard(yard)
    project, resources = f"projects/{tofu.project}", declared(yard)
    # The provider reads neither of these back when it imports.
    del resources["google_compute_node_group"]["it"]["initial_size"]
    del resources["google_gkeonprem_bare_metal_node_pool"]["it"]["annotations"]
    names = [
        f"{project}/regions/{REGION}/nodeTemplates/licensed",
        f"{project}/zones/{ZONE}/nodeGroups/hosts",
        yard.group("cache")["json"]["name"],
    ]
    imports = [{"to": f"{kind}.it", "id": it} for kind, it in zip(resources, names, strict=True)]
    tofu.configure(resource=resources, **{"import": imports})
    tofu("plan", "-out=plan")
    changes = json.loads(tofu("show", "-json", "plan"))["resource_changes"]
    read = {it["type"]: it["change"] for it in changes}
    assert {kind: it["actions"] for kind, it in read.items()} == {it: ["no-op"] for it in resources}
    assert read["google_compute_node_group"]["before"]["size"] == 2
    pool = read["google_gkeonprem_bare_metal_node_pool"]["before"]
    assert pool["effective_annotations"]["owner"] == "edge"
