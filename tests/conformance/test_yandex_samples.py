"""What the real client reads from each of Yandex Cloud's sample replies."""

import pytest

from conformance.samples import Reply, assert_all_claimed
from harness.yard import settings

CLOUD = "yandex"
K8S = "/managed-kubernetes/v1"
FOLDER = "b1gcheu884eaf4o2fuqh"
WEB, DEFAULT, GPU = "catd09venffp6b9itol6", "catb0i2u5n7abgiflufn", "cat29am1tln7o2gov3tf"


@pytest.fixture
def routes(ctl, replay, sample, tmp_path):
    """The samples as one folder, whose second page holds the full group, synced."""
    cluster, web = sample("cluster.json"), sample("node-group-full.json")
    page, nodes = sample("node-groups-page.json"), sample("nodes-mid-rollout.json")
    pages = {None: page, "bnktcGFnZS0y": {"nodeGroups": [web]}}
    replay.routes |= {
        "GET /resource-manager/v1/clouds": {},
        f"GET {K8S}/clusters": {"clusters": [cluster]},
        f"GET {K8S}/clusters/{cluster['id']}": cluster,
        f"GET {K8S}/nodeGroups": lambda call: pages[call.query.get("pageToken")],
        f"GET {K8S}/nodes": lambda call: nodes if call.query["nodeGroupId"] == WEB else {},
    }
    for group in [web, *page["nodeGroups"]]:
        replay.routes[f"GET {K8S}/nodeGroups/{group['id']}"] = group
        replay.routes[f"GET {K8S}/nodeGroups/{group['id']}/operations"] = {}

    config = tmp_path / "config.yaml"
    config.write_text("profiles:\n  default:\n    token: t1.sample.token\n")
    options = ["--link", "--endpoint", replay.url, "--scope", FOLDER]
    ctl("account", "add", "shop", "--cloud", CLOUD, "--from", config, *options)
    ctl("sync", "--nodes")
    return replay.routes


def test_every_sample_is_accounted_for():
    assert_all_claimed(CLOUD, globals())


@pytest.mark.samples("node-group-full.json")
def test_a_full_group(ctl, routes):
    web = ctl.json("show", WEB)
    assert (web["name"], web["state"], web["status"]) == ("web", "ready", "RUNNING")
    night, evening = {"start": 5400, "length": 10800}, {"start": 79200, "length": 16200}
    days = [{"day": day, "slot": slot} for day, slot in [(0, night), (3, night), (5, evening)]]
    subnets = ["e2lem227gb9hkt5tj263", "e9bormpunofsk8u9lbn3", "fl8l5ni8g5qavtnc6coe"]
    guards = ["enp2u6185nngdto5qvpa", "enpclqd2cmg3g1o9jh9r"]
    assert settings(web) == {
        "name": "web",
        "description": "Storefront and API pods",
        "created": "2026-03-11 08:14 UTC",
        "version": "1.32",
        "revision": "Container runtime and kernel fixes.",
        "release_channel": "REGULAR",
        "platform": "standard-v3",
        "vcpu": 4,
        "core_fraction": 100,
        "ram": 16,
        "disk_size": 96,
        "disk_type": "network-ssd",
        "preemptible": False,
        "runtime": "CONTAINERD",
        "name_pattern": "web-{instance.short_id}",
        "scale": {"mode": "fixed", "size": 3},
        "zones": ["ru-central1-a", "ru-central1-b", "ru-central1-d"],
        "subnets": subnets,
        "security_groups": guards,
        "public_ip": True,
        "placement_group": "fd8gi6hrtbof8ibl90ot",
        "rollout": {"extra": 1, "unavailable": 1},
        "window": {"repeats": "weekly", "days": days},
        "auto_upgrade": True,
        "auto_repair": True,
        "labels": {"example.com/tier": "web"},
        "taints": [{"key": "example.com/tier", "value": "web", "effect": "PreferNoSchedule"}],
        "group_labels": {"env": "prod", "cost-center": "shop/eu_1"},
        "vm_labels": {"team": "storefront"},
        "sysctls": ["net.core.somaxconn", "kernel.msg*"],
        "workload_identity": True,
        "metadata": {"enable-oslogin": "[hidden:metadata/enable-oslogin]"},
        "variables": {"tier": "[hidden:variables/tier]"},
        "instance_group": "cl113f83t27u863qsboa",
        "address_spec": "Public IP",
        "network_acceleration": "STANDARD",
        "pod_mtu": 8910,
        "interfaces": [
            {"subnets": subnets, "security_groups": guards, "ipv4": True, "public_ip": True}
        ],
        "dns_records": [
            {
                "fqdn": "web-{instance.short_id}.nodes.example.com.",
                "dns_zone": "dnsj6ovga1h7rgbbakno",
                "ttl": 300,
                "ptr": True,
            }
        ],
    }


