"""`kill -9` at each point of a write, and what `runs resume` makes of it."""

import pytest

from cli.yard import Cloud, Yard
from harness import wait_until

POINTS = ["re-reading", "journaled", "taken effect", "following"]


def crash(yard: Yard, cloud: Cloud, point: str, size: int) -> None:
    """Holds a resize at the point, kills it there, and lets the cloud go on."""
    group = yard.id(cloud.fixed)
    if point == "re-reading":
        yard.hang("GET", cloud.history_path)
    elif point == "following":
        yard.next_operation(cloud.fixed, "hang")
    else:
        yard.hang(cloud.resize_method, group, "before" if point == "journaled" else "after")

    process = yard.ctl.start("apply", group, "--size", size, "--yes")
    {
        "re-reading": lambda: yard.wait_for_call("GET", cloud.history_path),
        "journaled": lambda: yard.wait_for_call(cloud.resize_method, group),
        "taken effect": lambda: wait_until(yard.applied, "the write to take effect"),
        "following": yard.wait_until_followed,
    }[point]()
    assert process.poll() is None
    process.kill()
    process.wait()

    assert len(yard.applied()) == (POINTS.index(point) >= 2)
    yard.sandbox.delete("faults")
    if point == "following":
        yard.release(cloud.fixed)


@pytest.mark.parametrize(
    ("point", "change"),
    [*((point, +1) for point in POINTS), *((point, -1) for point in POINTS[2:])],
)
def test_after_a_crash_the_write_is_made_exactly_once(ctl, yard, cloud, point, change):
    size = cloud.size + change
    crash(yard, cloud, point, size)
    assert [run["state"] for run in ctl.json("runs", "resume")["runs"]] == ["done"]
    assert len(yard.applied()) == 1
    assert yard.group(cloud.fixed)["nodes"] == size
    assert yard.row(cloud.fixed)["scale"] == {"mode": "fixed", "size": size}


def test_an_unsent_destructive_step_asks_for_a_new_review(ctl, yard, cloud):
    crash(yard, cloud, "re-reading", cloud.size - 1)
    said = ctl("runs", "resume", status=3).stderr
    assert "needs a new review" in said
    assert "runs stop 1" in said
    assert ctl.json("runs", "stop", 1)["state"] == "stopped"
    ctl("runs", "resume")
    assert (yard.writes(), yard.group(cloud.fixed)["nodes"]) == ([], cloud.size)


def test_a_destructive_write_of_unknown_outcome_is_not_sent_again(ctl, yard, cloud):
    crash(yard, cloud, "journaled", cloud.size - 1)
    assert "runs check 1" in ctl("runs", "resume", status=1).stderr
    ctl("runs", "check", 1, status=1)
    assert (len(yard.writes()), yard.applied()) == (1, [])

    # The lost request arrives after all.
    if cloud.id == "yandex":
        yard.patch(cloud.fixed, {"scalePolicy": {"fixedScale": {"size": str(cloud.size - 1)}}})
    else:
        yard.sandbox.post(f"groups/{yard.id(cloud.fixed)}/nodes", {"count": cloud.size - 1})
    assert ctl.json("runs", "check", 1)["runs"][0]["state"] == "done"
    assert len(yard.writes()) == 1


def kill_while_sending(yard: Yard, method: str, path: str, when: str, *command: object) -> None:
    """Kills the command while the cloud holds its write, before or after that takes effect."""
    # A dry run is sent to the same path.
    yard.ctl(*command, "--dry-run")
    rehearsals = len(yard.calls(method, path))
    yard.sandbox.delete("requests")
    fault = {"kind": "hang", "method": method, "path": path, "when": when, "skip": rehearsals}
    yard.sandbox.post("faults", fault)

    process = yard.ctl.start(*command, "--yes")
    if when == "after":
        wait_until(yard.applied, "the write to take effect")
    else:
        wait_until(lambda: len(yard.calls(method, path)) > rehearsals, "the write to leave")
    assert process.poll() is None
    process.kill()
    process.wait()
    yard.sandbox.delete("faults")


def resume(yard: Yard, when: str) -> int:
    """Returns how many effects there are. Only a write that never landed may be left in doubt."""
    [run] = yard.ctl.json("runs", "resume", status=None)["runs"]
    effects = len(yard.applied())
    question = run["lanes"][0]["steps"][0]["question"]
    in_doubt = [("needsDecision", {"type": "outcomeUnknown"}, 0)] if when == "before" else []
    assert (run["state"], question, effects) in [("done", None, 1), *in_doubt]
    return effects


@pytest.mark.parametrize("when", ["before", "after"])
def test_a_crash_during_a_create_leaves_at_most_one_group(yard, provider, when):
    groups, create = yard.count(), ["create", "--like", yard.id(provider.group), *provider.own]
    kill_while_sending(yard, "POST", provider.create_path, when, *create)
    effects = resume(yard, when)
    assert yard.count() == groups + effects


@pytest.mark.parametrize("when", ["before", "after"])
@pytest.mark.parametrize(
    ("name", "group", "method", "path"),
    [
        pytest.param(*case, id=case[0], marks=pytest.mark.sandbox("--only", case[0]))
        for case in [
            ("vkcloud", "erp-workers", "PATCH", "/actions/scale"),
            ("google", "licence-hosts", "POST", "/addNodes"),
        ]
    ],
)
def test_a_crash_during_a_relative_resize_adds_the_nodes_at_most_once(
    ctl, yard, name, group, method, path, when
):
    ctl.env["NODEYARD_TEMPO"] = "200"
    yard.join(name)
    size = yard.group(group)["nodes"]
    kill_while_sending(yard, method, path, when, "apply", group, "--size", size + 2)
    effects = resume(yard, when)
    assert yard.group(group)["nodes"] == size + 2 * effects
