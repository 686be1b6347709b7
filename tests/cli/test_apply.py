import json
import re
import signal

import pytest


def test_plan_shows_the_change_and_sends_nothing(ctl, yard, cloud):
    command = ["plan", yard.id(cloud.fixed), "--size", cloud.size + 2]
    shown = ctl(*command).stdout
    assert shown.startswith("Adds 2 nodes")
    assert f"{cloud.size} nodes → {cloud.size + 2} nodes  [Adds or removes nodes]" in shown
    assert re.search(r"passed +Valid values", shown)
    assert re.search(rf"{cloud.resize_method} /\S+{yard.id(cloud.fixed)}", shown)
    [change] = ctl.json(*command)["subjects"][0]["assessment"]["changes"]
    assert (change["field"], change["effect"]["kind"]) == ("scale", "resizes")
    assert yard.writes() == ctl.json("runs") == []


def test_apply_follows_the_change_to_its_end_and_keeps_the_run(ctl, yard, cloud):
    command = ["apply", yard.id(cloud.fixed), "--size", cloud.size + 1, "--yes"]
    done = ctl(*command, "--reason", "Sale")
    assert re.search(rf"{cloud.size + 1} nodes (ready|listed)", done.stdout)
    assert done.stdout.endswith("Run 1 is done.\n")
    assert done.stderr == ""
    assert yard.group(cloud.fixed)["nodes"] == yard.row(cloud.fixed)["nodes"] == cloud.size + 1

    assert ctl.json(*command)["run"] is None
    [write] = yard.writes()
    [run] = ctl.json("runs", "list")
    assert (run["id"], run["state"], run["reason"]) == (1, "done", "Sale")
    sent = ctl.json("runs", "show", 1)["lanes"][0]["steps"][0]["request"]
    assert json.loads(sent["body"]) == write["body"]
    assert sent["path"] in ctl("runs", "show", 1).stdout


def test_bounds_labels_and_taints_take_kubectls_forms(ctl, yard, cloud):
    before = yard.row(cloud.autoscaled)
    command = ["apply", before["ref"], "--yes", "--confirm", before["id"]]
    edits = ["--max", 15, "--label", "a=b", "--taint", "x=y:NoSchedule"]
    assert ctl.json(*command, *edits)["run"]["state"] == "done"
    after = yard.row(cloud.autoscaled)
    assert after["scale"] == {"mode": "auto", "min": 2, "max": 15}
    assert after["labels"] == before["labels"] | {"a": "b"}
    assert {"key": "x", "value": "y", "effect": "NoSchedule"} in after["taints"]

    ctl(*command, "--label", "a-", "--taint", "x:NoSchedule-")
    after = yard.row(cloud.autoscaled)
    assert (after["labels"], after["taints"]) == (before["labels"], before["taints"])


def test_invalid_edits_exit_2(ctl, yard, cloud):
    for group, edit, cause in [
        (cloud.fixed, ["--label", "no spaces!"], "key=value"),
        (cloud.fixed, ["--label", "_a=b"], '"_a"'),
        (cloud.fixed, ["--taint", "a=b:Never"], "Never"),
        (cloud.fixed, ["--set", "colour=red"], "colour"),
        (cloud.fixed, ["--set", "created=now"], "Created"),
        (cloud.autoscaled, ["--size", 3], "autoscaler"),
        (cloud.autoscaled, ["--min", 9, "--max", 3], "minimum"),
    ]:
        for command in [["plan"], ["apply", "--yes"]]:
            assert cause in ctl(*command, yard.id(group), *edit, status=2).stderr
    assert yard.writes() == []


def test_a_read_only_account_refuses_changes(ctl, yard):
    yard.join("yandex", "--read-only")
    assert "read-only" in ctl("apply", "ingress", "--size", 5, "--yes", status=2).stderr
    assert yard.writes() == []


def test_without_a_terminal_apply_needs_yes(ctl, yard, yandex):
    answer = ctl.json("apply", "ingress", "--size", 5, stdin="y\n", status=3)
    assert (answer["error"]["code"], answer["run"]) == ("needsConfirmation", None)
    assert "--yes" in answer["error"]["message"]
    assert yard.writes() == []


def test_yes_never_gives_typed_confirmation(ctl, yard, cloud):
    group = yard.id(cloud.fixed)
    command = ["apply", group, "--taint", "drain=now:NoExecute"]
    assert "--confirm" in ctl(*command, "--yes", stdin=f"{group}\n", status=3).stderr
    ctl(*command, "--yes", "--confirm", "another", status=3)
    ctl(*command, "--confirm", group, status=3)
    assert yard.writes() == []
    ctl(*command, "--yes", "--confirm", group)
    assert len(yard.applied()) == 1


def test_several_groups_are_confirmed_by_their_count(ctl, yard, yandex):
    command = ["apply", "--query", "name:ingress,system", "--size", 0, "--yes"]
    ctl(*command, "--confirm", "ingress", status=3)
    ctl(*command, "--confirm", 2)
    assert [yard.group(name)["nodes"] for name in ["ingress", "system", "ledger"]] == [0, 0, 3]