@pytest.mark.samples("node-group-minimal.json")
def test_a_minimal_group_reads_with_its_defaults(ctl, routes, sample):
    routes[f"GET {K8S}/nodeGroups"] = {}
    routes[f"GET {K8S}/nodeGroups/{DEFAULT}"] = sample("node-group-minimal.json")
    ctl("sync")
    assert settings(ctl.json("show", DEFAULT)) == {
        "name": "default",
        "created": "2026-03-11 08:14 UTC",
        "version": "1.33",
        "release_channel": "REGULAR",
        "platform": "standard-v3",
        "vcpu": 2,
        "core_fraction": 100,
        "ram": 4,
        "disk_size": 96,
        "disk_type": "network-hdd",
        "preemptible": False,
        "scale": {"mode": "fixed", "size": 1},
        "zones": ["ru-central1-b"],
        "subnets": ["e2lem227gb9hkt5tj263"],
        "security_groups": [],
        "public_ip": False,
        "rollout": {"extra": 3, "unavailable": 0},
        "window": {"repeats": "anyTime"},
        "auto_upgrade": True,
        "auto_repair": True,
        "labels": {},
        "taints": [],
        "group_labels": {},
        "vm_labels": {},
        "sysctls": [],
        "workload_identity": False,
        "instance_group": "cl1clbs0fgmh54lt1f8g",
        "network_acceleration": "STANDARD",
        "interfaces": [{"subnets": ["e2lem227gb9hkt5tj263"], "ipv4": True}],
        "metadata": {},
        "variables": {},
    }


@pytest.mark.samples("node-groups-page.json")
def test_a_page_is_read_and_its_token_followed(ctl, routes, replay):
    listings = [call.query for call in replay.calls if call.path == f"{K8S}/nodeGroups"]
    assert [(it["folderId"], it.get("pageToken")) for it in listings] == [
        (FOLDER, None),
        (FOLDER, "bnktcGFnZS0y"),
    ]
    rows = [(row["id"], row["name"]) for row in ctl.json("list")]
    assert rows == [(DEFAULT, "default"), (GPU, "gpu-batch"), (WEB, "web")]
    expected = {
        "platform": "standard-v3-t4",
        "vcpu": 8,
        "ram": 32,
        "gpus": 1,
        "disk_size": 186,
        "disk_type": "network-ssd-nonreplicated",
        "preemptible": True,
        "scale": {"mode": "auto", "min": 0, "max": 4},
        "initial_size": 1,
        "zones": ["ru-central1-a"],
        "window": {"repeats": "daily", "slot": {"start": 82800, "length": 14400}},
        "taints": [{"key": "nvidia.com/gpu", "value": "present", "effect": "NoSchedule"}],
    }
    read = settings(ctl.json("show", GPU))
    assert {field: read[field] for field in expected} == expected


@pytest.mark.samples("cluster.json")
def test_a_cluster_names_its_groups_and_lets_them_change(ctl, routes):
    web = ctl.json("show", WEB)
    assert (web["cluster"], settings(web)["release_channel"]) == ("shop-prod", "REGULAR")
    assert web["clusterRef"].endswith("/catom57b3vs2ogmc4jhr")
    [subject] = ctl.json("plan", WEB, "--label", "a=b")["subjects"]
    assert subject["cluster"] == "shop-prod"
    assert {check["title"]: check["verdict"] for check in subject["checks"]}[
        "No competing change"
    ] == "passed"


