import json
from pathlib import Path
from typing import Any

from .loopback import free_port, request
from .paths import NODEYARDCTL
from .process import Env, spawn, stop
from .wait import wait_until


class Sandbox:
    """The simulated clouds. A restart keeps their state and their address."""

    def __init__(self, directory: Path, env: Env, *args: str, speed: float = 100):
        self.directory = directory
        self._env = env
        self._command = [NODEYARDCTL, "sandbox", "serve", "--dir", directory, *args]
        self._command += ["--port", str(free_port()), "--speed", str(speed)]

    def start(self) -> None:
        manifest = self.directory / "sandbox.json"
        manifest.unlink(missing_ok=True)
        self._process = spawn(self._command, self._env)

        def announced() -> dict | None:
            assert self._process.poll() is None, "The sandbox exited; see its captured output"
            try:
                return json.loads(manifest.read_text())
            except (FileNotFoundError, json.JSONDecodeError):
                return None

        announcement = wait_until(announced, "the sandbox to listen")
        self.url: str = announcement["url"].rstrip("/")
        self.accounts: list[dict] = announcement["accounts"]

    def stop(self) -> None:
        stop(self._process)

    def restart(self) -> None:
        self.stop()
        self.start()

    def account(self, cloud: str) -> dict:
        """The first account in that cloud, as sandbox.json gives it."""
        return next(account for account in self.accounts if account["cloud"] == cloud)

    def get(self, path: str) -> Any:
        return self._control("GET", path)

    def post(self, path: str, body: Any = None) -> Any:
        return self._control("POST", path, body)

    def delete(self, path: str) -> Any:
        return self._control("DELETE", path)

    def _control(self, method: str, path: str, body: Any = None) -> Any:
        return request(method, f"{self.url}/sandbox/{path.lstrip('/')}", body)
