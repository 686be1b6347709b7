"""Changes that take more than one write: replacements, staged edits, held runs and freezes."""

from datetime import UTC, datetime, timedelta

from harness import Clouds, wait_until
from harness.editing import edit, open_group, select
from harness.screens import go_to, run_page

EVERYTHING = [{"type": "everything"}]


def labelled(clouds: Clouds, label: str) -> set[str]:
    return {group["name"] for group in clouds.get("groups") if label in str(group["json"])}


def test_a_replacement_creates_first_and_deletes_only_what_it_has_drained(window, clouds):
    edit(window, "api-workers")
    window.find("button", "Replace the group to change the mode").click()
    window.find("status", text="This group will replace api-workers")
    window.find("spinbutton", "RAM", exact=True).type("48")
    window.find("complementary", "Summary").find("button", "Review").click()

    window.find("heading", "drains api-workers, then deletes it")
    window.find("table", "Changes").find("row", text="48 GiB")
    steps = window.find("region", "Steps")
    steps.find(text="Soak for 10 min")
    window.find("spinbutton", "Soak for").type("0")
    steps.gone(text="Soak for 10 min")
    order = window.find("button", "Replace api-workers")
    assert order.is_disabled
    window.find("textbox", "to confirm").type("api-workers")
    order.click()

    run = run_page(window)
    run.find("heading", "api-workers is empty. Approve to delete it.", timeout=90)
    run.find("button", "Go back")
    run.find("table", "Nodes").find("row", text="Cordoned")
    assert [write["method"] for write in clouds.writes()] == ["POST"]
    run.find("button", "Approve").click()
    run.find("heading", "has replaced api-workers", timeout=60)

    [heir] = [it for it in clouds.get("groups") if it["name"].startswith("api-workers")]
    assert heir["name"] != "api-workers"
    assert heir["json"]["nodeTemplate"]["resourcesSpec"]["memory"] == str(48 * 2**30)
    record = clouds.get("clusters/prod-main/record")
    assert record["evictions"]
    assert record["stranded"] == record["violations"] == []


def test_a_staged_edit_waits_at_its_gate_halts_on_a_failure_and_goes_on_without_it(window, clouds):
    names = ["api-workers", "ingress", "ledger", "storefront", "sql-hosts"]
    select(window, *names).find("button", "Edit together").click()
    window.find("textbox", "Add to").type("audit=q1-2027")
    # What was typed and not entered outlives a step back.
    window.keys("Escape")
    window.find("region", "Selection").find("button", "Edit together").click()
    window.find("button", "Review 5 groups").click()

    stages = window.find("region", "Stages")
    stages.find("heading", "Canary")
    assert "It has no labels to set" in stages.find("button", text="sql-hosts").text
    window.find("checkbox", "My approval").click()
    stages.find(text="Wait for approval")
    stages.find("button", text="ingress").click()
    window.find("table", "Changes").find("row", text="audit=q1-2027")
    window.find("button", "All groups").click()
    window.find("button", "Change 4 groups").click()

    run = run_page(window)
    run.find("heading", "Batch 1 starts once you approve.")
    [canary] = labelled(clouds, "q1-2027")
    doomed = next(name for name in ("ledger", "storefront") if name != canary)
    clouds.next_operation(doomed, "fail")
    run.find("button", "Approve").click()
    run.find("button", f"Retry {doomed}")
    lanes = run.find("table", "Groups")
    wait_until(lambda: "Failed" in lanes.all("row", text=doomed)[-1].text, "the failed lane")
    lanes.find("row", text="ingress").find(text="Stopped")
    run.find("button", f"Skip {doomed}").click()

    window.find("heading", "Review", exact=True)
    window.find("button", "Apply 1 change").click()
    run_page(window).find(text="taking over from")
    run_page(window).find("heading", "Done.")
    assert labelled(clouds, "q1-2027") == set(names) - {doomed, "sql-hosts"}


