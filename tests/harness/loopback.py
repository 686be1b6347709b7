import json
import socket
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

_DIRECT = build_opener(ProxyHandler({}))


class Refused(Exception):
    """A server answered with an error status."""


def request(method: str, url: str, body: Any = None, token: str | None = None) -> Any:
    """Sends JSON and returns the JSON reply, or None for an empty one."""
    data = None if body is None else json.dumps(body).encode()
    headers = {} if body is None else {"Content-Type": "application/json"}
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    try:
        with _DIRECT.open(Request(url, data, headers, method=method), timeout=60) as reply:
            return json.loads(reply.read() or "null")
    except HTTPError as error:
        raise Refused(f"{method} {url}: {error.code} {error.read().decode()}") from None


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def is_listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
