"""What the real client reads from each of Google's sample replies."""

import json
import re

import pytest

from conformance.samples import Reply, assert_all_claimed, assert_holds
from harness.yard import settings

CLOUD = "google"
PROJECT = "example-yard-prod"
COMPUTE, LINK = f"/compute/v1/projects/{PROJECT}", "https://www.googleapis.com"
ZONE = f"{COMPUTE}/zones/us-central1-a"
CLUSTERS = f"/v1/projects/{PROJECT}/locations/-/bareMetalClusters"
CLUSTER = f"/v1/projects/{PROJECT}/locations/us-west1/bareMetalClusters/plant-a"
VERSION = "1.34.100-gke.10"


@pytest.fixture
def routes(ctl, replay, sample, tmp_path):
    """The samples as one project, synced. Each listed item can also be read singly."""
    clusters = sample("gkeonprem-clusters-list.json")
    pools, nodes = (
        sample("gkeonprem-nodePools-list.json"),
        sample("compute-nodeGroups-listNodes.json"),
    )
    routes = replay.routes
    routes |= {
        "POST /token": {"access_token": "sample", "expires_in": 3600, "token_type": "Bearer"},
        "GET /v3/projects:search": {},
        f"GET {CLUSTERS}": clusters,
        f"GET {CLUSTER}/bareMetalNodePools": pools,
        f"GET /v1/projects/{PROJECT}/locations/us-west1/operations": {},
    }
    for item in clusters["bareMetalClusters"] + pools["bareMetalNodePools"]:
        routes[f"GET /v1/{item['name']}"] = item
    for kind in ["nodeGroups", "nodeTemplates"]:
        routes[f"GET {COMPUTE}/aggregated/{kind}"] = sample(f"compute-{kind}-aggregatedList.json")
        for scope in routes[f"GET {COMPUTE}/aggregated/{kind}"]["items"].values():
            for item in scope.get(kind, []):
                routes[f"GET {item['selfLink'].removeprefix(LINK)}"] = item
                routes[f"POST {item['selfLink'].removeprefix(LINK)}/listNodes"] = {}
    routes[f"POST {ZONE}/nodeGroups/batch-hosts/listNodes"] = nodes

    file = tmp_path / "user.json"
    secrets = dict.fromkeys(["client_id", "client_secret", "refresh_token"], "sample")
    file.write_text(json.dumps({"type": "authorized_user", **secrets}))
    options = ["--link", "--endpoint", replay.url, "--scope", PROJECT]
    ctl("account", "add", "corp", "--cloud", CLOUD, "--from", file, *options)
    ctl("sync", "--nodes")
    return routes


def test_every_sample_is_accounted_for():
    assert_all_claimed(CLOUD, globals())


@pytest.mark.samples("compute-nodeGroups-aggregatedList.json")
def test_groups_of_every_zone(ctl, routes):
    rows = [
        (it["name"], it["state"], it["zones"]) for it in ctl.json("list", "provider:sole_tenant")
    ]
    assert rows == [
        ("batch-hosts", "ready", ["us-central1-a"]),
        ("shared-eu", "ready", ["europe-west4-a"]),
        ("sql-byol", "ready", ["us-central1-a"]),
    ]
    assert settings(ctl.json("show", "sql-byol")) == {
        "name": "sql-byol",
        "description": "Per-core licensed SQL hosts",
        "id": "4100000000000000012",
        "self_link": f"{LINK}{ZONE}/nodeGroups/sql-byol",
        "created": "2026-08-11 16:14 UTC",
        "fingerprint": "Zr8uT2wLb0E=",
        "zone": "us-central1-a",
        "template": "n2-byol",
        "node_type": "n2-node-80-640",
        "vcpu": 80,
        "ram": 640,
        "gpus": 0,
        "scale": {"mode": "auto", "min": 2, "max": 6},
        "scale_out_only": True,
        "sharing": "LOCAL",
        "maintenance_policy": "RESTART_IN_PLACE",
        "maintenance_interval": "AS_NEEDED",
        "window": {"repeats": "daily", "slot": {"start": 28800, "length": 14400}},
    }
    assert_holds(
        settings(ctl.json("show", "batch-hosts")),
        {
            "template": "c2-standard",
            "scale": {"mode": "fixed", "size": 2},
            "maintenance_policy": "DEFAULT",
            "maintenance_interval": "RECURRENT",
        },
    )
    assert_holds(
        settings(ctl.json("show", "shared-eu")),
        {
            "template": "flex-any",
            "scale": {"mode": "auto", "min": 1, "max": 10},
            "scale_out_only": False,
            "sharing": "SPECIFIC_PROJECTS",
            "shared_with": ["example-yard-dev"],
        },
    )


