"""The parts of a desktop session that the programs meet: a display, its windows and its bus."""

import ctypes
import os
import subprocess
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from .process import Env, spawn, stop
from .wait import wait_until


@contextmanager
def xvfb(*options: str) -> Iterator[str]:
    """Yields the name of a new display."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24", "-noreset"]
    server = spawn(
        [*command, "-nolisten", "tcp", *options], dict(os.environ), stdout=subprocess.PIPE
    )
    try:
        number = server.stdout.readline().strip()
        assert number, "Xvfb did not start"
        yield f":{number}"
    finally:
        stop(server)


def notifications(env: Env, log: Path) -> AbstractContextManager[None]:
    return overhearing(env, "interface=org.freedesktop.Notifications,member=Notify", log)


@contextmanager
def overhearing(env: Env, rule: str, log: Path) -> Iterator[None]:
    """Writes to `log` every message on the session bus of `env` that fits the rule."""
    with log.open("w") as out:
        monitor = spawn(["dbus-monitor", "--session", rule], env, stdout=out)
    try:
        # A connection loses its name as it becomes a monitor.
        wait_until(lambda: "NameLost" in log.read_text(), "dbus-monitor to listen")
        yield
    finally:
        stop(monitor)


class _ClientMessage(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int),
        ("serial", ctypes.c_ulong),
        ("send_event", ctypes.c_int),
        ("display", ctypes.c_void_p),
        ("window", ctypes.c_ulong),
        ("message_type", ctypes.c_ulong),
        ("format", ctypes.c_int),
        # Five are used. The rest pad it to the size of an XEvent.
        ("data", ctypes.c_long * 17),
    )


def visible_windows(env: Env, title: str) -> list[int]:
    command = ["xdotool", "search", "--onlyvisible", "--name", title]
    found = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    return [int(window) for window in found.stdout.split()]


def ask_to_close(env: Env, window: int) -> None:
    """Sends WM_DELETE_WINDOW, as a title bar's button does. xdotool needs a window manager to."""
    client_message = 33
    x11 = ctypes.CDLL("libX11.so.6")
    x11.XOpenDisplay.restype = ctypes.c_void_p
    display = ctypes.c_void_p(x11.XOpenDisplay(env["DISPLAY"].encode()))
    assert display, "The display could not be opened"
    event = _ClientMessage(type=client_message, window=window, format=32)
    event.message_type = x11.XInternAtom(display, b"WM_PROTOCOLS", False)
    event.data[0] = x11.XInternAtom(display, b"WM_DELETE_WINDOW", False)
    x11.XSendEvent(display, ctypes.c_ulong(window), False, ctypes.c_long(0), ctypes.byref(event))
    x11.XCloseDisplay(display)
