"""The window with a locked keyring, a damaged cache, a refused data file and a full disk."""

import json
from contextlib import closing
from pathlib import Path

from harness import NODEYARD, NODEYARDCTL, Ctl, Window, wait_until
from harness.damage import execute
from harness.disk import SmallDisk
from harness.editing import apply, edit
from harness.keyboard import palette
from harness.screens import name_file, save_as, shows, visit
from harness.states import imported, write_state
from harness.yard import Yard, only

pytestmark = only("yandex")


def take_stock(window: Window, folder: Path) -> None:
    """Uses every part of the inventory, and leaves a draft."""
    window.find(name="Filter groups").type("label:tier=front")
    shows(window, "ingress")
    window.find("button", "Export the table").click()
    window.find("menuitem", "CSV").click()
    assert "\ningress,yc-prod," in save_as(window, folder / "fleet.csv")
    window.find("gridcell", text="ingress").click()
    window.find("complementary", "Group", exact=True).find("button", "Export", exact=True).click()
    dialog = window.find("dialog", "Export 1 group as code")
    dialog.find("radio", "Pulumi YAML").click()
    dialog.find(text="runtime: yaml")
    dialog.find("radio", "Terraform").click()
    dialog.find(text="to = yandex_kubernetes_node_group.ingress")
    dialog.find("button", "Save").click()
    resources = imported(save_as(window, folder / "groups.tf"))

    visit(window, "Code").find("button", "Link a state").click()
    state = write_state(folder / "terraform.tfstate", resources)
    window.find("textbox", "Path").type(str(state))
    window.keys("Enter")
    window.find("listitem", "node_group.ingress").find(text="Agrees")

    visit(window, "Capacity").find("table", "Capacity").find("row", "yc-prod")
    visit(window, "History").find("listitem", text="tier=front")
    visit(window, "Findings").find("listitem", text="legacy-reports")

    palette(window, "export the workspace")
    theirs = json.loads(save_as(window, team := folder / "team.json"))
    team.write_text(json.dumps(theirs | {"views": [{"name": "all", "query": "nodes>0"}]}))
    visit(window, "Accounts").find("button", "Workspace").click()
    window.find("menuitem", "Merge").click()
    name_file(window, team)
    window.find("region", "New").find(text="all")
    window.find("dialog").find("button", "Merge").click()
    window.gone("dialog")

    visit(window, "Fleet")
    edit(window, "ingress")
    window.find("spinbutton", "Size", exact=True).type("5")
    window.find("button", "Review 1 change")
    visit(window, "Drafts").find("listitem", text="ingress")


def test_the_inventory_works_behind_an_unlock_dialog_that_comes_once(
    keyring, window, ctl, yard, tmp_path
):
    for name in ["yc-prod", "yc-staging"]:
        ctl(*yard.adding(name))
    ctl("sync")
    yard.patch("ingress", {"nodeLabels": {"tier": "front"}})
    ctl("sync", "--nodes")
    yard.sandbox.stop()
    keyring.lock()
    window.launch().find("row", "ingress")
    keyring.wait_for_dialog()
    take_stock(window, tmp_path)
    assert (keyring.is_asking, ctl.json("view", "list")[0]["name"]) == (True, "all")

    keyring.dismiss()
    wait_until(lambda: all(it["locked"] for it in ctl.json("account", "list")), "both accounts")
    window.find("listitem", text="ingress").find(text="Waiting for the cloud")
    visit(window, "Fleet").find("button", "Sync").click()
    edit(window, "ingress")
    window.find("main").find(text="Not refreshed: as read at")
    assert keyring.prompts == 1
    assert not window.all(text="is signed out. Its drafts")

    yard.sandbox.start()
    window.find("button", "Unlock", exact=True).click()
    keyring.unlock()
    visit(window, "Drafts").find(text="Ready for review")
    wait_until(
        lambda: all(it["status"] == "synced" for it in ctl.json("account", "list")), "a sync"
    )
    window.gone("button", "Unlock", exact=True)
    assert (keyring.prompts, yard.writes()) == (2, [])


def test_a_refused_data_file_is_explained_and_a_cache_damaged_in_use_is_refilled(
    window, yard, data_dir
):
    yard.join("yandex")
    file = data_dir / "nodeyard.db"
    sound = file.read_bytes()

    def put(content: bytes) -> None:
        """At once, as the window may try the file again at any moment."""
        (part := data_dir / "part").write_bytes(content)
        part.replace(file)

    execute(file, "PRAGMA user_version = 999")
    newer = file.read_bytes()
    window.launch().find(text="was written by a newer Nodeyard")
    assert file.read_bytes() == newer
    put(damaged := sound[:8192])
    window.find("button", "Try again").click()
    window.find(text="is damaged and cannot be read. It was left untouched.")
    assert file.read_bytes() == damaged
    put(sound)
    window.find("button", "Try again").click()
    window.find("row", "ledger")

    yard.sandbox.stop()
    execute(data_dir / "cache.db", "UPDATE resources SET row = x'00', revision = revision + 1000")
    window.gone("row", "ledger")
    yard.sandbox.start()
    window.find("row", "ledger", timeout=90)


def test_on_a_full_disk_review_says_so_and_sends_nothing(env, display, sandbox, tmp_path):
    with closing(SmallDisk(tmp_path / "disk", env)) as disk:
        yard = Yard(Ctl(disk.folder / "data", env, disk.program(NODEYARDCTL)), sandbox)
        yard.join("yandex")
        window = Window(disk.folder / "data", env | {"DISPLAY": display}, disk.program(NODEYARD))
        try:
            window.launch().find("row", "ingress")
            edit(window, "ingress")
            window.find("spinbutton", "Size", exact=True).type("5")
            window.find("button", "Review 1 change").click()
            order = window.find("button", "Add 1 node")
            order.await_enabled()
            disk.fill()
            order.click()
            window.find(text="the disk is full")
            assert yard.writes() == []
            disk.free()
            window.find("button", "Review again").click()
            apply(window, "Add 1 node")
            assert len(yard.writes()) == 1
        finally:
            window.quit()
