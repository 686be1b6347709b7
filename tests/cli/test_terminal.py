import fcntl
import os
import pty
import re
import select
import termios
from contextlib import suppress

import pytest

from harness import NODEYARDCTL, wait_until
from harness.process import spawn, stop
from harness.yard import PATIENT


class Terminal:
    """nodeyardctl with a pseudo-terminal for all three streams, as its controlling one."""

    def __init__(self, ctl, *args: object):
        self.fd, inner = pty.openpty()
        self.screen = b""
        self.process = spawn(
            [NODEYARDCTL, "--data-dir", ctl.data_dir, *map(str, args)],
            ctl.env | {"TERM": "xterm"},
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
            **dict.fromkeys(["stdin", "stdout", "stderr"], inner),
        )
        os.close(inner)

    def text(self) -> str:
        # Reading fails once the program has gone and all of its output is read.
        with suppress(OSError):
            while select.select([self.fd], [], [], 0)[0] and (more := os.read(self.fd, 4096)):
                self.screen += more
        return self.screen.decode(errors="replace")

    def expect(self, text: str) -> None:
        wait_until(lambda: text in self.text(), repr(text))

    def enter(self, line: str) -> None:
        os.write(self.fd, f"{line}\n".encode())

    def echoes(self) -> bool:
        return bool(termios.tcgetattr(self.fd)[3] & termios.ECHO)

    def status(self) -> int:
        wait_until(lambda: self.text() and self.process.poll() is not None, "the command to end")
        return self.process.returncode


@pytest.fixture
def terminal(ctl):
    opened: list[Terminal] = []

    def start(*args: object) -> Terminal:
        opened.append(Terminal(ctl, *args))
        return opened[-1]

    yield start
    for each in opened:
        stop(each.process)
        os.close(each.fd)


def test_a_password_is_typed_unseen(yard, terminal):
    password = yard.accounts["selectel-data"]["password"]
    session = terminal(*yard.adding("selectel-data"), "--link")
    session.expect("password:")
    wait_until(lambda: not session.echoes(), "the echo to go off")
    session.enter(password)
    assert session.status() == 0
    assert "signed in" in session.text()
    assert password not in session.text()
    assert session.echoes()


def test_ctrl_c_at_the_password_leaves_the_terminal_as_it_was(yard, terminal):
    session = terminal(*yard.adding("selectel-data"), "--link")
    session.expect("password:")
    wait_until(lambda: not session.echoes(), "the echo to go off")
    os.write(session.fd, b"\x03")
    assert session.status() != 0
    assert session.echoes()


def test_apply_asks_and_only_yes_goes_ahead(yard, yandex, terminal):
    for answer, status in [("", 3), ("n", 3), ("y", 0)]:
        session = terminal("apply", "ingress", "--size", 5)
        session.expect("[y/N]")
        assert "4 nodes → 5 nodes" in session.text()
        assert yard.writes() == []
        session.enter(answer)
        assert session.status() == status
    assert "Following." in session.text()
    assert yard.group("ingress")["nodes"] == 5


def test_a_hazard_takes_the_groups_name_even_with_yes(yard, yandex, terminal):
    for answer, status in [("y", 3), ("ingress", 0)]:
        session = terminal("apply", "ingress", "--size", 0, "--yes")
        session.expect('Type "ingress" to confirm:')
        assert yard.writes() == []
        session.enter(answer)
        assert session.status() == status
    assert yard.group("ingress")["nodes"] == 0


def test_a_change_made_while_the_user_reads_stops_the_run(ctl, yard, cloud, terminal):
    session = terminal("apply", yard.id(cloud.fixed), "--label", "team=mine")
    session.expect("[y/N]")
    original = yard.row(cloud.fixed)["labels"].get("team", "Not set")
    labels = {"yandex": "nodeLabels", "selectel": "labels"}[cloud.id]
    yard.patch(cloud.fixed, {labels: {"team": "other"}})
    session.enter("y")
    assert session.status() == 3
    assert re.search(
        rf"ORIGINAL +THEIRS +YOURS\s+.*team\) +{original} +other +mine", session.text()
    )
    assert (yard.writes(), ctl.json("runs")[0]["state"]) == ([], "stopped")


def test_csv_is_inert_on_a_terminal(ctl, yard, yandex, terminal):
    yard.patch("ingress", {"name": "a\x1b[2Jb"})
    ctl("sync")
    session = terminal("list", "--csv")
    assert session.status() == 0
    assert r"a\u001b[2Jb" in session.text()


@pytest.mark.parametrize("answer", ["y", "n", "\x03"], ids=["approved", "declined", "interrupted"])
def test_a_replacement_asks_again_before_it_deletes(yard, yandex, terminal, answer):
    yard.hurry()
    yard.ctl("access", "on", "prod-main")
    session = terminal("replace", "system", *PATIENT)
    session.expect('Type "system" to confirm')
    session.enter("system")
    session.expect("Approve? [y/N]")
    assert len(yard.writes()) == 1
    session.enter(answer)
    assert (session.status(), len(yard.writes())) == ((0, 2) if answer == "y" else (1, 1))
    assert answer == "y" or "runs go-back 1" in session.text()
