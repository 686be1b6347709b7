"""nodeyardctl and the sandbox together, in the words that the tests use."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from .ctl import Ctl
from .loopback import request
from .sandbox import Sandbox
from .wait import wait_until

ACCOUNTS = {
    "yandex": "yc-prod",
    "selectel": "selectel-data",
    "vkcloud": "vk-prod",
    "google": "google-corp",
}

# At the tests' tempo, the usual time-out would be seconds.
PATIENT = ["--timeout", 100_000]


@dataclass(frozen=True)
class Cloud:
    """Groups of the default fleet, and the calls that a resize makes."""

    id: str
    fixed: str
    size: int
    autoscaled: str
    resize_method: str
    history_path: str


CLOUDS = [
    Cloud("yandex", "ingress", 4, "gpu-inference", "PATCH", "/operations"),
    Cloud("selectel", "etl", 3, "spark", "POST", "/tasks"),
]


@dataclass(frozen=True)
class Provider:
    """A fixed group of the default fleet, and what it takes to make another beside it."""

    id: str
    cloud: str
    group: str
    # What neither a default nor an original can give.
    own: tuple[str, ...] = ("--name", "fresh")
    # The fields that have no default.
    undecided: tuple[str, ...] = ()


PROVIDERS = [
    Provider("yandex", "yandex", "ingress"),
    Provider("selectel", "selectel", "etl", own=(), undecided=("flavor",)),
    Provider("vkcloud", "vkcloud", "search", undecided=("flavor",)),
    Provider("sole_tenant", "google", "licence-hosts", undecided=("zone", "template")),
    Provider(
        "bare_metal",
        "google",
        "edge-workers",
        own=("--name", "fresh", "--set", "machines=10.9.0.1-4"),
    ),
]


def only(provider: str) -> pytest.MarkDecorator:
    """Marks a test whose sandbox needs no other provider, and so starts sooner."""
    return pytest.mark.sandbox("--only", provider)


def settings(shown: dict) -> dict:
    """The settings that `show --json` gives, without their kinds."""

    def plain(it: dict) -> Any:
        if it["kind"] == "rows":
            return [{column: plain(cell) for column, cell in row.items()} for row in it["value"]]
        return it["value"]

    return {field: plain(it) for field, it in shown["settings"].items()}


def steps_of(plan: dict) -> list[dict]:
    lanes = [[{"steps": stage["gates"]}, *stage["lanes"]] for stage in plan["stages"]]
    return [step for stage in lanes for lane in stage for step in lane["steps"]]


class Yard:
    def __init__(self, ctl: Ctl, sandbox: Sandbox):
        self.ctl = ctl
        self.sandbox = sandbox
        self.accounts = {account["name"]: account for account in sandbox.accounts}
        # Someone else's rollout would move the fleet's node counts under a test, so it ends first.
        sandbox.post("clock", {"speed": 400, "advanceSeconds": 86_400})
        ctl.env["NODEYARD_TEMPO"] = "50"

    def adding(self, name: str, file: object = None) -> list:
        """The command that adds a sandbox account. It names the sandbox wherever a file may not."""
        account = self.accounts[name]
        command = ["account", "add", name, "--cloud", account["cloud"]]
        endpoint = [] if "password" in account else ["--endpoint", self.sandbox.url]
        return [*command, "--from", file or account["file"], *endpoint]

    def link(self, name: str, *options: str) -> None:
        if password := self.accounts[name].get("password"):
            self.ctl.env["OS_PASSWORD"] = password
        self.ctl(*self.adding(name), "--link", *options)

    def join(self, cloud: str, *options: str) -> None:
        self.link(ACCOUNTS[cloud], *options)
        self.ctl("sync")

    def join_all(self) -> None:
        """Linked accounts share one password variable, so each openrc file holds its own."""
        for name, account in self.accounts.items():
            if "password" in account:
                text = Path(account["file"]).read_text().split('echo "Password')[0]
                file = self.sandbox.directory / f"{name}-with-password.sh"
                file.write_text(f"{text}export OS_PASSWORD={account['password']}\n")
                self.ctl(*self.adding(name, file), "--link")
            else:
                self.link(name)
        self.ctl("sync")

    def hurry(self) -> None:
        """Has the clouds' work done at once."""
        self.ctl.env["NODEYARD_TEMPO"] = "500"
        self.sandbox.post("clock", {"speed": 50_000})

    def place(self, name: str) -> str:
        """Where the group is, as `--in` takes it."""
        row = self.row(name)
        return row["clusterRef"] or "/".join(row["ref"].split("/")[:3])

    def kubernetes_path(self, name: str) -> str:
        """Where the sandbox serves the API of the group's cluster."""
        return f"/kubernetes/{self.row(name)['clusterRef'].split('/')[-1]}"

    def from_scratch(self, provider: Provider) -> list[str]:
        """The options that `create` needs when it has no original."""
        beside = settings(self.row(provider.group))
        decided = [f"--set={field}={beside[field]}" for field in provider.undecided]
        return ["--in", self.place(provider.group), *provider.own, *decided]

    def confirmed(self, *command: object, **expected: Any) -> dict:
        """Runs a command with whatever typed confirmation its plan asks for."""
        wanted = self.ctl.json(*command, "--dry-run")["plan"]["confirmation"]
        typed = ["--confirm", wanted["phrases"][0]] if wanted else []
        return self.ctl.json(*command, "--yes", *typed, **expected)

    def group(self, name: str) -> dict:
        """As the sandbox holds it."""
        return self.sandbox.group(name)

    def id(self, name: str) -> str:
        return self.group(name)["id"]

    def row(self, name: str) -> dict:
        """As the cache holds it."""
        return self.ctl.json("show", self.id(name))

    def patch(self, name: str, patch: dict) -> None:
        self.sandbox.patch(name, patch)

    def writes(self) -> list[dict]:
        return self.sandbox.writes()

    def applied(self) -> list[dict]:
        return [entry for entry in self.writes() if entry["applied"]]

    def count(self) -> int:
        return len(self.sandbox.get("groups"))

    def hang(self, method: str, path: str, when: str = "before") -> None:
        self.sandbox.post("faults", {"kind": "hang", "method": method, "path": path, "when": when})

    def call(self, account: str, method: str, path: str, body: Any = None) -> Any:
        """Calls the cloud behind Nodeyard's back."""
        return request(method, self.sandbox.url + path, body, self.accounts[account]["token"])

    def calls(self, method: str, path: str) -> list[dict]:
        logged = self.sandbox.get("requests")
        return [call for call in logged if call["method"] == method and path in call["path"]]

    def wait_for_call(self, method: str, path: str) -> None:
        wait_until(lambda: self.calls(method, path), f"{method} {path}")

    def wait_until_followed(self) -> None:
        def accepted() -> bool:
            lanes = self.ctl.json("runs", "show", 1, status=None).get("lanes")
            return lanes and lanes[0]["steps"][0]["accepted"]

        wait_until(accepted, "the first run to be accepted")
