"""Drives the real window through WebKitWebDriver, finding things as a user names them."""

from __future__ import annotations

import base64
import signal
import subprocess
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from .desktop import ask_to_close, visible_windows
from .loopback import INTERCEPTED, STALE, Refused, free_port, is_listening, request
from .paths import NODEYARD
from .process import Env, spawn, stop
from .sandbox import Clouds
from .wait import wait_until

# Xvfb has no GPU, and compositing in software is slow.
UNDER_XVFB = {"NO_AT_BRIDGE": "1", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
_AIM = Path(__file__).with_name("aim.js").read_text()
_FIND = Path(__file__).with_name("find.js").read_text()
_THEME = Path(__file__).with_name("theme.js").read_text()
_TITLE = "^Nodeyard"
_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
# WebKit takes a screenshot at the next paint, which never comes on a page that stands still.
_START_REPAINTING = """
    const { style } = document.body;
    window.repainting = setInterval(() => (style.opacity = style.opacity ? "" : "0.999"), 50);
"""
_STOP_REPAINTING = 'clearInterval(window.repainting); document.body.style.opacity = ""'
_KEYS = {
    "Backspace": "\ue003",
    "Tab": "\ue004",
    "Enter": "\ue006",
    "Shift": "\ue008",
    "Ctrl": "\ue009",
    "Alt": "\ue00a",
    "Escape": "\ue00c",
    "Space": "\ue00d",
    "PageUp": "\ue00e",
    "PageDown": "\ue00f",
    "End": "\ue010",
    "Home": "\ue011",
    "Left": "\ue012",
    "Up": "\ue013",
    "Right": "\ue014",
    "Down": "\ue015",
    "Delete": "\ue017",
}


class Scope:
    """Somewhere to look: the window, or one element of it.

    A query is any of a role, an accessible name (with no role: a label) and a visible text.
    Names and texts match in part unless `exact`.
    """

    window: Window
    handle: dict | None = None
    _find_again: Callable[[], Element] | None = None

    def ask(self, script: str, *args: Any) -> Any:
        """Runs a script whose first argument is this element, or null for the window."""
        return self._steadily(lambda handle: self.window.run(script, handle, *args))

    def _steadily(self, act: Callable[[dict | None], Any]) -> Any:
        try:
            return act(self.handle)
        except Refused as refusal:
            # The page has drawn this anew, or dropped a match before WebDriver made its handle.
            if refusal.code != STALE:
                raise
        if self._find_again:
            self.handle = self._find_again().handle
        return act(self.handle)

    def all(
        self,
        role: str | None = None,
        name: str | None = None,
        *,
        text: str | None = None,
        exact: bool = False,
    ) -> list[Element]:
        """What matches right now."""
        query = {"role": role, "name": name, "text": text, "exact": exact}
        return [Element(self.window, handle) for handle in self.ask(_FIND, query)]

    def find(self, *query: str, timeout: float = 30, **more: Any) -> Element:
        """Waits for a match and returns the best one, which is found again if it is redrawn."""
        found = wait_until(lambda: self.all(*query, **more), f"{query} {more}", timeout)[0]
        found._find_again = lambda: self.find(*query, timeout=timeout, **more)
        return found

    def await_count(self, count: int, *query: str, **more: Any) -> None:
        wait_until(lambda: len(self.all(*query, **more)) == count, f"{count} of {query} {more}")

    def gone(self, *query: str, timeout: float = 30, **more: Any) -> None:
        wait_until(lambda: not self.all(*query, **more), f"{query} {more} to go", timeout)

    @property
    def text(self) -> str:
        return self.ask("return (arguments[0] ?? document.body).innerText")


class Element(Scope):
    def __init__(self, window: Window, handle: dict):
        self.window = window
        self.handle = handle

    def _send(self, method: str, path: str, body: Any = None) -> Any:
        return self._steadily(
            lambda handle: self.window.send(method, f"element/{handle[_ELEMENT]}/{path}", body)
        )

    @property
    def value(self) -> str:
        return self._send("GET", "property/value")

    def attribute(self, name: str) -> str | None:
        return self._send("GET", f"attribute/{name}")

    @property
    def is_disabled(self) -> bool:
        return self.ask("return arguments[0].matches(':disabled, [aria-disabled=true]')")

    def await_enabled(self) -> None:
        wait_until(lambda: not self.is_disabled, "the element to be enabled")

    def await_disabled(self) -> None:
        wait_until(lambda: self.is_disabled, "the element to be disabled")

    def await_value(self, value: str) -> None:
        wait_until(lambda: self.value == value, f"the field to hold {value!r}")

    def click(self) -> None:
        """Waits until the element is enabled, then clicks it."""
        self.await_enabled()
        wait_until(self._try_to_click, "a click to land on the element")

    def _try_to_click(self) -> bool:
        self.ask(_AIM)
        try:
            self.window.send("POST", f"element/{self.handle[_ELEMENT]}/click", {})
        except Refused as refusal:
            # A passing notice can lie over the element.
            if refusal.code != INTERCEPTED:
                raise
            self.window.run("aim.watching.abort()")
            return False
        try:
            return not self.window.run("aim.watching.abort(); return aim.missed")
        except (Refused, OSError):
            # The click closed the window.
            return True

    def wheel_up(self, *, holding: str) -> None:
        """Turns the real wheel over the element, as WebDriver's own ignores held keys."""
        box = self._send("GET", "rect")
        x, y = int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2)
        [window] = visible_windows(self.window.env, _TITLE)
        steps = f"mousemove --window {window} {x} {y} keydown {holding} click 4 keyup {holding}"
        # The pointer goes back to the centre, as later tests share the display.
        command = ["xdotool", *steps.split(), "mousemove", "--polar", "0", "0"]
        subprocess.run(command, env=self.window.env, check=True)

    def type(self, text: str) -> None:
        """Replaces a field's text. WebDriver's own Clear would go unnoticed by React."""
        self.click()
        self.window.keys("Ctrl+a", "Backspace")
        if text:
            self.write(text)

    def write(self, text: str) -> None:
        """Types after what the field holds."""
        self._send("POST", "value", {"text": text})


