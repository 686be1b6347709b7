import json
import re
from pathlib import Path

import pytest

from harness.kubeconfig import kubeconfig
from harness.secrets import leaks
from harness.yard import Yard, only

pytestmark = only("vkcloud")
GROUP = "search"


@pytest.fixture
def cluster(yard: Yard) -> str:
    yard.join("vkcloud")
    return yard.row(GROUP)["cluster"]


def signing_in_as(yard: Yard, user: dict) -> str:
    return kubeconfig("mine", {"server": yard.sandbox.url + yard.kubernetes_path(GROUP)}, user)


def hand_out(yard: Yard, text: str) -> None:
    """Has the cloud answer with this kubeconfig."""
    yard.sandbox.delete("faults")
    yard.sandbox.post(
        "faults", {"path": "kube_config", "kind": "status", "status": 200, "body": text}
    )


def test_a_downloaded_plugin_runs_only_as_it_was_shown_and_approved(yard, cluster, tmp_path):
    token, ran, plugin = yard.accounts["vk-prod"]["token"], tmp_path / "ran", tmp_path / "plugin"
    credential = json.dumps({"status": {"token": token}})
    plugin.write_text(f"#!/bin/sh\necho \"$1\" >> {ran}\necho '{credential}'\n")
    plugin.chmod(0o700)

    def asking_for(argument: str) -> None:
        hand_out(yard, signing_in_as(yard, {"exec": {"command": str(plugin), "args": [argument]}}))

    asking_for("one")
    asked = yard.ctl("access", "on", cluster, status=3).stderr
    assert f"Run {plugin} one" in asked
    yard.ctl("access", "on", "--account", "vk-prod")
    assert "not approved" in yard.ctl("nodes", GROUP, status=1).stderr
    assert not ran.exists()

    code = re.search(r"--approve (\w+)", asked)[1]
    yard.ctl("access", "on", cluster, "--approve", code)
    shown = yard.ctl("nodes", GROUP, env={"NODEYARD_LOG": "trace"})
    assert "Matched by the label" in shown.stdout
    assert token not in shown.stderr
    assert leaks(yard.ctl.data_dir, [token]) == []

    asking_for("two")
    yard.ctl("nodes", GROUP, status=1)
    yard.ctl("access", "on", cluster, "--approve", code, status=3)
    assert ran.read_text().split() == ["one", "one"]


def test_a_context_of_the_users_kubeconfig_opens_the_cluster_until_access_is_off(yard, cluster):
    yard.ctl.env["KUBECONFIG"] = str(yard.sandbox.directory / "kubeconfig")
    assert (
        'no context "typo"'
        in yard.ctl("access", "on", cluster, "--context", "typo", status=2).stderr
    )
    yard.ctl("access", "on", cluster, "--context", cluster)
    assert f"context {cluster}" in yard.ctl("access", "list").stdout
    assert "another cluster" in yard.ctl.json("nodes", GROUP)["standing"]["why"]
    yard.ctl("selector", GROUP, f"mcs.mail.ru/mcs-nodepool={GROUP}", "--yes")
    nodes = yard.ctl.json("nodes", GROUP)["nodes"]
    assert [it["kubernetes"]["ready"] for it in nodes] == [True] * yard.group(GROUP)["nodes"]
    assert not yard.calls("POST", "kube_config")

    yard.ctl("access", "off", cluster)
    assert "Not checked" in yard.ctl("nodes", GROUP).stdout


def test_a_failure_saves_nothing_follows_no_redirect_and_quotes_no_secret(yard, cluster, tmp_path):
    def failure(status: int, *options: object) -> str:
        told = yard.ctl("access", "on", cluster, *options, status=status).stderr
        assert "hunter2" not in told
        return told

    hand_out(yard, "users:\n- name: a\n  user: {token: hunter2, exec: [hunter2]}")
    assert "not valid as a kubeconfig: see line 3" in failure(2)
    leaky = {"command": "sh", "args": ["-c", "echo $0$1; echo $0$1 >&2; exit 4", "hunter", "2"]}
    file: Path = tmp_path / "config"
    file.write_text(signing_in_as(yard, {"exec": leaky}))
    own = ("--context", "mine", "--kubeconfig", file)
    code = re.search(r"--approve (\w+)", failure(3, *own))[1]
    assert "exit status: 4" in failure(1, *own, "--approve", code)

    # Were the proxy or the redirect used, the sandbox would log it.
    yard.ctl.env["HTTPS_PROXY"] = yard.sandbox.url
    for answer, expected in [
        ({"status": 307, "headers": {"location": f"{yard.sandbox.url}/astray"}}, "redirect"),
        ({"status": 401, "body": '{"kind": "Status", "message": "bad hunter2"}'}, "bad [hidden]"),
        ({"status": 200, "body": "{}"}, "not one of the Kubernetes API"),
    ]:
        hand_out(yard, signing_in_as(yard, {"token": "hunter2"}))
        yard.sandbox.post("faults", {"path": "/api/v1/nodes", "kind": "status", **answer})
        assert expected in failure(1)
    assert not yard.calls("GET", "astray")
    assert not yard.calls("CONNECT", "")
    assert {it["access"]["type"] for it in yard.ctl.json("access", "list")} == {"off"}


def test_a_selector_is_saved_only_once_its_nodes_are_agreed_to(yard, cluster):
    yard.ctl("access", "on", cluster)
    names = [it["node"]["name"] for it in yard.ctl.json("nodes", GROUP)["nodes"]]
    yard.sandbox.post("quirks", {"nodesNameTheirGroup": False})
    selector = f"kubernetes.io/hostname in ({','.join(names)})"

    def standing() -> str:
        return yard.ctl.json("nodes", GROUP)["standing"]["type"]

    assert (
        "but the group has"
        in yard.ctl("selector", GROUP, "kubernetes.io/hostname", "--yes", status=2).stderr
    )
    assert names[0] in yard.ctl("selector", GROUP, selector, status=3).stderr
    assert standing() == "uncertain"
    assert yard.ctl.json("selector", GROUP, selector, "--yes")["nodes"] == sorted(names)
    assert standing() == "matched"
    yard.ctl("selector", GROUP, "--clear")
    assert standing() == "uncertain"
