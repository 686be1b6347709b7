"""The maintenance calendar, on the sandbox's default fleet and in Moscow's time."""

import re
from pathlib import Path

import pytest

from harness import Clouds, Element, Sandbox, Window, wait_until
from harness.editing import apply, edit, select
from harness.keyboard import dismiss
from harness.screens import go_to, save_as
from harness.week import drag, drop, keep_within_one_week, landing, settled
from harness.yard import only

TO = "\N{EN DASH}"


@pytest.fixture(autouse=True)
def _one_week() -> None:
    keep_within_one_week("Europe/Moscow", "UTC")


@pytest.fixture
def clouds(window: Window) -> Clouds:
    return window.launch_sandbox(speed=2000, zone="Europe/Moscow")


def open_calendar(window: Window, query: str) -> Element:
    go_to(window, "Calendar")
    window.find("radio", "Blocks")
    window.find(name="Filter groups").type(query)
    window.keys("Enter")
    window.find("region", "Week")
    window.find("main").gone("button", "search-shards, ")
    return settled(window)


def step_to(window: Window, name: str) -> None:
    def arrived() -> bool:
        window.keys("j")
        return (window.focused.attribute("aria-label") or "").startswith(name)

    wait_until(arrived, name)


def policy(clouds: Clouds, group: str) -> dict:
    return clouds.group(group)["json"]["maintenancePolicy"]


def weekly(day: str, start: dict, hours: float) -> dict:
    slot = {"days": [day], "startTime": start, "duration": f"{hours * 3600:.0f}s"}
    return {"weeklyMaintenanceWindow": {"daysOfWeek": [slot]}}


def look_of(shelf: Element) -> tuple[str, str]:
    """Its icon, and its colours and border."""
    script = """
        const { color, backgroundColor, borderTopStyle } = getComputedStyle(arguments[0]);
        const icon = arguments[0].querySelector("svg").innerHTML;
        return [icon, [color, backgroundColor, borderTopStyle].join()];
    """
    return tuple(shelf.ask(script))


@only("yandex")
def test_any_time_no_maintenance_and_not_loaded_look_different(window, yard, sandbox: Sandbox):
    unknown = {"weeklyMaintenanceWindow": None, "lunarMaintenanceWindow": {"phase": "FULL"}}
    sandbox.patch("system", {"maintenancePolicy": {"maintenanceWindow": unknown}})
    sandbox.patch("ingress", {"maintenancePolicy": {"autoUpgrade": False}})
    yard.join("yandex")
    open_calendar(window.launch(), "cluster:prod-main")

    shelved = {
        "Any time": "batch-spot",
        "No automatic maintenance": "ingress",
        "Not loaded": "system",
    }
    shelves = [window.find("button", f"{label} 1", exact=True) for label in shelved]
    for theme in ("dark", "light"):
        window.wear(theme)
        icons, paints = zip(*map(look_of, shelves), strict=True)
        assert len(set(icons)) == len(set(paints)) == 3

    for shelf, (label, group) in zip(shelves, shelved.items(), strict=True):
        shelf.click()
        listed = window.find("dialog", label)
        listed.find("button", group, exact=True)
        # A window that could not be read is not offered for overwriting.
        assert bool(listed.all("button", "Set a window")) == (label != "Not loaded")
        dismiss(window)
    window.find(text="without 1 unknown group")
    window.find("radio", "Lanes").click()
    window.find("group", "prod-main").find(text="1 any time · 1 not loaded")


def test_a_selection_is_checked_against_working_hours_and_dragged_in_its_lane(window, clouds):
    select(window, "api-workers").find("button", "Show in the calendar").click()
    window.find("button", "Remove 1 selected group")
    week = settled(window)
    week.find("button", "api-workers")
    assert not week.all("button", "ingress")

    problem = {"role": "listitem", "text": "Window in working hours"}
    window.find("listitem", text="overlap")
    assert not window.all(**problem)
    window.find("button", "More", exact=True).click()
    window.find("menuitem", "Working hours").click()
    dialog = window.find("dialog", "Working hours")
    dialog.find("textbox", "From").type("early")
    dialog.find("alert", text="HH:MM")
    dialog.find("textbox", "From").type("03:00")
    dialog.find("button", "Save").click()
    wait_until(lambda: "api-workers" in window.find(**problem).text, "the group to be named")

    window.find("radio", "Lanes").click()
    lane = window.find("group", "prod-main")
    lane.find("button", f"api-workers, Thu 00:00{TO}04:00")
    drag(lane, "Thu 02:00", "Sat 12:00")
    # A pixel of a lane is a quarter of an hour, so the hand is only so exact.
    start = re.search(r"Sat (09:30|10:00|10:30)", landing(window, "Sat ").text)[0]
    drop(window)
    lane.find("button", f"api-workers, {start}")
    window.find("button", "Review 1 window")
    window.gone(**problem)
    assert clouds.writes() == []


