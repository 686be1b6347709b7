"""The steps of an edit in the window, on the sandbox's default fleet."""

from .window import Element, Window


def open_group(window: Window, name: str) -> Element:
    window.find(name="Filter groups").type(name)
    groups = window.find("grid", "Groups")
    groups.gone("row", text="gpu-inference")
    groups.find("gridcell", text=name).click()
    return window.find("complementary", "Group", exact=True)


def edit(window: Window, name: str) -> Element:
    """Opens the form and returns its list of changes."""
    open_group(window, name).find("button", "Edit", exact=True).click()
    return window.find("complementary", "Changes")


def apply(window: Window, order: str) -> None:
    window.find("main").find("button", order).click()
    window.find("region", "Run", exact=True).find(text="Done", exact=True, timeout=60)


def is_disabled(button: Element) -> bool:
    return button.attribute("aria-disabled") == "true"
