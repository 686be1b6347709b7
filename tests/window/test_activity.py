from typing import Any

import pytest

from harness import Ctl, Element, Sandbox, Window


@pytest.fixture(autouse=True)
def _account(ctl: Ctl, sandbox: Sandbox) -> None:
    source = ["--from", sandbox.account("yandex")["file"], "--link", "--endpoint", sandbox.url]
    ctl("account", "add", "prod", "--cloud", "yandex", *source)
    ctl("sync")


def control(sandbox: Sandbox, group: str) -> str:
    return f"groups/{sandbox.group(group)['id']}"


def invoke(window: Window, command: str, **args: Any) -> Any:
    return window.run("return window.__TAURI_INTERNALS__.invoke(...arguments)", command, args)


def open_activity(window: Window) -> Element:
    window.find("navigation", "Main").find("button", "Activity").click()
    return window.find("region", "Run")


def test_a_failed_operation_shows_the_clouds_message(window: Window, ctl: Ctl, sandbox: Sandbox):
    ctl("apply", "system", "ledger", "--label", "audit=2027", "--yes")
    message = "Quota <b>compute.instanceCores</b> is exceeded"
    failure = {"outcome": "fail", "message": message}
    sandbox.post(f"{control(sandbox, 'ingress')}/next-operation", failure)
    ctl("apply", "ingress", "--size", 6, "--yes", "--reason", "Launch day", status=1)

    run = open_activity(window.launch())
    run.find("heading", message)
    run.find(text="Reason: Launch day")
    run.find("button", "Exact request").click()
    run.find(text="scalePolicy")

    window.keys("j")
    window.find("heading", "2 of 2 groups done")
    window.find("table", "Groups").find("button", "ledger").click()
    window.find("button", "Open group")
    window.find("radio", "Failed").click()
    window.find("navigation", "Runs").gone("button", "2 groups")
    window.find("navigation", "Runs").find("button", "ingress").click()
    window.find("button", "Review again").click()
    window.find("heading", "Review", exact=True)
    window.find("button", "Add 2 nodes")


def test_a_conflict_can_be_stopped_and_reviewed_again(window: Window, sandbox: Sandbox):
    window.launch().find("navigation", "Main").find("button", "Activity").click()
    window.find("heading", "No runs yet")
    group = invoke(window, "search", query="ingress")[0]["ref"]
    seen, value = ({"kind": "scale", "value": {"mode": "fixed", "size": it}} for it in (4, 6))
    action = {"type": "set", "field": "scale", "seen": seen, "value": value}
    invoke(window, "edit", group=group, action=action)
    review = invoke(window, "review", group=group)
    theirs = {"scalePolicy": {"fixedScale": {"size": "5"}}}
    sandbox.post(f"{control(sandbox, 'ingress')}/patch", theirs)
    invoke(window, "apply", review=review["id"], consent={})

    run = window.find("region", "Run")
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

    run = open_activity(window.launch())
    nodes = run.find("table", "Nodes")
    nodes.find("row", "Starting")
    run.find("heading", "4 of 6 nodes ready")
    run.find(text="The cloud carries on if you close Nodeyard")
    assert len(nodes.all("row", "Ready")) == 4

    run.find("button", "Stop watching").click()
    dialog = window.find("dialog", "Stop watching this run?")
    dialog.find(text="the cloud carries on")
    dialog.find("button", "Stop watching").click()
    run.find("heading", "Nodeyard stopped watching")
    assert sandbox.get(control(sandbox, "ingress"))["busy"]
