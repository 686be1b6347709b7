"""Searching, saved views, capacity, exports and handing over, with the cloud down."""

import csv
import json

import pytest

from harness import Ctl, Sandbox, Window, wait_until
from harness.keyboard import palette
from harness.screens import go_to, name_file, save_as, shows
from harness.states import write_state

# Someone else's rollout would leave other nodes in the cache each time.
pytestmark = pytest.mark.sandbox(speed=0)


@pytest.fixture
def offline(window: Window, ctl: Ctl, sandbox: Sandbox) -> Window:
    """The window on the cached groups and nodes of `yc-prod`, whose `system` is named oddly."""
    ctl.link(sandbox, "yc-prod")
    sandbox.patch("system", {"name": "=Система"})
    ctl("sync", "--nodes")
    sandbox.stop()
    window.launch().find("grid", "Groups")
    return window


def test_a_query_is_completed_corrected_saved_and_exported(offline: Window, ctl: Ctl, tmp_path):
    field = offline.find("combobox", "Filter groups")
    field.type("clu")
    offline.find("option", "cluster:")
    # A suggestion is not taken until the list has caught up with the last letter.
    wait_until(lambda: offline.keys("Tab") or field.value == "cluster:", "the key to be taken")
    offline.keys(*"MAI")
    offline.find("option", "prod-main")
    offline.gone("option", "prod-payments")
    offline.keys("Down")
    wait_until(lambda: offline.keys("Enter") or not offline.all("option"), "the value to be taken")
    offline.find("button", "Remove Cluster is prod-main")

    field.type("ram>lots СИСТ")
    offline.find("alert", '"lots" is not a size')
    assert offline.run("return document.querySelector('main u').textContent") == "ram>lots"
    shows(offline, "=Система")

    node = ctl.json("show", "ingress")["nodeList"][0]["name"]
    field.type(node)
    offline.find("row", "ingress").find(text=node)
    nodes = sum(row["nodes"] for row in ctl.json("list"))
    offline.find(text=f"{nodes} of {nodes} nodes known")

    field.type("nodes<=4 scale:fixed")
    offline.keys("Enter")
    offline.find("button", "Remove Nodes ≤ 4")
    offline.find("button", "Views").click()
    offline.find("menuitem", "Save this view").click()
    offline.find("textbox", "Name").type("small")
    offline.keys("Enter")
    offline.gone("dialog")
    assert len(ctl.json("list", "--view", "small")) == 2

    offline.find("button", "Groups").click()
    offline.find("row", "ledger")
    palette(offline, "the view small")
    shows(offline, "=Система", "ingress")
    offline.find("button", "Views: small")

    for name, file in [("CSV", tmp_path / "fleet.csv"), ("JSON", tmp_path / "fleet.json")]:
        offline.find("button", "Export the table").click()
        offline.find("menuitem", name).click()
        name_file(offline, file)
        offline.find(text=f"Exported 2 groups to {file}")
    with (tmp_path / "fleet.csv").open(encoding="utf-8-sig") as file:
        assert [row["name"] for row in csv.DictReader(file)] == ["'=Система", "ingress"]
    assert json.loads((tmp_path / "fleet.json").read_text())[0]["name"] == "=Система"


def test_rows_follow_dismissed_findings_and_linked_states(offline: Window, ctl: Ctl, tmp_path):
    count = len(ctl.json("list", "needs:attention"))
    offline.find("button", "Need attention", text=f"{count} groups").click()
    offline.find("row", "payments-api")
    ctl("findings", "dismiss", "degraded", "payments-api")
    offline.gone("row", "payments-api")
    offline.find("button", "Need attention", text=f"{count - 1} group").click()

    books = {"yandex_kubernetes_node_group.books": {"id": ctl.json("show", "ledger")["id"]}}
    state = write_state(tmp_path / "terraform.tfstate", books)
    ctl("link", "add", state)
    offline.find("combobox", "Filter groups").type("managed:terraform")
    shows(offline, "ledger")
    offline.find("row", "ledger").find("img", "yandex_kubernetes_node_group.books")


def test_capacity_is_exported_and_opened_and_a_workspace_is_merged(offline: Window, ctl, tmp_path):
    offline.keys("Ctrl+4")
    offline.find("heading", "Capacity")
    offline.find("status", text="yc-prod: offline")
    offline.find("radio", "Cluster").click()
    offline.find("region", "Totals").find("button", "vCPU").click()
    offline.find("img", "vCPU by cluster")
    row = offline.find("table", "Capacity").find("row", "prod-main")
    vcpu = ctl.json("capacity", "cluster:prod-main")["total"]["vcpu"]
    assert [cell.text for cell in row.all("cell")][3:5] == [
        f"{vcpu[when]['known']:,.0f}" for when in ["now", "max"]
    ]
    offline.find("button", "Export").click()
    name_file(offline, totals := tmp_path / "capacity.csv")
    offline.find(text=f"Exported the totals to {totals}")
    with totals.open(encoding="utf-8-sig") as file:
        exported = {it["name"]: it for it in csv.DictReader(file)}
    assert list(exported) == ["prod-search", "prod-main", "prod-payments"]
    assert float(exported["prod-main"]["vcpu_max"]) == vcpu["max"]["known"]
    row.find("button").click()
    offline.find(text="5 of 11 groups")

    file = tmp_path / "team.json"
    palette(offline, "export the workspace")
    theirs = json.loads(save_as(offline, file).replace("yc-prod", "prod"))
    theirs["views"] = [{"name": "all of prod", "query": "account:prod"}]
    theirs["accounts"][0]["scopes"] += [{"id": "b1gother", "name": "other"}]
    theirs["accounts"] += [
        {"name": "corp", "cloud": "google", "scopes": [{"id": "p"}], "clusters": []}
    ]
    file.write_text(json.dumps(theirs))

    go_to(offline, "Accounts")
    offline.find("button", "Workspace").click()
    offline.find("menuitem", "Merge").click()
    name_file(offline, file)
    offline.find("combobox", "Your account for prod", text="yc-prod")
    offline.find("region", "New").find(text="all of prod")
    assert ctl.json("view", "list") == []
    offline.find("dialog").find("button", "Merge").click()
    offline.find("button", "Forget corp").click()
    wait_until(lambda: not ctl.json("workspace", "waiting"), "the account to be forgotten")
    assert ctl.json("view", "list")[0]["query"] == "account:yc-prod"
    assert ctl.json("workspace", "export")["accounts"][0]["scopes"][1]["id"] == "b1gother"
