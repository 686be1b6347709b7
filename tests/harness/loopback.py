import json
import random
import socket
from collections import deque
from contextlib import suppress
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

STALE, INTERCEPTED = "stale element reference", "element click intercepted"

_DIRECT = build_opener(ProxyHandler({}))
# Below the ports that the system hands out to whoever asks for any.
_PORTS = range(15_000, 32_000)
_RESERVED: deque[socket.socket] = deque()


class Refused(Exception):
    """A server answered with an error status."""

    def __init__(self, call: str, status: int, body: str):
        super().__init__(f"{call}: {status} {body}")
        self.status, self._body = status, body

    @property
    def code(self) -> str | None:
        """WebDriver's name for the error."""
        with suppress(ValueError, LookupError, TypeError):
            return json.loads(self._body)["value"]["error"]
        return None


def request(method: str, url: str, body: Any = None, token: str | None = None) -> Any:
    """Sends JSON and returns the JSON reply, or None for an empty one."""
    data = None if body is None else json.dumps(body).encode()
    headers = {} if body is None else {"Content-Type": "application/json"}
    # Keystone's clouds take a token in a header of their own.
    headers |= {"Authorization": f"Bearer {token}", "X-Auth-Token": token} if token else {}
    try:
        with _DIRECT.open(Request(url, data, headers, method=method), timeout=60) as reply:
            return json.loads(reply.read() or "null")
    except HTTPError as error:
        raise Refused(f"{method} {url}", error.code, error.read().decode()) from None


def free_port() -> int:
    """A port that no test beside this one is given, even while its server is down."""
    if len(_RESERVED) > 100:
        _RESERVED.popleft().close()
    holder = socket.socket()
    _RESERVED.append(holder)
    for port in random.SystemRandom().sample(_PORTS, 100):
        try:
            holder.bind(("127.0.0.1", port))
        except OSError:
            continue
        # Set after binding, this lets a server in, and still keeps another holder out.
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        return port
    raise AssertionError("No port is free")


def is_listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
