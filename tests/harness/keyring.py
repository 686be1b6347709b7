"""A real gnome-keyring that can be locked, unlocked through its own dialog, and reset."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from .desktop import overhearing, visible_windows, xvfb
from .process import Env, spawn, stop
from .wait import wait_until

_SECRETS = ["--dest=org.freedesktop.secrets", "/org/freedesktop/secrets"]
_BUS = ["--dest=org.freedesktop.DBus", "/org/freedesktop/DBus"]


@contextmanager
def _unlocked_keyring(env: Env) -> Iterator[str]:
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
        names = [*_BUS, "org.freedesktop.DBus.ListNames"]
        wait_until(lambda: "org.freedesktop.secrets" in _call(env, *names), "the keyring")
        yield address


def _call(env: Env, *message: str) -> str:
    command = ["dbus-send", "--session", "--print-reply", *message]
    return subprocess.check_output(command, env=env, text=True)


class Keyring(ExitStack):
    """Starts unlocked, and serves the programs that are started with `env` from then on."""

    def __init__(self, env: Env):
        super().__init__()
        self._env = env
        self._log = Path(env["HOME"], "prompts.log")
        self._start()

    @staticmethod
    def file(env: Env) -> Path:
        return Path(env["HOME"], ".local/share/keyrings/login.keyring")

    def reset(self) -> None:
        self.close()
        shutil.rmtree(self.file(self._env).parent)
        self._start()

    def lock(self) -> None:
        """From now on, asking for a secret raises a dialog, on a display that has nothing else."""
        self._desktop = self._env | {"DISPLAY": self.enter_context(xvfb())}
        variables = f"dict:string:string:DISPLAY,{self._desktop['DISPLAY']},NO_AT_BRIDGE,1"
        _call(self._env, *_BUS, "org.freedesktop.DBus.UpdateActivationEnvironment", variables)
        rule = "interface=org.freedesktop.Secret.Prompt,member=Prompt"
        self.enter_context(overhearing(self._env, rule, self._log))
        login = "array:objpath:/org/freedesktop/secrets/collection/login"
        _call(self._env, *_SECRETS, "org.freedesktop.Secret.Service.Lock", login)

    @property
    def prompts(self) -> int:
        """How often the dialog has been raised."""
        return self._log.read_text().count("member=Prompt")

    @property
    def is_asking(self) -> bool:
        return bool(visible_windows(self._desktop, "Unlock"))

    def wait_for_dialog(self) -> None:
        wait_until(lambda: self.is_asking, "the unlock dialog")

    def dismiss(self) -> None:
        self._answer("Escape")

    def unlock(self) -> None:
        self._answer(*"test", "Return")

    def _answer(self, *keys: str) -> None:
        self.wait_for_dialog()
        dialog = str(visible_windows(self._desktop, "Unlock")[0])
        command = ["xdotool", "windowfocus", "--sync", dialog, "key", *keys]
        subprocess.run(command, env=self._desktop, check=True)
        wait_until(lambda: not self.is_asking, "the unlock dialog to close")

    def _start(self) -> None:
        self._env["DBUS_SESSION_BUS_ADDRESS"] = self.enter_context(_unlocked_keyring(self._env))
