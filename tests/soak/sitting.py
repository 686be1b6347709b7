"""One sandbox and one data folder, put through rounds of random work under random faults."""

import json
import math
import signal
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random
from subprocess import Popen, TimeoutExpired

from harness import Ctl, Sandbox, wait_until
from harness.journal import Journal
from harness.loopback import Refused
from harness.process import isolated_env, stop
from harness.yard import Yard

from . import weather
from .errands import Errand, Errands
from .groups import Change, Group, Provider, facts_of
from .oracle import Broken, Claim, Meddling, Round, differences, judge, require
from .weather import Scene

TEMPO = 500
# Nodes come and go at once, but a write takes as long to show as it would at this tempo.
SPEED = 50 * TEMPO
QUIRKS = {
    "lagSeconds": 5 * SPEED / TEMPO,
    # Read the other way, these make a removal impossible or take the etags away.
    "mergeLabels": False,
    "checkPatchEtags": True,
}
SENSITIVE = {"user_data", "metadata", "variables"}
SKEWS = [0, 900, -900, 7200, -7200, 86_400]
LONGEST_COMMAND_SECONDS = 300
ROUNDS_BETWEEN_SYNCS = 25
MOST_EXTRA_ROUNDS = 500
OPERATIONS = ["edit", "create", "delete", "outside change"]
IGNORED = "ignored by the cloud"
BAD_ENDINGS = {"fail": "failed in the cloud", "ignore": IGNORED}
DUE = [*weather.KINDS, IGNORED, "edit done", "create done", "delete done", "outside change"]


def operations(counts: Counter) -> int:
    return sum(counts[it] for it in OPERATIONS)


@contextmanager
def sitting(folder: Path, provider: Provider, seed: str, flipped: bool) -> Iterator["Sitting"]:
    env = isolated_env(folder / "home")
    sandbox = Sandbox(folder / "sandbox", env, "--only", provider.id)
    ctl = Ctl(folder / "data", env)
    try:
        sandbox.start()
        if flipped:
            sandbox.post("quirks/flip")
        yield Sitting(Yard(ctl, sandbox), provider, seed)
    finally:
        ctl.close()
        sandbox.stop()


