"""The parts of a desktop session that the programs meet: a display and a keyring."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from .process import Env, spawn, stop
from .wait import wait_until


@contextmanager
def xvfb() -> Iterator[str]:
    """Yields the name of a new display."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1920x1200x24", "-noreset"]
    server = spawn([*command, "-nolisten", "tcp"], dict(os.environ), stdout=subprocess.PIPE)
    try:
        number = server.stdout.readline().strip()
        assert number, "Xvfb did not start"
        yield f":{number}"
    finally:
        stop(server)


@contextmanager
def unlocked_keyring(env: Env) -> Iterator[str]:
    """Yields the address of a private session bus with gnome-keyring on it."""
    with ExitStack() as running:
        command = ["dbus-daemon", "--session", "--nofork", "--print-address"]
        bus = spawn(command, env, stdout=subprocess.PIPE)
        running.callback(stop, bus)
        address = bus.stdout.readline().strip()
        assert address, "dbus-daemon did not start"
        env = env | {"DBUS_SESSION_BUS_ADDRESS": address}

        command = ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"]
        keyring = spawn(command, env, stdin=subprocess.PIPE)
        running.callback(stop, keyring)
        keyring.stdin.write("test")
        keyring.stdin.close()

        # Asking the service itself would make the bus start a second, locked one.
        wait_until(lambda: "org.freedesktop.secrets" in _bus_names(env), "the keyring")
        yield address


def _bus_names(env: Env) -> str:
    command = ["dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.DBus"]
    return subprocess.check_output(
        [*command, "/", "org.freedesktop.DBus.ListNames"], env=env, text=True
    )
