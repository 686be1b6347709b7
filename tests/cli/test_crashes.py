"""Each write on each provider is made exactly once, whenever `kill -9` comes or a reply is lost.

The cases of one provider share a sandbox and a data folder.
"""

import itertools
import signal
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import pytest

from harness import Ctl, Sandbox, wait_until
from harness.journal import Journal
from harness.process import isolated_env, stop
from harness.yard import PROVIDERS, Provider, Yard

SERIALS = itertools.count(1)


@dataclass(frozen=True)
class Write:
    provider: str
    act: str
    group: str
    # The two kinds of write that docs/safety.md says are never sent again after a restart.
    interrupts: bool = False
    unrepeatable: bool = False

    def __str__(self) -> str:
        return f"{self.provider}-{self.act}-{self.group}"


WRITES = [
    Write("yandex", "create", "ingress"),
    Write("yandex", "grow", "ingress"),
    Write("yandex", "shrink", "ingress", interrupts=True),
    Write("yandex", "label", "ingress"),
    Write("yandex", "delete", "system", interrupts=True),
    # With no user data, which a linked account would not keep past the kill.
    Write("selectel", "create", "monitoring", unrepeatable=True),
    Write("selectel", "grow", "etl"),
    Write("selectel", "shrink", "etl", interrupts=True),
    Write("selectel", "label", "etl"),
    Write("selectel", "delete", "etl", interrupts=True),
    Write("vkcloud", "create", "search", unrepeatable=True),
    Write("vkcloud", "grow", "search"),
    Write("vkcloud", "label", "search"),
    Write("vkcloud", "delete", "search", interrupts=True),
    # The first generation.
    Write("vkcloud", "grow", "erp-workers", unrepeatable=True),
    Write("vkcloud", "label", "erp-workers"),
    Write("sole_tenant", "create", "licence-hosts"),
    Write("sole_tenant", "grow", "licence-hosts"),
    Write("sole_tenant", "bound", "render-hosts"),
    Write("sole_tenant", "delete", "licence-hosts", interrupts=True),
    Write("bare_metal", "create", "edge-workers", unrepeatable=True),
    Write("bare_metal", "grow", "edge-workers"),
    Write("bare_metal", "label", "edge-workers"),
    Write("bare_metal", "delete", "edge-workers", interrupts=True),
]


@dataclass(frozen=True)
class Point:
    """Where the process is killed."""

    journaled: str
    next: str
    arrived: bool


POINTS = {
    "pending": Point("pending", "sending", arrived=False),
    "sending, not arrived": Point("sending", "accepted", arrived=False),
    "sending, arrived": Point("sending", "accepted", arrived=True),
    "accepted": Point("accepted", "ended", arrived=True),
    "reading back": Point("ended", "done", arrived=True),
}


def question_due(write: Write, point: Point) -> str | None:
    if point.journaled == "pending":
        return "reviewExpired" if write.interrupts else None
    in_doubt = not point.arrived and (write.interrupts or write.unrepeatable)
    return "outcomeUnknown" if in_doubt else None


class Trial:
    """One write, ready to be made. `happened` asks the sandbox for its effect."""

    happened: Callable[[], bool]

    def __init__(self, yard: Yard, provider: Provider, write: Write, group: dict):
        self.yard, self.write, self.journal = yard, write, Journal(yard.ctl.data_dir)
        self.command = self._prepare(provider, group)
        self.run = self.journal.last_run() + 1
        yard.sandbox.delete("requests")

        plan = yard.ctl.json(*self.command, "--dry-run")["plan"]
        [step] = plan["stages"][0]["lanes"][0]["steps"]
        wanted = plan["confirmation"]
        self.command += ["--yes", "--timeout", 10_000]
        self.command += ["--confirm", wanted["phrases"][0]] if wanted else []
        method, path = step["preview"]["method"], step["preview"]["path"].split("?")[0]
        # A cloud's own dry run goes to the same path.
        self._request = {"method": method, "path": path, "skip": len(yard.calls(method, path))}
        yard.sandbox.delete("requests")

    def _prepare(self, provider: Provider, group: dict) -> list:
        yard, serial, id = self.yard, next(SERIALS), group["id"]
        size, groups = self._held(id)["nodes"], yard.count()
        machine = ["--set", f"machines=10.9.{serial}.1"] if provider.id == "bare_metal" else []
        name = ["--name", f"fresh-{serial}"] if provider.own else []
        clone = ["create", "--like", id, *name, *(machine or ["--size", 1])]
        if machine:
            clone += ["--set", f"machines=10.9.{serial}.2-4"]
        grow = ["apply", id, *(machine or ["--size", size + 1])]
        match self.write.act:
            case "create":
                self.happened = lambda: yard.count() == groups + 1
                return clone
            case "delete":
                self.happened = lambda: yard.count() == groups
                return ["delete", yard.ctl.json(*clone, "--yes", "--timeout", 10_000)["ref"]]
            case "grow":
                self.happened = lambda: self._held(id)["nodes"] == size + 1
                return grow
            case "shrink":
                yard.ctl(*grow, "--yes", "--timeout", 10_000)
                self.happened = lambda: self._held(id)["nodes"] == size
                return ["apply", id, "--size", size]
            case "label":
                self.happened = lambda: f"'trial-{serial}'" in str(self._held(id)["json"])
                return ["apply", id, "--label", f"round=trial-{serial}"]
            case _:
                bounds = group["json"]["autoscalingPolicy"]
                bounds["maxNodes"] += 1
                self.happened = lambda: self._held(id)["json"]["autoscalingPolicy"] == bounds
                return ["apply", id, "--max", bounds["maxNodes"]]

    def _held(self, id: str) -> dict:
        return self.yard.sandbox.get(f"groups/{id}")

    def fault(self, kind: str, when: str) -> None:
        self.yard.sandbox.post("faults", {"kind": kind, "when": when, **self._request})

    def kill_at(self, point: Point) -> None:
        yard = self.yard
        if point.journaled == "sending":
            self.fault("hang", "after" if point.arrived else "before")
        sent = [] if point.journaled == "pending" else [point.arrived]

        def standing() -> tuple:
            return self.journal.state(self.run), [it["applied"] for it in yard.writes()]

        def is_there() -> bool:
            assert process.poll() is None, process.communicate()
            return standing() == (point.journaled, sent)

        with self.journal.stuck_before(point.next):
            process = yard.ctl.start(*self.command)
            try:
                wait_until(is_there, f"the run to be {point.journaled}")
            finally:
                stop(process, signal.SIGKILL)
        yard.sandbox.delete("faults")
        assert (process.returncode, *standing()) == (-signal.SIGKILL, point.journaled, sent)


