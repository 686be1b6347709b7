"""Sample messages of the clouds, and a loopback server that replays them."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit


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


class Replay(ThreadingHTTPServer):
    """Answers "METHOD /path" from `routes`, where a value is JSON, a Reply or a function."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes: dict[str, dict | Reply | Callable[[Call], dict | Reply]] = {}
        self.calls: list[Call] = []

    def sent(self, method: str) -> list[Call]:
        return [call for call in self.calls if call.method == method]


class _Handler(BaseHTTPRequestHandler):
    server: Replay

    def answer(self) -> None:
        url, length = urlsplit(self.path), int(self.headers.get("Content-Length", 0))
        sent = self.rfile.read(length).decode()
        is_form = "urlencoded" in self.headers.get("Content-Type", "")
        body = dict(parse_qsl(sent)) if is_form else json.loads(sent or "null")
        call = Call(self.command, url.path, dict(parse_qsl(url.query)), body)
        self.server.calls.append(call)
        route = self.server.routes.get(f"{call.method} {call.path}", Reply(status=404))
        reply = route(call) if callable(route) else route
        reply = reply if isinstance(reply, Reply) else Reply(reply)

        content = b"" if reply.body is None else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        for name, value in reply.headers:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer

    def date_time_string(self, timestamp: float | None = None) -> str:
        """A moment at which the sample token is still valid."""
        return "Tue, 10 Mar 2026 09:00:00 GMT"

    def log_message(self, *_: object) -> None:
        pass
