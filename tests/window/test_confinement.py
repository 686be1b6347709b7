"""The page loads nothing from outside, goes nowhere, and takes no cloud's text for markup."""

from pathlib import Path

import pytest

from harness import Ctl, Sandbox, Window, wait_until
from harness.desktop import notifications
from harness.editing import edit
from harness.network import Server
from harness.tour import tour
from harness.yard import only

WATCH = """
    window.refused = [];
    addEventListener("securitypolicyviolation", (it) => refused.push(it.effectiveDirective));
"""
# What a slip in showing a cloud's text would put on the page.
MARKUP = """
    const url = arguments[0];
    const markup = `
        <img src="${url}/image" onerror="window.ran = true"> <iframe src="${url}/frame"></iframe>
        <link rel="stylesheet" href="${url}/style"> <object data="${url}/object"></object>
        <script src="${url}/script"></script> <script>window.ran = true</script>
        <p style="position: fixed"></p> <form action="${url}/form"></form>`;
    document.body.append(document.createRange().createContextualFragment(markup));
    new FontFace("far", `url(${url}/font)`).load().catch(() => {});
    fetch(`${url}/fetch`).catch(() => {});
"""
DIRECTIVES = {"img", "frame", "style", "object", "script", "font", "connect"}


def test_nothing_comes_in_from_outside_and_the_window_goes_nowhere(window: Window, ctl: Ctl):
    with Server() as outside:
        # Whatever the app or its web view sent to another machine would arrive here too.
        proxies = dict.fromkeys(["http_proxy", "https_proxy", "all_proxy"], outside.url)
        window.launch("--sandbox", env=proxies | {"no_proxy": "127.0.0.1"}).find("grid", "Groups")
        home = window.run("return location.href")
        window.run(WATCH)
        edit(window, "api-workers")
        window.find("combobox").click()
        window.find("option")
        window.keys("Escape", "Ctrl+k")
        window.find("dialog")
        # Radix adds sheets that hide scroll bars, which the page does without.
        assert set(window.run("return refused.splice(0)")) <= {"style-src-elem"}

        window.run(MARKUP, outside.url)
        wait_until(
            lambda: {it.split("-")[0] for it in window.run("return refused")} >= DIRECTIVES,
            "every kind of content to be refused",
        )
        assert window.run("return [window.ran, open(arguments[0])]", outside.url) == [None, None]
        assert window.run("return document.querySelector('body > p').style.position") == ""
        window.run("document.querySelector('body > form').submit()")
        wait_until(lambda: "form-action" in window.run("return refused"), "the form's refusal")

        log = window.data_dir / "logs/nodeyard.log"
        before = log.read_text().count("kept from leaving")
        window.run("location.href = arguments[0]", outside.url)
        wait_until(lambda: log.read_text().count("kept from leaving") > before, "the refusal")
        assert window.run("return [location.href, Array.isArray(refused)]") == [home, True]
        assert outside.seen == []
    assert "the window was kept from leaving" in str(ctl.json("diagnostics")["warnings"])

    for command in [
        "event|emit",
        "window|set_title",
        "webview|create_webview_window",
        "notification|notify",
        "dialog|message",
        "path|resolve_directory",
    ]:
        ask = "return __TAURI_INTERNALS__.invoke(arguments[0], {}).then(() => 'done', String)"
        assert "not allowed" in window.run(ask, f"plugin:{command}"), command


@pytest.mark.usefixtures("keyring")
@only("yandex")
def test_a_clouds_markup_and_escapes_stay_text_on_every_screen_and_on_the_desktop(
    window: Window, ctl: Ctl, sandbox: Sandbox, yard, tmp_path: Path
):
    text = '<blink><a href="x">&amp;\x1b[2J\u202e'
    name = f"ingress{text}"
    sandbox.next_operation("ingress", "fail", message=text)
    yard.join("yandex")
    group = yard.row("ingress")["ref"]
    yard.patch("ingress", {"name": name, "description": text, "nodeLabels": {text: text}})
    sandbox.post("clusters/prod-main/patch", {"name": text})
    ctl("sync")

    window.launch().find("grid", "Groups")
    with notifications(window.env, heard := tmp_path / "notifications"):
        window.invoke("edit", group=group, action={"type": "enter", "field": "scale", "text": "5"})
        window.invoke("apply", review=window.invoke("review", group=group)["id"], consent={})
        wait_until(lambda: ": failed" in heard.read_text(), "word of the failure", timeout=90)
        wait_until(lambda: "&lt;blink&gt;&lt;a" in heard.read_text(), "the cloud's words")
    assert not {"\x1b", "\u202e"} & set(heard.read_text())

    for place in tour(window, "ingress"):
        if place in ("Fleet", "Activity", "History", "JSON", "the form"):
            window.find(text="<blink>")
        assert window.run("return document.querySelectorAll('blink').length") == 0, place