@pytest.fixture(scope="module")
def yards(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Callable[[Provider], Yard]]:
    """Gives a provider's yard, starting it at first use."""
    started: dict[str, Yard] = {}

    def yard_of(provider: Provider) -> Yard:
        if provider.id not in started:
            folder = tmp_path_factory.mktemp(provider.id)
            env = isolated_env(folder / "home")
            sandbox = Sandbox(folder / "sandbox", env, "--only", provider.id)
            sandbox.start()
            yard = started[provider.id] = Yard(Ctl(folder / "data", env), sandbox)
            env["NODEYARD_TEMPO"] = "500"
            sandbox.post("clock", {"speed": 50_000})
            yard.join(provider.cloud)
        return started[provider.id]

    yield yard_of
    for yard in started.values():
        yard.sandbox.stop()


@pytest.fixture
def trial(yards: Callable[[Provider], Yard], write: Write) -> Iterator[Trial]:
    [provider] = [it for it in PROVIDERS if it.id == write.provider]
    yard = yards(provider)
    fleet = {it["id"] for it in yard.sandbox.get("groups")}
    trial = Trial(yard, provider, write, yard.group(write.group))
    yield trial
    yard.ctl.close()
    yard.sandbox.delete("faults")
    if trial.journal.state(trial.run) not in [None, "done"]:
        yard.ctl("runs", "stop", trial.run, "--watching", status=None)
    for id in {it["id"] for it in yard.sandbox.get("groups")} - fleet:
        yard.sandbox.delete(f"groups/{id}")


@pytest.mark.parametrize("point", POINTS.values(), ids=POINTS)
@pytest.mark.parametrize("write", WRITES, ids=str)
def test_a_killed_run_makes_its_write_once_or_asks_where_it_must(trial, write, point):
    trial.kill_at(point)
    due = question_due(write, point)
    status = {None: 0, "outcomeUnknown": 1, "reviewExpired": 3}[due]
    answer = trial.yard.ctl.json("runs", "resume", status=status)
    [run] = answer["runs"]
    outcome = run["state"], run["lanes"][0]["steps"][0]["question"]
    effects = len(trial.yard.applied()), trial.happened()
    if due:
        assert (outcome, effects) == (("needsDecision", {"type": due}), (0, False))
        assert len(trial.yard.writes()) == (point.journaled == "sending")
        assert f"runs stop {trial.run}" in answer["error"]["message"]
    else:
        assert (outcome, effects) == (("done", None), (1, True))


@pytest.mark.parametrize("write", WRITES, ids=str)
def test_a_write_whose_reply_is_lost_is_made_once(trial):
    yard = trial.yard
    trial.fault("drop", "after")
    assert yard.ctl.json(*trial.command)["run"]["state"] == "done"
    assert yard.ctl.json("runs", "resume") == {"runs": []}
    assert [(it["applied"], it["status"]) for it in yard.writes()] == [(True, None)]
    assert trial.happened()


@pytest.mark.parametrize("write", [it for it in WRITES if it.act == "shrink"], ids=str)
def test_a_write_in_doubt_that_arrives_late_is_found_by_checking_again(trial):
    yard = trial.yard
    trial.kill_at(POINTS["sending, not arrived"])
    assert f"runs check {trial.run}" in yard.ctl("runs", "resume", status=1).stderr
    yard.ctl("runs", "check", trial.run, status=1)
    [lost] = yard.writes()

    yard.call(yard.group(trial.write.group)["account"], lost["method"], lost["path"], lost["body"])
    assert yard.ctl.json("runs", "check", trial.run)["runs"][0]["state"] == "done"
    assert (len(yard.writes()), len(yard.applied()), trial.happened()) == (2, 1, True)
