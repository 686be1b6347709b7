import json
import signal
import subprocess
from pathlib import Path
from typing import Any

from .paths import NODEYARDCTL
from .process import Env, spawn, stop
from .sandbox import Sandbox


class Ctl:
    """nodeyardctl on one data directory."""

    def __init__(self, data_dir: Path, env: Env, program: Path = NODEYARDCTL):
        self.data_dir = data_dir
        self.env = env
        self._program = program
        self._started: list[subprocess.Popen] = []

    def __call__(
        self, *args: object, status: int | None = 0, stdin: str = "", env: Env | None = None
    ) -> subprocess.CompletedProcess[str]:
        """Runs a command and checks its exit status, unless `status` is None."""
        process = self.start(*args, env=env)
        out, err = process.communicate(stdin, timeout=120)
        assert status in (None, process.returncode), (
            f"{args} exited with {process.returncode}, not {status}\n{out}{err}"
        )
        return subprocess.CompletedProcess(args, process.returncode, out, err)

    def json(self, *args: object, **options: Any) -> Any:
        return json.loads(self("--json", *args, **options).stdout)

    def start(self, *args: object, env: Env | None = None) -> subprocess.Popen:
        """Starts a command without waiting, for tests that interrupt it."""
        command = [self._program, "--data-dir", self.data_dir, *map(str, args)]
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        self._started.append(spawn(command, self.env | (env or {}), **pipes))
        return self._started[-1]

    def link(self, sandbox: Sandbox, name: str, cloud: str = "yandex") -> None:
        """Adds the sandbox's account under that name. Unlike a `Yard`, it hurries no clock."""
        source = ["--from", sandbox.account(cloud)["file"], "--link", "--endpoint", sandbox.url]
        self("account", "add", name, "--cloud", cloud, *source)

    def close(self) -> None:
        for process in self._started:
            stop(process, signal.SIGKILL)
