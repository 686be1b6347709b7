"""One window for each data folder. These run with no session bus."""

import subprocess
from contextlib import suppress

from harness import NODEYARD, Window, wait_until
from harness.desktop import visible_windows
from harness.loopback import Refused


def launch_again(window: Window, *args: str) -> None:
    """By another spelling of the folder, and only returns once that launch has ended."""
    command = [NODEYARD, "--data-dir", f"{window.data_dir.name}/.", *args]
    subprocess.run(command, env=window.env, cwd=window.data_dir.parent, check=True, timeout=60)


def xdotool(window: Window, *args: object) -> str:
    return subprocess.check_output(["xdotool", *map(str, args)], env=window.env, text=True)


def has_reloaded(window: Window) -> bool:
    # A script that is running as the page goes gets no answer.
    with suppress(Refused):
        return window.run("return !window.visited && document.readyState == 'complete'")
    return False


def test_a_second_launch_brings_the_first_window_back_and_ends(window: Window):
    window.launch().find("button", "Add an account")
    [first] = visible_windows(window.env, "^Nodeyard")
    window.run("window.visited = true")
    [desktop] = xdotool(window, "search", "--maxdepth", 0, "--name", "").split()
    xdotool(window, "windowfocus", "--sync", desktop)
    launch_again(window)
    # With no window manager to give it, the focus is the app's own doing.
    wait_until(lambda: int(xdotool(window, "getwindowfocus", "-f")) == first, "the focus")
    assert visible_windows(window.env, "^Nodeyard") == [first]
    assert window.run("return window.visited")

    launch_again(window, "--sandbox")
    wait_until(lambda: has_reloaded(window), "the page to load again")
    window.find("row", "api-workers", timeout=60)
    launch_again(window)
    assert window.invoke("overview")["inSandbox"]


def test_another_folder_has_its_own_window_and_a_crash_keeps_nobody_out(window: Window, tmp_path):
    window.launch().find("button", "Add an account")
    other = Window(tmp_path / "other", window.env)
    try:
        other.launch().find("button", "Add an account")
        wait_until(lambda: len(visible_windows(window.env, "^Nodeyard")) == 2, "both windows")
    finally:
        other.quit()
    window.kill()
    window.launch().find("button", "Add an account")
