"""Stages, replacement, draining, upgrades, parking and holding, as a script meets them."""

from datetime import UTC, datetime, timedelta

import pytest

from harness import wait_until
from harness.journal import Journal
from harness.yard import PATIENT, Yard, settings

THREE = ["apply", "--query", "name:ingress,system,api-workers", "--label", "wave=1"]
REPLACE = ["replace", "system", "--set", "sysctls=net.core.somaxconn"]


@pytest.fixture(autouse=True)
def hurried(yard: Yard) -> None:
    yard.hurry()


def stages(yard: Yard, *options: object) -> list[tuple[list[str], int]]:
    """The kinds of each stage's gates, and how many groups it has."""
    plan = yard.ctl.json(*THREE, *options, "--dry-run")["plan"]
    return [
        ([gate["intent"]["wait"]["for"] for gate in stage["gates"]], len(stage["lanes"]))
        for stage in plan["stages"]
    ]


def names(yard: Yard) -> set[str]:
    return {group["name"] for group in yard.sandbox.get("groups")}


def test_several_groups_go_in_stages_unless_told_otherwise(yard, yandex):
    assert stages(yard) == [([], 1), (["healthy"], 1), (["healthy"], 1)]
    assert stages(yard, "--share-clusters", "--no-health-check") == [([], 1), ([], 2)]
    assert stages(yard, "--no-canary", "--share-clusters", "--batch", 2, "--soak", 5) == [
        ([], 2),
        (["soak", "healthy", "healthy"], 1),
    ]
    assert stages(yard, "--all-at-once") == stages(yard, "--no-wait") == [([], 3)]
    shown = yard.ctl("plan", *THREE[1:], "--approval").stdout
    assert "Canary   system" in shown
    assert "wait for a health check and your approval" in shown
    assert "1 to 100" in yard.ctl(*THREE, "--batch", 0, status=2).stderr


def test_a_blocked_group_refuses_the_change_for_all_unless_it_may_be_skipped(yard, yandex):
    resize = ["apply", "ingress", "gpu-inference", "--size", 5, "--yes", *PATIENT]
    yard.ctl(*resize, status=2)
    assert yard.writes() == []
    assert "Skipped\n  gpu-inference" in yard.ctl(*resize, "--skip-blocked").stdout
    assert (len(yard.writes()), yard.group("ingress")["nodes"]) == (1, 5)


def test_a_run_stops_for_each_approval_and_a_group_can_be_skipped(yard, yandex):
    ctl = yard.ctl
    assert "runs approve 1" in ctl(*THREE, "--approval", "--yes", *PATIENT, status=1).stderr
    ctl("runs", "resume", status=1)
    ctl("runs", "approve", 1, "--dry-run")
    assert len(yard.writes()) == 1

    ctl("runs", "skip", 1, "ledger", status=2)
    ctl("runs", "skip", 1, "ingress", status=1)
    ctl("runs", "approve", 1, status=None)
    ctl("runs", "approve", 1, status=None)
    assert ctl.json("runs", "show", 1)["state"] == "done"
    assert (len(yard.writes()), "wave" in yard.row("ingress")["labels"]) == (2, False)
    ctl("runs", "approve", 1, status=3)


def test_a_paused_run_starts_nothing_more_until_it_is_resumed_by_its_id(yard, yandex):
    ctl = yard.ctl
    yard.sandbox.next_operation("system", "hang")
    process = ctl.start(*THREE, "--yes", *PATIENT)
    yard.wait_until_followed()
    ctl("runs", "pause", 1)
    yard.sandbox.release("system")
    assert "runs resume 1" in process.communicate(timeout=60)[1]
    assert "paused" in ctl("runs").stdout
    ctl("runs", "resume", status=1)
    assert len(yard.writes()) == 1

    ctl("runs", "resume", 1)
    assert len(yard.applied()) == 3


