"""The template, group and pool that each client makes, as Nodeyard shows them."""

from conformance.clients import REGION, ZONE
from conformance.drive import Drive
from harness.yard import Yard

CLUSTER, NODE_TYPE = "dc1-edge", "n2-node-80-640"

TEMPLATE = {
    "description": "Per-core licences",
    "region": REGION,
    "node_type": NODE_TYPE,
    "affinity_labels": {"workload": "sql"},
    "cpu_overcommit": True,
    "server_binding": "RESTART_NODE_ON_MINIMAL_SERVERS",
}
GROUP = {
    "description": "SQL hosts",
    "zone": ZONE,
    "template": "licensed",
    "scale": {"mode": "auto", "min": 2, "max": 5},
    "scale_out_only": True,
    "maintenance_policy": "RESTART_IN_PLACE",
    "window": {"repeats": "daily", "slot": {"start": 8 * 3600, "length": 4 * 3600}},
    "sharing": "SPECIFIC_PROJECTS",
    "shared_with": ["corp-dev"],
}
POOL = {
    "display_name": "Edge cache",
    "machines": {"10.9.0.1": "rack=r1", "10.9.0.2": ""},
    "labels": {"tier": "cache"},
    "taints": [{"key": "dedicated", "value": "cache", "effect": "PreferNoSchedule"}],
    "annotations": {"owner": "edge"},
}


def create_them_with_nodeyard(yard: Yard) -> None:
    yard.join("google")
    create, project = Drive(yard, "sole_tenant"), yard.place("sql-hosts")
    typed = {"affinity_labels": "workload=sql", "cpu_overcommit": "on"}
    create("template", "create", "--name=licensed", **TEMPLATE | typed)
    typed = {"scale": "2-5", "window": "daily 08:00+4h", "shared_with": "corp-dev"}
    create("create", "--in", project, "--name=hosts", **GROUP | typed)
    typed = {
        "machines": "10.9.0.1 rack=r1\n10.9.0.2",
        "labels": "tier=cache",
        "taints": "dedicated=cache:PreferNoSchedule",
        "annotations": "owner=edge",
    }
    create("create", "--in", CLUSTER, "--name=cache", **POOL | typed)
