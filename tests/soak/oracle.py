"""Judges a round by the sandbox's groups and request log. The client's word is only ever checked.

Each group is replayed: what it held, then other people's changes and the writes that the cloud
carried out, in the order in which it saw them. The result must be what it holds now.
"""

import json
from collections import Counter
from dataclasses import dataclass, field

from .errands import Errand
from .groups import Change, Facts, Group, Provider


class Broken(AssertionError):
    """A promise that did not hold."""


def require(holds: object, promise: str, *evidence: object) -> None:
    if not holds:
        raise Broken(" ".join(map(str, [promise + ":", *evidence])))


@dataclass
class Meddling:
    """Someone else's change during a round. With no change, they deleted the group."""

    change: Change | None
    at: float
    after_review: bool


@dataclass
class Claim:
    """What the client says of one group: done, or a state or question that admits it is not."""

    outcome: str
    sent: bool
    note: str = ""


@dataclass
class Round:
    errand: Errand
    before: dict[str, Group]
    # The groups whose next write the cloud accepts and does not make.
    doomed: set[str]
    is_calm: bool
    was_killed: bool = False
    meddlings: dict[str, Meddling] = field(default_factory=dict)
    # By group; a creation's is under "". There are none if no run began.
    claims: dict[str, Claim] = field(default_factory=dict)
    after: dict[str, Group] = field(default_factory=dict)
    log: list[dict] = field(default_factory=list)

    def writes(self, group: Group | None = None) -> list[dict]:
        def concerns(call: dict) -> bool:
            path = call["path"].split("?")[0] + "/"
            return path.startswith(group.path + "/") or group.id in path + json.dumps(call["body"])

        return [it for it in self.log if it["write"] and (not group or concerns(it))]

    def applied(self, group: Group | None = None) -> list[dict]:
        return [it for it in self.writes(group) if it["applied"]]


def differences(one: Facts, other: Facts) -> dict:
    paths = [path for path in one | other if one.get(path) != other.get(path)]
    return {path: (one.get(path), other.get(path)) for path in paths}


def judge(provider: Provider, round: Round) -> Counter:
    """Raises `Broken`, or counts the outcomes."""
    counts, errand = Counter(), round.errand
    require(round.claims or not round.applied(), "A write with no run")
    require(round.claims or not round.is_calm, "A sound command was refused")
    born = [group for id, group in round.after.items() if id not in round.before]
    if errand.newborn:
        _judge_creation(round, born)
    else:
        asked = sum(len(round.applied(round.before[id])) for id in errand.targets)
        require(not born and asked == len(round.applied()), "A write that nobody asked for")
    for group in round.before.values():
        counts["overwritten in the gap"] += _judge_group(provider, round, group)
    for claim in round.claims.values():
        counts.update([errand.act, f"ended {claim.outcome}"])
        counts[f"{errand.act} done"] += claim.outcome == "done"
    return counts


def _judge_creation(round: Round, born: list[Group]) -> None:
    writes = round.applied()
    require(len(writes) <= 1 and len(born) <= 1, "A repeated write", writes)
    made = [(it.name, it.nodes) for it in born]
    require(made == [round.errand.newborn] * len(writes), "Not created as asked", made)
    if claim := round.claims.get(""):
        _judge_claim(round, claim, is_made=bool(born), writes=writes, is_disturbed=False)


def _judge_group(provider: Provider, round: Round, group: Group) -> bool:
    """Whether someone else's change was overwritten where no client could have seen it."""
    id, mine = group.id, round.errand.targets.get(group.id)
    theirs, now = round.meddlings.get(id), round.after.get(id)
    writes = [] if round.errand.newborn else round.applied(group)
    effective = writes[1:] if id in round.doomed else writes
    require(len(effective) <= 1, "A repeated write", group.name, effective)
    is_deleted_by_them = theirs and not theirs.change
    is_gone = bool(is_deleted_by_them or effective and not mine)
    require(is_gone == (not now), "Wrongly deleted or kept", group.name)

    if claim := round.claims.get(id):
        is_made_by_them = theirs and theirs.change == mine
        is_disturbed = bool(theirs) or id in round.doomed
        _judge_claim(round, claim, bool(effective or is_made_by_them), writes, is_disturbed)
    if not now:
        return False

    events = [(it["at"], mine) for it in effective]
    events += [(theirs.at, theirs.change)] if theirs else []
    expected = group.facts
    for _, change in sorted(events, key=lambda event: event[0]):
        expected = change.made_in(expected)
    wrong, is_excused = differences(expected, now.facts), False
    if theirs and effective and theirs.at < effective[0]["at"]:
        path, is_kept = theirs.change.path, theirs.change.holds_in(now.facts)
        if not provider.has_etags and _is_in_gap(round, group, theirs, effective[0]):
            is_excused = bool(wrong.pop(path, None)) or not is_kept
        elif theirs.after_review:
            # A change that the review did not show must survive, even if it is to the edited value.
            require(is_kept, "Someone else's write was lost", group.name, theirs)
    require(not wrong, "Not as asked, or an untouched field changed", group.name, wrong)
    return is_excused


def _is_in_gap(round: Round, group: Group, theirs: Meddling, write: dict) -> bool:
    """Whether it came between the write and the last reading, which is not the review's own."""
    readings = [
        it["at"]
        for it in round.log
        if (it["method"], it["path"].split("?")[0], it["status"]) == ("GET", group.read_at, 200)
        and it["fault"] != "truncate"
        and it["at"] < write["at"]
    ]
    # The look for an unanswered write reads the group and then its cluster. Where both have one
    # address, the last of those calls is no reading of the group.
    if group.is_read_with_its_cluster and (round.was_killed or round.writes(group)[0] is not write):
        readings = sorted(readings)[:-1]
    return len(readings) > 1 and max(readings) < theirs.at


def _judge_claim(
    round: Round, claim: Claim, is_made: bool, writes: list, is_disturbed: bool
) -> None:
    require(is_made or claim.outcome != "done", "A false success", claim)
    require(claim.sent or not writes, "A write that the run denies", claim, writes)
    require(claim.outcome not in ("running", "waiting"), "A run that never ends", claim)
    if claim.outcome == "done" or is_disturbed:
        return
    require(not is_made, "A write that was made, and is not reported so", claim)
    # A token that is refused twice over ends a step. No other fault may.
    is_shut_out = sum(it["status"] == 401 for it in round.log) > 1
    require(claim.outcome != "failed" or is_shut_out, "A passing fault lost a write", claim)
    is_undisturbed = round.is_calm and not round.doomed & set(round.errand.targets)
    require(not is_undisturbed, "A write was lost for no reason", claim)
