"""Sample messages of the clouds, and a loopback server that replays them."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from harness.network import Handler, Server

_WHILE_THE_TOKEN_IS_VALID = "Tue, 10 Mar 2026 09:00:00 GMT"


class Nonconforming(Exception):
    """A message does not fit its vendor's schema."""


def folder() -> Path:
    assert os.environ.get("NODEYARD_SAMPLES"), "Run these with: make conformance SAMPLES=DIR"
    return Path(os.environ["NODEYARD_SAMPLES"])


def assert_all_claimed(cloud: str, module: dict) -> None:
    """Each file of the cloud's folder is named by the `samples` mark of a test in the module."""
    tests = [test for name, test in module.items() if name.startswith("test_")]
    marks = [mark for test in tests for mark in getattr(test, "pytestmark", [])]
    claimed = {name for mark in marks if mark.name == "samples" for name in mark.args}
    files = (path for path in (folder() / cloud).rglob("*") if path.is_file())
    assert claimed == {str(path.relative_to(folder() / cloud)) for path in files}


def assert_holds(whole: dict, expected: dict) -> None:
    assert {key: whole.get(key) for key in expected} == expected


def keystone_reply(token: dict, url: str) -> "Reply":
    """A sample token as a reply, with each host of its catalog turned into a path under `url`."""
    for service in token["token"]["catalog"]:
        for endpoint in service["endpoints"]:
            named = urlsplit(endpoint["url"])
            endpoint["url"] = f"{url}/{named.netloc}{named.path}"
    return Reply(token, 201, (("X-Subject-Token", "sample-token"),))


@dataclass
class Call:
    method: str
    path: str
    query: dict[str, str]
    body: Any


@dataclass
class Reply:
    body: Any = None
    status: int = 200
    headers: tuple[tuple[str, str], ...] = ()


class Replay(Server):
    """Answers "METHOD /path" from `routes`, where a value is JSON, a Reply or a function."""

    def __init__(self):
        super().__init__()
        self.routes: dict[str, dict | Reply | Callable[[Call], dict | Reply]] = {}
        self.calls: list[Call] = []

    def sent(self, method: str) -> list[Call]:
        return [call for call in self.calls if call.method == method]

    def answer(self, request: Handler) -> None:
        url, sent = urlsplit(request.path), request.body().decode()
        is_form = "urlencoded" in request.headers.get("Content-Type", "")
        body = dict(parse_qsl(sent)) if is_form else json.loads(sent or "null")
        call = Call(request.command, url.path, dict(parse_qsl(url.query)), body)
        self.calls.append(call)
        route = self.routes.get(f"{call.method} {call.path}", Reply(status=404))
        reply = route(call) if callable(route) else route
        reply = reply if isinstance(reply, Reply) else Reply(reply)

        content = b"" if reply.body is None else json.dumps(reply.body).encode()
        headers = {"content-type": "application/json"} | dict(reply.headers)
        request.date_time_string = lambda: _WHILE_THE_TOKEN_IS_VALID
        request.reply(reply.status, content, headers)
