import csv
import io
import json
import re
from datetime import UTC, datetime

HOSTILE = "a\x1b[2Jb\x9b31mc\u202ed\nforged\x07"
SHOWN = r"a\u001b[2Jb\u009b31mc\u202ed\u000aforged\u0007"


def test_a_row_holds_what_scripts_rely_on(ctl, yard, yandex):
    assert yard.row("api-workers")["nodes"] is None
    began = datetime.now(UTC)
    ctl("sync", "yc-prod", "--nodes")
    [row] = ctl.json("list", "name:api-workers")
    expected = {
        "id": yard.id("api-workers"),
        "name": "api-workers",
        "provider": "yandex",
        "account": "yc-prod",
        "cluster": "prod-main",
        "zones": ["ru-central1-a", "ru-central1-b", "ru-central1-d"],
        "state": "ready",
        "nodes": 6,
        "scale": {"mode": "fixed", "size": 6},
        "labels": {"team": "core", "tier": "api"},
        "taints": [{"key": "dedicated", "value": "api", "effect": "NoSchedule"}],
        "stale": False,
    }
    assert {key: row[key] for key in expected} == expected
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z", row["syncedAt"])
    assert began <= datetime.fromisoformat(row["syncedAt"]) <= datetime.now(UTC)


def test_a_group_is_found_by_ref_id_or_name(ctl, yard, cloud):
    ctl("sync", "--nodes")
    row = yard.row(cloud.autoscaled)
    assert (row["provider"], row["scale"]["mode"], row["scale"]["min"]) == (cloud.id, "auto", 2)
    assert len(row["nodeList"]) == row["nodes"] == yard.group(cloud.autoscaled)["nodes"]
    for key in ["ref", "id", "name"]:
        assert ctl.json("show", row[key])["ref"] == row["ref"]
    assert row["nodeList"][0]["name"] in ctl("show", row["ref"]).stdout


def test_namesakes_must_be_told_apart(ctl, yard, yandex):
    yard.patch("ledger", {"name": "ingress"})
    ctl("sync")
    refs = [row["ref"] for row in ctl.json("list", "name:ingress")]
    said = ctl("apply", "ingress", "--size", 5, "--yes", status=2).stderr
    assert [ref in said for ref in refs] == [True, True]


def test_history_shows_what_someone_else_changed(ctl, yard, yandex):
    yard.patch("ingress", {"nodeLabels": {"tier": "front"}})
    ctl("sync")
    assert [it["happened"] for it in ctl.json("history", "ingress")] == ["changed", "appeared"]
    assert "tier=edge → tier=front" in ctl("history", "ingress").stdout


def test_offline_the_cache_is_listed_with_its_age(ctl, yard, cloud):
    before = ctl.json("list")
    yard.sandbox.stop()
    assert ctl.json("list") == before
    assert ctl.json("sync", status=1)["accounts"][0]["status"] == "offline"

    after = ctl.json("list")
    assert [(row["ref"], row["syncedAt"], True) for row in before] == [
        (row["ref"], row["syncedAt"], row["stale"]) for row in after
    ]
    listed = ctl("list")
    assert len(re.findall(r"\d+ (?:s|min) ago \(stale\)", listed.stdout)) == len(before)
    assert "127.0.0.1" in listed.stderr


def test_an_error_page_fails_one_account_and_empties_none(ctl, yard, yandex):
    yard.link("selectel-data")
    page = {"status": 502, "contentType": "text/html", "body": "<h1>Bad Gateway</h1>"}
    yard.sandbox.post("faults", {"kind": "status", "path": "managed-kubernetes", **page})
    done = ctl("--json", "sync", status=1)
    report = json.loads(done.stdout)
    assert report["error"]["code"] == "failed"
    statuses = {account["name"]: account["status"] for account in report["accounts"]}
    assert statuses["selectel-data"] == "synced" != statuses["yc-prod"]
    assert re.search(r"yc-prod .*502", done.stderr)
    assert len(ctl.json("list")) == 18


def test_an_unknown_status_is_shown_as_the_cloud_gave_it(ctl, yard, cloud):
    yard.patch(cloud.fixed, {"status": "HIBERNATING"})
    ctl("sync")
    assert "unknown (HIBERNATING)" in ctl("show", yard.id(cloud.fixed)).stdout


def test_one_malformed_group_is_named_and_the_rest_are_read(ctl, yard, cloud):
    count = len(ctl.json("list"))
    field = {"yandex": "nodeTaints", "selectel": "taints"}[cloud.id]
    broken = yard.row(cloud.fixed)
    yard.patch(cloud.fixed, {field: "none"})
    said = ctl("sync", status=1).stderr
    assert field in said
    assert broken["name"] in said
    rows = ctl.json("list")
    assert len(rows) == count
    assert [row["id"] for row in rows if row["stale"]] == [broken["id"]]


def test_nodes_that_cannot_be_read_fail_the_sync(ctl, yard, yandex):
    path = f"nodeGroupId={yard.id('ingress')}"
    yard.sandbox.post("faults", {"kind": "status", "status": 500, "path": path})
    [problem] = ctl.json("sync", "--nodes", status=1)["nodeProblems"]
    assert "ingress" in problem
    assert (yard.row("ingress")["nodes"], yard.row("system")["nodes"]) == (None, 3)


def test_cloud_text_cannot_act_on_a_terminal(ctl, yard, yandex):
    group = yard.id("ingress")
    yard.patch("ingress", {"name": HOSTILE})
    ctl("sync")
    for command in [["list"], ["show", group], ["history", group], ["plan", group, "--size", 5]]:
        assert SHOWN in ctl(*command).stdout
    printed = ctl("--json", "show", group).stdout
    assert printed.rstrip("\n").isprintable()
    assert json.loads(printed)["name"] == HOSTILE
    assert SHOWN in ctl("plan", group, "--max", 9, status=2).stderr


def test_csv_holds_the_fleet_and_no_formula(ctl, yard, yandex):
    formulas = ['=HYPERLINK("x", "y")', "+1", "-1", "@SUM(A1)", "\t=1", " =1"]
    victims = ["ingress", "system", "ledger", "indexers", "api-workers", "gpu-inference"]
    names = {yard.id(victim): name for victim, name in zip(victims, formulas, strict=True)}
    for group, name in names.items():
        yard.sandbox.post(f"groups/{group}/patch", {"name": name})
    ctl("sync")
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(ctl("list", "--csv").stdout))}
    assert [rows[group]["name"] for group in names] == [f"'{name}" for name in formulas]
    for name, scale in [("batch-spot", "auto,,0,40"), ("legacy-reports", "fixed,2,,")]:
        row = rows[yard.id(name)]
        assert row["name"] == name
        assert ",".join(row[cell] for cell in ["scale", "size", "min", "max"]) == scale


def test_a_reader_that_leaves_early_is_no_error(ctl, yandex):
    for options in [[], ["--json"], ["--csv"]]:
        process = ctl.start("list", *options)
        process.stdout.close()
        assert (process.stderr.read(), process.wait(30)) == ("", 0)