@pytest.mark.samples("compute-nodeTemplates-aggregatedList.json")
def test_templates_of_every_region(ctl, routes):
    expected = {
        "c2-standard": {"region": "us-central1", "node_type": "c2-node-60-240", "vcpu": 60},
        "flex-any": {
            "region": "europe-west4",
            "node_type": None,
            "flexible_cpus": "any",
            "flexible_memory": "any",
        },
        "n1-gpu": {
            "node_type": "n1-node-96-624",
            "accelerators": [{"type": "nvidia-tesla-t4", "count": 4}],
            "disks": [{"type": "local-ssd", "count": 16, "size": 375}],
            "server_binding": "RESTART_NODE_ON_ANY_SERVER",
            "cpu_overcommit": False,
        },
        "n2-byol": {
            "id": "4200000000000000023",
            "created": "2026-08-11 16:10 UTC",
            "affinity_labels": {"workload": "sql"},
            "server_binding": "RESTART_NODE_ON_MINIMAL_SERVERS",
            "cpu_overcommit": True,
        },
    }
    assert [row["name"] for row in ctl.json("template", "list")] == list(expected)
    for name, values in expected.items():
        assert_holds(settings(ctl.json("template", "show", name)), values)


@pytest.mark.samples("compute-nodeGroups-listNodes.json")
def test_nodes_with_their_machines_and_maintenance(ctl, routes):
    used, empty = ctl.json("show", "batch-hosts")["nodeList"]
    assert [(it["name"], it["state"]) for it in [used, empty]] == [
        ("batch-hosts-4kq7", "ready"),
        ("batch-hosts-x9tm", "ready"),
    ]
    details = dict(used["details"])
    assert_holds(details, {"Node type": "c2-node-60-240", "Use": "46 of 60 vCPU · 184 of 240 GiB"})
    assert re.findall(r"render-\d", details["VMs"]) == ["render-1", "render-2"]
    assert "from 2027-01-20 10:00 UTC, until 2027-01-20 16:00" in details["Upcoming maintenance"]
    assert "0a1b2c3d4e5f60718293a4b5c6d7e8f9" in details.values()
    offered = {it["removes"]: it["nodes"] for it in ctl.json("action", "batch-hosts")}
    assert offered == {True: [empty["id"]], False: [used["id"]]}


@pytest.mark.samples("compute-nodeTypes-list.json")
def test_node_types_decide_what_a_region_offers(ctl, routes, sample):
    """The client lists every zone at once, so the sample's items are given in that envelope."""
    types = sample("compute-nodeTypes-list.json")["items"]
    other = {"name": "m1-node-96-1433", "zone": f"{LINK}{COMPUTE}/zones/europe-west4-a"}
    zones = {"zones/us-central1-a": types, "zones/europe-west4-a": [other]}
    listed = {"items": {zone: {"nodeTypes": its} for zone, its in zones.items()}}
    routes[f"GET {COMPUTE}/aggregated/nodeTypes"] = listed
    create = ["template", "create", "--name=new", "--dry-run"]
    for offered in types:
        choice = f"--set=node_type={offered['name']}"
        ctl(*create, choice, "--set=region=us-central1")
        said = ctl(*create, choice, "--set=region=europe-west4", status=2).stderr
        assert "europe-west4" in said


@pytest.mark.samples("compute-operation-running.json")
def test_a_compute_operation_is_followed_while_it_runs(ctl, routes, sample):
    running = sample("compute-operation-running.json")
    looks = iter([running] * 10)

    def grow(call):
        routes[f"GET {ZONE}/nodeGroups/batch-hosts"]["size"] += call.body["additionalNodeCount"]
        return running

    routes[f"POST {ZONE}/nodeGroups/batch-hosts/addNodes"] = grow
    done = running | {"status": "DONE"}
    routes[f"GET {ZONE}/operations/{running['name']}"] = lambda _: next(looks, done)
    [step] = ctl.json("apply", "batch-hosts", "--size=3", "--yes")["run"]["lanes"][0]["steps"]
    assert (step["state"], step["operation"]) == ("done", f"us-central1-a/{running['name']}")
    assert next(looks, None) is None


@pytest.mark.samples("compute-operation-failed-quota.json")
def test_an_operation_that_is_done_with_an_error_has_failed(ctl, routes, sample):
    failed = sample("compute-operation-failed-quota.json")
    routes[f"POST {ZONE}/nodeGroups"] = routes[f"GET {ZONE}/operations/{failed['name']}"] = failed
    absent = {"code": 404, "message": "Not found", "errors": [{"reason": "notFound"}]}
    routes[f"GET {ZONE}/nodeGroups/batch-hosts-2"] = Reply({"error": absent}, 404)
    run = ctl.json("create", "--like=batch-hosts", "--name=batch-hosts-2", "--yes", status=1)["run"]
    assert run["state"] == "failed"
    assert "Quota 'C2_CPUS' exceeded." in run["note"]
    assert "Limit: 120.0 in region us-central1." in run["note"]


