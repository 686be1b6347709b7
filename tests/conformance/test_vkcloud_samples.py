"""What the real client reads from VK Cloud's sample replies, and sends for its sample requests."""

import pytest

from conformance.drive import assignments
from conformance.samples import Reply, assert_all_claimed, keystone_reply
from harness.yard import settings

CLOUD = "vkcloud"
PROJECT = "6513270e269e0d37f2a74de452e6b438"
SECOND, FIRST = "/vkcloud.invalid/made-up-prefix/mk8s", "/vkcloud.invalid:9511/v1"
CLUSTER = f"{SECOND}/clusters/3EZZUz1T1TVyDxbmmbEDSYHpdxw"
FIXED, AUTO = "3EZbWC1kLaPvKzzPvVmZYUyZ9Lo", "3EzYgOpQ2I2OoA5Y8aEVCHnr3Ds"

SETTINGS = {
    FIXED: {
        "name": "general",
        "generation": "Second",
        "uuid": "ec66a787-95e7-41d1-b731-af10506bf2ef",
        "created": "2026-06-02 08:31 UTC",
        "flavor": "d23f0824-128b-4f33-8c5c-7fd0a6a3a450",
        "disk_type": "high-iops",
        "disk_size": 40,
        "scale": {"mode": "fixed", "size": 3},
        "zones": ["MS1"],
        "upgrade_chunk": 40,
        "labels": {},
        "taints": [],
    },
    AUTO: {
        "name": "batch-workers",
        "generation": "Second",
        "uuid": "c7a2ea20-b2f1-4c94-ae05-319acb5c7427",
        "created": "2026-06-11 13:02 UTC",
        "flavor": "9531985d-5d9d-49f8-9818-e811892f902b",
        "disk_type": "ceph-ssd",
        "disk_size": 100,
        "scale": {"mode": "auto", "min": 1, "max": 8},
        "zones": ["GZ1"],
        "upgrade_chunk": 25,
        "labels": {"env": "prod", "example.com/team": "data"},
        "taints": [{"key": "dedicated", "value": "batch", "effect": "NoSchedule"}],
    },
}
OF_THE_CLUSTER = {"description": "Storefront", "version": "1.34.2"}
CREATION = {
    "name": "batch-workers",
    "flavor": SETTINGS[AUTO]["flavor"],
    "zones": "GZ1",
    "scale": "1-8",
    "labels": "env=prod,example.com/team=data",
    "taints": "dedicated=batch:NoSchedule",
    "upgrade_chunk": 25,
    "disk_type": "ceph-ssd",
    "disk_size": 100,
}


@pytest.fixture
def routes(ctl, replay, sample, tmp_path):
    """The samples as one project, synced. Its second-generation cluster is added by name."""
    cluster = sample("cluster-get-reply.json")
    replay.routes |= {
        "POST /v3/auth/tokens": keystone_reply(sample("token-reply.json"), replay.url),
        f"GET {SECOND}/clusters/shop-prod": cluster,
        f"GET {CLUSTER}": cluster,
        f"GET {FIRST}/clusters": {"clusters": []},
    }
    rc = tmp_path / "openrc.sh"
    rc.write_text(
        f"export OS_AUTH_URL={replay.url}/v3\nexport OS_PROJECT_ID={PROJECT}\n"
        "export OS_USERNAME=dev@example.com\nexport OS_USER_DOMAIN_NAME=users\n"
    )
    ctl.env["OS_PASSWORD"] = "not-a-real-password"
    options = ["--link", "--scope", PROJECT, "--cluster", "shop-prod"]
    ctl("account", "add", "shop", "--cloud", CLOUD, "--from", rc, *options)
    ctl("sync")
    return replay.routes


def test_every_sample_is_accounted_for():
    assert_all_claimed(CLOUD, globals())


@pytest.mark.samples("token-request.json", "token-reply.json")
def test_signing_in_sends_the_sample_and_the_catalog_leads_to_both_generations(
    routes, replay, sample
):
    assert replay.sent("POST")[-1].body == sample("token-request.json")
    assert {f"{FIRST}/clusters", f"{SECOND}/clusters"} <= {call.path for call in replay.calls}


@pytest.mark.samples("cluster-get-reply.json")
def test_a_cluster_and_the_groups_in_it(ctl, routes):
    assert settings(ctl.json("cluster", "show", "shop-prod")) == OF_THE_CLUSTER | {
        "name": "shop-prod",
        "generation": "Second",
        "created": "2026-06-02 08:14 UTC",
    }
    for group, nodes in [(FIXED, 3), (AUTO, 4)]:
        shown = ctl.json("show", group)
        assert (shown["cluster"], shown["state"], shown["nodes"]) == ("shop-prod", "ready", nodes)
        assert settings(shown) == SETTINGS[group] | OF_THE_CLUSTER


