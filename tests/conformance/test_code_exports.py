"""Exports as OpenTofu takes them, and its own state linked back."""

import json
import re
from collections.abc import Iterator

import pytest
import yaml

from conformance.clients import ZONE, Tofu
from conformance.drive import Drive
from conformance.google_trio import create_them_with_nodeyard
from conformance.samples import folder
from harness.states import imported
from harness.yard import ACCOUNTS, Yard, only

AWKWARD = 'Лицензии: ${file("x")} %${y} $${z} $$${q} %{ if true } "#1"\\ \n\tend'


def adopt(yard: Yard, tofu: Tofu) -> str:
    """Imports the whole export, having seen that the plan changes nothing. Gives its warnings."""
    export = yard.ctl("export", "", "--format", "terraform")
    (tofu.directory / "groups.tf").write_text(export.stdout)
    tofu.configure()
    tofu("fmt", "-check", "-diff")
    tofu("plan", "-out=plan")
    changes = json.loads(tofu("show", "-json", "plan"))["resource_changes"]
    assert all(
        it["change"]["actions"] == ["no-op"] and it["change"]["importing"] for it in changes
    ), tofu("show", "plan")
    names = {it["change"]["before"]["name"] for it in changes if "template" not in it["type"]}
    assert names == {row["name"] for row in yard.ctl.json("list")}
    tofu("apply", "plan")
    return export.stderr


def drifts(yard: Yard) -> list[tuple]:
    found = yard.ctl.json("drift")["resources"]
    assert found
    assert all(it["name"] for it in found)
    return [
        (one["name"], it["attribute"], it["state"], it["cloud"])
        for one in found
        for it in one["drifts"]
    ]


@only("google")
def test_opentofu_imports_the_export_unchanged_and_its_state_shows_exactly_the_drift(yard, tofu):
    create_them_with_nodeyard(yard)
    Drive(yard, "sole_tenant")(
        "create", "--in", yard.place("hosts"), "--name=odd", zone=ZONE, template="licensed"
    )
    yard.patch("odd", {"description": AWKWARD})
    machines = yard.group("edge-storage")["json"]["nodePoolConfig"]["nodeConfigs"]
    yard.patch("edge-storage", {"nodePoolConfig": {"nodeConfigs": machines[::-1]}})
    yard.ctl("sync")
    writes = len(yard.writes())

    warnings = adopt(yard, tofu)
    assert len(yard.writes()) == writes
    assert re.search("edge-workers: Left out: Taints, .*NO_SCHEDULE", warnings)
    assert re.search("edge-workers: Left out: .*Image pulls per second", warnings)
    assert "sql-hosts: Left out: Maintenance interval" in warnings

    yard.ctl("link", "add", tofu.directory / "terraform.tfstate")
    assert drifts(yard) == []
    yard.patch("hosts", {"autoscalingPolicy": {"maxNodes": 7}})
    yard.ctl("sync")
    change = ("hosts", "autoscaling_policy.max_nodes", "5", "7")
    assert drifts(yard) == [change]

    # The directory, through OpenTofu itself, says the same until its state is refreshed.
    yard.ctl("link", "remove", 1)
    yard.ctl("link", "add", tofu.directory, "--with", "tofu", env=tofu.env)
    assert drifts(yard) == [change]
    tofu("apply", "-refresh-only", "-auto-approve")
    yard.ctl("link", "refresh", env=tofu.env)
    assert drifts(yard) == []


@only("google")
def test_a_replacements_steps_leave_opentofu_with_nothing_to_change(yard, tofu):
    yard.ctl.env["NODEYARD_TEMPO"] = "200"
    yard.join("google")
    place = ["--in", yard.place("sql-hosts"), "--name=old", f"--set=zone={ZONE}"]
    yard.confirmed("create", *place, "--set=template=sql-c3")
    export = yard.ctl("export", "name:old", "--format", "terraform").stdout
    code = tofu.directory / "groups.tf"
    code.write_text(export)
    tofu.configure()
    tofu("apply", "-auto-approve")
    yard.ctl("link", "add", tofu.directory / "terraform.tfstate")

    yard.confirmed("replace", "old", "--set=maintenance_policy=RESTART_IN_PLACE")
    assert "google_compute_node_group.old" in yard.ctl("findings", "--kind=stale-link").stdout
    removal, block, importing = (it["text"] for it in yard.ctl.json("drift", "--code")["snippets"])
    assert removal == "terraform state rm google_compute_node_group.old\n"
    tofu.run(*removal.split()[1:])
    code.write_text(export[: export.index('resource "google_compute_node_group"')] + block)
    tofu(*importing.splitlines()[0].split()[1:])
    tofu("plan", "-detailed-exitcode")
    yard.ctl("drift", "--check")
    assert "node_group" not in yard.ctl("findings", "--kind=stale-link").stdout


def names(body: dict) -> Iterator[str]:
    """Of every attribute and block. A map's keys are the user's own, and so are left out."""
    for name, value in body.items():
        yield name
        is_block = isinstance(value, dict) and not re.search("[lL]abels$|annotations", name)
        inner = [value] if is_block else value
        for block in inner if isinstance(inner, list) else []:
            yield from names(block) if isinstance(block, dict) else []


def camel(name: str) -> str:
    return re.sub("_(.)", lambda it: it[1].upper(), name)


RICH = {
    "allowedUnsafeSysctls": ["net.core.somaxconn"],
    "workloadIdentityFederation": {"enabled": True},
    "nodeTemplate": {
        "networkSettings": {"type": "SOFTWARE_ACCELERATED"},
        "containerNetworkSettings": {"podMtu": "1400"},
        "placementPolicy": {"placementGroupId": "spread"},
        "reservedInstancePoolId": "{pool_{instance.zone_id}}",
        "gpuSettings": {"gpuClusterId": "fast", "gpuEnvironment": "RUNC"},
    },
}


@pytest.mark.parametrize("cloud", ACCOUNTS)
def test_exports_parse_and_use_the_documented_names(yard, tofu, cloud):
    if cloud == "yandex":
        yard.patch("ingress", RICH)
    yard.join(cloud)
    hcl, program = (yard.ctl("export", "", "--format", it).stdout for it in ["terraform", "pulumi"])
    (tofu.directory / "groups.tf").write_text(hcl)
    tofu("fmt", "-check", "-diff")

    quoted = " ".join(re.findall("`([^`\n]+)`", (folder().parent / f"{cloud}.md").read_text()))
    documented = set(re.findall(r"\w+", quoted))
    terraform, pulumi = imported(hcl), yaml.safe_load(program)["resources"]
    assert [it.split(".")[1] for it in terraform] == list(pulumi)
    for (address, body), resource in zip(terraform.items(), pulumi.values(), strict=True):
        assert resource["options"]["import"] == body.pop("id")
        used = {address.split(".")[0], *names(body)}
        assert used <= documented, address
        # The first generation's type in Pulumi is not documented.
        assert resource["type"] in quoted or address.startswith("vkcs_kubernetes_node_group.")

        # Pulumi has the same names in camel case, with repeated blocks in the plural.
        expected = {camel(it) for it in names(body)} | {"initialSize"}
        for name in names(resource["properties"]):
            assert name in expected or (
                name[:-1] in expected and name in documented | {"projectMaps"}
            )
