import time
from collections.abc import Callable
from typing import TypeVar

from .loopback import STALE, Refused

T = TypeVar("T")


def wait_until(condition: Callable[[], T | None], what: str, timeout: float = 30) -> T:
    """Polls until the condition gives something true, and returns that."""
    deadline = time.monotonic() + timeout
    while True:
        stale = None
        try:
            if result := condition():
                return result
        except Refused as refusal:
            # The page can redraw between finding an element and reading it.
            if refusal.code != STALE:
                raise
            stale = refusal
        if time.monotonic() > deadline:
            raise AssertionError(f"Waited {timeout} s for {what}") from stale
        time.sleep(0.05)
