"""Google's own clients, which cannot leave loopback.

Both call hosts that no endpoint setting covers, the metadata address among them. So they start only
in a network where nothing but loopback is up, with those calls pointed at a server that refuses.
"""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness import Sandbox
from harness.network import Server
from harness.process import Env

REGION, ZONE = "europe-west3", "europe-west3-a"


def assert_loopback_only() -> None:
    links = json.loads(subprocess.check_output(["ip", "-json", "link", "show", "up"]))
    up = [link["ifname"] for link in links if link]
    assert up == ["lo"], f"{up} are up. Run these with: make conformance SAMPLES=DIR"


@contextmanager
def refusing() -> Iterator[str]:
    """Yields the host:port of a server that refuses every request."""
    with Server() as server:
        server.answer = lambda request: request.reply(403)
        yield f"127.0.0.1:{server.server_port}"


class Client:
    program: str

    def __init__(self, sandbox: Sandbox, env: Env, refuser: str, directory: Path):
        """`refuser` is the host:port of the refusing server."""
        assert_loopback_only()
        self.prefix = Path(os.environ["NODEYARD_CLIENTS"])
        self.url, self.directory = sandbox.url, directory
        account = sandbox.account("google")
        self.project, self.token = account["scope"], account["token"]
        directory.mkdir()
        self.env = env | {
            "PATH": f"{self.prefix}/bin:{env['PATH']}",
            **dict.fromkeys(["GCE_METADATA_HOST", "GCE_METADATA_ROOT", "GCE_METADATA_IP"], refuser),
            "HTTPS_PROXY": f"http://{refuser}",
        }

    def run(self, *args: object, **env: str) -> str:
        command = [self.prefix / "bin" / self.program, *map(str, args)]
        options = {"cwd": self.directory, "env": self.env | env, "stdin": subprocess.DEVNULL}
        done = subprocess.run(command, capture_output=True, text=True, timeout=180, **options)
        assert done.returncode == 0, f"{self.program} {args}\n{done.stdout}{done.stderr}"
        return done.stdout


class Gcloud(Client):
    program = "gcloud"

    def __call__(self, command: str, *args: object) -> Any:
        printed = self.run(
            *command.split(),
            *args,
            "--quiet",
            "--format=json",
            CLOUDSDK_CONFIG=str(self.directory),
            CLOUDSDK_AUTH_ACCESS_TOKEN=self.token,
            CLOUDSDK_CORE_PROJECT=self.project,
            CLOUDSDK_API_ENDPOINT_OVERRIDES_COMPUTE=f"{self.url}/compute/v1/",
            CLOUDSDK_API_ENDPOINT_OVERRIDES_GKEONPREM=f"{self.url}/",
            CLOUDSDK_API_ENDPOINT_OVERRIDES_CLOUDRESOURCEMANAGER=f"{self.url}/",
            CLOUDSDK_CORE_CHECK_GCE_METADATA="false",
            CLOUDSDK_CORE_DISABLE_USAGE_REPORTING="true",
            CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK="true",
        )
        return json.loads(printed or "null")


class Tofu(Client):
    program = "tofu"

    def __call__(self, command: str, *args: object) -> str:
        return self.run(command, "-no-color", *args, CHECKPOINT_DISABLE="1", TF_IN_AUTOMATION="1")

    def configure(self, **blocks: object) -> None:
        provider = {
            "project": self.project,
            "access_token": self.token,
            "compute_custom_endpoint": f"{self.url}/compute/v1/",
            "gkeonprem_custom_endpoint": f"{self.url}/v1/",
            "resource_manager_custom_endpoint": f"{self.url}/v1/",
            "poll_interval": "100ms",
        }
        source = {"google": {"source": "registry.terraform.io/hashicorp/google"}}
        settings = {"terraform": {"required_providers": source}, "provider": {"google": provider}}
        (self.directory / "main.tf.json").write_text(json.dumps(settings | blocks))
        self("init", "-plugin-dir", self.prefix / "plugins")
