"""Editing a group: the form, quick scale, the review and the run that follows."""

import pytest

from harness import Clouds, Element, Window, wait_until
from harness.editing import apply, edit, open_group
from harness.screens import go_to, run_page


@pytest.fixture
def clouds(window: Window) -> Clouds:
    return window.launch_sandbox(zone="Asia/Tokyo")


def add_taint(window: Window, key: str, value: str) -> Element:
    window.find("button", "Add taint").click()
    row = window.find("group", "Taint 2")
    row.find("textbox", "Key").type(key)
    row.find("textbox", "Value").type(value)
    return row


def field(window: Window, section: str, label: str) -> Element:
    window.find("navigation", "Sections").find("button", section).click()
    return window.find("group", label, exact=True)


def paste(box: Element, text: str) -> None:
    """WebDriver has no clipboard, and would press Tab and Enter for what a spreadsheet copies."""
    box.click()
    box.ask(
        """const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", arguments[1]);
        const init = {clipboardData, bubbles: true, cancelable: true};
        arguments[0].dispatchEvent(new ClipboardEvent("paste", init));""",
        text,
    )


def test_an_edit_is_reviewed_sent_once_and_watched_until_it_reads_back(window, clouds):
    clouds.post("clock", {"speed": 0})
    before = clouds.group("api-workers")["json"]
    changes = edit(window, "api-workers")
    window.find("spinbutton", "Size").type("9")
    # On its way, this key spells out that of the taint which the group already has.
    key = before["nodeTaints"][0]["key"] + "-to"
    add_taint(window, key, "high")
    window.find("spinbutton", "RAM").type("48")
    changes.find("button", "Review 3 changes").click()

    window.find("heading", "recreates 6 nodes and adds 3 nodes; all may be down at once")
    window.find("table", "Changes").find("row", text=f"{key}=high:NoSchedule")
    order = window.find("button", "Recreate 6 nodes")
    assert order.is_disabled
    window.find("textbox", "to confirm").type("api-workers")
    assert clouds.writes() == []
    order.click()

    run = run_page(window)
    wait_until(clouds.writes, "the write")

    # The clock stands still, so each state lasts until the window has shown it.
    nodes = run.find("table", "Nodes")
    nodes.await_count(6, "cell", text="Stopping")
    clouds.post("clock", {"advanceSeconds": 45})
    nodes.await_count(9, "cell", text="Starting")
    nodes.await_count(6, "cell", text="Removed")
    assert not run.all(text="Done", exact=True)
    clouds.post("clock", {"speed": 1000})
    run.find(text="Done", exact=True, timeout=60)
    nodes.await_count(9, "cell", text="Ready")

    after = clouds.group("api-workers")["json"]
    assert after["scalePolicy"] == {"fixedScale": {"size": "9"}}
    assert after["nodeTemplate"]["resourcesSpec"]["memory"] == str(48 * 2**30)
    added = {"key": key, "value": "high", "effect": "NO_SCHEDULE"}
    assert sorted(after["nodeTaints"], key=lambda it: it["key"]) == [*before["nodeTaints"], added]
    assert len(clouds.writes()) == 1

    run.find("button", "Open group").click()
    group = window.find("complementary", "Group", exact=True)
    group.find(text=f"{key}=high:NoSchedule")
    group.find("button", "Edit", exact=True).click()
    window.find("heading", "No changes")
    window.find("spinbutton", "Size").await_value("9")
    window.find("spinbutton", "RAM").await_value("48")


def test_a_selectel_group_is_resized_through_scale(window, clouds):
    clouds.post("clock", {"speed": 1000})
    etl = clouds.group("etl")
    open_group(window, etl["id"][:8]).find("button", "Scale").click()
    scale = window.find("dialog")
    scale.find("button", "Increase").click()
    scale.find(text="Adds 1 node; the group will have 4.")
    scale.find("button", "Review 1 change").click()
    window.find("button", "Add 1 node").click()

    run_page(window).find(text="Done", exact=True, timeout=60)
    assert len(clouds.group("etl")["json"]["nodes"]) == 4
    assert [write["path"].endswith(f"{etl['id']}/resize") for write in clouds.writes()] == [True]


def test_a_draft_survives_escape_and_a_crash(window, clouds):
    edit(window, "api-workers")
    window.find("spinbutton", "RAM").type("48")
    window.find("textbox", "Add to Node labels").type("never=entered")
    window.keys("Escape")
    window.find("complementary", "Group", exact=True).find("button", "Edit").click()
    window.find("heading", "2 changes")
    window.kill()

    window.launch_sandbox()
    edit(window, "api-workers").find(text="never=entered")
    window.find("spinbutton", "RAM").await_value("48")


