"""What the real client reads from Selectel's sample replies, and sends for its sample requests."""

import pytest

from conformance.drive import assignments
from conformance.samples import Reply, assert_all_claimed, keystone_reply
from harness.yard import settings

CLOUD = "selectel"
PROJECT = "65044a03bede4fd0a77e5a4c882e3059"
GROUP = "a376745a-fbcb-413d-b418-169d059d79ce"
CLUSTERS = "/ru-1.mks.selcloud.ru/v1/clusters"
CLUSTER = f"{CLUSTERS}/dbe7559b-55d8-4f65-9230-6a22b985ff73"
SECOND_CLUSTER = f"{CLUSTERS}/2be7559b-55d8-4f65-9230-6a22b985ff73"
GROUP_PATH = f"{CLUSTER}/nodegroups/{GROUP}"

SETTINGS = {
    "group_type": "STANDARD",
    "created": "2020-02-19 15:41 UTC",
    "flavor": "99b62670-9d78-43fd-8f55-d184a4800f8d",
    "disk_size": 10,
    "disk_type": "basic.ru-1a",
    "local_disk": False,
    "preemptible": False,
    "gpus": 0,
    "gpu_drivers": False,
    "scale": {"mode": "fixed", "size": 1},
    "zones": ["ru-1a"],
    "labels": {"test-label-key": "test-label-value"},
    "taints": [{"key": "test-key-0", "value": "test-value-0", "effect": "NoSchedule"}],
    "user_data": "[hidden:user_data/]",
    "last_maintenance": "2020-02-13 09:18 UTC",
    "version": "1.15.7",
    "window": {"repeats": "daily", "slot": {"start": 3600, "length": 7200}},
    "auto_repair": True,
    "patch_upgrade": True,
}


@pytest.fixture
def routes(ctl, replay, sample, tmp_path):
    """The samples as one project, signed in. Each host of the catalog becomes a loopback path."""
    replay.routes |= {
        "POST /v3/auth/tokens": keystone_reply(sample("token-reply.json"), replay.url),
        f"GET {CLUSTERS}": sample("clusters-list.json"),
        "GET /ru-3.mks.selcloud.ru/v1/clusters": {"clusters": []},
        "GET /ru-7.mks.selcloud.ru/v1/clusters": {"clusters": []},
        f"GET {CLUSTER}": sample("cluster-get.json"),
        f"GET {CLUSTER}/nodegroups": sample("nodegroups-list.json"),
        f"GET {CLUSTER}/tasks": {"tasks": []},
        f"GET {GROUP_PATH}": sample("nodegroup-get.json"),
        f"GET {SECOND_CLUSTER}/nodegroups": {"nodegroups": []},
    }
    rc = tmp_path / "rc.sh"
    rc.write_text(
        f"export OS_AUTH_URL={replay.url}/v3\nexport OS_PROJECT_ID={PROJECT}\n"
        "export OS_USERNAME=nodeyard\nexport OS_USER_DOMAIN_NAME=123456\n"
    )
    ctl.env["OS_PASSWORD"] = "example-password"
    ctl("account", "add", "data", "--cloud", CLOUD, "--from", rc, "--link", "--scope", PROJECT)
    return replay.routes


def test_every_sample_is_accounted_for():
    assert_all_claimed(CLOUD, globals())


@pytest.mark.samples("token-request.json")
def test_signing_in_to_a_project_sends_the_sample(ctl, routes, replay, sample):
    ctl("sync")
    scoped = [call.body for call in replay.sent("POST") if "scope" in call.body["auth"]]
    assert scoped == [sample("token-request.json")]


@pytest.mark.samples("token-reply.json")
def test_the_catalog_leads_to_each_pools_public_kubernetes_endpoint_only(ctl, routes, replay):
    ctl("sync")
    hosts = {call.path.split("/")[1] for call in replay.sent("GET")}
    assert hosts == {f"{pool}.mks.selcloud.ru" for pool in ["ru-1", "ru-3", "ru-7"]}
    assert f"/ru-1:{PROJECT}/" in ctl.json("show", GROUP)["ref"]


@pytest.mark.samples("nodegroup-get.json", "cluster-get.json")
def test_a_group_and_its_cluster(ctl, routes):
    ctl("sync")
    shown = ctl.json("show", GROUP)
    assert (shown["name"], shown["cluster"]) == ("a376745a", "test-cluster")
    assert (shown["state"], shown["status"], shown["nodes"]) == ("ready", "ACTIVE", 1)
    assert settings(shown) == SETTINGS
    [node] = shown["nodeList"]
    assert [node[key] for key in ["id", "name", "address", "zone"]] == [
        "39e5dd4d-5e23-4a00-8173-974bf844f21b",
        "test-cluster-node-eegp9",
        "198.51.100.11",
        "ru-1a",
    ]
    assert "IyEvYmlu" not in shown["raw"]["user_data"]


@pytest.mark.samples("nodegroups-list.json")
def test_a_listed_group_has_no_status_so_it_is_read_singly(ctl, routes, replay):
    ctl("sync")
    assert [call.path for call in replay.calls].count(GROUP_PATH) == 1

    # With a status the listing is all that is read, and it must give the same values.
    routes[f"GET {CLUSTER}/nodegroups"]["nodegroups"][0]["status"] = "ACTIVE"
    del routes[f"GET {GROUP_PATH}"]
    ctl("sync")
    shown = ctl.json("show", GROUP)
    assert "available_additional_info" in shown["raw"]
    assert settings(shown) == SETTINGS


