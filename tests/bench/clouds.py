"""Talking to the clouds: against the vendors' tools, against the floor, and under throttling."""

import math
import re
import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import closing

from conformance.clients import Gcloud, Tofu, refusing

from .figure import Figure, in_turns, milliseconds
from .rig import LATENCY_MS, SIZES, Fleet, Rig

REQUESTS_PER_HOST = 16


def peers(rig: Rig) -> Iterator[Figure]:
    fleet = rig.fleet(1000, "--only", "sole_tenant")
    with refusing() as refuser:
        peer = (fleet.sandbox, rig.env, refuser)
        gcloud, tofu = Gcloud(*peer, rig.directory / "gcloud"), Tofu(*peer, rig.directory / "tofu")

        def listed() -> float:
            return milliseconds(lambda: gcloud("compute sole-tenancy node-groups list"))

        listed()
        ours, theirs = in_turns(9, fleet.first_sync, listed)
        yield Figure("First sync, 1,000 sole-tenant groups", ours, "ms", theirs, "`gcloud`", 1 / 5)

        code = fleet.ctl("export", "provider:sole_tenant", "--format", "terraform").stdout
        code = re.sub(r"^terraform \{.*?^\}$", "", code, flags=re.M | re.S)
        (tofu.directory / "groups.tf").write_text(code)
        tofu.configure()
        tofu("apply", "-auto-approve")
        edit = [
            "--query",
            "provider:sole_tenant",
            "--set",
            "sharing=ORGANIZATION",
            "--skip-blocked",
        ]
        ours, theirs = in_turns(
            3,
            lambda: fleet.time("sync") + fleet.time("plan", *edit),
            lambda: milliseconds(lambda: tofu("plan")),
        )
        yield Figure("Sync, then plan an edit to those", ours, "ms", theirs, "`tofu plan`", 1 / 25)


def sync(rig: Rig) -> Iterator[Figure]:
    small, large, huge = (rig.fleet(size) for size in SIZES)
    first, first_of_huge = in_turns(3, large.first_sync, huge.first_sync)
    yield Figure(
        "First sync, 10,000 on five providers", first, "ms", floor(large), "the floor", 1.5
    )
    yield Figure("First sync, 100,000", first_of_huge, "ms", first, "10,000", 10)

    before = revision(large)
    again, again_of_huge = in_turns(3, lambda: large.time("sync"), lambda: huge.time("sync"))
    yield Figure("A sync with no news, 10,000", again, "ms", floor(large), "the floor")
    yield Figure("A sync with no news, 100,000", again_of_huge, "ms", again, "10,000", 10)
    yield Figure("Groups that it rewrites", rewritten(large, before), "", 0, "none", 0)
    yield Figure(
        "Its requests, 10,000", requests_of_a_sync(large), "", requests_of_a_sync(small), "100"
    )


def floor(fleet: Fleet) -> float:
    """The time that the fewest listing requests take, all on one host as the sandbox is."""
    rows = fleet.ctl.json("list")
    scopes = Counter(tuple(row["ref"].split("/")[:3]) for row in rows)
    clusters = Counter(
        provider for provider, _ in {(it["provider"], it["clusterRef"]) for it in rows}
    )
    page = {"yandex": 1000, "sole_tenant": 500}
    pages = [
        math.ceil(count / page[scope[1]]) for scope, count in scopes.items() if scope[1] in page
    ]
    # Each scope lists its clusters or templates. The other three list groups by cluster.
    # Selectel also keeps each cluster's window out of its listing.
    by_cluster = 2 * clusters["selectel"] + clusters["vkcloud"] + clusters["bare_metal"]
    requests = len(scopes) + sum(pages) + by_cluster
    sign_in = 1
    return (sign_in + max(math.ceil(requests / REQUESTS_PER_HOST), *pages)) * LATENCY_MS


def revision(fleet: Fleet) -> int:
    return ask_cache(fleet, "SELECT max(revision) FROM resources")


def rewritten(fleet: Fleet, since: int) -> int:
    return ask_cache(fleet, f"SELECT count(*) FROM resources WHERE revision > {since}")


def ask_cache(fleet: Fleet, sql: str) -> int:
    with closing(sqlite3.connect(fleet.ctl.data_dir / "cache.db")) as cache:
        return cache.execute(sql).fetchone()[0]


def requests_of_a_sync(fleet: Fleet) -> int:
    fleet.sandbox.delete("requests")
    fleet.ctl("sync")
    return len(fleet.sandbox.get("requests"))


def throttling(rig: Rig) -> Iterator[Figure]:
    """The open window, with thousands of groups' nodes still to fetch."""
    fleet = rig.fleet(10_000)

    def rate() -> float:
        time.sleep(5)
        fleet.sandbox.delete("requests")
        time.sleep(20)
        return len(fleet.sandbox.get("requests")) / 20

    fleet.first_sync()
    with fleet.window():
        free = rate()
        fleet.sandbox.post("faults", {"path": "/", "kind": "status", "status": 429})
        throttled = rate()
        fleet.sandbox.delete("faults")
    yield Figure("Requests while every reply is a 429", throttled, "a second", free, "before", 0.5)
