"""Writes a data folder with the built programs, for every later version to open.

It ends with a row in every table, a run of every purpose and a step in every state, and is packed
with the keyring that its secrets are sealed with. docs/data.md has the command.
"""

import shutil
import signal
import sys
import tarfile
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from harness import Ctl, Sandbox, Window, wait_until
from harness.damage import execute
from harness.desktop import xvfb
from harness.journal import Journal
from harness.keyring import Keyring
from harness.process import isolated_env, stop
from harness.states import imported, write_state
from harness.yard import PATIENT, Yard

# Linked files are stored by their paths, which must tell nothing of the machine.
SCRATCH = Path("/tmp/nodeyard-stored")
SEALED_VALUE = "a sealed value"


def add_accounts(yard: Yard) -> None:
    ctl = yard.ctl
    # Unlike a key, this token is good for any sandbox.
    token = ["--cloud", "yandex", "--token-stdin", "--endpoint", yard.sandbox.url]
    ctl("account", "add", "yc-prod", *token, stdin="y0_sandbox-yc-prod")
    password = yard.accounts["selectel-data"]["password"]
    ctl(*yard.adding("selectel-data"), "--password-stdin", stdin=password)
    yard.link("vk-prod")
    yard.link("google-corp")
    ctl("sync", "--nodes")


def set_up(yard: Yard) -> None:
    ctl = yard.ctl
    ctl("nickname", yard.id("etl"), "загрузка")
    ctl("view", "save", "big", "nodes>4")
    ctl("preset", "save", "api", "--like", "api-workers")
    ctl("findings", "dismiss", "degraded", "payments-api")
    ctl("clock", "--zone", "Europe/Berlin", "--working-hours", "mon-fri 08:00-17:00")
    ctl("problems", "--dismiss", ctl.json("problems")["problems"][0]["id"])
    ctl("access", "on", "prod-main")
    ctl("access", "on", "--account", "vk-prod")
    ctl("selector", "checkout", "mcs.mail.ru/mcs-nodepool=checkout", "--yes")
    code = ctl("export", "name:system,ledger", "--format", "terraform").stdout
    ctl("link", "add", write_state(SCRATCH / "terraform.tfstate", imported(code)))
    theirs = '{"name": "theirs", "cloud": "google", "scopes": [{"id": "p"}], "clusters": []}'
    (team := SCRATCH / "team.json").write_text(
        f'{{"nodeyardWorkspace": 1, "accounts": [{theirs}]}}'
    )
    ctl("workspace", "merge", team, "--account", "theirs=")


def finish_runs(yard: Yard) -> None:
    def run(*command: object, status: int = 0) -> int:
        return yard.confirmed(*command, *PATIENT, status=status)["run"]["id"]

    run("apply", "ingress", "--size", 5, "--taint", "a=b:NoSchedule", "--reason", "Распродажа")
    run("apply", "edge-workers", "--set", "machines=10.9.0.1 rack=r1")
    run("action", yard.id("etl"), "reinstall", "--node", yard.row("etl")["nodeList"][0]["name"])
    run("replace", "system", "--set", "sysctls=net.core.somaxconn", "--soak", 1)
    run("replace", "licence-hosts", "--set", "maintenance_policy=DEFAULT")
    run("upgrade", yard.id("spark"))
    run("park", "name:storefront")
    run("restore", "name:storefront")
    run("protect", "sale", "--from", "2199-11-22", "--until", "2199-11-29", "--group", "ingress")
    yard.sandbox.next_operation("indexers", "fail", message="No room in the zone")
    run("apply", "indexers", "search-frontend", "--label", "a=b", "--no-health-check", status=1)
    staged = run("apply", "search", "checkout", "--label", "a=b", "--approval", status=1)
    plan = yard.ctl.json("runs", "show", staged)["plan"]
    last = plan["subjects"][plan["stages"][-1]["lanes"][0]["subject"]]
    yard.ctl("runs", "skip", staged, last["ref"], status=None)