@pytest.mark.samples("node-group-fixed-reply.json", "node-group-auto-reply.json")
def test_a_group_that_its_cluster_leaves_out_is_read_singly(ctl, routes, sample):
    routes[f"GET {CLUSTER}"]["node_groups"] = []
    for group, name in [(FIXED, "fixed"), (AUTO, "auto")]:
        reply = sample(f"node-group-{name}-reply.json")
        reply["node_group"]["read_singly"] = True
        routes[f"GET {SECOND}/node-groups/{group}"] = reply
        ctl("plan", group, "--label", "a=b")
        shown = ctl.json("show", group)
        assert shown["raw"]["read_singly"]
        assert settings(shown) == SETTINGS[group] | OF_THE_CLUSTER


@pytest.mark.samples("node-group-create-request.json")
def test_a_creation_sends_the_sample(ctl, routes, replay, sample):
    del routes[f"GET {CLUSTER}"]["node_groups"][1]
    routes[f"POST {SECOND}/node-groups"] = {"node_group_id": "new"}
    done = ctl.json("create", "--in=shop-prod", *assignments(CREATION), "--yes", "--no-wait")
    assert replay.sent("POST")[-1].body == sample("node-group-create-request.json")
    assert done["ref"].endswith("/new")


@pytest.mark.samples("node-group-patch-request.json")
def test_an_update_sends_the_sample(ctl, routes, replay, sample):
    routes[f"PATCH {SECOND}/node-groups/{AUTO}"] = {}
    edits = ["--min=0", "--max=6", "--label=example.com/team-", "--taint=dedicated-"]
    ctl("apply", AUTO, *edits, "--yes", "--confirm", AUTO, "--no-wait")
    assert [call.body for call in replay.sent("PATCH")] == [sample("node-group-patch-request.json")]


@pytest.mark.samples("storage-classes-reply.json")
def test_each_disk_type_is_offered_in_its_own_zones(ctl, routes, sample):
    listed = sample("storage-classes-reply.json")
    routes[f"GET {SECOND}/available-resources/storage-classes"] = listed
    for disk in listed["storage_classes"]:
        for zone in ["GZ1", "ME1", "MS1", "PA2"]:
            typed = CREATION | {"name": "fresh", "zones": zone, "disk_type": disk["name"]}
            done = ctl("create", "--in=shop-prod", *assignments(typed), "--dry-run", status=None)
            assert done.returncode == (0 if zone in disk["zones"] else 2), done.stdout


@pytest.fixture
def first_generation(ctl, routes, sample):
    """The sample's clusters. There is no sample of their groups, so one is made up."""
    routes[f"GET {FIRST}/clusters"] = listed = sample("gen1-cluster-list-reply.json")
    cluster = listed["clusters"][0]["uuid"]
    group = {"uuid": "old", "name": "old", "node_count": 3, "state": "RUNNING", "nodes": []}
    group |= {"autoscaling_enabled": False, "min_nodes": 1, "max_nodes": 9}
    routes[f"GET {FIRST}/nodegroups/old"] = group
    routes[f"GET {FIRST}/nodegroups"] = lambda call: {
        "node_groups": [group] if call.query["cluster_id"] == cluster else []
    }
    ctl("sync")
    routes[f"GET {FIRST}/clusters/{cluster}"] = listed["clusters"][0]


@pytest.mark.samples("gen1-cluster-list-reply.json")
def test_first_generation_clusters_go_by_their_new_status(ctl, first_generation):
    rows = [it for it in ctl.json("cluster", "list") if it["name"] != "shop-prod"]
    assert [(it["id"], it["name"], it["state"], it["status"]) for it in rows] == [
        ("5790f82e-c1d3-4cff-aa3a-f4d46b0a18e8", "legacy-prod", "ready", "RUNNING"),
        ("ca02135e-92b1-43f2-8ede-0d7ac3baea9e", "legacy-stage", "stopped", "SHUTOFF"),
    ]
    assert settings(ctl.json("cluster", "show", "legacy-prod")) == {
        "name": "legacy-prod",
        "generation": "First",
        "created": "2024-03-05 11:20 UTC",
    }


@pytest.mark.samples("gen1-error-409.json")
def test_a_busy_cluster_is_waited_for_in_its_own_words(ctl, routes, first_generation, sample):
    replies = iter([Reply(sample("gen1-error-409.json"), 409)] * 3)
    accepted = Reply({"uuid": "old"}, 202)
    routes[f"PATCH {FIRST}/nodegroups/old/actions/scale"] = lambda _: next(replies, accepted)
    said = ctl("apply", "old", "--size=4", "--yes", "--no-wait").stdout
    assert "Cluster is busy. Try again when it is running." in said
    assert next(replies, None) is None
