"""The open window: its memory, how soon it answers, how evenly it draws, and what it burns."""

import itertools
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from threading import Event, Thread

from harness import Window
from harness.screens import visit

from . import processes
from .figure import Figure, p95, scaling
from .rig import SIZES, Fleet, Rig

PROBES = Path(__file__).with_name("probes.js").read_text()
SCREENS = [
    "Calendar",
    "Activity",
    "Findings",
    "History",
    "Capacity",
    "Drafts",
    "Code",
    "Presets",
    "Accounts",
    "Fleet",
]
RESPONSES = {
    "filter": "Keystroke to filtered rows",
    "sort": "Sort",
    "open": "Open a group",
    "form": "Keystroke to validated form",
}
# Long enough for the first sync, and for the web view to let go of what it no longer shows.
SETTLE_SECONDS = 10
WATCH_SECONDS = 30
# A quiet fleet is listed ever less often, until it is once in two minutes.
UNTIL_IDLE_SECONDS, IDLE_SECONDS = 105, 120


def samples(window: Window, name: str, subject: str = "") -> list[float]:
    window.send("POST", "timeouts", {"script": 600_000})
    took = window.send("POST", "execute/async", {"script": PROBES, "args": [name, subject]})
    assert isinstance(took, list), took
    return took


def probe(window: Window, name: str) -> float:
    return p95(samples(window, name))


def own(window: Window) -> list[int]:
    """The app and its web view's processes, without the driver."""
    return processes.tree(window.driver_pid)[1:]


def open_form(window: Window) -> None:
    window.find(name="Filter groups").type("account:yc-staging")
    window.keys("Enter")

    time.sleep(1)
    window.run("document.querySelector('[role=gridcell]:nth-child(2)').click()")
    window.find("complementary", "Group", exact=True).find("button", "Edit", exact=True).click()
    window.find(name="Boot disk").click()


def memory(rig: Rig) -> Iterator[Figure]:
    def settled(window: Window) -> float:
        time.sleep(SETTLE_SECONDS)
        return processes.mebibytes(own(window))

    def after_every_screen(fleet: Fleet) -> float:
        with fleet.window() as window:
            for screen in SCREENS:
                visit(window, screen)
                time.sleep(1)
            open_form(window)
            return settled(window)

    with rig.empty_window() as window:
        empty = settled(window)
    small, large, huge = (after_every_screen(rig.fleet(it)) for it in SIZES)
    yield Figure("Memory after every screen, 100 groups", small, "MiB", empty, "empty window")
    yield Figure("Memory after every screen, 10,000", large, "MiB", empty, "empty window", 1.3)
    yield Figure("Memory after every screen, 100,000", huge, "MiB", large, "10,000", 10)


def response(rig: Rig) -> Iterator[Figure]:
    def of(fleet: Fleet) -> dict[str, float]:
        with fleet.window() as window:
            time.sleep(SETTLE_SECONDS * (3 if fleet.groups > 10_000 else 1))
            took = {name: probe(window, name) for name in ("sort", "open", "filter")}
            open_form(window)
            took["form"] = probe(window, "form")
            return took | {it: median(samples(window, "visit", it)) for it in SCREENS}

    with rig.empty_window() as window:
        frame = probe(window, "still")
    small, large, huge = (of(rig.fleet(size)) for size in SIZES)
    for name, work in RESPONSES.items():
        yield Figure(f"{work}, p95, 10,000", large[name], "ms", small[name], "100", 1.5)
        yield Figure(f"{work}, p95, 10,000", large[name], "ms", frame, "one frame", 3)
        yield Figure(f"{work}, p95, 100,000", huge[name], "ms", large[name], "10,000", 10)
    for screen in SCREENS:
        yield scaling(f"Open {screen}", small[screen], large[screen], huge[screen])


