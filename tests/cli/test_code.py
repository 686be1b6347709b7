"""Terraform and Pulumi: exports, linked states, drift, and what a plan says about them."""

import json
import os
import shlex
from pathlib import Path

import pytest

from harness.secrets import leaks
from harness.states import blocks, imported, state, write_state
from harness.yard import Yard, only

SECRET = "planted-marker"
PULUMI_SECRET = "4dabf18193072939515e22adb298388d"
INGRESS = "module.edge.yandex_kubernetes_node_group.ingress"


def export(yard: Yard, query: str = "") -> str:
    return yard.ctl("export", query, "--format", "terraform").stdout


def adopt(yard: Yard, path: Path) -> dict[str, dict]:
    """Links a state that holds the whole fleet as it is."""
    resources = imported(export(yard))
    yard.ctl("link", "add", write_state(path, resources))
    return resources


def drifts(yard: Yard) -> list[tuple]:
    found = yard.ctl.json("drift")["resources"]
    return [
        (it["attribute"], it["key"], it["state"], it["cloud"])
        for one in found
        for it in one["drifts"]
    ]


def managed(plan: dict) -> tuple[dict, list[dict]]:
    """What a plan says about code: its check and its snippets."""
    subjects = plan.get("plan", plan)["subjects"]
    [check] = [it for one in subjects for it in one["checks"] if it["title"].startswith("Managed")]
    return check, [it for one in subjects for it in one["snippets"]]


def ingress(yard: Yard) -> dict:
    """The sandbox's group as Yandex's provider records it, with its zeros and Go's spellings."""
    group = yard.group("ingress")["json"]
    [interface] = group["nodeTemplate"]["networkInterfaceSpecs"]
    window = {"day": "wednesday", "start_time": "23:00:00.000000000", "duration": "3h0m0s"}
    locations = group["allocationPolicy"]["locations"]
    template = {
        "name": "",
        "platform_id": "standard-v3",
        "nat": True,
        "labels": None,
        "metadata": {"ssh-keys": SECRET},
        "resources": [{"cores": 4, "core_fraction": 100, "memory": 8.0, "gpus": 0}],
        "boot_disk": [{"size": 96, "type": "network-ssd"}],
        "scheduling_policy": [{"preemptible": False}],
        "network_acceleration_type": "type_unspecified",
        "container_runtime": [{"type": "containerd"}],
        "container_network": [{"pod_mtu": 0}],
        "gpu_settings": [],
        "placement_policy": [],
        "network_interface": [
            {
                "subnet_ids": interface["subnetIds"][::-1],
                "security_group_ids": interface["securityGroupIds"],
                "nat": True,
                "ipv4": True,
                "ipv6": False,
                "ipv4_dns_records": [],
                "added_in_a_later_version": SECRET,
            }
        ],
    }
    return {
        "id": group["id"],
        "cluster_id": group["clusterId"],
        "name": "ingress",
        "description": "",
        "version": "1.33",
        "labels": {"env": "production"},
        "node_labels": {"team": "platform", "tier": "edge"},
        "node_taints": None,
        "allowed_unsafe_sysctls": [],
        "variables": {"token": SECRET},
        "instance_template": [template],
        "scale_policy": [{"auto_scale": [], "fixed_scale": [{"size": 4}]}],
        "allocation_policy": [
            {"location": [{"zone": it["zoneId"], "subnet_id": it["subnetId"]} for it in locations]}
        ],
        "deploy_policy": [{"max_expansion": 3, "max_unavailable": 0}],
        "maintenance_policy": [
            {"auto_repair": True, "auto_upgrade": True, "maintenance_window": [window]}
        ],
    }


def shown(attributes: dict, sensitive: dict | None = None) -> dict:
    """As `show -json` prints it."""
    resource = {"address": INGRESS, "mode": "managed", "type": "yandex_kubernetes_node_group"}
    resource |= {"values": attributes, "sensitive_values": sensitive or {}}
    root = {"child_modules": [{"resources": [resource]}]}
    return {
        "format_version": "1.0",
        "values": {"outputs": {"key": {"value": SECRET}}, "root_module": root},
    }