def test_bad_input_is_shown_by_its_field_and_blocks_review(window, clouds):
    changes = edit(window, "api-workers")
    review = changes.find("button", "Review")

    def blocks(label: str, error: str) -> None:
        window.find("group", label, exact=True).find("alert", text=error)
        window.keys("Ctrl+Enter")
        changes.find(text=f"Correct {label} first.")
        assert review.is_disabled

    ram = window.find("spinbutton", "RAM")
    ram.type("47")
    blocks("RAM", "GiB")
    ram.type("48x")
    blocks("RAM", "Enter a number.")
    ram.type("48")

    labels = window.find("textbox", "Add to Node labels")
    labels.type("fine=yes oops")
    window.keys("Enter")
    blocks("Node labels", '"oops"')
    assert labels.value == "fine=yes oops"
    labels.type("")

    taken = clouds.group("api-workers")["json"]["nodeTaints"][0]["key"]
    row = add_taint(window, taken, "other")
    blocks("Taints", "Another taint has the key")
    row.find("button", "Remove taint").click()

    changes.find("button", "Review 1 change").click()
    window.find("table", "Changes").find("row", text="48 GiB")


def test_conflicts_are_resolved_and_other_peoples_keys_are_kept(window, clouds):
    clouds.post("clock", {"speed": 1000})
    edit(window, "api-workers")
    window.find("spinbutton", "Size").type("9")
    window.find("textbox", "Add to Node labels").type("owner=me")
    window.keys("Enter")
    window.find("heading", "2 changes")
    labels = {"owner": "them", "theirs": "kept"}
    clouds.patch(
        "api-workers", {"scalePolicy": {"fixedScale": {"size": "7"}}, "nodeLabels": labels}
    )
    window.keys("Ctrl+Enter")

    window.find("complementary", "Checks").find("heading", "Changed by someone else")
    assert window.find("button", "Add 2 nodes").is_disabled
    conflicts = window.find("table", "Conflicts")
    size = conflicts.find("row", text="size")
    assert [cell.text for cell in size.all("cell")[1:4]] == ["6", "7", "9"]
    size.find("button", "Take theirs").click()
    conflicts.gone("row", text="size")
    conflicts.find("button", "Keep mine").click()
    window.find("button", "Apply 1 change").click()

    run_page(window).find(text="Done", exact=True, timeout=60)
    after = clouds.group("api-workers")["json"]
    assert after["scalePolicy"] == {"fixedScale": {"size": "7"}}
    assert after["nodeLabels"].items() >= {"owner": "me", "theirs": "kept"}.items()


def test_opening_and_reviewing_sends_nothing(window, clouds):
    changes = edit(window, "api-workers")
    window.keys("Ctrl+Enter")
    changes.find(text="Nothing has been changed yet.")

    window.find("spinbutton", "Size").type("9")
    window.keys("Ctrl+Enter")
    window.find(text="Read from the cloud at")
    window.keys("Ctrl+Enter", "Enter")
    window.find("button", "Back to edit").click()
    window.find("button", "Discard all").click()
    window.find("button", "Discard draft").click()
    window.find("heading", "No changes")
    window.find("spinbutton", "Size").await_value("6")
    assert clouds.writes() == []


