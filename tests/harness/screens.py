"""What many visits to the window have in common."""

from pathlib import Path

from .wait import wait_until
from .window import Element, Window

_NAMES = """
    const rows = [...document.querySelectorAll("[role=row][aria-selected]")];
    return rows.map((row) => row.children[1].firstChild.innerText);
"""


def go_to(window: Window, screen: str) -> None:
    window.find("navigation", "Main").find("button", screen).click()


def visit(window: Window, screen: str) -> Element:
    """Goes to the screen, and returns it once it shows."""
    go_to(window, screen)
    window.find("heading", screen, exact=True)
    return window.find("main")


def run_page(window: Window) -> Element:
    return window.find("region", "Run", exact=True)


def names(window: Window) -> list[str]:
    """Of the groups that Fleet has drawn, from the top."""
    return window.run(_NAMES)


def shows(window: Window, *expected: str) -> None:
    wait_until(lambda: names(window) == list(expected), f"the rows {expected}")


def name_file(window: Window, path: Path) -> None:
    window.find("textbox", "File path").type(str(path))
    window.keys("Enter")


def save_as(window: Window, path: Path) -> str:
    """Answers the open dialog with a new file, and returns what is written to it."""
    name_file(window, path)
    window.gone("dialog")
    return wait_until(lambda: path.exists() and path.read_text(), f"{path.name} to be written")
