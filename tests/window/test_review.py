"""The review: its forecast, its limits, its checks, and what may happen after it."""

from harness import Element, Window, wait_until
from harness.editing import apply, edit
from harness.screens import run_page


def review(window: Window, label: str, value: int) -> Element:
    """Sets one number in the open form, reviews it and returns the checks."""
    window.find("spinbutton", label, exact=True).type(str(value))
    window.find("button", "Review 1 change").click()
    return window.find("complementary", "Checks")


def figures(window: Window, row: str) -> list[int]:
    """One row of the chart's table: now, each wave, and done."""
    text = window.find("table", "Nodes in each wave").find("row", text=row).text
    return [int(cell) for cell in text.split("\t")[1:] if cell.strip()]


def test_the_chart_follows_a_changed_limit_and_the_request_carries_it(window, clouds):
    edit(window, "api-workers")
    review(window, "RAM", 48)
    assert figures(window, "Unavailable") == [0, 3, 3, 0]
    assert figures(window, "Old") == [6, 5, 2, 0]
    assert figures(window, "New") == [0, 0, 3, 6]
    window.find(text="Cost a month")
    order = window.find("button", "Restart or replace 6 nodes")

    # While the cloud keeps the new review waiting, the old one must not be applied.
    clouds.post("faults", {"method": "GET", "path": "nodeGroups/", "when": "after", "kind": "hang"})
    extra = window.find("spinbutton", "Extra nodes at a time")
    extra.type("1")
    wait_until(lambda: figures(window, "New") == [0, 0, 2, 4, 6], "the chart to follow")
    assert order.is_disabled
    clouds.delete("faults")
    order.await_enabled()
    window.find("heading", "in 3 waves")
    assert window.focused.handle == extra.handle

    window.keys("x")
    order.await_disabled()
    window.keys("Backspace")
    apply(window, "Restart or replace 6 nodes")
    wait_until(lambda: len(clouds.writes()) == 2, "the limits and then the rollout to be sent")
    limits, rollout = (write["body"] for write in clouds.writes())
    assert limits["deployPolicy"]["maxExpansion"] == "1"
    assert rollout["nodeTemplate"]["resourcesSpec"]["memory"] == str(48 * 2**30)


def test_limits_that_may_not_hold_are_shown_beside_the_worst_case(window, clouds):
    edit(window, "api-workers")
    window.find("group", "Taint 1").find("textbox", "Value").type("other")
    window.find("button", "Review 1 change").click()
    window.find(text="The limits are not known to govern this change.")
    window.find("columnheader", "Worst case")
    assert figures(window, "Unavailable, up to") == [0, 3, 3, 0, 6]


def test_a_quota_blocks_the_end_state_and_only_warns_of_the_peak(window, clouds):
    def leave_free(cores: int) -> None:
        quota = {"account": "yc-prod", "id": "compute.instanceCores.count", "limit": used + cores}
        clouds.post("quotas", quota)
        window.find("button", "Read again").click()

    # Someone else's rollout moves the usage for as long as it lasts.
    clouds.post("clock", {"advanceSeconds": 86_400})
    wait_until(lambda: not clouds.group("search-shards")["busy"], "the other rollout to end")
    edit(window, "api-workers")
    checks = review(window, "Size", 8)
    meter = checks.find("listitem", text="vCPU quota").find("img", "16 needed")
    used = int(meter.attribute("aria-label").split()[0].replace(",", ""))
    leave_free(15)
    assert "Blocked" in checks.find("listitem", text="Needs 16 more at peak; 15 of").text
    assert window.find("button", "Add 2 nodes").is_disabled

    window.find("button", "Back to edit").click()
    window.find("button", "Undo Scale").click()
    checks = review(window, "RAM", 48)
    assert "Warning" in checks.find("listitem", text="Needs 16 more at peak; 15 of").text
    window.find("button", "Restart or replace 6 nodes").await_enabled()
    window.find("spinbutton", "Extra nodes at a time").type("1")
    assert "Passed" in checks.find("listitem", text="Needs 8 more at peak; 15 of").text
    assert clouds.writes() == []


def test_an_earlier_run_replaces_the_guess_and_its_revert_names_what_is_lost(window, clouds):
    edit(window, "api-workers")
    review(window, "Size", 5)
    window.find(text="a guess")
    apply(window, "Remove 1 node")

    window.find("button", "Open group").click()
    window.find("complementary", "Group", exact=True).find("button", "Edit", exact=True).click()
    review(window, "Size", 4)
    window.find(text="from 1 earlier run of this group")
    assert "a guess" not in window.text
    apply(window, "Remove 1 node")

    window.find("button", "Revert").click()
    window.find("status", text="Cannot come back")
    window.find("button", "Back to edit").click()
    window.find("complementary", "Changes")
    window.find("status", text="Cannot come back")


def test_a_conflict_that_arises_after_the_review_is_resolved_and_the_change_lands(window, clouds):
    edit(window, "api-workers")
    review(window, "Size", 9)
    order = window.find("button", "Add 3 nodes")
    theirs = {"scalePolicy": {"fixedScale": {"size": "7"}}, "nodeLabels": {"theirs": "kept"}}
    clouds.patch("api-workers", theirs)
    order.click()

    run = run_page(window)
    asked = run.find("table", "Conflicts").find("row", text="size")
    assert [cell.text for cell in asked.all("cell")[1:4]] == ["6", "7", "9"]
    assert clouds.writes() == []
    run.find("button", "Review again").click()
    window.find("button", "Keep mine").click()
    window.gone("table", "Conflicts")
    apply(window, "Add 2 nodes")

    after = clouds.group("api-workers")["json"]
    assert after["scalePolicy"] == {"fixedScale": {"size": "9"}}
    assert after["nodeLabels"]["theirs"] == "kept"
    assert len(clouds.writes()) == 1


def test_workloads_that_were_not_checked_lead_to_cluster_access(window, ctl, sandbox):
    ctl.link(sandbox, "prod")
    ctl("sync")
    edit(window.launch(), "api-workers")
    checks = review(window, "RAM", 48)
    assert "Not checked" in checks.find("listitem", text="Workloads").text
    checks.find("button", "Set up prod-main").click()
    window.find("dialog", "Cluster access").find("button", "Connect").click()
    checks.find("listitem", text="Deployment core/api")
    assert not checks.all("button", "Set up")
