"""Dragging on a week: the grid of the calendar and the form, or a cluster's lane."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from .wait import wait_until
from .window import Element, Window

DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
_LONGEST_TEST = timedelta(minutes=2)
_SURFACE = """
    const surface = arguments[0].querySelector("[data-surface]");
    return [surface.getBoundingClientRect(), "across" in surface.dataset];
"""


def keep_within_one_week(*zones: str) -> None:
    """The calendar follows today, so a test that could meet the turn of the week waits it out."""

    def is_clear(zone: str) -> bool:
        now = datetime.now(ZoneInfo(zone))
        return (now + _LONGEST_TEST).weekday() >= now.weekday()

    wait_until(lambda: all(map(is_clear, zones)), "Monday", 2 * _LONGEST_TEST.seconds)


def _pointer(window: Window, *actions: dict) -> None:
    mouse = {"type": "pointer", "id": "mouse", "actions": actions}
    window.send("POST", "actions", {"actions": [mouse]})


def _move_to(grid: Element, spot: str) -> dict:
    """`spot` is a day and a time on the grid's clock: "Thu 02:30"."""
    day, time = spot.split()
    hours, minutes = map(int, time.split(":"))
    box, is_lane = grid.ask(_SURFACE)
    column, time_of_day = DAYS.index(day), (hours * 60 + minutes) / 1440
    across, down = (
        ((column + time_of_day) / 7, 0.5) if is_lane else ((column + 0.25) / 7, time_of_day)
    )
    x, y = box["left"] + box["width"] * across, box["top"] + box["height"] * down
    return {"type": "pointerMove", "x": round(x), "y": round(y)}


def drag(grid: Element, start: str, end: str) -> None:
    """Leaves the button down."""
    down = {"type": "pointerDown", "button": 0}
    _pointer(grid.window, _move_to(grid, start), down, _move_to(grid, end))


def drop(window: Window) -> None:
    _pointer(window, {"type": "pointerUp", "button": 0})


def landing(window: Window, text: str) -> Element:
    """Waits for what says where a window would land."""
    return window.find("status", "Where it lands", text=text)


def settled(window: Window) -> Element:
    """Waits until the week has caught up with its filter and any move is saved, and returns it."""
    window.gone("status", "Where it lands")
    behind = "return document.querySelector('main [aria-busy=true]') !== null"
    wait_until(lambda: not window.run(behind), "the week to catch up")
    return window.find("region", "Week")
