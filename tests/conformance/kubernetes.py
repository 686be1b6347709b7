"""A real control plane on loopback, with the sandbox's machines for nodes.

There is no kubelet. A thread stands in for them all: it registers and removes nodes as the
simulated cloud does, starts the pods that the scheduler places, and ends those that are evicted.
"""

import json
import os
import signal
import ssl
import subprocess
import time
from base64 import b64encode
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPException
from pathlib import Path
from threading import Event, Thread
from typing import Any
from urllib.error import HTTPError
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

from conformance.clients import assert_loopback_only
from harness import wait_until
from harness.kubeconfig import kubeconfig
from harness.loopback import free_port
from harness.process import Env, spawn, stop

ADMIN_TOKEN = "admin-token"
PODS = "/api/v1/namespaces/default/pods"
# Long enough for a drain that ignored budgets to be caught with too few pods ready.
SECONDS_TO_START = 0.7


def is_ready(pod: dict) -> bool:
    conditions = pod["status"].get("conditions", [])
    ready = any(it["type"] == "Ready" and it["status"] == "True" for it in conditions)
    return ready and "deletionTimestamp" not in pod["metadata"]


def app_of(pod: dict) -> str:
    return pod["metadata"]["labels"]["app"]


class ControlPlane:
    """Nodeyard signs in with a client certificate, and everything else with a token."""

    def __init__(self, directory: Path, env: Env):
        assert_loopback_only()
        directory.mkdir()
        self.directory, self.env = directory, env
        self.port = free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.authority = directory / "apiserver.crt"

    @contextmanager
    def running(self) -> Iterator[None]:
        etcd = f"http://127.0.0.1:{free_port()}"
        (self.directory / "tokens").write_text(f"{ADMIN_TOKEN},admin,1,system:masters\n")
        policy = {
            "apiVersion": "audit.k8s.io/v1",
            "kind": "Policy",
            "omitStages": ["RequestReceived"],
        }
        policy["rules"] = [{"level": "Metadata", "users": ["nodeyard"]}]
        (self.directory / "policy").write_text(json.dumps(policy))
        making = "req -x509 -newkey rsa:2048 -nodes -keyout key -out certificate"
        making += " -subj /O=system:masters/CN=nodeyard"
        assert self.start("openssl", *making.split()).wait() == 0
        with ExitStack() as stack:

            def serve(line: str) -> None:
                stack.callback(stop, self.start(*line.split()), signal.SIGKILL)

            serve(
                f"etcd --data-dir etcd --listen-client-urls {etcd} --advertise-client-urls {etcd}"
                f" --listen-peer-urls http://127.0.0.1:{free_port()}"
            )
            serve(
                f"kube-apiserver --etcd-servers {etcd} --cert-dir . --secure-port {self.port}"
                " --bind-address 127.0.0.1 --advertise-address 127.0.0.1"
                " --endpoint-reconciler-type none --service-cluster-ip-range 10.96.0.0/24"
                " --token-auth-file tokens --client-ca-file certificate"
                " --service-account-key-file key --service-account-signing-key-file key"
                " --service-account-issuer https://127.0.0.1"
                " --disable-admission-plugins TaintNodesByCondition,ServiceAccount"
                " --audit-policy-file policy --audit-log-path audit"
            )
            wait_until(self.answers, "the API server", 120)
            self.admin = self.kubeconfig("admin", {"token": ADMIN_TOKEN})
            common = f"--kubeconfig {self.admin} --secure-port 0 --leader-elect=false"
            serve(f"kube-scheduler {common}")
            controllers = "disruption,replicaset,deployment,daemonset,statefulset"
            serve(f"kube-controller-manager {common} --controllers {controllers}")
            yield

    def start(self, program: str, *args: object, **options: Any) -> subprocess.Popen:
        command = [Path(os.environ["NODEYARD_CLIENTS"], "bin", program), *map(str, args)]
        with (self.directory / f"{program}.log").open("a") as log:
            options = {"stdout": log, "stderr": subprocess.STDOUT} | options
            return spawn(command, self.env, cwd=self.directory, **options)

    def kubectl(self, line: str) -> subprocess.Popen:
        return self.start(
            "kubectl", "--kubeconfig", self.admin, *line.split(), stdout=subprocess.PIPE
        )

    def kubeconfig(self, name: str, user: dict) -> Path:
        cluster = {"server": self.url, "certificate-authority-data": self.inline("apiserver.crt")}
        (self.directory / name).write_text(kubeconfig(name, cluster, user))
        return self.directory / name

    def inline(self, file: str) -> str:
        return b64encode((self.directory / file).read_bytes()).decode()

    def answers(self) -> bool:
        with suppress(OSError), self.open("GET", "/readyz"):
            return True
        return False

    def open(self, method: str, path: str, body: Any = None, timeout: float | None = 60):
        kind = "merge-patch+json" if method == "PATCH" else "json"
        headers = {"Authorization": f"Bearer {ADMIN_TOKEN}", "Content-Type": f"application/{kind}"}
        data = None if body is None else json.dumps(body).encode()
        tls = HTTPSHandler(context=ssl.create_default_context(cafile=self.authority))
        request = Request(self.url + path, data, headers, method=method)
        return build_opener(ProxyHandler({}), tls).open(request, timeout=timeout)

    def call(self, method: str, path: str, body: Any = None) -> Any:
        with self.open(method, path, body) as reply:
            return json.load(reply)

    def items(self, path: str) -> list[dict]:
        return self.call("GET", path)["items"]

    def writes_by_nodeyard(self) -> set[tuple[str, str]]:
        events = map(json.loads, (self.directory / "audit").read_text().splitlines())
        writes = [
            (it["verb"], it["objectRef"]) for it in events if it["verb"] not in ("get", "list")
        ]
        return {(verb, target.get("subresource", target["resource"])) for verb, target in writes}

    def watch_fewest_ready(self) -> dict[str, int]:
        """From now on, the fewest ready pods that each app has had after any single change."""
        listed = self.call("GET", PODS)
        pods = {it["metadata"]["uid"]: it for it in listed["items"]}
        since = listed["metadata"]["resourceVersion"]
        changes = self.open("GET", f"{PODS}?watch=1&resourceVersion={since}", timeout=None)
        fewest = {}

        def count() -> None:
            for app in {*fewest, *map(app_of, pods.values())}:
                ready = sum(app_of(it) == app and is_ready(it) for it in pods.values())
                fewest[app] = min(ready, fewest.get(app, ready))

        def follow() -> None:
            # It ends when the server does.
            with changes, suppress(OSError, HTTPException):
                for change in map(json.loads, changes):
                    pods[uid := change["object"]["metadata"]["uid"]] = change["object"]
                    if change["type"] == "DELETED":
                        del pods[uid]
                    count()

        count()
        Thread(target=follow, daemon=True).start()
        return fewest