@pytest.mark.samples("error-403-rateLimitExceeded.json")
def test_a_rate_limit_is_waited_out_rather_than_taken_for_a_denial(ctl, routes, sample):
    listing = f"GET {COMPUTE}/aggregated/nodeGroups"
    refusals = iter([Reply(sample("error-403-rateLimitExceeded.json"), 403)] * 2)
    routes[listing] = lambda _, listed=routes[listing]: next(refusals, listed)
    ctl("sync")
    assert next(refusals, None) is None


@pytest.mark.samples("error-403-serviceDisabled.json")
def test_a_disabled_api_has_nothing_to_list_and_the_rest_is_read(ctl, routes, sample):
    routes[f"GET {CLUSTERS}"] = Reply(sample("error-403-serviceDisabled.json"), 403)
    ctl("sync")
    assert len(ctl.json("list", "provider:sole_tenant")) == 3


CONDITION = {"state": "True", "since": "2026-11-03 17:42 UTC"}


@pytest.mark.samples("gkeonprem-clusters-list.json")
def test_a_cluster(ctl, routes):
    cluster = ctl.json("cluster", "show", "plant-a")
    assert (cluster["id"], cluster["state"]) == ("11111111-2222-4333-8444-555555555501", "ready")
    assert settings(cluster) == {
        "name": "plant-a",
        "version": VERSION,
        "location": "us-west1",
        "fleet_membership": "projects/100000000042/locations/global/memberships/plant-a",
        "upgrade_order": "SERIAL",
        "conditions": [{"type": "ClusterRunning"} | CONDITION],
    }


@pytest.mark.samples("gkeonprem-nodePools-list.json")
def test_pools(ctl, routes):
    workers, gpu = ctl.json("show", "workers"), ctl.json("show", "gpu")
    assert [(it["cluster"], it["state"], it["nodes"]) for it in [workers, gpu]] == [
        ("plant-a", "ready", 4),
        ("plant-a", "changing", 2),
    ]
    assert settings(workers) == {
        "name": "workers",
        "display_name": "General workers",
        "version": VERSION,
        "versions": [f"{VERSION} on 4 nodes"],
        "operating_system": "LINUX",
        "machines": {"192.0.2.11": "rack=r1"} | {f"192.0.2.{it}": "" for it in [12, 13, 14]},
        "scale": {"mode": "fixed", "size": 4},
        "location": "us-west1",
        "concurrent_nodes": 2,
        "minimum_available_nodes": 2,
        "labels": {"tier": "general"},
        "taints": [],
        "annotations": {},
        "google_annotations": {"baremetal.cluster.gke.io/version": VERSION},
        "registry_pull_qps": 10,
        "registry_burst": 20,
        "parallel_image_pulls": False,
        "conditions": [{"type": "NodePoolRunning"} | CONDITION],
        "reconciling": False,
        "uid": "11111111-2222-4333-8444-555555555511",
        "etag": "Pq7example0pool0etag011",
        "created": "2026-03-02 11:20 UTC",
        "updated": "2026-11-03 17:42 UTC",
        "fleet_membership": "projects/100000000042/locations/global/memberships/plant-a",
        "upgrade_order": "SERIAL",
    }
    assert gpu["taints"] == [{"key": "example.com/gpu", "value": "present", "effect": "NoSchedule"}]
    assert_holds(
        settings(gpu)["conditions"][0],
        {
            "state": "False",
            "reason": "NodesReconciling",
            "message": "1 of 2 nodes is still joining",
        },
    )


@pytest.mark.samples("gkeonprem-operation-running.json", "gkeonprem-operation-done.json")
def test_a_pools_operation_is_followed_while_it_runs_and_no_longer(ctl, routes, sample):
    running, done = (sample(f"gkeonprem-operation-{it}.json") for it in ["running", "done"])
    looks = iter([running] * 10)

    def update(call):
        if call.query.get("validateOnly"):
            return done
        routes[f"GET {call.path}"]["displayName"] = call.body["displayName"]
        return running

    routes[f"PATCH {CLUSTER}/bareMetalNodePools/workers"] = update
    routes[f"GET /v1/{running['name']}"] = lambda _: next(looks, done)
    run = ctl.json("apply", "workers", "--set=display_name=Others", "--yes")["run"]
    [step] = run["lanes"][0]["steps"]
    assert (step["state"], step["operation"]) == ("done", running["name"].rpartition("/")[2])
    assert next(looks, None) is None