def stack(attributes: dict) -> dict:
    """As `pulumi stack export` prints it: camel case, plural lists, lone blocks as objects."""
    lists = {"network_interface", "location", "maintenance_window"}

    def respelt(block: dict) -> dict:
        outputs = {}
        for name, value in block.items():
            first, *rest = name.split("_")
            spelt = first + "".join(map(str.capitalize, rest))
            if name in lists:
                outputs[spelt + "s"] = list(map(respelt, value))
            elif isinstance(value, list) and value and isinstance(value[0], dict):
                outputs[spelt] = respelt(value[0])
            elif value not in (None, []):
                outputs[spelt] = value
        return outputs

    kind = "yandex:index/kubernetesNodeGroup:KubernetesNodeGroup"
    resource = {
        "urn": f"urn:pulumi:prod::edge::{kind}::ingress",
        "type": kind,
        "id": attributes["id"],
    }
    resources = [resource | {"inputs": {"name": SECRET}, "outputs": respelt(attributes)}]
    return {
        "version": 3,
        "deployment": {"manifest": {"time": "2026-11-05T10:00:00Z"}, "resources": resources},
    }


def link(yard: Yard, path: Path, content: dict) -> dict:
    path.write_text(json.dumps(content))
    return yard.ctl.json("link", "add", path)["links"][0]


def test_a_change_is_warned_of_then_shows_as_drift_until_it_is_undone(yard, provider, tmp_path):
    resources = adopt(yard, tmp_path / "terraform.tfstate")
    assert "0 drifted, 0 not in the fleet" in yard.ctl("drift", "--check").stdout
    group = yard.id(provider.group)
    assert all(row["managed"]["address"] in resources for row in yard.ctl.json("list"))

    change, undo, drift, code = ["--label=tier=new"], None, ("tier", "new"), '"new"'
    if provider.id == "sole_tenant":
        change, undo, drift, code = ["--size=3"], "--size=2", (None, "3"), "initial_size = 3"
    elif was := yard.row(provider.group)["labels"].get("tier"):
        undo = f"--label=tier={was}"
    check, [snippet] = managed(yard.ctl.json("plan", group, *change))
    assert check["verdict"] == "warning"
    assert "may undo" in check["detail"]
    assert code in snippet["text"]
    assert "cluster" not in snippet["text"]

    yard.confirmed("apply", group, *change)
    assert [(key, cloud) for _, key, _, cloud in drifts(yard)] == [drift]
    assert [row["id"] for row in yard.ctl.json("list", "managed:drifted")] == [group]
    assert snippet["text"] in yard.ctl("drift", "--check", "--code", status=1).stdout

    check, snippets = managed(yard.ctl.json("plan", group, undo or "--label=tier-"))
    assert (check["verdict"], snippets) == ("passed", [])


@only("yandex")
@pytest.mark.parametrize(
    "form", [lambda it: state({INGRESS: it}), shown, stack], ids=["state", "shown", "stack"]
)
def test_each_form_of_state_shows_exactly_what_changed_and_leaves_no_secret(
    yard, yandex, tmp_path, data_dir, form
):
    tally = link(yard, tmp_path / "state.json", form(ingress(yard)))["tally"]
    assert (tally, drifts(yard)) == ({"agree": 1, "drifted": 0, "missing": 0}, [])

    taint = {"key": "gpu", "effect": "NO_SCHEDULE"}
    yard.patch("ingress", {"nodeTaints": [taint], "maintenancePolicy": {"autoRepair": False}})
    yard.ctl("sync")
    assert [it[1:] for it in drifts(yard)] == [
        (None, None, "gpu=:NoSchedule"),
        (None, "true", "false"),
    ]

    seen = (
        yard.ctl("--json", "drift", "--code").stdout
        + yard.ctl("plan", "ingress", "--size=5").stdout
    )
    assert "Managed by" in seen
    assert SECRET not in seen
    assert leaks(data_dir, ["instance_template.platform_id"])
    assert leaks(data_dir, [SECRET]) == []


