"""A held run while the window is closed: the tray, and what the desktop is told."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from harness import Ctl, Sandbox, Window, wait_until
from harness.damage import execute
from harness.desktop import notifications
from harness.journal import Journal
from harness.screens import go_to
from harness.tray import tray

pytestmark = pytest.mark.usefixtures("keyring")
EVERYTHING = [{"type": "everything"}]


@pytest.fixture(autouse=True)
def _held_run(window: Window, ctl: Ctl, sandbox: Sandbox, keyring) -> None:
    """Holds a resize for a change window that opens in a few hours."""
    ctl.link(sandbox, "prod")
    ctl("sync")
    window.launch().find("navigation", "Main")
    opens = (datetime.now(UTC).hour + 4) % 24 * 60
    hours = {"days": list(range(7)), "from": opens, "to": opens + 60}
    nightly = {"name": "Nightly", "zone": "UTC", "hours": hours, "on": EVERYTHING}
    window.invoke("save_change_window", changeWindow=nightly)
    group = window.invoke("search", query="ingress")[0]["ref"]
    window.invoke("edit", group=group, action={"type": "enter", "field": "scale", "text": "6"})
    review = window.invoke("review", group=group)
    run = window.invoke("apply", review=review["id"], consent={"inWindow": True})
    wait_until(lambda: window.invoke("run", id=run)["summary"]["held"], "the run to be held")


def test_the_window_hides_only_in_a_tray_which_shows_it_again_and_asks_before_quitting(window):
    go_to(window, "Calendar")
    window.find("list", "Problems").find("button", "Keep running")
    window.ask_to_close()
    dialog = window.find("dialog", "Close Nodeyard during 1 run?")
    dialog.find(text="Misses its window")
    dialog.find(text="This desktop has no tray")
    dialog.find("button", "Keep running, minimised").click()
    window.gone("dialog")
    # With no window manager to minimise it, a window that was not hidden stays on the display.
    assert window.is_showing

    with tray(window.env) as icons:
        for entry in ("Show Nodeyard", "Quit"):
            window.ask_to_close()
            # WebDriver's own click never answers once the window is hidden.
            keep = window.find("button", "Keep running in the tray")
            keep.ask("arguments[0].click()")
            wait_until(lambda: not window.is_showing, "the window to hide")
            icons.choose(entry)
            wait_until(lambda: window.is_showing, "the window to come back")
        window.find("dialog", "Close Nodeyard during 1 run?")


def test_the_desktop_hears_of_a_missed_window_and_of_upgrades_to_restore(
    window: Window, ctl: Ctl, sandbox: Sandbox, tmp_path: Path
):
    day = str(datetime.now(UTC).date() + timedelta(days=9))
    sale = {"name": "Sale", "zone": "UTC", "from": day, "until": day, "on": EVERYTHING}
    assert "system" in window.invoke("protect", freeze=sale)["switched"]
    window.quit()
    sandbox.patch("system", {"maintenancePolicy": {"autoUpgrade": False}})
    ctl("sync")
    # Time passes: the window and the sale are long over.
    past = datetime(2020, 1, 1, tzinfo=UTC)
    Journal(window.data_dir).move_held_window(past, past)
    due = "UPDATE restorations SET value = json_set(value, '$.due', ?)"
    execute(window.data_dir / "nodeyard.db", due, past.isoformat())

    heard = tmp_path / "notifications"
    with notifications(window.env, heard):
        window.launch()
        wait_until(lambda: "ingress: missed its window" in heard.read_text(), "word of the miss")
        wait_until(lambda: "Sale" in heard.read_text(), "the reminder")
    assert sandbox.writes() == []
