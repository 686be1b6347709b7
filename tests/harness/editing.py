"""The steps of an edit in the window, on the sandbox's default fleet."""

from .screens import run_page
from .window import Element, Window


def open_group(window: Window, name: str) -> Element:
    window.find(name="Filter groups").type(name)
    groups = window.find("grid", "Groups")
    groups.gone("row", text="gpu-inference")
    groups.find("gridcell", text=name).click()
    panel = window.find("complementary", "Group", exact=True)
    panel.find("heading", name)
    return panel


def select(window: Window, *names: str) -> Element:
    window.find(name="Filter groups").type("name:" + ",".join(names))
    groups = window.find("grid", "Groups")
    groups.gone("row", text="gpu-inference")
    for name in names:
        groups.find("row", text=name).find("checkbox").click()
    return window.find("region", "Selection")


def edit(window: Window, name: str) -> Element:
    """Opens the form and returns its list of changes."""
    open_group(window, name).find("button", "Edit", exact=True).click()
    return window.find("complementary", "Changes")


def apply(window: Window, order: str) -> None:
    window.find("main").find("button", order).click()
    run_page(window).find(text="Done", exact=True, timeout=60)