def frames(rig: Rig) -> Iterator[Figure]:
    with rig.empty_window() as window:
        window.find("button").click()
        window.find("listitem")
        bare = probe(window, "scroll")

    def figure(work: str, window: Window, name: str) -> Figure:
        return Figure(f"{work}, p95 frame", probe(window, name), "ms", bare, "bare list", 1.25)

    with rig.fleet(10_000).window() as window:
        time.sleep(SETTLE_SECONDS)
        yield figure("Scrolling 10,000 groups", window, "scroll")

    with rig.fleet(2000, "--only", "yandex").window() as window:
        visit(window, "Calendar")
        time.sleep(SETTLE_SECONDS)
        grab_a_window(window)
        yield figure("Dragging in a calendar of 2,000", window, "drag")

    fleet = rig.fleet(100, "--only", "yandex")
    group = fleet.ctl.json("list", "scale:fixed")[0]
    limits = {"maxExpansion": "20", "maxUnavailable": "0"}
    grown = {"scalePolicy": {"fixedScale": {"size": "500"}}, "deployPolicy": limits}
    fleet.sandbox.post(f"groups/{group['id']}/patch", grown)
    for quota in ("instances.count", "instanceCores.count", "instanceMemory.size", "ssdDisks.size"):
        fleet.sandbox.post(
            "quotas", {"account": group["account"], "id": f"compute.{quota}", "limit": 2**60}
        )
    fleet.sandbox.post("clock", {"speed": 20})
    rollout = ["--set", "disk_size=200", "--yes", "--confirm", group["id"], "--no-wait"]
    fleet.ctl("apply", group["ref"], *rollout)
    with fleet.window() as window:
        visit(window, "Activity")
        window.find("table", "Nodes")
        time.sleep(SETTLE_SECONDS)
        yield figure("Scrolling a live timeline of 500 nodes", window, "timeline")


def grab_a_window(window: Window) -> None:
    """Presses on a window in mid-week."""
    point = window.run("""
        const movable = [...document.querySelectorAll("[data-occurrence]")]
            .map((it) => [it, it.getBoundingClientRect()])
            .find(([it, { x, y, width, height }]) => x > 600 && y > 200
                && /Maintenance window/.test(it.ariaLabel)
                && it.contains(document.elementFromPoint(x + width / 2, y + height / 2)));
        const { x, y, width, height } = movable[1];
        addEventListener("pointerdown", (it) => (grabbed.id = it.pointerId), true);
        return (window.grabbed = { x: Math.round(x + width / 2), y: Math.round(y + height / 2) });
    """)
    press = [{"type": "pointerMove", **point}, {"type": "pointerDown", "button": 0}]
    window.send(
        "POST", "actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": press}]}
    )


def load(rig: Rig) -> Iterator[Figure]:
    def burn(window: Window, seconds: int = WATCH_SECONDS) -> float:
        return processes.percent_of_a_core(own(window), seconds)

    with rig.empty_window() as window:
        time.sleep(SETTLE_SECONDS)
        empty = burn(window)
    fleet = rig.fleet(10_000)
    fleet.ctl("sync", "--nodes")
    with fleet.window() as window:
        time.sleep(UNTIL_IDLE_SECONDS)
        idle = burn(window, IDLE_SECONDS) - empty
        yield Figure("Idle, above the empty window, 10,000", idle, "% of a core", 1, "the limit", 1)
        with changing(fleet, per_second=100):
            # It takes a listing to notice that the fleet is no longer quiet.
            time.sleep(1)
            window.find("button", "Sync now").click()
            time.sleep(SETTLE_SECONDS)
            busy = burn(window) - empty
        yield Figure("100 changes a second, likewise", busy, "% of a core", 10, "the limit", 1)

    with rig.fleet(100).window() as window:
        time.sleep(SETTLE_SECONDS)
        window.run("""
            window.redrawn = 0;
            const all = { subtree: true, childList: true, characterData: true, attributes: true };
            new MutationObserver((records) => (redrawn += records.length))
                .observe(document.querySelector("[role=rowgroup]"), all);
        """)
        window.find("button", "Sync now").click()
        time.sleep(SETTLE_SECONDS)
        yield Figure(
            "Changes to the rows' DOM in a sync with no news",
            window.run("return redrawn"),
            "",
            0,
            "none",
            0,
        )


@contextmanager
def changing(fleet: Fleet, per_second: int) -> Iterator[None]:
    """Other people change groups all over the fleet."""
    ids = [row["id"] for row in fleet.ctl.json("list", "provider:yandex")]
    over = Event()

    def change() -> None:
        began = time.monotonic()
        for count, group in enumerate(itertools.cycle(ids)):
            if over.wait(max(0, began + count / per_second - time.monotonic())):
                return
            fleet.sandbox.post(f"groups/{group}/patch", {"nodeLabels": {"turn": str(count)}})

    thread = Thread(target=change)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()
