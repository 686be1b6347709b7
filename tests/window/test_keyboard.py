"""A visit with no pointer: the palette, the shortcuts and the order of Tab."""

from harness import Window
from harness.keyboard import await_focus, dismiss, open_palette, palette, tab_to
from harness.screens import run_page


def test_the_keyboard_alone_leads_from_the_first_launch_to_an_applied_edit(window: Window):
    tab_to(window.launch().find("button", "Try the sandbox fleet"))
    window.keys("Enter")
    table = window.find("grid", "Groups", timeout=60)
    table.find("row", "api-workers")
    clouds = window.clouds()
    clouds.post("clock", {"speed": 1000})

    palette(window, "api-workers")
    panel = window.find("complementary", "Group")
    panel.find("heading", "api-workers")
    await_focus(table)
    window.keys("]")
    panel.find("list", "Nodes")
    palette(window, "its json")
    panel.find(text='"fixedScale"')

    # What cannot be done says why, and Enter does not do it.
    offer = open_palette(window, "review the draft").find("option", "Review the draft")
    offer.find(text="It has no draft.")
    assert offer.is_disabled
    dismiss(window)

    await_focus(table)
    window.keys("s")
    await_focus(window.find("spinbutton", "Size"))
    window.keys("Up", "Up")
    window.find("button", "Review 1 change")
    window.keys("Ctrl+Enter")
    window.find("table", "Changes")
    assert clouds.writes() == []

    order = window.find("main").find("button", "Add 2 nodes")
    order.await_enabled()
    tab_to(order)
    window.keys("Enter")
    run_page(window).find(text="Done", exact=True, timeout=60)
    assert clouds.group("api-workers")["json"]["scalePolicy"] == {"fixedScale": {"size": "8"}}
    assert len(clouds.writes()) == 1


def test_the_palette_reaches_the_selection_every_screen_and_the_accounts(window: Window):
    clouds = window.launch_sandbox()
    table = window.find("grid", "Groups")
    table.find("row", "payments-api")
    open_palette(window, "cluster:prod-payments").find("option", "Show all that match")
    window.keys("End", "Enter")
    table.gone("row", "api-workers")
    await_focus(table)

    window.keys("j", "j")
    open_palette(window).find(text="This group · ledger")
    dismiss(window)
    await_focus(table)
    window.keys("Ctrl+a")
    window.find("status", "3 selected")
    palette(window, "table csv")
    window.find("dialog", "Export 3 groups as CSV")
    dismiss(window)
    palette(window, "edit")
    window.find("heading", "Edit together")

    # Away from Fleet, nothing acts on a selection that cannot be seen.
    open_palette(window, "park").find("status", "No group or action matches.")
    dismiss(window)

    rail = window.find("navigation", "Main")
    lists = [rail.find("list", title) for title in ("Inventory", "Changes", "Setup")]
    screens = [entry.text.split()[0] for it in lists for entry in it.all("button")]
    assert len(screens) == 10
    for screen in screens:
        palette(window, f"go to {screen}")
        window.find("main").find("heading", screen, exact=True)

    palette(window, "sign in to vk-prod")
    window.find("dialog", "Sign in to vk-prod")
    assert clouds.writes() == []
