import json
from pathlib import Path
from typing import Any

from .loopback import free_port, request
from .paths import NODEYARDCTL
from .process import Env, spawn, stop
from .wait import wait_until


class Clouds:
    """The control API of the sandbox that keeps its state in `directory`."""

    def __init__(self, directory: Path):
        self.directory = directory
        self._manifest = directory / "sandbox.json"

    def read_manifest(self) -> bool:
        """Learns the address and the accounts. False until the sandbox has announced them."""
        try:
            announcement = json.loads(self._manifest.read_text())
        except (FileNotFoundError, json.JSONDecodeError):
            return False
        self.url: str = announcement["url"].rstrip("/")
        self.accounts: list[dict] = announcement["accounts"]
        return True

    def group(self, name: str) -> dict:
        return next(group for group in self.get("groups") if group["name"] == name)

    def address(self, name: str) -> str:
        """Of a group, in the control API."""
        return f"groups/{self.group(name)['id']}"

    def patch(self, name: str, patch: dict) -> None:
        """Changes a group behind Nodeyard's back."""
        self.post(f"{self.address(name)}/patch", patch)

    def next_operation(self, name: str, outcome: str, **details: str) -> None:
        self.post(f"{self.address(name)}/next-operation", {"outcome": outcome, **details})

    def release(self, name: str) -> None:
        self.post(f"{self.address(name)}/release")

    def writes(self) -> list[dict]:
        return [entry for entry in self.get("requests") if entry["write"]]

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


class Sandbox(Clouds):
    """The simulated clouds in a process of their own. A restart keeps their state and address."""

    def __init__(self, directory: Path, env: Env, *args: str, speed: float = 100):
        super().__init__(directory)
        self._env = env
        self._command = [NODEYARDCTL, "sandbox", "serve", "--dir", directory, *args]
        self._command += ["--port", str(free_port()), "--speed", str(speed)]

    def start(self) -> None:
        self._manifest.unlink(missing_ok=True)
        self._process = spawn(self._command, self._env)

        def listening() -> bool:
            assert self._process.poll() is None, "The sandbox exited; see its captured output"
            return self.read_manifest()

        wait_until(listening, "the sandbox to listen")

    def stop(self) -> None:
        stop(self._process)
