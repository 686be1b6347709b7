from contextlib import suppress
from pathlib import Path

import pytest

from harness import Ctl, Element, Sandbox, Window, wait_until
from harness.desktop import notifications
from harness.keyboard import dismiss, open_palette
from harness.loopback import Refused, request
from harness.screens import go_to


@pytest.fixture(autouse=True)
def _account(ctl: Ctl, sandbox: Sandbox) -> None:
    ctl.link(sandbox, "prod")
    ctl("sync")


def start(window: Window, name: str, field: str, text: str) -> None:
    """Applies one edit in the app, without the form and Review, which have tests of their own."""
    window.find("navigation", "Main")
    group = window.invoke("search", query=name)[0]["ref"]
    window.invoke("edit", group=group, action={"type": "enter", "field": field, "text": text})
    review = window.invoke("review", group=group)
    window.invoke("apply", review=review["id"], consent={"typed": name})


def open_activity(window: Window, entry: str, page: str = "Run") -> Element:
    go_to(window, "Activity")
    listed = window.find("navigation", "Runs")

    def is_open() -> bool:
        """By title and subject: the note under them may name another run."""
        # A run that ends moves to another part of the list, and is drawn anew.
        with suppress(Refused):
            for row in listed.all("button", entry):
                if any(entry in line for line in row.text.splitlines()[:3]):
                    row.click()
                    return row.attribute("aria-current") == "true"
        return False

    wait_until(is_open, entry)
    return window.find("region", page, exact=True)


def finish(sandbox: Sandbox) -> None:
    sandbox.post("clock", {"speed": 2000})


def test_a_failed_operation_shows_the_clouds_message(window: Window, ctl: Ctl, sandbox: Sandbox):
    ctl("apply", "system", "ledger", "--label", "audit=2027", "--yes")
    message = "Quota <b>compute.instanceCores</b> is exceeded"
    sandbox.next_operation("ingress", "fail", message=message)
    ctl("apply", "ingress", "--size", 6, "--yes", "--reason", "Launch day", status=1)

    run = open_activity(window.launch(), "ingress · you")
    run.find("heading", message)
    run.find(text="Reason: Launch day")
    run.find("button", "Exact request").click()
    run.find(text="scalePolicy")

    window.find("radio", "Mine").click()
    window.keys("j")
    window.find("heading", "2 of 2 groups done")
    window.find("table", "Groups").find("button", "ledger").click()
    window.find("button", "Open group")
    window.find("radio", "Failed").click()
    window.find("navigation", "Runs").gone("button", "2 groups")
    window.find("navigation", "Runs").find("button", "ingress · you").click()
    window.find("button", "Review again").click()
    window.find("heading", "Review", exact=True)
    window.find("button", "Add 2 nodes")


@pytest.mark.sandbox("--only", "yandex", "--groups", "2")
def test_an_idle_fleet_has_no_activity(window: Window):
    window.launch().find("navigation", "Main").find("button", "Activity").click()
    window.find("heading", "No runs yet")


def test_a_conflict_can_be_stopped_and_reviewed_again(window: Window, sandbox: Sandbox):
    window.launch().find("navigation", "Main")
    group = window.invoke("search", query="ingress")[0]["ref"]
    seen, value = ({"kind": "scale", "value": {"mode": "fixed", "size": it}} for it in (4, 6))
    action = {"type": "set", "field": "scale", "seen": seen, "value": value}
    window.invoke("edit", group=group, action=action)
    review = window.invoke("review", group=group)
    theirs = {"scalePolicy": {"fixedScale": {"size": "5"}}}
    sandbox.patch("ingress", theirs)
    window.invoke("apply", review=review["id"], consent={})

    run = open_activity(window, "ingress · you")
    run.find("heading", "This step was not sent")
    run.find("table", "Conflicts").find("cell", "5")
    run.find("button", "Stop", exact=True).click()
    run.find(text="Stopped", exact=True)
    run.find("button", "Review again").click()
    window.find("heading", "Review", exact=True)
    window.find("table", "Conflicts")
    assert not sandbox.writes()


