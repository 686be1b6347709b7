import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

Env = dict[str, str]


def isolated_env(home: Path) -> Env:
    """An environment with none of the developer's credentials, proxies, display or keyring."""
    runtime = home / "run"
    runtime.mkdir(mode=0o700, parents=True, exist_ok=True)
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "XDG_RUNTIME_DIR": str(runtime),
        "DBUS_SESSION_BUS_ADDRESS": f"unix:path={runtime}/no-bus",
        "LANG": "C.UTF-8",
        "TZ": "UTC",
    }


def spawn(command: list, env: Env, **options) -> subprocess.Popen:
    """Starts a process in a group of its own, so that `stop` also ends its children."""
    return subprocess.Popen(command, env=env, text=True, start_new_session=True, **options)


def stop(process: subprocess.Popen, how: signal.Signals = signal.SIGTERM) -> None:
    if process.returncode is not None:
        return
    with suppress(ProcessLookupError):
        os.killpg(process.pid, how)
    try:
        process.wait(10)
    except subprocess.TimeoutExpired:
        stop(process, signal.SIGKILL)
