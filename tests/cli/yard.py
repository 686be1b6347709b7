"""nodeyardctl and the sandbox together, in the words that the tests use."""

from dataclasses import dataclass

from harness import Ctl, Sandbox, wait_until

ACCOUNTS = {"yandex": "yc-prod", "selectel": "selectel-data"}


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


class Yard:
    def __init__(self, ctl: Ctl, sandbox: Sandbox):
        self.ctl = ctl
        self.sandbox = sandbox
        self.accounts = {account["name"]: account for account in sandbox.accounts}
        sandbox.post("clock", {"speed": 400})
        ctl.env["NODEYARD_TEMPO"] = "50"

    def adding(self, name: str, file: object = None) -> list:
        """The command that adds a sandbox account. It names the sandbox wherever a file may not."""
        account = self.accounts[name]
        command = ["account", "add", name, "--cloud", account["cloud"]]
        endpoint = ["--endpoint", self.sandbox.url] if account["cloud"] == "yandex" else []
        return [*command, "--from", file or account["file"], *endpoint]

    def link(self, name: str, *options: str) -> None:
        if password := self.accounts[name].get("password"):
            self.ctl.env["OS_PASSWORD"] = password
        self.ctl(*self.adding(name), "--link", *options)

    def join(self, cloud: str, *options: str) -> None:
        self.link(ACCOUNTS[cloud], *options)
        self.ctl("sync")

    def group(self, name: str) -> dict:
        """As the sandbox holds it."""
        return next(group for group in self.sandbox.get("groups") if group["name"] == name)

    def id(self, name: str) -> str:
        return self.group(name)["id"]

    def row(self, name: str) -> dict:
        """As the cache holds it."""
        return self.ctl.json("show", self.id(name))

    def patch(self, name: str, patch: dict) -> None:
        self.sandbox.post(f"groups/{self.id(name)}/patch", patch)

    def next_operation(self, name: str, outcome: str, **details: str) -> None:
        self.sandbox.post(f"groups/{self.id(name)}/next-operation", {"outcome": outcome, **details})

    def release(self, name: str) -> None:
        self.sandbox.post(f"groups/{self.id(name)}/release")

    def writes(self) -> list[dict]:
        return [entry for entry in self.sandbox.get("requests") if entry["write"]]

    def applied(self) -> list[dict]:
        return [entry for entry in self.writes() if entry["applied"]]

    def hang(self, method: str, path: str, when: str = "before") -> None:
        self.sandbox.post("faults", {"kind": "hang", "method": method, "path": path, "when": when})

    def wait_for_call(self, method: str, path: str) -> None:
        def arrived() -> bool:
            calls = self.sandbox.get("requests")
            return any(call["method"] == method and path in call["path"] for call in calls)

        wait_until(arrived, f"{method} {path}")

    def wait_until_followed(self) -> None:
        def accepted() -> bool:
            lanes = self.ctl.json("runs", "show", 1, status=None).get("lanes")
            return lanes and lanes[0]["steps"][0]["phases"][2]["state"] == "current"

        wait_until(accepted, "the first run to be accepted")
