"""A real keyring, locked or reset after accounts were sealed with it."""

import json

import pytest

from harness.keyring import Keyring
from harness.states import imported, write_state
from harness.yard import Yard

SEALED = ["yc-prod", "yc-staging", "google-corp"]


@pytest.fixture
def keyring(keyring: Keyring, yard: Yard) -> Keyring:
    for name in SEALED:
        yard.ctl(*yard.adding(name))
    yard.ctl("sync", "--nodes")
    return keyring


def test_the_inventory_works_with_no_cloud_and_never_waits_for_a_locked_keyring(
    keyring, ctl, yard, tmp_path
):
    yard.patch("ingress", {"nodeLabels": {"tier": "front"}})
    yard.sandbox.delete(yard.sandbox.address("ledger"))
    ctl("sync")
    yard.sandbox.stop()
    keyring.lock()
    syncing = ctl.start("--json", "sync")
    keyring.wait_for_dialog()

    def names(*command: object) -> list[str]:
        return [it["name"] for it in ctl.json(*command)]

    node = ctl.json("show", "ingress")["nodeList"][0]["name"]
    ctl("view", "save", "front", "label:tier=front")
    assert names("list", node) == names("list", "--view", "front") == ["ingress"]
    assert ctl.json("capacity", "--view", "front")["total"]["nodes"]["now"]["known"] == 4

    [change] = [it for it in ctl.json("history", "ingress") if it["happened"] == "changed"]
    assert "ledger" in names("list", "--at", change["since"])
    assert "tier=front" in ctl("compare", "ingress", "--from", change["since"]).stdout
    assert [it["row"]["name"] for it in ctl.json("deleted")] == ["ledger"]
    assert ctl.json("counts", "ingress")[-1]["nodes"] == 4

    assert "legacy-reports" in names("findings", "--kind", "deprecated-version")
    ctl("findings", "dismiss", "deprecated-version", "legacy-reports")
    assert names("findings", "--dismissed") == ["legacy-reports"]

    ctl("drafts", "save", "ingress", "--size", 5)
    ctl("preset", "save", "api", "--like", "api-workers")
    assert names("drafts") == ["ingress"]

    team = tmp_path / "team.json"
    ctl("workspace", "export", "--to", team)
    ctl("view", "remove", "front")
    ctl("workspace", "merge", team)
    assert names("view", "list") == ["front"]

    resources = imported(ctl("export", "name:ingress", "--format", "terraform").stdout)
    [group] = resources.values()
    group["node_labels"]["tier"] = "back"
    ctl("link", "add", write_state(tmp_path / "terraform.tfstate", resources))
    ctl("link", "refresh")
    assert names("list", "managed:drifted") == ["ingress"]
    assert 'tier = "front"' in ctl("drift", "--code").stdout

    assert "sql-hosts" in ctl("export", "name:sql-hosts", "--format", "pulumi").stdout
    assert "\ningress,yc-prod," in ctl("list", "--csv").stdout
    assert "\nyc-prod," in ctl("capacity", "--by", "account", "--csv").stdout
    assert "BEGIN:VEVENT" in ctl("windows", "--all", "--ics").stdout
    assert ctl.json("preset", "export", "api")["provider"] == "yandex"

    # All that while one dialog stood open. Dismissing it answers for every account.
    assert keyring.is_asking
    keyring.dismiss()
    accounts = json.loads(syncing.communicate(timeout=60)[0])["accounts"]
    assert [(it["status"], it["locked"]) for it in accounts] == [("signedOut", True)] * len(SEALED)
    assert (syncing.returncode, keyring.prompts) == (1, 1)

    yard.sandbox.start()
    syncing = ctl.start("sync")
    keyring.unlock()
    assert (syncing.wait(60), keyring.prompts) == (0, 2)


def test_after_a_reset_signing_in_again_is_all_it_takes(keyring, ctl, yard):
    ctl("apply", "ingress", "--label", "a=b", "--yes")
    ctl("drafts", "save", "ingress", "--size", 5)
    ctl("drafts", "save", "system", "--set", "metadata=token=hunter2")
    kept = [["runs"], ["history"], ["workspace", "export"]]
    before = [ctl.json(*command) for command in kept]
    keyring.reset()

    refusal = ctl.json("sync", status=1)
    assert [it["locked"] for it in refusal["accounts"]] == [False] * len(SEALED)
    assert "Sign in again" in refusal["accounts"][0]["problems"][0]["message"]
    assert ctl.json("show", "ingress")["labels"]["a"] == "b"
    for name in SEALED:
        ctl("account", "sign-in", name, "--from", yard.accounts[name]["file"])
    assert [ctl.json(*command) for command in kept] == before
    ctl("sync")
    ctl("drafts", "apply", "ingress", "--yes")
    assert yard.group("ingress")["nodes"] == 5

    # A sensitive value was sealed with the lost key too, and nothing is sent in its place.
    assert "enter it again" in ctl("drafts", "apply", "system", "--yes", status=2).stderr
    assert len(yard.writes()) == 2
