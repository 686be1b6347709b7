"""Browsing the fleet and its groups in the real window."""

import pytest

from harness import Ctl, Element, Sandbox, Window, wait_until
from harness.keyboard import palette
from harness.screens import names, shows

MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'


@pytest.fixture
def fleet(window: Window, ctl: Ctl, sandbox: Sandbox) -> Window:
    """The window on the groups of `yc-prod`."""
    ctl.link(sandbox, "yc-prod")
    window.launch().find("grid", "Groups")
    return window


def open_group(window: Window, name: str) -> Element:
    window.find("gridcell", name).click()
    panel = window.find("complementary", "Group")
    panel.find("heading", name)
    return panel


def test_filters_narrow_the_fleet_and_a_mistake_keeps_the_last_rows(fleet: Window):
    fleet.find("row", "payments-api").find(text="5/6")
    fleet.find("button", "Need attention").click()
    fleet.gone("row", "api-workers")
    fleet.find("row", "payments-api").find(text="Attention")
    fleet.find("button", "Remove Needs attention").click()

    field = fleet.find("combobox", "Filter groups")
    field.type("cluster:prod-payments ")
    shows(fleet, "ledger", "legacy-reports", "payments-api")
    fleet.keys(*"colour")
    fleet.find("heading", "No group matches")
    fleet.keys(*"=red")
    fleet.find("alert", 'There is no filter "colour"')
    shows(fleet, "ledger", "legacy-reports", "payments-api")
    fleet.find("button", "Name").click()
    shows(fleet, "payments-api", "legacy-reports", "ledger")

    field.type("no-such-group")
    fleet.find("button", "Clear the filter").click()
    fleet.find("button", "Add a filter").click()
    fleet.find("option", "Cluster").click()
    fleet.find("radio", "is not").click()
    fleet.find("option", "prod-main").click()
    fleet.find(text="Cluster is not prod-main")
    fleet.find(text="6 of 11 groups")


def test_the_keyboard_alone_finds_selects_and_opens_groups(fleet: Window):
    fleet.find("row", "api-workers")
    fleet.keys("/", *"main", "Enter")
    shows(fleet, "api-workers", "batch-spot", "gpu-inference", "ingress", "system")
    wait_until(lambda: fleet.focused.attribute("role") == "grid", "the table to take the focus")
    fleet.keys("x", "j", "j", "Shift+Down")
    fleet.find(text="3 selected")
    assert fleet.find("row", "batch-spot").attribute("aria-selected") == "false"

    fleet.keys("End", "Enter")
    fleet.find("complementary", "Group").find("heading", "system")
    fleet.keys("Escape")
    fleet.gone("complementary", "Group")
    fleet.keys("Escape")
    fleet.gone(text="3 selected")
    fleet.keys("Escape", "Shift+/")
    fleet.find("dialog", "Shortcuts")
    fleet.keys("Escape")
    fleet.gone("dialog")

    palette(fleet, "ledger")
    fleet.find("complementary", "Group").find("heading", "ledger")
    palette(fleet, "edit")
    fleet.gone("grid", "Groups")
    fleet.find("main").find(text="ledger")


def test_a_group_follows_its_cloud_until_it_is_deleted(fleet: Window, sandbox: Sandbox):
    panel = open_group(fleet, "api-workers")
    panel.find(text="6 of 6 nodes ready")
    assert "yc-prod" in panel.text
    assert "prod-main" in panel.text

    change = {"description": MARKUP, "scalePolicy": {"fixedScale": {"size": "9"}}}
    sandbox.patch("api-workers", change)
    fleet.find("row", "api-workers").find(text="9/9", timeout=60)
    panel.find(text=MARKUP)
    panel.find("tab", "History").click()
    panel.find("list", "History").find(text=MARKUP)
    assert fleet.run("return document.querySelectorAll('aside :is(img, b)').length") == 0

    panel.find("tab", "Nodes").click()
    panel.find("list", "Nodes").await_count(9, "listitem")
    panel.find("tab", "Activity").click()
    panel.find("button", "Create node group")
    panel.find("tab", "JSON").click()
    panel.find(text='"size": "9"')

    sandbox.delete(sandbox.address("api-workers"))
    fleet.find("button", "Sync now").click()
    panel.find("heading", "api-workers is gone")
    fleet.gone("row", "api-workers")


def test_a_sensitive_value_shows_only_while_it_is_asked_for(fleet: Window, sandbox: Sandbox):
    metadata = {"nodeTemplate": {"metadata": {"user-data": "open-sesame"}}}
    sandbox.patch("api-workers", metadata)
    panel = open_group(fleet, "api-workers")
    reveal = panel.find("button", "Reveal Metadata user-data")
    assert "open-sesame" not in panel.text
    reveal.click()
    panel.find(text="open-sesame")

    open_group(fleet, "ingress")
    open_group(fleet, "api-workers")
    panel.find("button", "Reveal Metadata")
    assert "open-sesame" not in panel.text


def test_rows_stay_when_a_group_is_malformed_or_the_cloud_is_away(fleet: Window, sandbox: Sandbox):
    wait_until(lambda: len(names(fleet)) == 11, "every row")
    before = names(fleet)
    sandbox.patch("ingress", {"scalePolicy": "nonsense"})
    fleet.find("button", "Sync now").click()
    assert "ingress" in fleet.find("status", "partly synced").text
    fleet.find("row", "ingress").find(text="old")
    assert not fleet.find("row", "ledger").all(text="old")

    sandbox.stop()
    fleet.find("button", "Sync now").click()
    fleet.find("status", "offline").find("button", "Retry")
    fleet.find("row", "ledger").find(text="old")
    assert names(fleet) == before


@pytest.mark.sandbox("--groups", "600", "--only", "yandex")
def test_the_table_is_kept_across_screens_but_not_across_fleets(fleet: Window):
    fleet.find("button", "Columns").click()
    fleet.find("menuitemcheckbox", "Zone").click()
    fleet.keys("Escape")
    fleet.gone("menu")
    fleet.find("combobox", "Filter groups").type("yc-prod")
    fleet.keys("Enter")
    wait_until(lambda: fleet.focused.attribute("role") == "grid", "the table to take the focus")
    top = wait_until(lambda: names(fleet), "the first rows")[0]
    fleet.keys(*["PageDown"] * 6, "Shift+PageDown")
    count = fleet.find("status", "selected").text
    wait_until(lambda: not fleet.run("return document.querySelector('[aria-busy]')"), "the rows")
    wait_until(lambda: names(fleet)[:1] not in ([], [top]), "the table to scroll")
    rows = names(fleet)

    fleet.find("button", "Activity").click()
    fleet.gone("grid", "Groups")
    fleet.find("button", "Fleet").click()
    shows(fleet, *rows)
    fleet.find("combobox", "Filter groups").await_value("yc-prod")
    assert fleet.find("status", "selected").text == count

    palette(fleet, "enter the sandbox")
    fleet.find("region", "Sandbox fleet")
    fleet.find("row", "api-workers")
    fleet.find("combobox", "Filter groups").await_value("")
    assert not fleet.all("region", "Selection")
    fleet.find("columnheader", "Version")
    assert not fleet.all("columnheader", "Zone")