class Kubelets:
    def __init__(self, plane: ControlPlane, machines: Callable[[], list[dict]]):
        self.plane, self.machines = plane, machines
        # The pods, daemons aside, that were on a node when its machine went.
        self.lost: list[str] = []
        self._registered: set[str] = set()
        self._placed_at: dict[str, float] = {}

    @contextmanager
    def running(self) -> Iterator[None]:
        over = Event()

        def work() -> None:
            while not over.wait(0.15):
                self.step()

        self.step()
        with ThreadPoolExecutor(1) as thread:
            working = thread.submit(work)
            try:
                yield
            finally:
                over.set()
                working.result()

    def step(self) -> None:
        machines = {it["metadata"]["name"]: it for it in self.machines()}
        pods = self.plane.items(PODS)
        for name in self._registered - machines.keys():
            here = [it for it in pods if it["spec"].get("nodeName") == name]
            self.lost += [it["metadata"]["name"] for it in here if app_of(it) != "daemon"]
            self.plane.call("DELETE", f"/api/v1/nodes/{name}")
            self._registered.remove(name)
        for name, machine in machines.items():
            if name not in self._registered and is_ready(machine):
                self.register(machine)
        for pod in pods:
            self.tend(pod)

    def register(self, machine: dict) -> None:
        meta, status = machine["metadata"], machine["status"]
        room = {"cpu": "4", "memory": "16Gi", "pods": "110"}
        node = {
            "metadata": {"name": meta["name"], "labels": meta["labels"]},
            "spec": {"providerID": machine["spec"].get("providerID")},
            "status": {
                "addresses": status["addresses"],
                "capacity": room,
                "conditions": [{"type": "Ready", "status": "True"}],
            },
        }
        self.plane.call("POST", "/api/v1/nodes", node)
        self._registered.add(meta["name"])

    def tend(self, pod: dict) -> None:
        meta, path = pod["metadata"], f"{PODS}/{pod['metadata']['name']}"
        if "deletionTimestamp" in meta:
            with suppress(HTTPError):
                self.plane.call("DELETE", f"{path}?gracePeriodSeconds=0")
        elif pod["spec"].get("nodeName") and pod["status"]["phase"] == "Pending":
            waited = time.monotonic() - self._placed_at.setdefault(meta["uid"], time.monotonic())
            ready = {"type": "Ready", "status": str("sick" not in app_of(pod))}
            if waited > SECONDS_TO_START:
                with suppress(HTTPError):
                    status = {"phase": "Running", "conditions": [ready]}
                    self.plane.call("PATCH", f"{path}/status", {"status": status})