def test_without_cluster_access_a_replacement_stops_before_the_deletion(yard, yandex):
    consent = ["--yes", "--confirm", "system", *PATIENT]
    yard.ctl(*REPLACE, "--yes", status=3)
    stopped = yard.ctl.json(*REPLACE, *consent, status=1)
    assert yard.row("system")["nodeList"][0]["name"] in stopped["error"]["message"]
    assert {"system", "system-2"} <= names(yard)
    assert stopped["ref"] == yard.row("system-2")["ref"]

    yard.ctl("runs", "approve", 1, "--yes", status=3)
    yard.ctl("runs", "approve", 1, *consent)
    assert "system" not in names(yard)
    assert settings(yard.row("system-2"))["sysctls"] == ["net.core.somaxconn"]


def test_a_blocked_drain_names_its_budget_and_going_back_removes_the_new_group(yard, yandex):
    ctl = yard.ctl
    ctl("access", "on", "prod-main")
    budget = {"name": "coredns", "app": "coredns", "maxUnavailable": 0}
    yard.sandbox.post("clusters/prod-main/budgets", budget)
    process = ctl.start(*REPLACE, "--yes", "--confirm", "system", *PATIENT)

    def stall() -> str | None:
        return ctl.json("runs", "show", 1, status=None).get("stall")

    assert "kube-system/coredns-" in wait_until(stall, "the drain to be blocked")
    assert any("blocked by the budget" in line for line in process.stdout)
    process.terminate()
    process.communicate(timeout=60)

    ctl("runs", "go-back", 1, "--yes", "--confirm", "system-2", *PATIENT)
    assert names(yard) & {"system", "system-2"} == {"system"}
    record = yard.sandbox.get("clusters/prod-main/record")
    assert (record["violations"], record["stranded"]) == ([], [])


@pytest.mark.parametrize(
    ("cloud_id", "group", "removal"),
    [
        ("yandex", "ledger", ["delete"]),
        ("selectel", "etl", ["action", "remove", "--node"]),
        ("google", "edge-storage", ["apply", "--set", "machines=10.20.2.21-"]),
    ],
)
def test_nodes_are_drained_before_they_are_removed_if_asked(yard, cloud_id, group, removal):
    yard.join(cloud_id)
    held = yard.group(group)
    node = [held["json"]["nodes"][0]["hostname"]] if "--node" in removal else []
    command = [removal[0], held["id"], *removal[1:], *node]
    assert "Add --drain" in yard.ctl(*command, "--dry-run").stdout
    assert yard.ctl(*command, "--drain", "--dry-run", status=None).returncode in (2, 3)

    yard.ctl("access", "on", "--account", held["account"])
    yard.confirmed(*command, "--drain", *PATIENT)
    record = yard.sandbox.get(f"clusters/{held['cluster']}/record")
    assert (len(record["evictions"]), record["stranded"]) == (3 if removal == ["delete"] else 1, [])
    assert len(yard.applied()) == 1


def test_an_upgrade_takes_the_master_first_and_then_its_groups(yard, yandex):
    upgrade = ["upgrade", "--cluster", "prod-main", "--share-clusters", *PATIENT]
    assert "cannot be undone" in yard.ctl(*upgrade, "--yes", status=3).stderr
    yard.confirmed(*upgrade)
    assert ["/clusters/" in it["path"] for it in yard.applied()] == [True] + [False] * 5
    assert len(yard.ctl.json("list", "cluster:prod-main version:1.34")) == 5


def test_park_then_restore_returns_every_group_to_its_earlier_settings(yard):
    yard.join_all()
    query = "cluster:prod-main,analytics,shop-msk,legacy-erp,dc1-edge"
    before = {it["id"]: it for it in yard.sandbox.get("groups")}
    shown = {
        it["id"]: settings(yard.ctl.json("show", it["id"])) for it in yard.ctl.json("list", query)
    }

    plan = yard.confirmed("park", query, *PATIENT)["plan"]
    skipped = {it["id"] for it in plan["subjects"] if "cannot reach zero" in (it["skipped"] or "")}
    assert {before[id]["name"] for id in skipped} == {
        *["gpu-inference", "batch-spot", "edge-workers", "edge-storage"]
    }
    for group in yard.sandbox.get("groups"):
        is_parked = group["id"] in shown.keys() - skipped
        assert group["nodes"] == (0 if is_parked else before[group["id"]]["nodes"]), group["name"]

    yard.confirmed("restore", query, *PATIENT)
    yard.ctl("sync")
    assert {id: settings(yard.ctl.json("show", id)) for id in shown} == shown
    assert all(it["nodes"] == before[it["id"]]["nodes"] for it in yard.sandbox.get("groups"))