@pytest.mark.sandbox(speed=0)
def test_the_timeline_follows_nodes_until_the_user_stops_watching(
    window: Window, ctl: Ctl, sandbox: Sandbox
):
    ctl("apply", "ingress", "--size", 6, "--yes", "--no-wait")
    sandbox.post("clock", {"advanceSeconds": 20})

    run = open_activity(window.launch(), "ingress · you")
    nodes = run.find("table", "Nodes")
    nodes.find("row", "Starting")
    run.find("heading", "4 of 6 nodes ready")
    run.find(text="The cloud carries on if you close Nodeyard")
    nodes.await_count(4, "row", "Ready")

    run.find("button", "Stop watching").click()
    dialog = window.find("dialog", "Stop watching this run?")
    dialog.find(text="the cloud carries on")
    dialog.find("button", "Stop watching").click()
    run.find("heading", "Nodeyard stopped watching")
    assert sandbox.get(sandbox.address("ingress"))["busy"]


@pytest.mark.sandbox(speed=0)
def test_a_rollout_of_30_nodes_is_seen_live_across_a_restart_and_replays_offline(
    window: Window, ctl: Ctl, sandbox: Sandbox
):
    limits = {"maxExpansion": "10", "maxUnavailable": "0"}
    sandbox.patch(
        "ingress", {"scalePolicy": {"fixedScale": {"size": "30"}}, "deployPolicy": limits}
    )
    ctl("sync")
    start(window.launch(), "ingress", "ram", "16")
    run = open_activity(window, "ingress · you")
    nodes = run.find("table", "Nodes")
    run.find("heading", "30 still to update")
    run.find("timer", "Estimate").find(text="A guess")
    run.find("list", "Ready nodes").find(text="Forecast floor of 30")
    nodes.await_count(30, "row", "To update")

    sandbox.post("clock", {"advanceSeconds": 300})
    nodes.find("row", "Removed")
    run.find("timer", "Estimate").find(text="at the pace so far")
    left = len(nodes.all("row", "To update"))
    assert 0 < left < 30

    window.kill()
    run = open_activity(window.launch(), "ingress · you")
    nodes = run.find("table", "Nodes")
    nodes.await_count(left, "row", "To update")
    finish(sandbox)
    run.find("heading", "Done. 30 of 30 nodes ready.")
    nodes.await_count(30, "row", "Removed")
    nodes.await_count(30, "row", "Ready")
    assert len(sandbox.writes()) == 1

    window.quit()
    sandbox.stop()
    run = open_activity(window.launch(), "ingress · you")
    nodes = run.find("table", "Nodes")
    run.find("slider", "Replay").click()
    window.keys("Home")
    nodes.await_count(30, "row", "Not yet")
    assert not nodes.all("row", "Removed")
    run.find("button", "Play").click()
    nodes.find("row", "Removed")
    run.find("button", "Play")
    nodes.await_count(30, "row", "Removed")
    run.find("list", "Legend").find(text="Nobody was watching")


@pytest.mark.sandbox(speed=0)
def test_a_timeline_of_150_nodes_draws_the_lanes_in_view(
    window: Window, ctl: Ctl, sandbox: Sandbox
):
    sandbox.patch("ingress", {"scalePolicy": {"fixedScale": {"size": "150"}}})
    ctl("apply", "ingress", "--size", 151, "--yes", "--no-wait")
    sandbox.post("clock", {"advanceSeconds": 20})
    nodes = open_activity(window.launch(), "ingress · you").find("table", "Nodes")
    wait_until(lambda: nodes.attribute("aria-rowcount") == "152", "a row for each node")
    assert len(nodes.all("row")) < 70
    assert not nodes.all("row", "Starting")

    nodes.ask("arguments[0].scrollIntoView({ block: 'end' })")
    last = nodes.find("row", "Starting")
    assert last.attribute("aria-rowindex") == "152"
    bottom = "return arguments[0].getBoundingClientRect().bottom"
    assert nodes.ask(bottom) == last.ask(bottom)


@pytest.mark.sandbox(speed=0)
def test_someone_elses_operation_is_shown_with_its_author(window: Window, sandbox: Sandbox):
    resize = {"updateMask": "scalePolicy", "scalePolicy": {"fixedScale": {"size": "6"}}}
    request("PATCH", sandbox.group("ingress")["url"], resize, sandbox.account("yandex")["token"])
    sandbox.post("clock", {"advanceSeconds": 20})

    page = open_activity(window.launch(), "ingress · terraform-ci", "Operation")
    page.find(text="Started by terraform-ci")
    page.find("table", "Nodes").find("row", "Starting")
    page.find("list", "Legend").find(text="Nobody was watching")
    finish(sandbox)
    page.find("heading", "Done. 6 nodes ready.")
    window.find("radio", "Mine").click()
    window.find("heading", "You have started no runs")

    go_to(window, "Fleet")
    window.find("row", "ledger").click()
    group = window.find("complementary", "Group")
    group.find("tab", "Activity").click()
    group.find("button", "platform-on-call").click()
    window.find("region", "Operation").find(text="Nobody was watching while this ran")


