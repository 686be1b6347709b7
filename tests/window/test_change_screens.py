"""The screens that review, follow and look back on changes: for a keyboard and a screen reader."""

import pytest

from harness import Clouds, Window, wait_until
from harness.accessibility import assert_accessible
from harness.editing import edit, select
from harness.screens import run_page, visit
from harness.states import write_state
from harness.week import keep_within_one_week


@pytest.fixture
def clouds(clouds: Clouds, window: Window) -> Clouds:
    """In the smallest window, where the most has to scroll."""
    window.resize(1024, 680)
    return clouds


def check_dialog(window: Window, name: str, showing: str) -> None:
    window.find("dialog", name).find(text=showing)
    assert_accessible(window)
    window.keys("Escape")
    window.gone("dialog", name)


def focused_row(window: Window) -> str:
    return window.run("return document.activeElement.closest('li')?.innerText ?? ''")


def test_review_activity_drafts_and_history_have_no_barriers(window: Window, clouds: Clouds):
    edit(window, "api-workers")
    window.find("spinbutton", "Size", exact=True).type("9")
    window.find("spinbutton", "RAM", exact=True).type("48")
    window.find("button", "Review 2 changes")
    clouds.patch("api-workers", {"scalePolicy": {"fixedScale": {"size": "7"}}})
    draft = visit(window, "Drafts").find("listitem", text="api-workers")
    assert_accessible(window)

    draft.find("button", "Review", exact=True).click()
    window.find("table", "Conflicts")
    assert_accessible(window)
    window.find("button", "Take theirs").click()
    window.find("button", "Restart or replace").click()
    run = run_page(window)
    run.find("slider", "Replay", timeout=90)
    run.find("button", "1 change").click()
    assert_accessible(window)

    history = visit(window, "History")
    history.find("listitem", text="48 GiB").find("button", "just before this")
    assert_accessible(window)
    history.find("button", "just before this").click()
    row = history.find("table", "The fleet at that time").find("button", "api-workers")
    assert_accessible(window)
    row.click()
    history.find("table", "Comparison")
    assert_accessible(window)

    # One finding after another, and into the review of a fix, with no pointer.
    findings = visit(window, "Findings")
    findings.find("listitem", text="licence-hosts")
    assert_accessible(window)
    wait_until(lambda: window.keys("j") or "licence-hosts" in focused_row(window), "its row")
    window.keys("Tab", "Enter")
    window.find("complementary", "Checks")
    assert_accessible(window)

    visit(window, "Fleet")
    select(window, "ingress", "system").find("button", "Edit together").click()
    window.find("textbox", "Add to").type("audit=2027")
    # While the cloud keeps one of them waiting, the review says how far it has got.
    clouds.post("faults", {"path": clouds.group("system")["id"], "when": "after", "kind": "hang"})
    window.find("button", "Review 2 groups").click()
    window.find(text="of 2 in this pass")
    assert_accessible(window)
    clouds.delete("faults")
    window.find("region", "Stages").find("button", text="system")
    assert_accessible(window)
    window.keys("j", "j")
    second = focused_row(window)
    window.keys("Enter")
    window.find("button", "All groups")
    window.keys("Escape")
    wait_until(lambda: second and focused_row(window) == second, "the focus to come back")
    window.find("button", "Change 2 groups").click()
    window.find("table", "Groups")
    assert_accessible(window)


def test_the_calendar_capacity_and_code_have_no_barriers(window: Window, clouds: Clouds, tmp_path):
    keep_within_one_week("UTC")
    # The default fleet has more windows than this width can name as blocks.
    visit(window, "Calendar").find("region", "Lanes").find("button", "api-workers")
    window.find("list", "Problems").find("listitem")
    assert_accessible(window)
    window.find("radio", "Blocks").click()
    window.find("tab", "Next").click()
    window.find("region", "Week").find("button", "api-workers")
    window.keys("j", "x")
    window.find("region", "Selection")
    assert_accessible(window)

    window.find("button", "Stagger").click()
    check_dialog(window, "Stagger", "After")
    window.find("button", "New window").click()
    check_dialog(window, "New window", "Every day")
    for name, showing in [
        ("Protect these dates", "What can still happen"),
        ("New change window", "Days and hours"),
    ]:
        window.find("button", "More", exact=True).click()
        window.find("menuitem", name).click()
        check_dialog(window, name, showing)

    visit(window, "Capacity").find("table", "Capacity")
    assert_accessible(window)

    group = {"id": clouds.group("api-workers")["id"], "node_labels": {"tier": "old"}}
    path = write_state(tmp_path / "prod/tfstate", {"yandex_kubernetes_node_group.api": group})
    visit(window, "Code").find("button", "Link a state").click()
    window.find("textbox", "Path").type(str(path))
    assert_accessible(window)
    window.keys("Enter")
    window.find("button", "Show the code that keeps it").click()
    window.find(text='tier = "api"')
    assert_accessible(window)