@only("yandex")
def test_what_a_state_marks_as_sensitive_is_named_and_not_kept(yard, yandex, tmp_path, data_dir):
    group = ingress(yard)
    labelled = group | {"node_labels": {"token": SECRET}}
    file = state({INGRESS: labelled})
    path = [
        {"type": "get_attr", "value": "node_labels"},
        {"type": "index", "value": {"value": "token", "type": "string"}},
    ]
    file["resources"][0]["instances"][0]["sensitive_attributes"] = [path]
    link(yard, tmp_path / "a.json", file)
    link(yard, tmp_path / "b.json", shown(labelled, {"node_labels": {"token": True}}))
    link(
        yard,
        tmp_path / "c.json",
        stack(group | {"node_labels": {PULUMI_SECRET: "1", "plaintext": SECRET}}),
    )

    found = [(it["withheld"], it["drifts"]) for it in yard.ctl.json("drift")["resources"]]
    assert found == [(["node_labels"], [])] * 2 + [(["nodeLabels"], [])]
    assert leaks(data_dir, [SECRET]) == []


@only("yandex")
def test_a_state_reads_the_same_however_it_was_saved(yard, yandex, tmp_path):
    text = json.dumps(
        state({INGRESS: ingress(yard) | {"description": "Вход"}}), indent=2, ensure_ascii=False
    )
    windows = text.replace("\n", "\r\n") + "\r\n"
    path = tmp_path / "состояние 1.json"
    for encoding in ["utf-8", "utf-16-le", "utf-16-be"]:
        path.write_bytes(("\ufeff" + windows).encode(encoding))
        yard.ctl("link", "add", path)
        assert drifts(yard) == [("description", None, "Вход", None)]
    assert len(yard.ctl.json("link", "list")) == 1

    for content, cause in [
        (windows.encode("utf-16-le"), "UTF-16"),
        (windows.encode("cp1251"), "UTF-8"),
        (text[:400].encode(), "cut short"),
    ]:
        path.write_bytes(content)
        assert cause in yard.ctl("link", "add", path, status=2).stderr
    os.truncate(path, (256 << 20) + 1)
    assert "limit of 256 MiB" in yard.ctl("link", "add", path, status=2).stderr


@only("yandex")
def test_a_linked_file_is_followed_and_its_last_reading_outlives_it(yard, yandex, tmp_path):
    path, group = tmp_path / "terraform.tfstate", ingress(yard)
    write_state(path, {INGRESS: group, f"{INGRESS}_old": group | {"id": "gone"}})
    os.utime(path, (1_700_000_000, 1_700_000_000))
    [linked] = yard.ctl.json("link", "add", path)["links"]
    assert (linked["asOf"], linked["tally"]["missing"]) == ("2023-11-14T22:13:20Z", 1)
    assert "ingress_old" in yard.ctl("drift", "--check", status=1).stdout

    write_state(path, {INGRESS: group | {"version": "1.32"}})
    assert drifts(yard) == [("version", None, "1.32", "1.33")]

    path.unlink()
    yard.sandbox.stop()
    assert "last reading" in yard.ctl("link", "refresh", status=1).stderr
    assert yard.ctl.json("link", "list")[0]["problem"]
    assert len(drifts(yard)) == 1
    assert "holds it already" in export(yard, "ingress")

    yard.ctl("link", "remove", path)
    assert yard.ctl.json("link", "list") == [] == yard.ctl.json("list", "managed:terraform")


