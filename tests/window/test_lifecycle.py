"""The whole life of a group on every provider, with presets, node actions and node templates."""

import json
from pathlib import Path

import pytest

from harness import Clouds, Element, Window, wait_until
from harness.screens import go_to, name_file, run_page, save_as

NAME = "newcomer"

# For each provider: the place, all that a blank group asks for, and a map to add an entry to.
PROVIDERS = {
    "yandex": ("prod-main", {"Name": NAME}, "Node labels"),
    "selectel": ("analytics", {"Flavor": "SL1.4-16384"}, "Node labels"),
    "vkcloud": ("shop-msk", {"Name": NAME, "Flavor": "STD3-4-16"}, "Node labels"),
    "sole_tenant": (
        "sole-tenant",
        {"Name": NAME, "Zone": "europe-west3-a", "Template": "sql-c3"},
        None,
    ),
    "bare_metal": ("dc1-edge", {"Name": NAME, "Add to Machines": "10.20.9.1-2"}, "Node labels"),
}


@pytest.fixture
def clouds(window: Window) -> Clouds:
    clouds = window.launch_sandbox()
    clouds.post("quirks", {"lagSeconds": 0})
    return clouds


def panel(window: Window) -> Element:
    return window.find("complementary", "Group", exact=True)


def open_group(window: Window, name: str) -> Element:
    go_to(window, "Fleet")
    window.find(name="Filter groups").type(name)
    window.find("gridcell", text=name).click()
    panel(window).find("heading", name)
    return panel(window)


def from_menu(window: Window, item: str) -> Element:
    window.find("button", "More actions").click()
    window.find("menuitem", item).click()
    return window.find("dialog")


def submit(window: Window, typed: dict[str, str]) -> None:
    dialog = window.find("dialog")
    for label, text in typed.items():
        dialog.find("textbox", label).type(text)
    window.keys("Enter")
    window.gone("dialog")


def go_on_in(window: Window, place: str) -> None:
    """Picks a place in the open dialog, which then gives way to the form."""
    window.find("combobox", "Find a cluster").type(place)
    window.find("option")
    submit(window, {})


def fill(window: Window, answers: dict[str, str]) -> None:
    for label, text in answers.items():
        control = wait_until(
            lambda label=label: [
                it
                for role in ("combobox", "textbox", "spinbutton")
                for it in window.all(role, label, exact=True)
            ],
            f"the field {label}",
        )[0]
        if control.attribute("role") == "combobox":
            control.click()
            window.find("combobox", "Search or type").type(text)
            window.find("option", text).click()
        else:
            control.type(text)
            window.keys("Enter")


def review(window: Window) -> None:
    window.find("main").find("button", "Review").click()


def apply(window: Window, clouds: Clouds, order: str, outcome: str, confirm: str = "") -> Element:
    """Gives Review's order, and waits until the run has ended with this outcome."""
    button = window.find("main").find("button", order)
    if confirm:
        window.find("textbox", "to confirm").type(confirm)
    clouds.post("clock", {"speed": 0})
    button.click()
    run = run_page(window)

    # VK Cloud has no operations: a write that is never seen under way gets minutes to begin.
    def is_watched() -> bool:
        log = clouds.get("requests")
        sent = next((at for at, entry in enumerate(log) if entry["applied"]), None)
        if sent is None:
            return False
        api, on_vk, _ = log[sent]["path"].partition("/node-groups")
        answered = [entry["path"] for entry in log[sent + 1 :] if entry["status"]]
        return not on_vk or any(path.startswith(f"{api}/clusters/") for path in answered)

    wait_until(is_watched, "the write to be watched")
    clouds.post("clock", {"speed": 2000})
    run.find("heading", outcome, timeout=60)
    clouds.delete("requests")
    return run


def create(window: Window, clouds: Clouds) -> str:
    """Creates and opens the group that is in the form. Returns its path in the sandbox."""
    before = {group["id"] for group in clouds.get("groups")}
    review(window)
    apply(window, clouds, "Create group", "Created.").find("button", "Open group").click()
    [created] = {group["id"] for group in clouds.get("groups")} - before
    return f"groups/{created}"


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_group_is_created_edited_and_deleted(window: Window, clouds: Clouds, provider: str):
    place, answers, labels = PROVIDERS[provider]
    fleet = {group["id"] for group in clouds.get("groups")}

    window.find("button", "New group").click()
    go_on_in(window, place)
    fill(window, answers)
    group = create(window, clouds)
    born = clouds.get(group)
    assert born["provider"] == provider
    if "Name" not in answers:
        panel(window).find("button", "Give it a nickname").click()
        submit(window, {"Nickname": NAME})
    panel(window).find("heading", NAME)

    panel(window).find("button", "Edit", exact=True).click()
    fill(window, {f"Add to {labels}": "stage=canary"} if labels else {"Size": "2"})
    review(window)
    run = apply(window, clouds, "Apply 1 change" if labels else "Add 1 node", "Done.")
    edited = clouds.get(group)
    if labels:
        assert "canary" in json.dumps(edited["json"])
        assert edited["nodes"] == born["nodes"]
    else:
        assert (born["nodes"], edited["nodes"]) == (1, 2)

    run.find("button", "Open group").click()
    panel(window).find("button", "Delete", exact=True).click()
    run = apply(window, clouds, "Delete group", "Deleted.", confirm=NAME)
    assert not run.all("button", "Open group")
    assert {group["id"] for group in clouds.get("groups")} == fleet


