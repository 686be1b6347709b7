"""The Nodes tab, with and without a way into the cluster."""

from harness import Window
from harness.editing import open_group


def test_a_cluster_tells_the_nodes_that_its_cloud_does_not_list(window: Window):
    clouds = window.launch_sandbox()
    open_group(window, "checkout").find("tab", "Nodes").click()
    tab = window.find("tabpanel")
    tab.find("heading", "4 of 4 nodes ready")
    names = [it.text.split()[0] for it in tab.find("list", "Nodes").all("listitem")]
    tab.find(text=" pods")

    tab.find("button", "Access").click()
    window.find("dialog", "Cluster access").find("button", "Turn off").click()
    tab.find("heading", "does not list")

    clouds.post("quirks", {"nodesNameTheirGroup": False, "kubeconfigRunsPlugin": True})
    tab.find("button", "Set up access").click()
    dialog = window.find("dialog", "Cluster access")
    dialog.find("button", "Connect").click()
    assert "client-keystone-auth" in dialog.find("list", "asks for").text
    assert dialog.find("button", "Allow and connect").is_disabled

    dialog.find("radio", "Kubeconfig context").click()
    dialog.find("textbox", "Kubeconfig").type(str(clouds.directory / "kubeconfig"))
    dialog.find("combobox", "Context").click()
    window.find("option", clouds.group("checkout")["cluster"], exact=True).click()
    dialog.find("button", "Connect", exact=True).click()

    dialog = window.find("dialog", "Which nodes")
    dialog.find("textbox", "Label selector").type(f"kubernetes.io/hostname in ({','.join(names)})")
    dialog.find("button", "Show nodes").click()
    assert dialog.find("list", "Selected nodes").text.split() == sorted(names)
    dialog.find("button", "Confirm 4 nodes").click()
    tab.find(text="by your selector")
    tab.find("heading", "4 of 4 nodes ready")