class Window(Scope):
    """The app on one data directory. It can be quit and launched again."""

    def __init__(self, data_dir: Path, env: Env, program: Path = NODEYARD):
        self.window = self
        self.data_dir = data_dir
        self.env = env
        self._program = program
        self._driver = None
        self._session: str | None = None

    @property
    def is_open(self) -> bool:
        return self._session is not None

    @property
    def driver_pid(self) -> int:
        return self._driver.pid

    def launch(self, *args: str, env: Env | None = None) -> Window:
        """Starts the app, first quitting it if it is running."""
        self.quit()
        settings = {
            "NODEYARD_DATA_DIR": str(self.data_dir),
            "GTK_THEME": "Adwaita",
            **UNDER_XVFB,
            "TAURI_WEBVIEW_AUTOMATION": "true",
        }
        port = free_port()
        self._driver = spawn(
            ["WebKitWebDriver", f"--port={port}"], self.env | settings | (env or {})
        )
        wait_until(lambda: is_listening(port), "WebKitWebDriver to listen")
        options = {"webkitgtk:browserOptions": {"binary": str(self._program), "args": args}}
        url = f"http://127.0.0.1:{port}/session"
        session = request("POST", url, {"capabilities": {"alwaysMatch": options}})["value"]
        self._session = f"{url}/{session['sessionId']}"
        return self

    def launch_sandbox(self, speed: float | None = None, zone: str = "UTC") -> Clouds:
        """Starts the app on its own sandbox, and waits until every account has synced."""
        self.launch("--sandbox", env={"TZ": zone}).find("grid", "Groups", timeout=60)

        def has_synced() -> bool:
            return all(it["complete"] for it in self.invoke("overview")["accounts"])

        wait_until(has_synced, "the first sync", timeout=60)
        clouds = self.clouds()
        if speed is not None:
            clouds.post("clock", {"speed": speed})
        return clouds

    def clouds(self) -> Clouds:
        """The sandbox that the app itself serves, once it has been launched with `--sandbox`."""
        clouds = Clouds(self.data_dir / "sandbox/clouds")
        wait_until(clouds.read_manifest, "the app's sandbox to listen")
        return clouds

    @property
    def is_showing(self) -> bool:
        """Whether the display has the window, whatever WebDriver believes."""
        return bool(visible_windows(self.env, _TITLE))

    def ask_to_close(self) -> None:
        [window] = visible_windows(self.env, _TITLE)
        ask_to_close(self.env, window)

    def quit(self) -> None:
        if self._session:
            with suppress(Refused, OSError):
                request("DELETE", self._session)
        self.kill()

    def kill(self) -> None:
        """Ends the app with no warning, as a crash would."""
        self._session = None
        if self._driver:
            stop(self._driver, signal.SIGKILL)

    def send(self, method: str, path: str, body: Any = None) -> Any:
        """Any WebDriver command of this session."""
        assert self._session, "The window is not open: call launch() first"
        return request(method, f"{self._session}/{path}", body)["value"]

    def run(self, script: str, *args: Any) -> Any:
        return self.send("POST", "execute/sync", {"script": script, "args": args})

    def invoke(self, command: str, **args: object) -> Any:
        """Gives the app one of its commands, as the page would."""
        return self.run("return __TAURI_INTERNALS__.invoke(...arguments)", command, args)

    @property
    def focused(self) -> Element:
        return Element(self, self.send("GET", "element/active"))

    def keys(self, *chords: str) -> None:
        """Presses each chord in turn: keys("Ctrl+k", "Down", "Enter")."""
        for chord in chords:
            held = [_KEYS.get(key, key) for key in chord.split("+")]
            actions = [{"type": "keyDown", "value": key} for key in held]
            actions += [{"type": "keyUp", "value": key} for key in reversed(held)]
            keyboard = {"type": "key", "id": "keyboard", "actions": actions}
            self.send("POST", "actions", {"actions": [keyboard]})

    def resize(self, width: int, height: int) -> None:
        self.send("POST", "window/rect", {"width": width, "height": height})

    def wear(self, theme: str) -> None:
        """Shows the "light" or "dark" theme without another launch."""
        assert self.run(_THEME, theme), "The page has no dark theme"

    def screenshot(self, path: Path | str) -> None:
        self.run(_START_REPAINTING)
        try:
            Path(path).write_bytes(base64.b64decode(self.send("GET", "screenshot")))
        finally:
            self.run(_STOP_REPAINTING)