@only("yandex")
def test_a_working_directory_is_read_by_the_users_program_and_only_on_request(
    yard, yandex, tmp_path
):
    directory, programs = tmp_path / "prod", tmp_path / "bin"
    directory.mkdir()
    programs.mkdir()
    (directory / ".terraform.lock.hcl").write_text(
        '# This file is maintained automatically by "tofu init".'
    )
    (directory / "remote.json").write_text(json.dumps(shown(ingress(yard))))
    failure = f"echo 'Error: Failed to load state: https://{SECRET}@backend' >&2; exit 1"
    for name in ["terraform", "tofu"]:
        script = f'#!/bin/sh\necho {name} "$@" >> calls\ncat remote.json || {{ {failure}; }}\n'
        (programs / name).write_text(script)
        (programs / name).chmod(0o755)
    yard.ctl.env["PATH"] = f"{programs}:{yard.ctl.env['PATH']}"

    assert "tofu directory" in yard.ctl("link", "add", directory).stdout
    yard.ctl("drift", "--check")
    _, [snippet] = managed(yard.ctl.json("delete", "ingress", "--dry-run"))
    assert shlex.split(snippet["text"]) == ["tofu", "state", "rm", INGRESS]
    assert (directory / "calls").read_text() == "tofu show -json -no-color\n"

    (directory / "remote.json").unlink()
    complaint = yard.ctl("link", "refresh", directory, status=1).stderr
    assert "Failed to load state" in complaint
    assert SECRET not in complaint
    assert yard.ctl.json("link", "list")[0]["tally"]["agree"] == 1


@only("vkcloud")
def test_a_replacement_gives_its_steps_and_is_a_finding_until_the_state_agrees(yard, tmp_path):
    yard.ctl.env["NODEYARD_TEMPO"] = "200"
    yard.sandbox.post("clock", {"speed": 4000})
    yard.join("vkcloud")
    path, address = tmp_path / "terraform.tfstate", "vkcs_kubernetes_node_group_v2.search"
    resources = adopt(yard, path)
    replace = ["replace", "search", "--set=disk_size=200"]
    check, steps = managed(yard.ctl.json(*replace, "--dry-run"))
    assert "creates the old one again" in check["detail"]
    assert steps[0]["text"] == f"terraform state rm {address}\n"
    assert f"terraform import {address} NEW_GROUP_ID" in steps[2]["text"]

    def findings() -> str:
        return yard.ctl("findings", "--kind=stale-link").stdout

    yard.confirmed(*replace, status=1)
    assert address not in findings(), "until the old group is gone, the state is right"
    yard.confirmed("runs", "approve", 1)
    [new] = yard.ctl.json("list", "--", "-managed:terraform")
    assert address in findings()
    report = yard.ctl.json("drift", "--code")
    assert report["resources"][0]["successor"] == new["ref"]
    _, code, importing = (it["text"] for it in report["snippets"])
    assert f"terraform import {address} {new['id']}\n" in importing

    del resources[address]
    write_state(path, resources)
    assert "not yet imported" in findings()

    [[resources[address]]] = blocks(code).values()
    assert resources[address]["disk_size"] == 200
    resources[address]["id"] = new["id"]
    write_state(path, resources)
    yard.ctl("drift", "--check")
    assert address not in findings()


@only("yandex")
def test_an_export_is_code_on_standard_output_and_warnings_on_standard_error(yard, yandex):
    for format in ["terraform", "pulumi"]:
        done = yard.ctl("export", "api-workers", "--format", format)
        assert done.stdout.startswith("# 1 node group,")
        assert yard.id("api-workers") in done.stdout
        assert "warning: api-workers: Left out: Metadata" in done.stderr
        assert yard.ctl.json("export", "api-workers", "--format", format)["text"] == done.stdout
    assert yard.id("ingress") not in export(yard, "-name:ingress")
    assert "No group matches" in yard.ctl("export", "nowhere", "--format=pulumi", status=2).stderr
    assert "link add" in yard.ctl("drift", status=2).stderr
