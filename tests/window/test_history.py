"""History, findings and drafts in the window, with no keyring and with the cloud down."""

from datetime import UTC, datetime

import pytest

from harness.editing import apply, edit, open_group
from harness.screens import visit
from harness.yard import Yard, only

pytestmark = only("yandex")


@pytest.fixture
def yard(yard: Yard) -> Yard:
    yard.join("yandex")
    yard.ctl("sync", "--nodes")
    return yard


def test_offline_one_can_search_go_back_compare_and_draft_and_nothing_is_sent_unreviewed(
    window, yard, ctl, sandbox
):
    sandbox.patch("ingress", {"nodeLabels": {"tier": "front"}})
    sandbox.delete(sandbox.address("ledger"))
    ctl("sync")
    sandbox.stop()
    window.launch().find("row", "ingress")

    window.find(name="Filter groups").type("label:tier=front")
    window.gone("row", "api-workers")
    window.find("row", "ingress")
    window.find(name="Filter groups").type("")
    window.find("row", "api-workers")

    history = visit(window, "History")
    news = history.find("region", "Since you last looked")
    assert "Elsewhere" in news.find("listitem", text="tier=front").text
    news.find("listitem", text="ingress").find("button", "just before this").click()
    then = history.find("table", "The fleet at that time")
    then.find("row", text="ledger").find(text="Gone", exact=True)
    history.find("textbox", "Time").type(f"{datetime.now(UTC):%F %T}")
    window.keys("Enter")
    then.gone("row", text="ledger")
    history.find("button", "Earlier").click()
    then.find("row", text="ledger")
    history.find("button", "Earlier").click()
    then.find("row", text="tier=edge → tier=front").find("button", "ingress").click()

    comparison = history.find("table", "Comparison")
    assert comparison.find("row", text="Node labels").text.split()[-2:] == [
        "tier=edge",
        "tier=front",
    ]
    history.find(text="1 difference", exact=True)
    history.find("button", "Right group").click()
    window.find("combobox", "Find a group").type("api-workers")
    window.find("option", "api-workers").click()
    scale = history.find("table", "Comparison").find("row", text="6 nodes")
    assert "4 nodes" in scale.text

    visit(window, "Fleet")
    edit(window, "ingress")
    window.find("spinbutton", "Size", exact=True).type("5")
    window.find("button", "Review 1 change")

    window.launch().find("row", "ingress")
    draft = visit(window, "Drafts").find("listitem", text="ingress")
    draft.find(text="Waiting for the cloud")
    sandbox.start()
    window.find(text="1 draft waits for your review", timeout=90)
    draft.find(text="Ready for review")
    assert sandbox.writes() == []
    assert yard.group("ingress")["nodes"] == 4

    draft.find("button", "Review", exact=True).click()
    window.find("button", "Add 1 node").await_enabled()
    assert sandbox.writes() == []
    apply(window, "Add 1 node")
    assert (len(sandbox.writes()), yard.group("ingress")["nodes"]) == (1, 5)
    visit(window, "Drafts").find("heading", "No drafts")
    visit(window, "History").find("region", "Since you last looked").find("button", "Here, run 1")
    window.find("region", "Since you last looked").gone(text="tier=front")


def test_a_finding_is_fixed_or_dismissed_and_a_deleted_group_is_drafted_again(
    window, yard, ctl, sandbox
):
    sandbox.patch("ingress", {"maintenancePolicy": {"autoRepair": False}})
    sandbox.delete(sandbox.address("system"))
    ctl("sync")
    window.launch().find("row", "ingress")

    findings = open_group(window, "legacy-reports").find("list", "Findings")
    findings.find("button", "Dismiss: Deprecated version").click()
    window.find("complementary", "Group", exact=True).gone(text="Kubernetes 1.30 is deprecated.")
    screen = visit(window, "Findings")
    screen.find("radio", "Dismissed 1").click()
    screen.find("listitem", text="legacy-reports").find("button", "Restore").click()
    screen.find("heading", "Nothing is dismissed")

    screen.find("radio", "Open").click()
    unrepaired = screen.find("region", "Auto-repair is off").find("listitem", text="ingress")
    unrepaired.find("button", "Turn on auto-repair").click()
    apply(window, "Apply 1 change")
    assert yard.group("ingress")["json"]["maintenancePolicy"]["autoRepair"]
    visit(window, "Findings").find("region", "Deprecated version")
    window.find("main").gone("listitem", text="ingress")

    visit(window, "History").find("tab", "Deleted").click()
    window.find("listitem", text="system").find("button", "Create again from this").click()
    window.find("textbox", "Name", exact=True).await_value("system")
    draft = visit(window, "Drafts").find("listitem", text="A new group")
    draft.find("button", "Discard the draft of system").click()
    window.find("dialog").find("button", "Discard", exact=True).click()
    window.find("heading", "No drafts")