def leave_runs_unfinished(yard: Yard) -> None:
    ctl, journal = yard.ctl, Journal(yard.ctl.data_dir)

    def kill_when(state: str, *command: object) -> int:
        run, process = journal.last_run() + 1, ctl.start(*command, "--yes", *PATIENT)

        def has_come() -> bool:
            latest = "SELECT max(id) FROM journal GROUP BY run, step"
            sql = f"SELECT state FROM journal WHERE run = {run} AND id IN ({latest})"
            return any(state in it for (it,) in execute(ctl.data_dir / "nodeyard.db", sql))

        wait_until(has_come, state)
        stop(process, signal.SIGKILL)
        return run

    budget = {"name": "coredns", "app": "coredns", "maxUnavailable": 0}
    yard.sandbox.post("clusters/prod-main/budgets", budget)
    replace = ["replace", "system-2", "--set", "sysctls=net.ipv4.tcp_rmem", "--name", "system-3"]
    blocked = kill_when('"stalled":true', *replace, "--confirm", "system-2")
    yard.confirmed("runs", "go-back", blocked, *PATIENT)
    kill_when('"stalled":true', "delete", "system-2", "--drain", "--confirm", "system-2")
    ctl("runs", "pause", journal.last_run())

    yard.sandbox.next_operation("edge-storage", "hang")
    accepted = kill_when('"accepted"', "apply", "edge-storage", "--label", "a=b")
    ctl("runs", "cancel", accepted)
    kill_when('"pending"', "apply", "edge-storage", "--label", "c=d")
    yard.sandbox.next_operation("batch-spot", "hang")
    ctl("apply", "batch-spot", "--label", "a=b", "--yes", "--timeout", 1, status=4)

    yard.sandbox.post("faults", {"kind": "hang", "method": "PATCH", "when": "before"})
    kill_when('"sending"', "apply", "search-frontend", "--label", "c=d")
    unanswered = kill_when('"sending"', "apply", "ingress", "--size", 2)
    yard.sandbox.delete("faults")
    ctl("runs", "resume", unanswered, status=1)

    ctl("apply", "erp-workers", "crm-workers", "--label", "a=b", "--approval", "--yes", status=1)
    # Three days on, so that it is not open now.
    hours = f"{datetime.now(UTC) + timedelta(days=3):%a} 22:00-05:00"
    ctl("change-window", "set", "nights", "--hours", hours, "--group", "vision-qa")
    kill_when('"held"', "apply", "vision-qa", "--label", "a=b", "--in-window")


def leave_questions(yard: Yard) -> None:
    ctl, journal = yard.ctl, Journal(yard.ctl.data_dir)

    def unsent(*edit: object) -> int:
        run = journal.last_run() + 1
        with journal.stuck_before("sending"):
            process = ctl.start("apply", *edit, "--yes", *PATIENT)
            wait_until(lambda: journal.state(run), "the run")
            stop(process, signal.SIGKILL)
        return run

    ctl("runs", "resume", unsent("legacy-reports", "--size", 1), status=3)
    run = unsent("gpu-inference", "--label", "a=mine")
    yard.patch("gpu-inference", {"nodeLabels": {"a": "theirs"}})
    ctl("runs", "resume", run, status=3)
    run = unsent("factory-line", "--label", "a=b")
    ctl(
        "freeze",
        "set",
        "audit",
        "--from",
        "2000-01-01",
        "--until",
        "2199-01-01",
        "--group",
        "factory-line",
    )
    ctl("runs", "resume", run, status=3)


def see_outside_changes(yard: Yard) -> None:
    yard.patch("ledger", {"nodeLabels": {"tier": "books"}})
    yard.sandbox.post(f"groups/{yard.id('gpu-inference')}/nodes", {"count": 6})
    yard.sandbox.delete(yard.sandbox.address("flink"))
    yard.ctl("sync", "--nodes")
    yard.ctl("operations", "ledger")


def save_drafts(yard: Yard) -> None:
    ctl = yard.ctl
    ctl("drafts", "save", "api-workers", "--set", f"metadata=token={SEALED_VALUE}")
    ctl("drafts", "save", "ledger", "--size", 7, "--label", "tier-")
    # Only the window drafts a successor. It would also resume any run that is unfinished.
    with xvfb() as display:
        window = Window(ctl.data_dir, ctl.env | {"DISPLAY": display})
        try:
            window.launch().find("grid", "Groups")
            begin = "return __TAURI_INTERNALS__.invoke('begin_successor', arguments[0])"
            window.run(begin, {"group": yard.row("kafka")["ref"], "edits": []})
        finally:
            window.quit()


def pack(data: Path, keyring: Path, archive: Path) -> None:
    def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
        return entry

    with tarfile.open(archive, "x:xz") as tar:
        for name in ["nodeyard.db", "cache.db"]:
            execute(data / name, "VACUUM")
            tar.add(data / name, name, filter=anonymous)
        tar.add(keyring, keyring.name, filter=anonymous)


def main(archive: Path) -> None:
    SCRATCH.mkdir(mode=0o700)
    with ExitStack() as running:
        running.callback(shutil.rmtree, SCRATCH)
        env = isolated_env(SCRATCH / "home")
        running.enter_context(Keyring(env))
        sandbox = Sandbox(SCRATCH / "sandbox", env)
        sandbox.start()
        running.callback(sandbox.stop)
        yard = Yard(running.enter_context(closing(Ctl(SCRATCH / "data", env))), sandbox)
        yard.hurry()
        add_accounts(yard)
        set_up(yard)
        finish_runs(yard)
        see_outside_changes(yard)
        save_drafts(yard)
        leave_questions(yard)
        leave_runs_unfinished(yard)
        pack(yard.ctl.data_dir, Keyring.file(env), archive)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
