"""A replacement and a bulk edit each survive `kill -9` at every one of their steps.

One change is killed again and again, each time as it is about to journal one more state. By then
the step has had its effect and has no record of it, which is the hardest moment to recover from.
"""

import signal
from collections import Counter

import pytest

from harness import wait_until
from harness.journal import Journal
from harness.process import stop
from harness.yard import PATIENT, PROVIDERS, Yard, steps_of

# What the journal holds of a write just before each state.
BEFORE = {"sending": "pending", "accepted": "sending", "ended": "accepted", "done": "ended"}

Point = tuple[int, str]


def points_of(step: dict) -> list[Point]:
    return [(step["id"], state) for state in (BEFORE if step["preview"] else ["done"])]


def kill_before(yard: Yard, command: list, plan: dict, points: set[Point]) -> set[Point]:
    """Kills a command at the first of these points. Gives those that it stood at, if any."""
    journal = Journal(yard.ctl.data_dir)
    run = journal.last_run() + (command[:2] != ["runs", "resume"])

    def reached() -> set[Point]:
        states = journal.states(run)
        found = set()
        for step in due_steps(plan, states) if journal.last_run() == run else []:
            now = states.get(step["id"], "pending")
            found |= {it for it in points_of(step) if not step["preview"] or BEFORE[it[1]] == now}
        return found & points

    def has_halted() -> bool:
        return process.poll() is not None or (
            reached() and journal.is_being_written() and reached() and journal.is_being_written()
        )

    with journal.stuck_before_any(points):
        process = yard.ctl.start(*command)
        try:
            wait_until(has_halted, f"one of {sorted(points)[:9]}")
        finally:
            stop(process, signal.SIGKILL)
    return reached() if process.returncode == -signal.SIGKILL else set()


def due_steps(plan: dict, states: dict[int, str]) -> list[dict]:
    """The steps whose turn it is."""
    for stage in plan["stages"]:
        for sequences in [[stage["gates"]], [lane["steps"] for lane in stage["lanes"]]]:
            left = [[it for it in steps if states.get(it["id"]) != "done"] for steps in sequences]
            if due := [steps[0] for steps in left if steps]:
                return due
    return []


def same_point(plan: dict, step: dict, state: str) -> set[Point]:
    """In a plan that carries on with the step's own, and so numbers its steps afresh."""

    def essence(it: dict) -> object:
        return it["title"] if it["intent"]["type"] == "drain" else it["intent"]

    return {(it["id"], state) for it in steps_of(plan) if essence(it) == essence(step)}


REPLACED = {
    "yandex": ["ingress", "--set", "sysctls=net.core.somaxconn"],
    "selectel": ["kafka", "--set", "disk_size=600"],
    "vkcloud": ["search", "--set", "disk_size=200"],
    "sole_tenant": ["licence-hosts", "--set", "maintenance_policy=DEFAULT"],
    "bare_metal": ["edge-workers", "--set", "machines=10.9.0.1-4"],
}


def test_a_replacement_killed_at_every_step_creates_once_drains_and_deletes_once(yard, provider):
    name, *edits = REPLACED[provider.id]
    old, groups = yard.group(name), yard.count()
    has_pods = provider.id != "sole_tenant"
    if has_pods:
        yard.ctl("access", "on", "--account", old["account"])
    replace = ["replace", old["id"], *edits, "--soak", 1]
    consent = ["--yes", "--confirm", old["id"], *PATIENT]
    whole = plan = yard.ctl.json(*replace, "--dry-run")["plan"]
    command, run = [*replace, *consent], 1

    kinds = [step["intent"]["type"] for step in steps_of(whole)]
    assert kinds.count("drain") == 2 * has_pods
    for step, state in [(it, at) for it in steps_of(whole) for _, at in points_of(it)]:
        if not kill_before(yard, command, plan, same_point(plan, step, state)):
            # What interrupts nodes is never sent on the strength of a review from before the kill.
            assert yard.ctl.json("runs", "show", run)["question"] == {"type": "reviewExpired"}
            command, run = ["runs", "continue", run, *consent], run + 1
            plan = yard.ctl.json(*command, "--dry-run")["plan"]
            assert kill_before(yard, command, plan, same_point(plan, step, state)), step["title"]
        command = ["runs", "resume"]

    assert [it["state"] for it in yard.ctl.json("runs", "resume")["runs"]] == ["done"]
    assert [(it["method"], it["applied"]) for it in yard.writes()] == [
        ("POST", True),
        ("DELETE", True),
    ]
    left = yard.sandbox.get("groups")
    assert (len(left), old["id"] in [it["id"] for it in left]) == (groups, False)
    if has_pods:
        record = yard.sandbox.get(f"clusters/{old['cluster']}/record")
        assert (record["stranded"], record["violations"]) == ([], [])
        assert len(record["evictions"]) == old["nodes"]


# No setting is common to all five providers, so each group takes the edit that it has a field for.
BULK = ["apply", "--query", "state:ready", "--skip-blocked", "--label", "wave=mark"]
BULK += ["--set", "sharing=ORGANIZATION"]


@pytest.fixture
def fifty(yard: Yard) -> Yard:
    yard.hurry()
    yard.join_all()
    return yard


def edited(yard: Yard) -> Counter:
    """How many groups of each provider show the edit."""
    groups = yard.sandbox.get("groups")
    marks = ["'wave': 'mark'", "'ORGANIZATION'"]
    return Counter(it["provider"] for it in groups if any(m in str(it["json"]) for m in marks))


@pytest.mark.sandbox("--groups", "50")
def test_a_bulk_edit_killed_at_every_step_changes_each_of_fifty_groups_once(fifty):
    plan = fifty.ctl.json(*BULK, "--dry-run")["plan"]
    # Each write takes one of its four points, in turn.
    points = {points_of(it)[it["id"] % len(points_of(it))] for it in steps_of(plan)}
    command = [*BULK, "--yes", *PATIENT]
    while points:
        reached = kill_before(fifty, command, plan, points)
        assert reached, fifty.ctl("runs", "show", 1).stdout
        points -= reached
        command = ["runs", "resume"]

    assert [it["state"] for it in fifty.ctl.json("runs", "resume")["runs"]] == ["done"]
    assert (edited(fifty).total(), set(edited(fifty))) == (50, {it.id for it in PROVIDERS})
    paths = [it["path"].split("?")[0] for it in fifty.applied()]
    assert len(paths) == len(set(paths)) == 50


@pytest.mark.sandbox("--groups", "50")
def test_a_failing_canary_leaves_the_other_49_untouched_until_it_is_skipped(fifty):
    plan = fifty.ctl.json(*BULK, "--dry-run")["plan"]
    [lane] = plan["stages"][0]["lanes"]
    canary = plan["subjects"][lane["subject"]]["id"]
    fifty.sandbox.post(f"groups/{canary}/next-operation", {"outcome": "fail"})

    answer = fifty.ctl.json(*BULK, "--yes", *PATIENT, status=1)
    assert "0 done, 49 untouched" in answer["error"]["message"]
    assert (answer["run"]["state"], len(fifty.writes()), edited(fifty)) == ("failed", 1, {})
    assert fifty.ctl.json("runs", "resume") == {"runs": []}

    fifty.ctl("runs", "continue", 1, "--skip", canary, "--yes", *PATIENT)
    assert (edited(fifty).total(), len(fifty.writes())) == (49, 50)
    assert fifty.ctl.json("runs", "show", 1)["continuedBy"] == 2