@pytest.mark.usefixtures("keyring")
def test_a_stall_gives_its_cause_and_the_desktop_hears_of_it_and_of_the_end(
    window: Window, sandbox: Sandbox, tmp_path: Path
):
    cause = "The node cannot reach the master"
    sandbox.next_operation("ingress", "hang", message=cause)
    heard = tmp_path / "notifications"
    with notifications(window.env, heard):
        start(window.launch(), "ingress", "scale", "6")
        run = open_activity(window, "ingress · you")
        run.find("heading", cause)
        assert not run.all("timer")
        window.find("navigation", "Runs").find("button", "ingress", text=cause)
        wait_until(lambda: cause in heard.read_text(), "a notification of the stall")

        sandbox.release("ingress")
        run.find("heading", "Done. 6 of 6 nodes ready.")
        wait_until(lambda: "ingress: done" in heard.read_text(), "a notification of the end")
        assert heard.read_text().count("ingress: stalled") == 1


@pytest.mark.sandbox(speed=0)
def test_the_time_axis_zooms_and_pans(window: Window):
    page = open_activity(window.launch(), "search-shards", "Operation")
    axis = page.find("img", "Time axis")

    def start_shown() -> str:
        return axis.attribute("aria-label").split(" to ")[0]

    whole = start_shown()
    window.keys("=", "=")
    closer = wait_until(lambda: start_shown() != whole and start_shown(), "a shorter axis")
    window.keys("Left")
    wait_until(lambda: start_shown() != closer, "an earlier part")
    page.find("radio", "Whole run").click()
    wait_until(lambda: start_shown() == whole, "the whole run")
    axis.wheel_up(holding="ctrl")
    wait_until(lambda: start_shown() != whole, "the wheel to zoom in")


@pytest.mark.sandbox(speed=0)
def test_bare_metal_stages_are_lanes_with_their_metrics(window: Window, ctl: Ctl, sandbox: Sandbox):
    ctl.link(sandbox, "edge", "google")
    ctl("sync")
    start(window.launch(), "edge-workers", "registry_burst", "50")
    run = open_activity(window, "edge-workers · you")
    stages = run.find("table", "Stages")
    sandbox.post("clock", {"advanceSeconds": 100})
    stages.find("row", "Nodes total 4")
    assert not run.all("list", "Ready nodes")


@pytest.mark.sandbox(speed=0)
def test_waiting_runs_can_be_moved_up_and_withdrawn(window: Window, sandbox: Sandbox):
    start(window.launch(), "ingress", "scale", "6")
    open_activity(window, "ingress · you").find("table", "Nodes")
    start(window, "ingress", "labels", "first=1")
    open_activity(window, "first").find(text="It should get its turn by")
    for label in ("second", "third"):
        start(window, "ingress", "labels", f"{label}=1")
        run = open_activity(window, label)
        run.find("heading", "Another run is ahead of it")
    run.find("button", "Move up").click()
    run.gone("button", "Move up")
    run = open_activity(window, "second")
    run.find("button", "Withdraw").click()
    run.find("heading", "Stopped before it was sent")

    finish(sandbox)
    open_activity(window, "first").find("heading", "Done.")
    labels = ("first", "second", "third")
    sent = [[it for it in labels if it in str(write["body"])] for write in sandbox.writes()]
    assert sent == [[], ["third"], ["first", "third"]]


def box(element: Element) -> dict:
    return element.ask("return arguments[0].getBoundingClientRect().toJSON()")


@pytest.mark.sandbox(speed=0)
def test_news_moves_neither_a_runs_buttons_nor_the_list_under_the_pointer(window, sandbox: Sandbox):
    start(window.launch(), "ingress", "scale", "6")
    open_activity(window, "ingress · you").find("timer", "Estimate")
    start(window, "ingress", "labels", "queued=1")
    withdraw = open_activity(window, "queued").find("button", "Withdraw")
    corner = {side: box(withdraw)[side] for side in ("top", "right")}
    run = open_activity(window, "Scale")
    run.find("timer", "Estimate")
    assert corner.items() <= box(run.find("button", "Stop watching")).items()

    # The click has left the pointer on the list.
    listed = window.find("navigation", "Runs")
    row = listed.find("button", "queued")
    before = box(row)
    start(window, "ledger", "labels", "late=1")
    listed.find("button", "more")
    assert box(row) == before
    run.find("heading", "nodes ready").click()
    listed.find("button", "late")