def test_a_bare_name_is_refused_while_a_namesake_could_hide(ctl, yard, yandex):
    yard.link("yc-staging")
    assert "yc-staging" in ctl("apply", "ingress", "--size", 5, "--yes", status=3).stderr
    assert "yc-staging has not synced" in ctl("list").stderr
    assert yard.writes() == []
    ctl("apply", yard.id("ingress"), "--size", 5, "--yes")


def test_a_failed_operation_exits_1_with_the_clouds_words(ctl, yard, cloud):
    yard.sandbox.next_operation(cloud.fixed, "fail", message="No room left")
    answer = ctl.json("apply", yard.id(cloud.fixed), "--size", 9, "--yes", status=1)
    assert answer["run"]["state"] == "failed"
    assert "No room left" in answer["error"]["message"]


def test_no_wait_returns_once_accepted_and_resume_sees_it_out(ctl, yard, cloud):
    yard.sandbox.next_operation(cloud.fixed, "hang")
    said = ctl("apply", yard.id(cloud.fixed), "--size", 6, "--yes", "--no-wait").stdout
    assert "runs resume" in said
    assert len(yard.applied()) == 1
    assert ctl.json("runs")[0]["state"] == "running"
    yard.sandbox.release(cloud.fixed)
    assert [run["state"] for run in ctl.json("runs", "resume")["runs"]] == ["done"]
    assert (len(yard.writes()), yard.group(cloud.fixed)["nodes"]) == (1, 6)


def test_no_wait_names_the_steps_that_it_leaves_unsent(ctl, yard):
    yard.join("selectel")
    yard.sandbox.next_operation("etl", "hang")
    said = ctl("apply", yard.id("etl"), "--label", "a=b", "--size", 4, "--yes", "--no-wait").stdout
    assert "Not sent yet: Scale 3 nodes → 4 nodes." in said
    yard.sandbox.release("etl")
    ctl("runs", "resume")
    assert (len(yard.applied()), yard.group("etl")["nodes"]) == (2, 4)


def test_ctrl_c_says_what_goes_on_in_the_cloud(ctl, yard, yandex):
    yard.sandbox.next_operation("ingress", "hang")
    process = ctl.start("apply", "ingress", "--size", 5, "--yes")
    yard.wait_until_followed()
    process.send_signal(signal.SIGINT)
    said = process.communicate(timeout=30)[1]
    assert process.returncode == 1
    assert re.search(r"goes on in the cloud.*4 nodes → 5 nodes.*runs resume", said)

    ctl("runs", "stop", 1, status=3)
    assert ctl.json("runs", "stop", 1, "--watching")["state"] == "stopped"
    assert ctl.json("runs", "resume") == {"runs": []}


def test_ctrl_c_before_anything_is_sent_leaves_nothing_to_resume(ctl, yard, yandex):
    yard.hang("GET", yandex.history_path)
    process = ctl.start("apply", "ingress", "--size", 5, "--yes")
    yard.wait_for_call("GET", yandex.history_path)
    process.send_signal(signal.SIGINT)
    assert "Nothing was sent" in process.communicate(timeout=30)[1]
    yard.sandbox.delete("faults")
    ctl("runs", "resume")
    assert (yard.writes(), ctl.json("runs")[0]["state"]) == ([], "stopped")


def test_being_signed_out_ends_following_and_says_how_to_go_on(ctl, yard, cloud):
    account = yard.group(cloud.fixed)["account"]
    yard.sandbox.next_operation(cloud.fixed, "hang")
    process = ctl.start("--json", "apply", yard.id(cloud.fixed), "--size", 6, "--yes")
    yard.wait_until_followed()
    yard.sandbox.post(f"accounts/{account}", {"revoked": True})
    error = json.loads(process.communicate(timeout=30)[0])["error"]
    assert (process.returncode, error["code"]) == (1, "signedOut")
    assert re.search("account sign-in.*runs resume", error["message"])

    yard.sandbox.post(f"accounts/{account}", {"revoked": False})
    yard.sandbox.release(cloud.fixed)
    assert ctl.json("account", "sign-in", account)["keeping"]["place"] == "linked"
    ctl("runs", "resume")
    assert (len(yard.writes()), yard.group(cloud.fixed)["nodes"]) == (1, 6)


@pytest.mark.parametrize("owner_dies", [False, True])
def test_resume_waits_for_a_run_that_another_process_owns(ctl, yard, yandex, owner_dies):
    yard.sandbox.next_operation("ingress", "hang")
    owner = ctl.start("apply", "ingress", "--size", 5, "--yes")
    yard.wait_until_followed()
    waiter = ctl.start("runs", "resume")
    assert any("Another process" in line for line in waiter.stdout)
    if owner_dies:
        owner.kill()
    yard.sandbox.release("ingress")
    assert waiter.wait(30) == 0
    assert "Run 1 is done." in waiter.stdout.read()
    assert len(yard.writes()) == 1


def test_a_run_outlives_the_reader_of_its_output(ctl, yard, yandex):
    process = ctl.start("apply", "ingress", "--size", 5, "--yes")
    process.stdout.close()
    assert (process.stderr.read(), process.wait(30)) == ("", 0)
    assert ctl.json("runs")[0]["state"] == "done"
