"""Getting about the window with no pointer."""

from .wait import wait_until
from .window import Element, Window

_MOST_STOPS = 80


def has_focus(element: Element) -> bool:
    return element.ask("return document.activeElement === arguments[0]")


def await_focus(element: Element) -> None:
    wait_until(lambda: has_focus(element), "the focus to arrive")


def tab_to(element: Element) -> None:
    for _ in range(_MOST_STOPS):
        if has_focus(element):
            return
        element.window.keys("Tab")
    raise AssertionError(f"Tab does not reach {element.text!r}")


def open_palette(window: Window, text: str = "") -> Element:
    window.keys("Ctrl+k")
    field = window.find("combobox", "Jump to")
    await_focus(field)
    if text:
        field.write(text)
    busy = "return document.querySelector('[role=listbox][aria-busy=true]') !== null"
    wait_until(lambda: not window.run(busy), "the palette's answer")
    return window.find("dialog")


def palette(window: Window, text: str) -> None:
    """Runs what the palette offers first for the text."""
    open_palette(window, text)
    window.keys("Enter")
    window.gone("combobox", "Jump to")


def dismiss(window: Window, role: str = "dialog") -> None:
    window.keys("Escape")
    window.gone(role)