def test_a_finished_run_is_copied_and_reverted(window: Window, ctl: Ctl, sandbox: Sandbox):
    ctl("apply", "ingress", "--size", 6, "--yes", "--reason", "Launch day")
    run = open_activity(window.launch(), "ingress · you")
    run.find("heading", "Done. 6 of 6 nodes ready.")
    run.find("button", "Copy as Markdown").click()
    window.find("status", "Copied as Markdown")
    field = open_palette(window).find("combobox")
    window.keys("Ctrl+v")
    wait_until(lambda: "Launch day" in field.value, "the pasted run")
    dismiss(window)

    run.find("button", "Revert").click()
    window.find("button", "Remove 2 nodes")
    assert len(sandbox.writes()) == 1


@pytest.mark.sandbox(speed=0)
def test_a_cancel_is_only_a_request(window: Window, sandbox: Sandbox):
    sandbox.post("quirks", {"honourCancel": False})
    start(window.launch(), "ingress", "scale", "6")
    run = open_activity(window, "ingress · you")
    run.find("button", "Ask the cloud to cancel").click()
    dialog = window.find("dialog", "Ask the cloud to cancel?")
    dialog.find(text="may finish anyway")
    dialog.find("button", "Ask the cloud to cancel").click()
    run.find(text="The cloud was asked to cancel")
    assert any(":cancel" in call["path"] for call in sandbox.get("requests"))
    finish(sandbox)
    run.find("heading", "Done. 6 of 6 nodes ready.")


@pytest.mark.sandbox(speed=0)
def test_closing_during_runs_says_what_will_and_will_not_go_on(window: Window, sandbox: Sandbox):
    start(window.launch(), "ingress", "scale", "6")
    open_activity(window, "ingress · you").find("timer", "Estimate")
    wait_until(sandbox.writes, "the resize to be sent")
    start(window, "ingress", "ram", "16")
    open_activity(window, "RAM").find("heading", "Another run is ahead of it")

    window.ask_to_close()
    dialog = window.find("dialog", "Close Nodeyard during 2 runs?")
    unsent = dialog.find("region", "RAM")
    unsent.find(text="Will not be sent until Nodeyard is opened again")
    unsent.find(text="will need a new review")
    assert not unsent.all(text="Goes on in the cloud")
    dialog.find(text="Goes on in the cloud")
    dialog.find("button", "Keep open").click()
    window.gone("dialog")

    window.ask_to_close()
    close = window.find("button", "Close Nodeyard")
    # The window may be gone before WebDriver has answered.
    with suppress(Refused):
        close.click()
    wait_until(lambda: not window.is_showing, "the window to close")

    open_activity(window.launch(), "RAM").find("button", "Review again")
    assert len(sandbox.writes()) == 1


@pytest.mark.sandbox(speed=0)
def test_closing_on_a_run_with_a_question_asks_only_while_another_group_can_go_on(window, sandbox):
    window.launch().find("navigation", "Main")
    # The second group is busy with someone else's rollout, so its write waits.
    names = ["ingress", "search-shards"]
    groups = [window.invoke("search", query=f"name:{it}")[0]["ref"] for it in names]
    label = {"field": {"id": "labels", "text": "owner=me"}}
    errand = {"type": "edit", "resources": groups, "wishes": [label]}
    review = window.invoke("review_errand", errand=errand)
    together = review["plan"]["manner"] | {"canary": False}
    review = window.invoke("replan", review=review["id"], manner=together)
    sandbox.patch("ingress", {"nodeLabels": {"owner": "them"}})
    id = window.invoke("apply", review=review["id"], consent={})

    def run() -> dict:
        return window.invoke("run", id=id)

    wait_until(lambda: run()["summary"]["state"] == "needsDecision", "the question")
    window.ask_to_close()
    dialog = window.find("dialog", "Close Nodeyard during 1 run?")
    dialog.find(text="Will not be sent until Nodeyard is opened again: search-shards.")
    dialog.find("button", "Keep open").click()
    window.gone("dialog")

    finish(sandbox)
    wait_until(lambda: not run()["driven"], "the other group to be done")
    assert (run()["summary"]["state"], len(sandbox.writes())) == ("needsDecision", 1)
    window.ask_to_close()
    wait_until(lambda: not window.is_showing, "the window to close")
