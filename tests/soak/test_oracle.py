"""The judge excuses an overwritten change only where no client could have seen it."""

from collections import Counter

import pytest

from soak.errands import Errand
from soak.groups import PROVIDERS, Group
from soak.oracle import Broken, Claim, Meddling, Round, judge

[VK_CLOUD] = [it for it in PROVIDERS if it.id == "vkcloud"]


def group_with(labels: dict) -> Group:
    json = {"scale_spec": {}, "cluster_id": "shop", "labels": labels}
    described = {"id": "search", "name": "search", "nodes": 1, "url": "/node-groups/search"}
    return Group(VK_CLOUD, described | {"json": json})


def judge_overwriting(story: str) -> Counter:
    """The story gives what the cloud saw, in order, of a write that undid someone's label."""
    group, events = group_with({}), story.split()
    errand = Errand("edit", [], {group.id: group.label("k0", "mine")})
    round = Round(errand, {group.id: group}, set(), is_calm=False, was_killed="kill" in events)
    round.claims[group.id] = Claim("done", sent=True)
    round.after[group.id] = group_with({"k0": "mine"})
    for at, event in enumerate(events):
        call = {"at": at, "status": 200, "fault": None, "body": None, "applied": event == "write"}
        if event == "theirs":
            round.meddlings[group.id] = Meddling(group.label("k1", "theirs"), at, after_review=True)
        elif event == "read":
            round.log.append(call | {"method": "GET", "path": group.read_at, "write": False})
        elif event != "kill":
            round.log.append(call | {"method": "PATCH", "path": group.path, "write": True})
    return judge(VK_CLOUD, round)


@pytest.mark.parametrize(
    "story",
    [
        "read read theirs write",
        "read read dropped read theirs read write",
        "read read kill read theirs read write",
    ],
)
def test_a_change_after_the_groups_last_reading_is_counted_apart(story):
    assert judge_overwriting(story)["overwritten in the gap"] == 1


@pytest.mark.parametrize(
    "story",
    [
        "read theirs write",
        "read read theirs read write",
        "read read dropped theirs read read write",
    ],
)
def test_a_change_that_a_reading_could_have_shown_is_a_lost_write(story):
    with pytest.raises(Broken, match="Someone else's write was lost"):
        judge_overwriting(story)