def test_a_window_dragged_to_monday_in_moscow_reaches_the_cloud_as_sunday_in_utc(window: Window):
    clouds = window.launch_sandbox(speed=2000)
    before = policy(clouds, "api-workers")
    assert (before["autoUpgrade"], before["autoRepair"]) == (True, True)
    week = open_calendar(window, "cluster:prod-main")
    week.find("button", f"api-workers, Wed 21:00{TO}01:00 UTC")
    window.find("button", "Time zone").click()
    window.find("combobox", "Find a time zone").type("moscow")
    window.find("option", "Europe/Moscow").click()
    week.find("button", f"api-workers, Thu 00:00{TO}04:00 MSK")

    # The lower edge of ingress's window; Escape then leaves it as it was.
    drag(week, "Thu 04:53", "Thu 06:53")
    landing(window, f"Thu 02:00{TO}07:00")
    window.keys("Escape")
    drop(window)
    window.gone("status", "Where it lands")

    drag(week, "Thu 01:00", "Mon 02:30")
    assert f"Sun 22:30{TO}02:30 UTC" in landing(window, f"Mon 01:30{TO}05:30 MSK").text
    drop(window)
    week.find("button", f"api-workers, Mon 01:30{TO}05:30 MSK, Maintenance window, drafted")
    week.find(text=f"was 00:00{TO}04:00")
    assert clouds.writes() == []
    window.find("button", "Review 1 window").click()
    apply(window, "Apply 1 change")

    moved = weekly("SUNDAY", {"hours": 22, "minutes": 30}, 4)
    assert policy(clouds, "api-workers") == before | {"maintenanceWindow": moved}
    assert len(clouds.writes()) == 1


def test_the_keyboard_resizes_a_window_and_moves_several_at_once(window: Window, clouds: Clouds):
    week = open_calendar(window, "cluster:prod-main")
    step_to(window, "api-workers, Thu")
    window.keys("Shift+Down", "Shift+Down")
    landing(window, f"Thu 00:00{TO}04:30")
    window.keys("Enter")
    week.find("button", f"api-workers, Thu 00:00{TO}04:30")
    settled(window)

    window.keys("x")
    step_to(window, "ingress, Thu")
    window.keys("x", "Right", "Down")
    assert "2 windows" in landing(window, "Fri 02:15").text
    window.keys("Enter")
    week.find("button", f"api-workers, Fri 00:15{TO}04:45")
    window.find("button", "Review 2 windows")
    window.keys("Ctrl+Enter")
    apply(window, "Change 2 groups")

    def kept() -> list[dict]:
        return [policy(clouds, name)["maintenanceWindow"] for name in ("api-workers", "ingress")]

    moved = [
        weekly("THURSDAY", {"hours": 21, "minutes": 15}, 4.5),
        weekly("THURSDAY", {"hours": 23, "minutes": 15}, 3),
    ]
    wait_until(lambda: kept() == moved, "both windows to reach the cloud")


def test_a_clusters_window_names_its_groups_and_a_fixed_one_offers_a_replacement(window, clouds):
    week = open_calendar(window, "cluster:analytics")
    week.find("button", "analytics").click()
    window.keys("Down")
    affected = landing(window, "Affects 2 groups").text
    assert all(clouds.group(name)["id"][:8] in affected for name in ("etl", "spark"))
    window.keys("Enter")
    settled(window)
    window.find("region", "Drafted windows").find("button", "Discard").click()
    window.gone("region", "Drafted windows")

    window.find("button", "Remove Cluster").click()
    window.find("button", "No automatic maintenance").click()
    window.find("dialog", "No automatic maintenance").find("button", "storefront")
    dismiss(window)
    week = open_calendar(window, "provider:sole_tenant")
    window.find("tab", "Next").click()
    window.find("listitem", text="sql-hosts").find("img", "Announced maintenance")
    week.find("button", "licence-hosts, Thu")
    drag(week, "Thu 07:30", "Thu 18:30")
    assert "Needs a new group" in landing(window, f"Snapped to Thu 19:00{TO}23:00").text
    drop(window)
    window.find("dialog", "needs a new group").find("button", "Plan a replacement").click()
    window.find("group", "Window", exact=True).find(text=f"Your time: 19:00{TO}23:00")
    assert clouds.writes() == []


def test_a_problem_is_dismissed_brought_back_and_fixed(window: Window, clouds: Clouds):
    week = open_calendar(window, "cluster:prod-main")
    ingress = week.find("button", "ingress")
    wait_until(lambda: "has a problem" in ingress.attribute("aria-label"), "the problem's mark")
    window.find("button", "Any time 1")
    overlap = {"role": "listitem", "text": "overlap"}
    window.find(**overlap).find("button", "Dismiss").click()
    window.gone(**overlap)
    window.find("combobox", "Show").click()
    window.find("option", "Dismissed").click()
    window.find("button", "Bring back").click()
    window.find(text="There are none of these")
    window.find("combobox", "Show").click()
    window.find("option", "All problems").click()

    window.find(**overlap).find("button", "Move").click()
    apply(window, "Apply 1 change")
    assert len(clouds.writes()) == 1
    go_to(window, "Calendar")
    window.find("listitem", text="batch-spot")
    window.find("region", "Week").find("button", "MSK, Run")
    window.gone(**overlap)


