"""Sync, edit, review and apply, in each program. `make check-deb` and `make check-cargo` run these
on an installed copy."""

from harness import Clouds, Ctl, Window
from harness.editing import apply, edit


def assert_resized_once(clouds: Clouds) -> None:
    assert clouds.group("api-workers")["json"]["scalePolicy"] == {"fixedScale": {"size": "8"}}
    assert len(clouds.writes()) == 1


def test_a_group_is_synced_planned_and_resized_on_the_command_line(ctl: Ctl, sandbox, yard):
    yard.join("yandex")
    assert "Adds 2 nodes" in ctl("plan", "api-workers", "--size", 8).stdout
    assert sandbox.writes() == []
    assert ctl.json("apply", "api-workers", "--size", 8, "--yes")["run"]["state"] == "done"
    assert_resized_once(sandbox)


def test_a_group_is_synced_reviewed_and_resized_in_the_window(window: Window):
    clouds = window.launch_sandbox(speed=1000)
    changes = edit(window, "api-workers")
    window.find("spinbutton", "Size").type("8")
    changes.find("button", "Review 1 change").click()
    window.find("table", "Changes")
    assert clouds.writes() == []
    apply(window, "Add 2 nodes")
    assert_resized_once(clouds)