@pytest.mark.samples("nodes-mid-rollout.json")
def test_nodes_in_the_middle_of_a_rollout(ctl, routes):
    web = ctl.json("show", WEB)
    assert (web["nodes"], web["ready"]) == (4, 2)
    assert [(it["id"], it["name"], it["state"], it["status"]) for it in web["nodeList"]] == [
        ("epdiq8unvd04el9474jk", "web-ukyr", "ready", "READY, RUNNING_ACTUAL"),
        ("epdni9tmk72q617l8p6n", "web-abeq", "draining", "READY, RUNNING_OUTDATED"),
        ("epdrfsf1kfb00uqnb75o", "web-ozim", "outdated", "READY, RUNNING_OUTDATED"),
        ("epdatldd28dueeu8cou7", None, "starting", "NOT_CONNECTED, AWAITING_STARTUP_DURATION"),
    ]
    assert {node["machine"] for node in web["nodeList"]} == {"4 vCPU · 16 GiB"}


@pytest.mark.samples("operation-running.json", "operation-done.json")
def test_an_operation_is_followed_while_it_runs_and_no_longer(ctl, routes, replay, sample):
    running, done = sample("operation-running.json"), sample("operation-done.json")
    looks = iter([running] * 20)

    def update(call):
        routes[f"GET {call.path}"]["nodeLabels"] = call.body["nodeLabels"]
        return running

    routes[f"PATCH {K8S}/nodeGroups/{WEB}"] = update
    routes["GET /operations/cat981596h357vqqn1uk"] = lambda _: next(looks, done)
    [step] = ctl.json("apply", WEB, "--label", "a=b", "--yes")["run"]["lanes"][0]["steps"]
    assert (step["state"], step["operation"]) == ("done", "cat981596h357vqqn1uk")
    assert next(looks, None) is None


@pytest.mark.samples("operation-failed.json")
def test_a_failed_operation_gives_its_message(ctl, routes, sample):
    failed = sample("operation-failed.json")
    routes[f"PATCH {K8S}/nodeGroups/{GPU}"] = routes[f"GET /operations/{failed['id']}"] = failed
    run = ctl.json("apply", GPU, "--max", 8, "--yes", status=1)["run"]
    assert run["state"] == "failed"
    assert run["lanes"][0]["steps"][0]["operation"] == "catdulgbqs4sn0qcbdfp"
    assert "Quota limit compute.instanceT4Gpus.count exceeded" in run["note"]


@pytest.mark.samples("error-400-validation.json")
def test_a_refusal_gives_its_message_and_request_id(ctl, routes, replay, sample):
    routes[f"PATCH {K8S}/nodeGroups/{GPU}"] = Reply(sample("error-400-validation.json"), 400)
    said = ctl("apply", GPU, "--max", 8, "--yes", status=1).stderr
    assert "allocation_policy.locations: auto scale node groups can have only one location" in said
    assert "5b0c7e52-91d4-4a6f-8c33-0e7f2a41d9b6" in said
    assert len(replay.sent("PATCH")) == 1


@pytest.mark.samples("versions.json")
def test_the_clusters_own_channel_decides_which_versions_are_offered(ctl, routes, sample):
    routes[f"GET {K8S}/versions"] = sample("versions.json")
    cluster = routes[f"GET {K8S}/clusters"]["clusters"][0]
    cluster["master"] |= {"version": "1.34", "versionInfo": {"currentVersion": "1.34"}}
    upgrade = ["plan", DEFAULT, "--set", "version=1.34"]
    ctl(*upgrade)

    cluster["releaseChannel"] = "STABLE"
    said = ctl(*upgrade, status=2, env={"NODEYARD_TEMPO": "1000000"}).stderr
    assert "does not offer 1.34" in said