def test_stagger_says_what_to_relax_and_then_parts_the_windows(window: Window, clouds: Clouds):
    open_calendar(window, "name:api-workers,ingress")
    window.find("button", "Stagger").click()
    dialog = window.find("dialog", "Stagger")
    for day in ("Mon", "Tue", "Wed", "Fri", "Sat", "Sun"):
        dialog.find("button", day, exact=True).click()
    dialog.find("textbox", "To").type("05:00")
    dialog.find("button", "2 at once")

    dialog.find("textbox", "To").type("07:00")
    moves = dialog.find("table", "Moves")
    moves.find("row", text="ingress").find(text=f"Thu 04:00{TO}07:00")
    dialog.find(text="Before Up to 2 at once")
    dialog.find(text="After Up to 1 at once")
    dialog.find("button", "Review 1 change").click()
    apply(window, "Apply 1 change")
    assert policy(clouds, "ingress")["maintenanceWindow"] == weekly("THURSDAY", {"hours": 1}, 3)


def test_protected_dates_are_frozen_and_keep_the_plan_that_restores_them(window, clouds):
    week = open_calendar(window, "cluster:prod-main,prod-payments")
    week.find("button", "Cluster's own window, read-only")
    window.keys("]")
    window.gone(text="Now ")
    settled(window)
    window.find("button", "More", exact=True).click()
    window.find("menuitem", "Protect these dates").click()
    dialog = window.find("dialog", "Protect these dates")
    dialog.find(text="governs only Nodeyard's runs")
    dialog.find("textbox", "Name").type("Sale week")
    dialog.find("region", "What can still happen").find(text="Selectel's daily window")
    until = dialog.find("textbox", "Until")
    sunday = wait_until(lambda: until.value, "the last day")
    until.type("soon")
    dialog.find("alert", text="soon")
    until.type(sunday)
    dialog.find("button", "Add a group, cluster or account").click()
    window.find("combobox", "Find by name").type("api-workers")
    window.find("option", "group api-workers").click()
    dialog.find(text="off for 1 resource")
    dialog.find("button", "Freeze and review").click()
    apply(window, "Apply 1 change")
    assert not policy(clouds, "api-workers").get("autoUpgrade")

    go_to(window, "Calendar")
    window.find("button", "Freeze Sale week")
    window.find("listitem", text="Restore after Sale week").find("button", "Review").click()
    apply(window, "Apply 1 change")
    assert policy(clouds, "api-workers")["autoUpgrade"]


def test_a_cloud_without_windows_gets_a_change_window(window, clouds, tmp_path: Path):
    week = open_calendar(window, "cluster:shop-web")
    drag(week, "Wed 10:00", "Wed 13:00")
    drop(window)
    dialog = window.find("dialog", "New window")
    dialog.find("button", "Add a group").click()
    window.find("combobox", "Find by name").type("storefront")
    window.find("option", "storefront").click()
    landing(window, f"Wed 10:00{TO}13:00")
    dialog.find("button", "Add the window").click()
    week.find("button", f"Wed 10:00{TO}13:00 MSK, Change window").click()
    window.find("region", "Selection").find(text="governs only Nodeyard's runs")
    window.keys("Delete")
    week.gone("button", "Change window")
    window.find("status", text="Deleted").find("button", "Undo").click()

    window.find("tab", "Schedule").click()
    window.find("region", "Change windows").find("button", "Edit").click()
    dialog = window.find("dialog", "Change window")
    dialog.find("textbox", "To").type("14:30")
    dialog.find("button", "Save").click()
    window.find("radio", "Lanes").click()
    window.find("group", "shop-web").find("button", f"Wed 10:00{TO}14:30")
    window.find("tab", "Next").click()
    window.find("list", "Next occurrences").find(text=f"07:00{TO}11:30 UTC")

    window.find("button", "Export").click()
    assert "storefront" in save_as(window, tmp_path / "maintenance.ics")
    window.find("status", text="Exported")
    assert clouds.writes() == []


def test_the_form_edits_its_window_on_the_same_grid(window: Window, clouds: Clouds):
    changes = edit(window, "api-workers")
    window.find("navigation", "Sections").find("button", "Maintenance").click()
    field = window.find("group", "Window", exact=True)
    week = field.find("region", "Week")
    week.find("button", "api-workers")
    week.ask("arguments[0].scrollIntoView({block: 'center'})")
    drag(week, "Thu 02:00", "Mon 03:30")
    landing(window, "Mon 01:30")
    drop(window)
    field.find("textbox", "Start").await_value("22:30")
    changes.find(text="Sun 22:30")

    field.find("spinbutton", "Length").type("2")
    week.find("button", f"api-workers, Mon 01:30{TO}03:30")