class Sitting:
    def __init__(self, yard: Yard, provider: Provider, seed: str):
        self.ctl, self.sandbox, self.provider = yard.ctl, yard.sandbox, provider
        self.rng, self.counts = Random(seed), Counter()
        self.errands, self.journal = Errands(provider, self.rng), Journal(self.ctl.data_dir)
        # How the next write to each of these groups will end.
        self.doomed: dict[str, str] = {}
        self.last_run = 0

        self.ctl.env["NODEYARD_TEMPO"] = str(TEMPO)
        self.sandbox.post("clock", {"speed": SPEED})
        self.sandbox.post("quirks", QUIRKS)
        for group in self._fleet().values():
            if group.name not in provider.fleet:
                self.sandbox.delete(f"groups/{group.id}")
            elif "shareSettings" in group.json:
                unshared = {"shareSettings": {"shareType": "LOCAL", "projectMap": None}}
                self.sandbox.post(f"groups/{group.id}/patch", unshared)
        yard.join(provider.cloud)
        self.groups = self._fleet()

    def run(
        self, wanted: int, outlasts_the_client: bool = False, until: float = math.inf
    ) -> Counter:
        """Stops after that many operations or at that time, once every kind of fault has struck."""
        self._page_without_end()
        if outlasts_the_client:
            self._hang_until_the_client_gives_up()
        rounds = 0
        while operations(self.counts) < wanted and time.monotonic() < until or self._due():
            rounds += 1
            assert rounds < wanted + MOST_EXTRA_ROUNDS, f"These never happened: {self._due()}"
            due = [it for it in self._due() if it in weather.KINDS]
            self._round(due and [weather.scene_for(self.rng, self.rng.choice(due))])
            if rounds % ROUNDS_BETWEEN_SYNCS == 0:
                self._compare_cache()
        self._compare_cache()
        return self.counts

    def _due(self) -> list[str]:
        return [it for it in DUE if not self.counts[it]]

    def _fleet(self) -> dict[str, Group]:
        return {it["id"]: Group(self.provider, it) for it in self.sandbox.get("groups")}

    def _round(self, scenes: list[Scene]) -> None:
        """One command, under these scenes or else random ones."""
        rng = self.rng
        for group in rng.sample(list(self.groups.values()), rng.randrange(3)):
            self._meddle(group)
        self.groups = self._fleet()
        groups = sorted(self.groups.values(), key=lambda it: it.name)
        errand = self.errands.choose(groups, edit_share=0.7 if self.counts["delete done"] else 0.4)
        scenes = scenes or weather.scenes(rng, 14 * max(1, len(errand.targets)))
        if errand.targets and self.last_run and not self.counts[IGNORED]:
            # With no fault in the way, only reading back can tell that nothing was made.
            self._doom(errand, "ignore")
            scenes = []
        elif errand.targets and rng.random() < 0.1:
            self._doom(errand, rng.choice(self.provider.bad_endings))
        round = Round(errand, self.groups, set(self.doomed), is_calm=not scenes)

        command = [*errand.command, "--yes", "--timeout", 2000]
        answer = self._endure(command, list(scenes), round)
        if self.journal.last_run() > self.last_run:
            self.last_run += 1
            round.claims = self._settle(answer)
        self.counts["never began"] += not round.claims
        round.log = self._take_log()
        self.groups = round.after = self._fleet()
        for id in self.doomed.keys() & errand.targets.keys():
            if round.applied(round.before[id]):
                self.counts[BAD_ENDINGS[self.doomed.pop(id)]] += 1
        try:
            self.counts += judge(self.provider, round)
        except Broken as broken:
            story = [errand.command, *scenes, round.meddlings, round.claims, answer.get("error")]
            raise Broken("\n".join(map(str, [broken, *story, *map(_line, round.log)]))) from None
        if errand.newborn and any(it.outcome != "done" for it in round.claims.values()):
            self.ctl("sync")

    def _doom(self, errand: Errand, ending: str) -> None:
        id = self.rng.choice(list(errand.targets))
        self.sandbox.post(f"groups/{id}/next-operation", {"outcome": ending})
        self.doomed[id] = ending

    def _take_log(self) -> list[dict]:
        """Lets the cloud finish, and gives the requests since the last time."""

        def ended() -> list[list[dict]]:
            log = self.sandbox.get("requests")
            return [] if any(it["inFlight"] for it in log) else [log]

        [log] = wait_until(ended, "the last requests to end")
        self.sandbox.delete("requests")
        self.sandbox.post("clock", {"advanceSeconds": 100_000})
        self.counts += weather.struck(log)
        return log

    def _endure(self, command: list, scenes: list[Scene], round: Round | None = None) -> dict:
        """Runs a command through the scenes. After a kill, `runs resume` meets the rest of them."""
        process, deadline = None, time.monotonic() + LONGEST_COMMAND_SECONDS
        for scene in [*scenes, Scene([])]:
            for fault in scene.faults:
                self.sandbox.post("faults", fault)
            process = process or self.ctl.start("--json", *command)
            while (output := _output(process, 0.02 if scene.deed else 1)) is None:
                require(time.monotonic() < deadline, "A command that never ends", command)
                if scene.deed and self.sandbox.get("faults")[-1]["hits"]:
                    break
            is_killed = output is None and self._do(scene, process, round)
            if is_killed and round:
                round.was_killed = True
            if scene.faults:
                self.sandbox.delete("faults")
            if is_killed and self.journal.last_run() > self.last_run:
                process, command = None, ["runs", "resume", self.last_run + 1]
            elif is_killed or output is not None:
                break
        if output is None:
            return {}
        require(0 <= process.returncode <= 4, "A crash", command, process.returncode, *output)
        answer = json.loads(output[0])
        if process.returncode == 0 and round:
            # No run begins if someone else has made the very change before the review.
            state = _report(answer).get("state", "done" if round.meddlings else None)
            require(state == "done", "A false success", command, answer)
        return answer

    def _do(self, scene: Scene, process: Popen, round: Round | None) -> bool:
        """Whether the deed killed the process."""
        match scene.deed:
            case "kill":
                is_held = self.rng.random() < 0.7
                if not is_held:
                    # Anywhere at all, such as in the middle of a transaction.
                    self.sandbox.delete("faults")
                    time.sleep(self.rng.random() / 50)
                stop(process, signal.SIGKILL)
                process.communicate()
                if process.returncode == -signal.SIGKILL:
                    self.counts["kill"] += 1
                    self.counts["kill on a write"] += is_held and "write" in scene.faults[-1]
                return True
            case "expired token":
                self.sandbox.post("expire-tokens")
            case "clock skew":
                self.sandbox.post("quirks", {"clockSkewSeconds": self.rng.choice(SKEWS)})
            case "meddling" if round:
                for id in round.errand.targets.keys() - round.meddlings.keys():
                    mine = round.errand.targets[id]
                    if self.rng.random() < 0.7 and (did := self._meddle(round.before[id], mine)):
                        round.meddlings[id] = did
                        self.counts["meddling"] += 1
        return False

    def _meddle(self, was: Group, rival_of: Change | None = None) -> Meddling | None:
        """Someone else changes or deletes the group, unless it is busy or gone."""
        address, after_review = f"groups/{was.id}", self.journal.last_run() > self.last_run
        with suppress(Refused):
            group = Group(self.provider, self.sandbox.get(address))
            if group.name not in self.provider.fleet and self.rng.random() < 0.03:
                self.sandbox.delete(address)
                change, at = None, 0
            else:
                change = self.errands.theirs(group, was, rival_of)
                swap = {"was": group.json, "patch": group.patch(change)}
                at = self.sandbox.post(f"{address}/swap", swap)["at"]
            self.counts["outside change"] += 1
            return Meddling(change, at, after_review)
        return None

    def _settle(self, answer: dict) -> dict[str, Claim]:
        """Does what a user would with the run as it was left, and gives its last word."""
        run, report = self.last_run, _report(answer)
        if report.get("state") in (None, "running", "waiting"):
            report = _report(self.ctl.json("runs", "resume", run, status=None))
        if any(it.outcome == "outcomeUnknown" for it in _claims(report).values()):
            report = _report(self.ctl.json("runs", "check", run, status=None))
        if report["state"] == "needsDecision":
            self.ctl("runs", "stop", run, "--watching")
        return _claims(report)

    def _page_without_end(self) -> None:
        """The client must give up on the listing by itself, say so, and forget no group."""
        group = next(iter(self.groups))
        command = ["operations", group] if "tasks" in self.provider.listing else ["sync"]
        fault = {"kind": "endless", "method": "GET", "path": self.provider.listing}
        answer = self._endure(command, [Scene([fault])])
        require("no end" in json.dumps(answer), "An endless listing was not reported", answer)
        require(self._cached() >= set(self.groups), "A partial listing removed a group")
        self.counts["endless paging"] += any(it["fault"] == "endless" for it in self._take_log())

    def _hang_until_the_client_gives_up(self) -> None:
        when, began = self.rng.choice(["before", "after"]), time.monotonic()
        self._round([Scene([{"kind": "hang", "write": True, "when": when, "times": 1}])])
        self.counts["hang past the client's time-out"] += time.monotonic() - began > 60

    def _cached(self) -> set[str]:
        return {row["id"] for row in self.ctl.json("list")}

    def _compare_cache(self) -> None:
        known = self._cached() & set(self.groups)
        self._endure(["sync"], weather.scenes(self.rng, 8))
        require(self._cached() >= known, "A troubled sync removed a group")
        self._take_log()

        self.ctl("sync")
        require(self._cached() == set(self.groups), "The cache has other groups than the cloud")
        for id, group in self.groups.items():
            shown = self.ctl.json("show", id)
            wrong = differences(facts_of(group.json), facts_of(shown["raw"]))
            # Sensitive values are cut out of the cache.
            wrong = {path: it for path, it in wrong.items() if not SENSITIVE & set(path)}
            require(not wrong, "The cache differs from the cloud", group.name, wrong)
            require(not shown["stale"], "The cache is stale after a sync", group.name)
            if not group.is_autoscaled:
                require(shown["scale"]["size"] == group.nodes, "A wrong size", shown["scale"])
        self.counts["groups compared with the cache"] += len(self.groups)


def _output(process: Popen, seconds: float) -> tuple[str, str] | None:
    with suppress(TimeoutExpired):
        return process.communicate(timeout=seconds)
    return None


def _report(answer: dict) -> dict:
    return answer.get("run") or next(iter(answer.get("runs", [])), {})


def _claims(report: dict) -> dict[str, Claim]:
    def claim(steps: list[dict]) -> Claim:
        step = next((it for it in steps if it["state"] != "done"), steps[-1])
        outcome = step["question"]["type"] if step["question"] else step["state"]
        # A run that asks holds back the steps that it has not sent.
        is_held = outcome == "waiting" and report["state"] == "needsDecision"
        sent = any(it["request"] for it in steps)
        return Claim("skipped" if is_held else outcome, sent, step["note"] or "")

    subjects = report["plan"]["subjects"]
    return {subjects[it["subject"]]["id"]: claim(it["steps"]) for it in report["lanes"]}


def _line(call: dict) -> str:
    marks = [call["fault"] or "", "applied" * call["applied"]]
    body = json.dumps(call["body"]) if call["write"] else ""
    return f"  {call['at']} {call['method']} {call['path'][-90:]} {call['status']} {marks} {body}"