def test_a_clone_names_what_it_could_not_carry_and_waits_as_a_draft(window: Window, clouds: Clouds):
    clouds.patch("api-workers", {"quantumPolicy": {"qubits": "4"}})
    open_group(window, "api-workers").find("button", "Clone").click()
    assert window.find("option", "prod-main").attribute("aria-selected") == "true"
    stopped = window.find("option", "load-test")
    assert stopped.is_disabled
    assert "stopped" in stopped.text.lower()
    submit(window, {})
    window.find("status", "Not everything carried over").find(text="quantumPolicy")
    fill(window, {"Name": NAME})
    window.find("button", "Close and keep the draft").click()

    window.find("button", "New group").click()
    window.find("region", "Unfinished drafts").find("button", NAME).click()
    clone, original = (
        clouds.get(create(window, clouds))["json"],
        clouds.group("api-workers")["json"],
    )
    assert clone["name"] == NAME
    for setting in ("clusterId", "scalePolicy", "nodeLabels", "nodeTaints"):
        assert clone[setting] == original[setting]
    for part in ("resourcesSpec", "bootDiskSpec", "metadata", "networkInterfaceSpecs"):
        assert clone["nodeTemplate"][part] == original["nodeTemplate"][part]


def test_a_preset_is_shared_as_a_file_and_used_on_another_cloud(
    window: Window, clouds: Clouds, tmp_path: Path
):
    file = tmp_path / "api.json"
    open_group(window, "api-workers")
    from_menu(window, "Save as preset")
    submit(window, {"Name": "api"})
    go_to(window, "Presets")
    window.find("region", "Settings").find(text="dedicated=api:NoSchedule")
    from_menu(window, "Export")
    save_as(window, file)

    window.find("button", "Import a preset").click()
    name_file(window, file)
    window.find("alert", 'already a preset named "api"')
    submit(window, {"Name": "shared"})
    window.find("heading", "shared")

    window.find("button", "Create a group").click()
    go_on_in(window, "analytics")
    window.find("status", "Not everything carried over").find(text="Platform")
    fill(window, PROVIDERS["selectel"][1])
    group = clouds.get(create(window, clouds))
    assert (group["provider"], group["nodes"]) == ("selectel", 6)
    assert group["json"]["labels"] == {"team": "core", "tier": "api"}
    assert group["json"]["taints"] == [{"key": "dedicated", "value": "api", "effect": "NoSchedule"}]

    go_to(window, "Presets")
    from_menu(window, "Rename")
    submit(window, {"Name": "old"})
    window.find("heading", "old")
    from_menu(window, "Delete").find("button", "Delete preset").click()
    window.find("region", "Group presets").gone("button", "old")
    window.find("heading", "shared")


def test_one_node_is_reinstalled(window: Window, clouds: Clouds):
    etl = clouds.group("etl")
    node = etl["json"]["nodes"][1]
    open_group(window, etl["id"][:8]).find("tab", "Nodes").click()
    reinstall = panel(window).find("button", "Reinstall")
    assert reinstall.is_disabled
    panel(window).find("checkbox", f"Select {node['hostname']}").click()
    reinstall.click()

    window.find("main").find("button", "Reinstall 1 node").click()
    run_page(window)
    clouds.post("clock", {"speed": 2000})
    window.find("heading", "Done.", timeout=60)
    [write] = clouds.writes()
    assert write["path"].endswith(f"/{node['id']}/reinstall")
    assert write["applied"]


def test_a_node_template_is_created_assigned_and_deleted(window: Window, clouds: Clouds):
    def assign(template: str) -> None:
        open_group(window, "licence-hosts").find("button", "Edit", exact=True).click()
        fill(window, {"Template": template})
        review(window)
        apply(window, clouds, "Recreate 2 nodes", "Done.", confirm="licence-hosts")
        assert clouds.group("licence-hosts")["json"]["nodeTemplate"].endswith(f"/{template}")

    def show_template() -> Element:
        go_to(window, "Presets")
        window.find("region", "Node templates").find("button", NAME).click()
        window.find("heading", NAME)
        return window.find("region", "Node template", exact=True)

    go_to(window, "Presets")
    window.find("button", "New node template").click()
    go_on_in(window, "sole-tenant")
    fill(window, {"Name": NAME, "Region": "europe-west3", "Node type": "c2-node-60-240"})
    review(window)
    apply(window, clouds, "Create template", "Created.").find("button", "Open template").click()
    window.find("region", "Node template", exact=True).find(text="c2-node-60-240")

    assign(NAME)
    show_template().find("button", "Delete").await_disabled()
    assign("sql-c3")

    show_template().find("button", "Delete").click()
    apply(window, clouds, "Delete template", "Deleted.", confirm=NAME)
    go_to(window, "Presets")
    templates = window.find("region", "Node templates")
    templates.find("button", "sql-c3")
    templates.gone("button", NAME)