@pytest.mark.samples("clusters-list.json")
def test_each_listed_cluster_is_read(ctl, routes):
    del routes[f"GET {CLUSTER}"]
    other = routes[f"GET {GROUP_PATH}"]["nodegroup"] | {"id": "other"}
    routes[f"GET {SECOND_CLUSTER}/nodegroups"] = {"nodegroups": [other]}
    ctl("sync")
    read = [(row["cluster"], settings(ctl.json("show", row["id"]))) for row in ctl.json("list")]
    assert [(name, it["version"], it["patch_upgrade"], it.get("window")) for name, it in read] == [
        ("test-cluster", "1.15.7", True, None),
        ("test-cluster-2", "1.15.7", False, None),
    ]


@pytest.mark.samples("error-404.json")
def test_an_error_gives_its_message(ctl, routes, sample):
    """The sample's id is that of the missing cluster. A request id comes in a header."""
    headers = (("X-Request-Id", "req-41"),)
    routes[f"GET {CLUSTER}/nodegroups"] = Reply(sample("error-404.json"), 404, headers)
    [problem] = ctl.json("sync", status=1)["accounts"][0]["problems"]
    assert problem["code"] == "notFound"
    assert "Cluster not found" in problem["message"]
    assert "req-41" in problem["message"]


@pytest.mark.samples("nodegroup-update-request.json")
def test_an_update_sends_the_sample_and_repeats_the_bounds(ctl, routes, replay, sample):
    """The client differs in one way: it names the autoscaler's bounds beside its switch."""
    group, bounds = routes[f"GET {GROUP_PATH}"]["nodegroup"], {"min": 1, "max": 10}
    bounds = {f"autoscale_{name}_nodes": count for name, count in bounds.items()}
    group |= {"labels": {}, "enable_autoscale": True, **bounds}

    def update(call):
        group.update({key: it for key, it in call.body["nodegroup"].items() if it is not None})
        return Reply(status=204)

    routes[f"PUT {GROUP_PATH}"] = update
    ctl("sync")
    ctl("apply", GROUP, "--label", "test-label-key=test-label-value", "--set", "scale=1", "--yes")
    expected = sample("nodegroup-update-request.json")["nodegroup"] | bounds
    assert [call.body for call in replay.sent("PUT")] == [{"nodegroup": expected}]


@pytest.mark.samples("tasks-list.json")
def test_no_earlier_task_is_taken_for_that_of_an_unanswered_write(ctl, routes, sample):
    routes[f"GET {CLUSTER}/tasks"] = listed = sample("tasks-list.json")
    for task in listed["tasks"]:
        task["nodegroup_id"] = GROUP
    routes[f"POST {GROUP_PATH}/resize"] = Reply(status=500)
    ctl("sync")
    [step] = ctl.json("apply", GROUP, "--size", 2, "--yes", status=1)["run"]["lanes"][0]["steps"]
    assert (step["question"], step["accepted"]) == ({"type": "outcomeUnknown"}, False)


@pytest.mark.samples("tasks-list.json")
@pytest.mark.parametrize(
    ("own", "status", "outcome"),
    [(True, "DONE", "done"), (True, "ERROR", "failed"), (False, "ERROR", "done")],
)
def test_only_the_groups_own_resize_task_decides(ctl, routes, sample, own, status, outcome):
    """The sample's other tasks, one failed and one in progress, are not this write's."""
    listed, group = sample("tasks-list.json"), routes[f"GET {GROUP_PATH}"]["nodegroup"]
    [task] = [task for task in listed["tasks"] if task["type"] == "NODE_GROUP_RESIZE"]
    task |= {"status": status, "nodegroup_id": GROUP if own else task["nodegroup_id"]}

    def resize(_):
        group["nodes"].append({"id": "second"})
        routes[f"GET {CLUSTER}/tasks"] = listed
        return Reply(status=204)

    routes[f"POST {GROUP_PATH}/resize"] = resize
    ctl("sync")
    assert ctl.json("apply", GROUP, "--size", 2, "--yes", status=None)["run"]["state"] == outcome


@pytest.mark.samples("nodegroup-create-request.json")
def test_a_creation_sends_the_sample(ctl, routes, replay, sample):
    routes[f"POST {CLUSTER}/nodegroups"] = Reply(status=204)
    ctl("sync")
    typed = {
        "vcpu": 1,
        "ram": 2,
        "disk_size": 10,
        "zones": "ru-1b",
        "disk_type": "fast.ru-1b",
        "key_pair": "ssh-key",
        "labels": "test-label-key=test-label-value",
        "taints": "test-key-0=test-value-0:NoSchedule",
        "scale": "1-10",
        "initial_size": 1,
        "user_data": "#!/bin/bash -v\napt -y update\napt -y install mtr",
    }
    ctl("create", "--in", "test-cluster", *assignments(typed), "--yes", "--no-wait")
    assert replay.sent("POST")[-1].body == sample("nodegroup-create-request.json")