def test_a_drain_before_a_deletion_names_its_blocker_and_can_be_gone_back_on(window, clouds):
    clouds.post("clusters/prod-main/budgets", {"name": "keep", "app": "api", "maxUnavailable": 0})
    open_group(window, "api-workers").find("button", "Delete").click()
    window.find("checkbox", "Cordon and drain").click()
    window.find("region", "Steps").find(text="Cordon")
    window.find("complementary", "Checks").find("listitem", text="keep")
    window.find("textbox", "to confirm").type("api-workers")
    window.find("main").find("button", "Delete").click()

    assert "keep" in run_page(window).find("heading", "is blocked by the budget").text
    run_page(window).find("button", "Go back").click()
    window.find("heading", "Uncordons the nodes of api-workers")
    window.find("button", "Uncordon").click()
    run_page(window).find("heading", "Done. The nodes take pods again.")
    assert clouds.writes() == []


def test_a_selection_parks_with_a_pause_restores_and_upgrades_irreversibly(window, clouds):
    def plan(name: str) -> None:
        go_to(window, "Fleet")
        window.find("button", "More for the selection").click()
        window.find("menuitem", name).click()

    def scales() -> list[dict]:
        return [clouds.group(name)["json"]["scalePolicy"] for name in ("ingress", "ledger")]

    before = scales()
    select(window, "ingress", "ledger")
    plan("Park")
    window.find("textbox", "to confirm").type("2")
    clouds.next_operation("ledger", "hang")
    window.find("button", "Park 2 groups").click()
    wait_until(clouds.writes, "the canary to be sent")
    run_page(window).find("button", "Pause").click()
    run_page(window).find(text="It pauses once")
    clouds.release("ledger")
    run_page(window).find("heading", "Paused.")
    assert len(clouds.writes()) == 1
    run_page(window).find("button", "Resume").click()
    run_page(window).find("heading", "2 of 2 groups done")
    assert clouds.group("ingress")["nodes"] == clouds.group("ledger")["nodes"] == 0
    plan("Restore")
    window.find("button", "Restore 2 groups").click()
    run_page(window).find("heading", "2 of 2 groups done")
    assert scales() == before
    plan("Upgrade")
    window.find("heading", "Irreversible")


def test_a_held_run_waits_for_its_window_across_a_restart(window, clouds):
    opens = datetime.now(UTC) + timedelta(hours=3)
    hours = {"days": list(range(7)), "from": opens.hour * 60, "to": (opens.hour + 1) % 24 * 60}
    nightly = {"name": "Nightly", "zone": "UTC", "hours": hours, "on": EVERYTHING}
    window.invoke("save_change_window", changeWindow=nightly)

    edit(window, "api-workers")
    window.find("spinbutton", "Size", exact=True).type("8")
    window.find("button", "Review 1 change").click()
    window.find("radio", f"In the window, {opens:%a %H}:00 UTC").click()
    window.find("status", text="nodeyardctl runs resume")
    window.find("button", "Hold: Add 2 nodes").click()
    run_page(window).find(text=f"The window is from {opens:%a %H}:00 UTC")
    assert clouds.writes() == []

    window.launch("--sandbox").find("navigation", "Main").find("button", "Activity").click()
    held = window.find("region", "Waiting for a window").find("button", "api-workers")
    held.find(text="Held")
    held.click()
    run_page(window).find("button", "Withdraw").click()
    run_page(window).find("heading", "Stopped before it was sent")
    assert window.clouds().group("api-workers")["nodes"] == 6


def test_a_freeze_yields_only_to_its_name_and_the_override_is_recorded(window, clouds):
    first, last = (f"{datetime.now(UTC) + timedelta(days):%F}" for days in (-1, 3))
    sale = {"name": "Sale week", "zone": "UTC", "from": first, "until": last, "on": EVERYTHING}
    window.invoke("save_freeze", freeze=sale)

    edit(window, "api-workers")
    window.find("spinbutton", "Size", exact=True).type("8")
    window.find("button", "Review 1 change").click()
    window.find("complementary", "Checks").find("listitem", text="Sale week")
    order, typed = window.find("button", "Add 2 nodes"), window.find("textbox", "to override")
    typed.type("Sale")
    window.keys("Enter")
    assert order.is_disabled
    assert clouds.writes() == []

    typed.type("Sale week")
    order.click()
    run_page(window).find(text="You overrode the freeze Sale week")
    wait_until(lambda: clouds.group("api-workers")["nodes"] == 8, "the group to grow")
