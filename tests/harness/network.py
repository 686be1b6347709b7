"""A company's network on loopback: its own certificate authority, a TLS front and a proxy."""

import base64
import socket
import ssl
import subprocess
import threading
from contextlib import suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

# Linux connects this address to the machine itself, yet Nodeyard takes it for a remote one.
FAR = "0.0.0.0"


class Handler(BaseHTTPRequestHandler):
    server: "Server"

    def do_GET(self) -> None:
        self.server.seen.append(f"{self.command} {self.path}")
        self.server.answer(self)

    do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = do_CONNECT = do_GET

    def body(self) -> bytes:
        return self.rfile.read(int(self.headers.get("content-length", 0)))

    def reply(self, status: int, body: bytes = b"", headers: dict | None = None) -> None:
        self.send_response(status)
        for name, value in ((headers or {}) | {"content-length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    """Serves within a `with`, and keeps in `seen` the first line of every request."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.seen: list[str] = []
        self.url = f"http://127.0.0.1:{self.server_port}"

    def answer(self, request: Handler) -> None:
        request.reply(200, headers={"access-control-allow-origin": "*"})

    def handle_error(self, *_: object) -> None:
        """A client that refuses a certificate or a reply hangs up."""

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class Authority:
    """Its own certificate is in `file`. It has issued one for `FAR`, which `tls` presents."""

    def __init__(self, folder: Path):
        folder.mkdir()
        self.file = folder / "ca.pem"
        new = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
        for options in [
            f"-subj /CN={folder.name} -keyout ca.key -out ca.pem",
            "-subj /CN=front -keyout front.key -out front.pem -CA ca.pem -CAkey ca.key"
            f" -addext subjectAltName=IP:{FAR} -addext basicConstraints=CA:FALSE",
        ]:
            subprocess.run(f"{new} {options}".split(), cwd=folder, check=True, capture_output=True)
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(folder / "front.pem", folder / "front.key")


class Front(Server):
    """Serves `origin` over HTTPS at `FAR`, and puts its own address in every reply."""

    def __init__(self, origin: str, authority: Authority):
        super().__init__()
        self.origin = origin
        self.url = f"https://{FAR}:{self.server_port}"
        options = {"server_side": True, "do_handshake_on_connect": False}
        self.socket = authority.tls.wrap_socket(self.socket, **options)

    def answer(self, request: Handler) -> None:
        origin = HTTPConnection(urlsplit(self.origin).netloc)
        origin.request(request.command, request.path, request.body(), dict(request.headers))
        reply = origin.getresponse()
        headers = {name.lower(): value for name, value in reply.getheaders() if name != "date"}
        headers.pop("transfer-encoding", None)
        request.reply(reply.status, self.readdress(reply.read().decode()).encode(), headers)
        origin.close()

    def readdress(self, text: str) -> str:
        return text.replace(self.origin, self.url)


class Proxy(Server):
    """Tunnels to `front` alone, for whoever gives the `login`, as "user:password"."""

    def __init__(self, front: Front, login: str):
        super().__init__()
        self._port = front.server_port
        self._expected = f"Basic {base64.b64encode(login.encode()).decode()}"

    def answer(self, request: Handler) -> None:
        if request.headers["proxy-authorization"] != self._expected:
            return request.reply(407)
        if (request.command, request.path) != ("CONNECT", f"{FAR}:{self._port}"):
            return request.reply(403)
        with socket.create_connection(("127.0.0.1", self._port)) as front:
            request.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            threading.Thread(target=_relay, args=[request.connection, front], daemon=True).start()
            return _relay(front, request.connection)


def _relay(source: socket.socket, sink: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(1 << 16):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)
