"""Exporting groups as code, linking their state, and what the window then shows."""

from harness.editing import edit, open_group
from harness.screens import go_to, save_as
from harness.states import imported, write_state

ADDRESS = "yandex_kubernetes_node_group.api_workers"


def test_a_group_is_exported_and_its_state_shows_drift_and_warns_in_review(window, tmp_path):
    window.launch_sandbox()
    open_group(window, "api-workers").find("button", "Export", exact=True).click()
    dialog = window.find("dialog", "Export 1 group as code")
    dialog.find(name="Warnings").find(text="Left out: Metadata")
    dialog.find("radio", "Pulumi YAML").click()
    dialog.find(text="runtime: yaml")
    dialog.find("radio", "Terraform").click()
    dialog.find(text=f"to = {ADDRESS}")
    dialog.find("button", "Save").click()
    code = tmp_path / "groups.tf"
    resources, path = imported(save_as(window, code)), tmp_path / "prod/terraform.tfstate"
    write_state(path, resources)
    go_to(window, "Code")
    window.find("button", "Link a state").click()
    window.find("textbox", "Path").type(str(code))
    window.keys("Enter")
    window.find("alert", text="not JSON at line 1")
    window.find("textbox", "Path").type(str(path))
    window.keys("Enter")
    window.find("listitem", ADDRESS).find(text="Agrees")

    resources[ADDRESS]["node_labels"]["tier"] = "<b>old</b>"
    write_state(path, resources)
    drift = window.find("table", f"Drift of {ADDRESS}").find("row", text="node_labels")
    assert drift.text.split()[-2:] == ["<b>old</b>", "api"]
    window.find("button", "Show the code that keeps it").click()
    window.find(text='tier = "api"')

    window.find("button", "api-workers").click()
    window.find("grid", "Groups").find(name=f"Managed by Terraform as {ADDRESS}, and drifted")
    window.find("complementary", "Group", exact=True).find("table", f"Drift of {ADDRESS}")
    edit(window, "api-workers")
    window.find("spinbutton", "RAM", exact=True).type("48")
    window.find("button", "Review 1 change").click()
    window.find("complementary", "Checks").find(text="Managed by Terraform")
    window.find("region", "In your code").find(text="memory = 48")

    go_to(window, "Code")
    window.find("button", "Unlink").click()
    window.find("dialog").find("button", "Unlink").click()
    window.find("heading", "No state is linked")
