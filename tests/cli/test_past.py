"""History, findings and drafts from the command line."""

from datetime import UTC, datetime

import pytest

from harness.yard import only

pytestmark = only("yandex")


def test_the_past_is_told_with_the_cloud_down(ctl, yard, yandex):
    ctl("sync", "--nodes")
    then = datetime.now(UTC).isoformat()
    ctl("apply", "ingress", "--label", "tier=front", "--yes")
    yard.sandbox.post(f"groups/{yard.id('gpu-inference')}/nodes", {"count": 5})
    yard.sandbox.delete(yard.sandbox.address("ledger"))
    ctl("sync", "--nodes")
    yard.sandbox.stop()

    told = {it["name"]: it["origin"] for it in ctl.json("history", "--since", then)}
    wanted = {"ingress": "here", "gpu-inference": "autoscaler", "ledger": "elsewhere"}
    assert wanted.items() <= told.items()
    assert "here, run 1" in ctl("history", "ingress").stdout
    assert [it["name"] for it in ctl.json("history", "--by", "autoscaler")] == ["gpu-inference"]
    assert ctl.json("history", "ledger")[0]["happened"] == "deleted"
    assert ctl.json("history", "--unseen", "--mark-seen")
    assert ctl.json("history", "--unseen") == []

    assert [it["row"]["name"] for it in ctl.json("deleted")] == ["ledger"]
    assert [it["name"] for it in ctl.json("list", "label:tier=edge", "--at", then)] == ["ingress"]
    assert "History begins later" in ctl("list", "--at", "3 days ago").stderr
    assert [it["nodes"] for it in ctl.json("counts", "gpu-inference", "--since", then)] == [4, 5]
    [line] = ctl.json("compare", "ingress", "--from", then)
    assert (line["left"], line["right"]) == ("tier=edge", "tier=front")
    assert "ledger" in ctl("compare", "ledger", "ingress").stdout
    assert "Nodes 4 → 5" in ctl("compare", "--from", then).stdout


def test_a_deleted_group_is_created_again(ctl, yard, yandex):
    before = yard.row("ingress")
    yard.sandbox.delete(f"groups/{before['id']}")
    ctl("sync")
    ctl("recreate", "ingress", "--dry-run")
    assert (ctl.json("drafts"), yard.sandbox.writes()) == ([], [])
    ctl("recreate", "ingress", "--size", 2, "--yes")
    again = yard.row("ingress")
    assert (again["labels"], again["scale"]["size"]) == (before["labels"], 2)


def test_findings_are_listed_dismissed_and_fixed(ctl, yard, yandex):
    def names(*options: str) -> list[str]:
        return [it["name"] for it in ctl.json("findings", "--kind", "waiting-revision", *options)]

    assert names() == ["ledger"]
    ctl("findings", "dismiss", "waiting-revision", "ledger")
    assert (names(), names("--dismissed")) == ([], ["ledger"])
    ctl("findings", "restore", "waiting-revision", "--query", "cluster:prod-payments")
    ctl("findings", "fix", "waiting-revision", "ledger", status=3)
    assert yard.sandbox.writes() == []
    ctl("findings", "fix", "waiting-revision", "ledger", "--yes")
    assert names() == []


def test_a_draft_saved_offline_is_sent_only_when_it_is_applied(ctl, yard, yandex):
    yard.sandbox.stop()
    ctl("sync", status=1)
    [draft] = ctl.json("drafts", "save", "ingress", "--size", 5)
    assert draft["standing"] == "waiting"
    ctl("drafts", "apply", "ingress", "--yes", status=1)

    yard.sandbox.start()
    ctl("sync")
    ctl("runs", "resume")
    assert (ctl.json("drafts")[0]["standing"], yard.sandbox.writes()) == ("ready", [])
    ctl("drafts", "apply", "ingress", "--yes")
    assert (yard.group("ingress")["nodes"], ctl.json("drafts")) == (5, [])


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("history --since 2027-02-30", "not a time"),
        ("history --since 99999999999999999w", "not a time"),
        ("history nobody", '"nobody"'),
        ("compare web", "--from"),
        ("findings dismiss one-zone --query=", "query is empty"),
        ("findings fix one-zone --query web --yes", "has a fix"),
        ("drafts discard web", "no draft"),
    ],
)
def test_bad_input_exits_2_and_names_its_cause(ctl, command, cause):
    assert cause in ctl(*command.split(), status=2).stderr
