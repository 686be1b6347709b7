"""What gcloud and OpenTofu create in the sandbox, Nodeyard shows, and the reverse."""

import pytest

from cli.yard import Yard
from conformance.clients import REGION, ZONE
from conformance.samples import assert_holds
from cli.yard import settings

pytestmark = pytest.mark.sandbox("--only", "google")

GROUPS, TEMPLATES = "compute sole-tenancy node-groups", "compute sole-tenancy node-templates"
POOLS, CLUSTER = "container bare-metal node-pools", "dc1-edge"
NODE_TYPE = "n2-node-80-640"

# Every test makes the same three things. These are their settings as Nodeyard shows them.
TEMPLATE = {"name": "licensed"}
GROUP = {"name": "hosts"}
POOL = {"name": "cache"}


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


def test_nodeyard_shows_what_opentofu_creates(yard, tofu):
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
    tofu.configure(
        resource={
            "google_compute_node_template": {"it": template},
            "google_compute_node_group": {"it": group},
            "google_gkeonprem_bare_metal_node_pool": {"it": pool},
        }
    )
    tofu("apply", "-auto-approve")
    assert_nodeyard_shows_them(yard)

    tofu("destroy", "-auto-approve")
    yard.ctl("sync")
    left = yard.ctl.json("list") + yard.ctl.json("template", "list")
    assert not {"licensed", "hosts", "cache"} & {row["name"] for row in left}
