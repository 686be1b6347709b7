"""Nothing that was done in the sandbox reaches the user's own fleet."""

from harness import Window
from harness.screens import visit
from harness.yard import Yard, only

pytestmark = only("yandex")

FREEZE = {
    "name": "Sale",
    "zone": "UTC",
    "from": "2099-11-27",
    "until": "2099-11-28",
    "on": [{"type": "everything"}],
}


def leave(window: Window) -> None:
    window.find("navigation", "Main").find("button", "Leave").click()
    window.gone(text="These clouds are simulated")
    window.find("row", "ingress")


def test_looking_at_the_sandboxs_history_marks_none_of_ones_own_as_seen(window, yard: Yard):
    yard.join("yandex")
    yard.patch("ingress", {"nodeLabels": {"tier": "own"}})
    yard.ctl("sync")
    window.launch_sandbox(speed=0).patch("ingress", {"nodeLabels": {"tier": "simulated"}})
    window.find("button", "Sync now").click()
    visit(window, "History").find("listitem", text="tier=simulated")

    leave(window)
    visit(window, "History").find("region", "Since you last looked").find(text="tier=own")


def test_an_undo_that_the_sandbox_offered_is_withdrawn(window: Window, yard: Yard):
    yard.join("yandex")
    window.launch_sandbox()
    window.invoke("save_freeze", freeze=FREEZE)
    visit(window, "Calendar").find("tab", "Schedule").click()
    window.find("region", "Freezes").find("button", "Delete").click()
    window.find("status", text="Deleted Sale").find("button", "Undo")

    leave(window)
    assert not window.all("button", "Undo")
