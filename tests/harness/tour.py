"""A visit to every screen, with all that crosses between the page and the engine written down."""

from collections.abc import Iterator

from .editing import open_group
from .screens import go_to
from .wait import wait_until
from .window import Window

_SCREENS = "Calendar Activity History Findings Drafts Capacity Code Presets Accounts Fleet"
# Tauri sends each command with `fetch`.
_LISTEN = """
    const send = window.fetch;
    window.traffic = { heard: [], open: 0 };
    window.fetch = async (...request) => {
        traffic.open++;
        try {
            const reply = await send(...request);
            traffic.heard.push(`${request[0]} ${request[1].body} ${await reply.clone().text()}`);
            return reply;
        } finally {
            traffic.open--;
        }
    };
    const handler = __TAURI_INTERNALS__.transformCallback((it) => {
        traffic.heard.push(JSON.stringify(it));
    });
    const listen = { event: "changed", target: { kind: "Any" }, handler };
    return __TAURI_INTERNALS__.invoke("plugin:event|listen", listen);
"""


def traffic(window: Window) -> str:
    """Every command, reply and event since the tour began."""
    return window.run("return traffic.heard.join('\\n')")


def tour(window: Window, group: str) -> Iterator[str]:
    """Stops on each screen, on each tab of the group, and last on its form."""

    def arrive(place: str) -> str:
        wait_until(lambda: window.run("return traffic.open == 0"), f"{place} to load")
        return place

    window.run(_LISTEN)
    for screen in _SCREENS.split():
        go_to(window, screen)
        yield arrive(screen)
    panel = open_group(window, group)
    for tab in ("Nodes", "Activity", "History", "JSON"):
        panel.find("tab", tab).click()
        yield arrive(tab)
    panel.find("button", "Edit", exact=True).click()
    window.find("complementary", "Changes")
    yield arrive("the form")
