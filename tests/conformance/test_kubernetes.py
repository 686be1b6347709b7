"""Rehearsals and drains against a real API server, controller manager and scheduler.

The cloud is the sandbox's. Its cluster is the real one, reached through a kubeconfig context.
"""

import re
from collections.abc import Iterator
from contextlib import ExitStack

import pytest

from conformance.kubernetes import PODS, ControlPlane, Kubelets, app_of, is_ready
from harness import wait_until
from harness.loopback import request
from harness.yard import Yard

APPS = "/apis/apps/v1/namespaces/default"
BUDGETS = "/apis/policy/v1/namespaces/default/poddisruptionbudgets"


class Cluster:
    """One group's cluster. Whatever is deployed starts on that group."""

    def __init__(self, yard: Yard, plane: ControlPlane, stack: ExitStack):
        self.yard, self.plane, self._stack = yard, plane, stack

    def around(self, cloud: str, group: str) -> None:
        yard, plane = self.yard, self.plane
        yard.join(cloud)
        self.group, row = yard.id(group), yard.row(group)
        simulated = f"{yard.sandbox.url}{yard.kubernetes_path(group)}/api/v1/nodes"
        users = (yard.sandbox.directory / "kubeconfig").read_text()
        token = re.search(rf"name: {row['cluster']}\s+user:\s+token: (\S+)", users)[1]
        self.kubelets = Kubelets(plane, lambda: request("GET", simulated, token=token)["items"])
        self._stack.enter_context(self.kubelets.running())

        user = {
            "client-certificate-data": plane.inline("certificate"),
            "client-key-data": plane.inline("key"),
        }
        file = plane.kubeconfig("nodeyard", user)
        yard.ctl("access", "on", row["clusterRef"], "--context", "nodeyard", "--kubeconfig", file)
        self.own = [it["kubernetes"]["name"] for it in yard.ctl.json("nodes", self.group)["nodes"]]
        self.others = set(self.cordons()) - set(self.own)
        self.cordon(self.others, True)
        self._pods = 0

    def cordons(self) -> dict[str, bool]:
        nodes = self.plane.items("/api/v1/nodes")
        return {it["metadata"]["name"]: it["spec"].get("unschedulable", False) for it in nodes}

    def cordon(self, nodes: set[str], on: bool) -> None:
        for name in nodes:
            self.plane.call("PATCH", f"/api/v1/nodes/{name}", {"spec": {"unschedulable": on}})

    def deploy(self, app: str, replicas: int = 1, kind: str = "Deployment", **spec: object) -> None:
        labels = {"app": app}
        pod = {
            "metadata": {"labels": labels},
            "spec": {"containers": [{"name": "a", "image": "a"}], **spec},
        }
        if kind == "Pod":
            self.plane.call("POST", PODS, pod | {"metadata": {"name": app, "labels": labels}})
        else:
            count = {} if kind == "DaemonSet" else {"replicas": replicas}
            workload = {"selector": {"matchLabels": labels}, "template": pod, **count}
            self.plane.call(
                "POST", f"{APPS}/{kind.lower()}s", {"metadata": {"name": app}, "spec": workload}
            )
        self._pods += len(self.cordons()) if kind == "DaemonSet" else replicas

    def guard(self, app: str, name: str = "", **spec: object) -> None:
        spec["selector"] = {"matchLabels": {"app": app}}
        self.plane.call(
            "POST", BUDGETS, {"metadata": {"name": name or f"{app}-guard"}, "spec": spec}
        )

    def settle(self) -> None:
        def is_settled() -> bool:
            pods = self.plane.items(PODS)

            def is_counted(budget: dict) -> bool:
                app = budget["spec"]["selector"]["matchLabels"]["app"]
                ready = sum(app_of(it) == app and is_ready(it) for it in pods)
                status = budget["status"]
                return status["expectedPods"] > 0 and status["currentHealthy"] == ready

            running = sum(it["status"]["phase"] == "Running" for it in pods)
            return running == self._pods and all(map(is_counted, self.plane.items(BUDGETS)))

        wait_until(is_settled, "every pod to run", 60)
        self.cordon(self.others, False)

    def tenants(self) -> set[str]:
        """The apps that have a pod on the group's nodes."""
        pods = self.plane.items(PODS)
        return {app_of(it) for it in pods if it["spec"].get("nodeName") in self.own} - {"daemon"}


@pytest.fixture
def cluster(yard: Yard, env, tmp_path) -> Iterator[Cluster]:
    # Pods start in real time, so a run must not give up within seconds.
    yard.ctl.env["NODEYARD_TEMPO"] = "10"
    yard.sandbox.post("quirks", {"logReplies": False})
    plane = ControlPlane(tmp_path / "kubernetes", env)
    with ExitStack() as stack:
        stack.enter_context(plane.running())
        yield Cluster(yard, plane, stack)


