"""Faults, drawn at random, and the evidence in the request log that each one struck."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from random import Random

REPLIES = ["throttling", "5xx", "dropped", "truncated"]
# Each of these is done while the client waits on a request that hangs.
DEEDS = ["hang", "kill", "expired token", "clock skew", "meddling"]
# A fault of each of these kinds must strike in every sitting.
KINDS = [*REPLIES, *DEEDS, "endless paging", *(f"{it} on a write" for it in [*REPLIES, "kill"])]


@dataclass
class Scene:
    """Faults that last until a request hangs and the deed is done, or else to the command's end."""

    faults: list[dict]
    deed: str | None = None


def scenes(rng: Random, requests: int) -> list[Scene]:
    """For a command that makes about that many requests."""

    def aim() -> dict:
        when = {"when": rng.choice(["before", "after"])}
        if rng.random() < 0.5:
            return when | {"write": True, "skip": rng.randrange(1 + requests // 30)}
        return when | {"skip": rng.randrange(requests)}

    def scene() -> Scene:
        kinds = rng.choices(REPLIES, k=rng.randrange(3))
        faults = [aim() | _reply(rng, it) | {"times": rng.choice([1, 1, 2, 5])} for it in kinds]
        deed = rng.choice([None, *DEEDS, "kill", "meddling", "meddling"])
        return Scene(faults + [aim() | {"kind": "hang", "times": 1}] if deed else faults, deed)

    return [scene() for _ in range(rng.choice([0, 1, 1, 2, 3]))]


def scene_for(rng: Random, kind: str) -> Scene:
    """One that is all but sure to make that kind of fault strike."""
    aim = {"write": True, "times": 1, "when": rng.choice(["before", "after"])}
    kind = kind.removesuffix(" on a write")
    if kind in REPLIES:
        return Scene([aim | _reply(rng, kind)])
    return Scene([aim | {"kind": "hang"}], kind)


def _reply(rng: Random, kind: str) -> dict:
    match kind:
        case "throttling":
            # A cloud that throttles a request does not carry it out.
            patience = rng.choice([{}, {"Retry-After": "0"}])
            return {"kind": "status", "status": 429, "headers": patience, "when": "before"}
        case "5xx":
            page = {"body": "<html><title>Bad gateway</title></html>", "contentType": "text/html"}
            status = {"kind": "status", "status": rng.choice([500, 502, 503, 504])}
            return status | rng.choice([{}, page])
        case _:
            return {"kind": {"dropped": "drop", "truncated": "truncate"}[kind]}


def struck(log: list[dict]) -> Counter:
    """The requests that each kind of fault hit."""
    counts, now = Counter(), datetime.now(UTC)
    names = {"drop": "dropped", "truncate": "truncated", "hang": "hang"}
    for call in log:
        kind = names.get(call["fault"])
        if call["fault"] == "status":
            kind = "throttling" if call["status"] == 429 else "5xx"
        if kind:
            counts.update([kind, f"{kind} on a write"] if call["write"] else [kind])
        is_sign_in = call["path"].endswith(("/token", "/tokens"))
        counts["expired token"] += call["status"] == 401 and not is_sign_in
        if is_sign_in and call["date"]:
            date = datetime.fromisoformat(call["date"][:19] + "+00:00")
            counts["clock skew"] += abs((date - now).total_seconds()) > 600
    return counts