def hold(yard: Yard, opens_in: timedelta) -> datetime:
    """Holds a restart of `ingress` for an hour's window, moves that, and gives its start."""
    start = datetime.now(UTC).replace(microsecond=0) + timedelta(hours=3)
    clock = {"hours": start.hour, "minutes": start.minute, "seconds": start.second}
    daily = {"startTime": clock, "duration": "3600s"}
    window = {"weeklyMaintenanceWindow": None, "dailyMaintenanceWindow": daily}
    yard.patch("ingress", {"maintenancePolicy": {"maintenanceWindow": window}})
    held = ["apply", "ingress", "--set", "ram=16", "--in-window", "--no-wait", "--yes", *PATIENT]
    assert f"Run 1 is held until {start:%Y-%m-%d %H:%M:%S} UTC" in yard.ctl(*held).stdout
    assert "held" in yard.ctl("runs").stdout
    assert yard.writes() == []
    start = datetime.now(UTC) + opens_in
    Journal(yard.ctl.data_dir).move_held_window(start, start + timedelta(hours=1))
    return start


def test_a_held_run_starts_inside_its_window_under_resume(yard, yandex):
    start = hold(yard, opens_in=timedelta(seconds=2))
    [run] = yard.ctl.json("runs", "resume")["runs"]
    [write] = [it for it in run["lanes"][0]["steps"] if it["request"]]
    assert datetime.fromisoformat(write["startedAt"]) >= start
    assert (run["state"], len(yard.applied())) == ("done", 1)


def test_a_held_run_that_missed_its_window_never_starts(yard, yandex):
    hold(yard, opens_in=-timedelta(hours=1))
    for _ in range(2):
        assert "Missed its window" in yard.ctl("runs", "resume", status=3).stderr
    yard.ctl("runs", "check", 1, status=3)
    assert yard.writes() == []


def test_a_group_with_no_window_cannot_be_held(yard):
    yard.join("vkcloud")
    held = ["apply", "search", "--label", "a=b", "--in-window", "--yes"]
    assert "no change window" in yard.ctl(*held, status=2).stderr
    assert yard.ctl.json("runs") == []


def test_a_change_window_holds_a_group_whose_cloud_has_none(yard):
    yard.join("vkcloud")
    now = datetime.now(UTC)
    hours = f"{now - timedelta(hours=1):%H:%M}-{now + timedelta(hours=1):%H:%M}"
    yard.ctl("change-window", "set", "now", "--hours", hours, "--zone", "UTC", "--everything")
    # The window is open, so there is nothing to leave waiting.
    yard.ctl("apply", "search", "--label", "a=b", "--in-window", "--no-wait", "--yes", *PATIENT)
    assert len(yard.applied()) == 1


def test_a_freeze_is_overridden_only_by_its_name_and_the_run_records_that(yard, yandex):
    today = datetime.now(UTC).date()
    days = ["--from", today - timedelta(days=1), "--until", today + timedelta(days=1)]
    yard.ctl("freeze", "set", "sale", *days, "--zone", "UTC", "--everything")
    label = ["apply", "ingress", "--label", "a=b", "--yes", *PATIENT]
    assert '--override-freeze "sale"' in yard.ctl(*label, status=3).stderr
    yard.ctl(*label, "--override-freeze", "other", status=3)
    assert yard.writes() == []

    yard.ctl(*label, "--override-freeze", "sale")
    assert 'Overrode  The freeze "sale"' in yard.ctl("runs", "show", 1).stdout