def test_the_rehearsal_names_the_same_blockers_as_kubectl_drain(cluster: Cluster):
    cluster.around("yandex", "ingress")
    cluster.deploy("daemon", kind="DaemonSet", volumes=[{"name": "a", "emptyDir": {}}])
    cluster.deploy("free", 2)
    cluster.deploy("bare", kind="Pod")
    cluster.deploy("scratch", volumes=[{"name": "a", "emptyDir": {}}])
    cluster.deploy("frozen", 2)
    cluster.guard("frozen", minAvailable=2)
    cluster.deploy("ledger", kind="StatefulSet")
    cluster.guard("ledger", minAvailable="100%")
    cluster.deploy("rolling", 2)
    cluster.guard("rolling", maxUnavailable=1)
    cluster.deploy("pinned", 2, nodeSelector={"yandex.cloud/node-group-id": cluster.group})
    cluster.guard("pinned", maxUnavailable=1)
    cluster.deploy("doubly")
    cluster.guard("doubly", "first", maxUnavailable=1)
    cluster.deploy("sick")
    cluster.guard("sick", minAvailable=1)
    cluster.deploy("sickish")
    cluster.guard("sickish", minAvailable=1, unhealthyPodEvictionPolicy="AlwaysAllow")
    cluster.settle()
    # Added last, as the controller tells only one of a pod's budgets that it has started.
    cluster.guard("doubly", "second", maxUnavailable=1)

    plan = cluster.yard.ctl.json("delete", cluster.group, "--drain", "--dry-run")["plan"]
    checks = {it["title"]: it["detail"] for it in plan["subjects"][0]["checks"]}
    assert cluster.plane.writes_by_nodeyard() == set()

    def rehearsed(title: str) -> set[str]:
        return set(re.findall(r"(?:Deployment|StatefulSet|Pod) default/([a-z]+)", checks[title]))

    def drain(options: str) -> str:
        drains = [
            cluster.plane.kubectl(f"drain {it} --ignore-daemonsets {options}") for it in cluster.own
        ]
        return "".join(it.communicate(timeout=90)[0] for it in drains)

    def apps(pattern: str, printed: str) -> set[str]:
        return set(re.findall(r"default/([a-z]+)", " ".join(re.findall(pattern, printed))))

    refusals = drain("--dry-run=client")
    unmanaged = apps(r"(?m)^cannot delete .*Pods that declare no controller.*", refusals)
    assert rehearsed("Pods with no controller") == unmanaged == {"bare"}
    local = apps(r"(?m)^cannot delete Pods with local storage.*", refusals)
    assert rehearsed("Local data") == local == {"scratch"}

    cluster.cordon(set(cluster.own), True)
    printed = drain("--force --delete-emptydir-data --timeout=18s")
    blocked = {"frozen", "ledger", "pinned", "doubly", "sick"}
    assert rehearsed("Disruption budgets") == cluster.tenants() == blocked, printed
    assert rehearsed("Stranded pods") == {"pinned"}


def test_a_blocked_drain_resumes_once_the_budget_allows_and_violates_none(cluster: Cluster):
    cluster.around("selectel", "etl")
    yard, plane = cluster.yard, cluster.plane
    cluster.deploy("daemon", kind="DaemonSet")
    cluster.deploy("web", 6)
    cluster.guard("web", minAvailable=5)
    cluster.deploy("db", 2)
    cluster.guard("db", minAvailable=2)
    cluster.settle()
    fewest = plane.watch_fewest_ready()

    cluster.cordon({cluster.own[0]}, True)
    run = yard.ctl.start("delete", cluster.group, "--drain", "--yes", "--confirm", cluster.group)

    def stall() -> str | None:
        told = yard.ctl("runs", "show", 1, status=None).stdout
        return next((line for line in told.splitlines() if "default/db-guard" in line), None)

    assert re.search(
        r"Evicting default/db-\S+ from \S+ is blocked", wait_until(stall, "the block", 60)
    )
    assert {name for name, on in cluster.cordons().items() if on} == set(cluster.own)
    assert "db" in cluster.tenants()
    assert fewest["db"] == 2
    assert not yard.writes()
    seen = yard.ctl.json("nodes", cluster.group)["nodes"]
    assert [it["kubernetes"]["cordonedHere"] for it in seen] == [False, True, True]

    plane.call("PATCH", f"{BUDGETS}/db-guard", {"spec": {"minAvailable": 1}})
    printed = run.communicate(timeout=120)
    assert run.returncode == 0, printed
    wait_until(lambda: cluster.cordons().keys() == cluster.others, "the nodes to go")
    assert (fewest["web"], fewest["db"], cluster.kubelets.lost) == (5, 1, [])
    assert plane.writes_by_nodeyard() == {("patch", "nodes"), ("create", "eviction")}


def test_a_replacement_moves_pods_to_the_new_group_within_their_budget(cluster: Cluster):
    cluster.around("yandex", "ingress")
    yard, plane = cluster.yard, cluster.plane
    # Only the group and its successor have these labels.
    cluster.deploy("web", 5, nodeSelector=yard.row("ingress")["labels"])
    cluster.guard("web", maxUnavailable=1)
    cluster.settle()
    fewest = plane.watch_fewest_ready()

    yard.confirmed("replace", cluster.group, "--set", "sysctls=net.core.somaxconn")
    wait_until(lambda: not cluster.cordons().keys() & cluster.own, "the old nodes to go")
    wait_until(lambda: sum(map(is_ready, plane.items(PODS))) == 5, "every pod to be ready")
    successors = cluster.cordons().keys() - cluster.others
    assert len(successors) == len(cluster.own)
    assert not any(cluster.cordons().values())
    assert {it["spec"]["nodeName"] for it in plane.items(PODS)} <= successors
    assert (fewest["web"], cluster.kubelets.lost) == (4, [])
    assert plane.writes_by_nodeyard() == {("patch", "nodes"), ("create", "eviction")}