def test_a_yandex_window_interface_and_secret_reach_the_cloud(window, clouds):
    clouds.post("clock", {"speed": 2000})
    clouds.patch("api-workers", {"nodeTemplate": {"metadata": {"token": "old-7f3a9c"}}})
    changes = edit(window, "api-workers")

    when = field(window, "Maintenance", "Window")
    when.find("button", "Sun").click()
    when.find("button", "Wed").click()
    when.find("textbox", "Start").type("22:30")
    when.find("spinbutton", "Length").type("2.5")
    when.find(text="Your time: Mon 07:30\N{EN DASH}10:00")

    interfaces = field(window, "Placement", "Network interfaces")
    interfaces.find("button", "Add row").click()
    interfaces.find("alert", text="Row 2 needs a value for Subnets.")
    interfaces.find("button", "Remove row 2").click()
    interfaces.find("combobox", "Security groups").click()
    window.find("option").click()
    window.keys("Escape")
    changes.find(text="Network interfaces")

    metadata = field(window, "Advanced", "Metadata")
    reveal = metadata.find("button", "Reveal token")
    assert "old-7f3a9c" not in window.text
    reveal.click()
    metadata.find("button", "Edit token").click()
    value = metadata.find("textbox", "Value of token")
    assert value.value == "old-7f3a9c"
    value.type("new-51be02")
    window.keys("Enter", *"two")

    go_to(window, "Activity")
    window.find("dialog", "Leave text behind?").find("button", "Keep editing").click()
    window.gone("dialog")
    metadata.find("button", "Save to draft").click()
    metadata.gone("textbox")
    assert "new-51be02" not in window.text

    before = clouds.group("api-workers")["json"]["nodeTemplate"]["networkInterfaceSpecs"]
    changes.find("button", "Review 3 changes").click()
    apply(window, "Restart")

    after = clouds.group("api-workers")["json"]
    assert after["maintenancePolicy"]["maintenanceWindow"]["weeklyMaintenanceWindow"] == {
        "daysOfWeek": [
            {"days": ["SUNDAY"], "startTime": {"hours": 22, "minutes": 30}, "duration": "9000s"}
        ]
    }
    [was], [now] = before, after["nodeTemplate"]["networkInterfaceSpecs"]
    assert len({*was.pop("securityGroupIds", [])} ^ {*now.pop("securityGroupIds", [])}) == 1
    assert now == was
    assert after["nodeTemplate"]["metadata"]["token"] == "new-51be02\ntwo"

    # The simulated cloud keeps its own state in the folder too.
    window.kill()
    files = [it for it in window.data_dir.rglob("*") if clouds.directory not in it.parents]
    stored = b"".join(file.read_bytes() for file in files if file.is_file())
    assert b"api-workers" in stored
    assert b"old-7f3a9c" not in stored
    assert b"new-51be02" not in stored


def test_machines_are_pasted_from_a_spreadsheet_and_a_duplicate_is_refused(window, clouds):
    clouds.post("clock", {"speed": 2000})
    changes = edit(window, "edge-storage")
    machines = window.find("group", "Machines", exact=True)
    box = machines.find("textbox", "Add to Machines")

    rows = "IP\track\r\n10.20.2.31\tr4\r\n10.20.2.32\tr5\r\n"
    paste(box, rows + "10.20.2.31\tr6\r\n")
    machines.find("alert", text="Line 4: 10.20.2.31 is given twice, first on line 2.")
    wait_until(lambda: "r6" in box.value, "the pasted text to be kept")
    changes.find("heading", "No changes")
    box.type("")
    paste(box, rows)
    machines.find(text="5 machines · 2 added")

    machines.find("button", "Remove 10.20.2.21").click()
    machines.find(text="4 machines · 2 added · 1 removed")
    machines.find("button", "Undo 10.20.2.21").click()
    machines.find("button", "Relabel 10.20.2.22").click()
    machines.find("textbox", "Labels of 10.20.2.22").type("disk=ssd")
    window.keys("Enter")
    machines.find(text="disk=ssd")
    changes.find("button", "Review 3 changes").click()
    apply(window, "Add 2 nodes")

    listed = clouds.group("edge-storage")["json"]["nodePoolConfig"]["nodeConfigs"]
    assert {it["nodeIp"]: it["labels"] for it in listed} == {
        "10.20.2.21": {"rack": "r1"},
        "10.20.2.22": {"disk": "ssd"},
        "10.20.2.23": {"rack": "r3"},
        "10.20.2.31": {"rack": "r4"},
        "10.20.2.32": {"rack": "r5"},
    }


def test_a_selectel_clusters_window_is_moved(window, clouds):
    clouds.post("clock", {"speed": 1000})
    group = open_group(window, clouds.group("etl")["id"][:8])
    group.find("button", "Edit cluster").click()
    window.find("heading", "Edit cluster")
    field(window, "Maintenance", "Window")
    start = window.find("textbox", "Start")
    start.type("25:00")
    window.find("alert", text="Enter the start as HH:MM")
    start.type("19:15")
    window.find(text="Your time: 04:15")
    assert not window.all("spinbutton", "Length")
    window.find("button", "Review 1 change").click()

    window.find("table", "Changes").find("row", text="Daily 19:15")
    assert not window.all("region", "Nodes")
    window.find("button", "Stop waiting after 60 min").click()
    timeout = window.find("spinbutton", "Stop waiting after")
    timeout.type("0")
    assert timeout.attribute("aria-invalid") == "true"
    timeout.type("90")
    window.find("button", "Stop waiting after 90 min").click()
    apply(window, "Apply 1 change")

    [write] = clouds.writes()
    assert write["body"] == {"cluster": {"maintenance_window_start": "19:15:00"}}
