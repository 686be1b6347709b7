"""Watching, queueing, cancelling and reverting runs, and seeing other people's operations."""

import re

from harness import wait_until
from harness.damage import execute
from harness.yard import only

pytestmark = only("yandex")


def first_line(process, text: str) -> str:
    return next(line for line in process.stdout if text in line)


def test_a_stall_shows_its_cause(ctl, yard, yandex):
    yard.sandbox.next_operation("ingress", "hang", message="No route to the master")
    process = ctl.start("apply", "ingress", "--size", 5, "--yes")
    assert "No route to the master" in first_line(process, "ingress: stalled.")


def test_a_scale_says_what_it_came_to(ctl, yard, yandex):
    assert "5 of 5 nodes ready." in ctl("apply", "ingress", "--size", 5, "--yes").stdout
    assert "no nodes added yet" in ctl("apply", "gpu-inference", "--max", 9, "--yes").stdout


def test_a_waiting_run_says_for_what_and_until_when_and_can_be_moved_up(ctl, yard, yandex):
    yard.sandbox.next_operation("ingress", "hang")
    processes = [ctl.start("apply", "ingress", "--size", 5, "--yes")]
    yard.wait_until_followed()
    for label, ahead in [("second", 1), ("third", 2)]:
        processes.append(ctl.start("apply", "ingress", "--label", f"{label}=yes", "--yes"))
        said = first_line(processes[-1], f"ahead of it for this group: run {ahead}")
        assert ahead != 1 or re.search(r"waiting until about [\d :-]+ UTC", said)

    assert "No other run waits ahead" in ctl("runs", "up", 2, status=3).stderr
    assert ctl.json("runs", "up", 3)["state"] == "waiting"
    yard.sandbox.release("ingress")
    assert [process.wait(30) for process in processes] == [0, 0, 0]
    labels = [set(it["body"]["nodeLabels"]) & {"second", "third"} for it in yard.applied()[1:]]
    assert labels == [{"third"}, {"second", "third"}]


def test_a_run_copies_as_markdown(ctl, yard, yandex):
    ctl("apply", "ingress", "--size", 5, "--yes", "--reason", "A *big* sale")
    shown = ctl("runs", "show", 1, "--markdown").stdout
    assert shown.startswith("## Scale 4 nodes → 5 nodes (run 1)\n")
    assert "- **Reason:** A \\*big\\* sale\n" in shown
    assert ctl.json("runs", "show", 1, "--markdown") == {"markdown": shown}


@only("google")
def test_cancel_is_sent_only_where_the_cloud_has_it(ctl, yard):
    yard.join("google")
    for group, edit in [("licence-hosts", ["--size", 3]), ("edge-workers", ["--label", "a=b"])]:
        yard.sandbox.next_operation(group, "hang")
        ctl("apply", group, *edit, "--yes", "--no-wait")
    assert (
        "nothing under way that its cloud can cancel" in ctl("runs", "cancel", 1, status=2).stderr
    )
    assert yard.calls("POST", ":cancel") == []
    assert "may finish it all the same" in ctl("runs", "cancel", 2).stdout
    assert "was asked to cancel" in ctl("runs", "show", 2).stdout
    operation = ctl.json("runs", "show", 2)["lanes"][0]["steps"][0]["operation"]
    [call] = yard.calls("POST", ":cancel")
    assert (call["status"], operation in call["path"]) == (200, True)


def test_revert_is_a_new_reviewed_run_and_leaves_no_draft(ctl, yard, yandex, data_dir):
    sizes = {name: yard.group(name)["nodes"] for name in ["ingress", "system"]}
    ctl("apply", *sizes, "--size", 1, "--yes")
    assert "Cannot come back" in ctl("runs", "revert", 1, "--dry-run").stdout
    assert ctl.json("runs", "revert", 1, status=3)["error"]["code"] == "needsConfirmation"
    assert len(yard.writes()) == 2
    assert execute(data_dir / "nodeyard.db", "SELECT * FROM drafts") == []

    run = ctl.json("runs", "revert", 1, "--yes", "--reason", "Too few")["run"]
    assert (run["id"], run["state"], run["reason"]) == (2, "done", "Too few")
    assert {name: yard.group(name)["nodes"] for name in sizes} == sizes


def test_revert_undoes_nobody_elses_change_and_no_deletion(ctl, yard, yandex):
    ctl("apply", "ingress", "--size", 5, "--yes")
    yard.patch("ingress", {"scalePolicy": {"fixedScale": {"size": "7"}}})
    assert "Changed by someone else" in ctl("runs", "revert", 1, "--yes", status=3).stderr
    yard.confirmed("delete", "system")
    assert "Nothing of run 2 can come back" in ctl("runs", "revert", 2, "--yes", status=2).stderr
    assert (len(yard.writes()), yard.group("ingress")["nodes"]) == (2, 7)


def test_operations_lists_other_peoples_with_their_author(ctl, yard, yandex):
    ctl("apply", "ingress", "--size", 5, "--yes")
    ours = ctl.json("runs", "show", 1)["lanes"][0]["steps"][0]["operation"]
    [sent] = yard.applied()
    sent["body"]["scalePolicy"]["fixedScale"]["size"] = "6"
    yard.sandbox.next_operation("ingress", "hang")
    theirs = yard.call("yc-prod", sent["method"], sent["path"], sent["body"])

    listed = [it["operation"] for it in ctl.json("operations", "ingress")]
    assert (listed[0]["id"], listed[0]["endedAt"]) == (theirs["id"], None)
    assert ours not in [it["id"] for it in listed]
    assert re.search(r"running +ingress +terraform-ci", ctl("operations").stdout)

    yard.sandbox.release("ingress")
    wait_until(lambda: not yard.group("ingress")["busy"], "their operation to end")
    assert "running" not in ctl("operations", "ingress").stdout


@only("google")
def test_the_dry_run_of_a_plan_is_not_listed_as_an_operation(ctl, yard):
    yard.join("google")
    before = ctl.json("operations", "edge-workers")
    assert "validated the request" in ctl("plan", "edge-workers", "--label", "a=b").stdout
    assert ctl.json("operations", "edge-workers") == before


def test_a_node_that_was_already_broken_is_no_stall(ctl, yard, yandex):
    done = ctl("apply", "payments-api", "--label", "a=b", "--yes")
    assert "stalled" not in done.stdout + done.stderr
