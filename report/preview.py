"""A server on loopback that shows one page, and makes the browser reload when it is replaced."""

import secrets
import threading
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_WAIT_SECONDS = 25
_RELOADER = """<script>
(async () => {
  for (;;) {
    try {
      if (await (await fetch("/changed?%s")).text() === "yes") return location.reload();
    } catch { await new Promise((resume) => setTimeout(resume, 1000)); }
  }
})();
</script>"""


class Preview(ThreadingHTTPServer):
    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.changed = threading.Condition()
        self.show_message("Building …")

    def show(self, html: str) -> None:
        # The report forbids all requests. Only here may it ask whether it has changed.
        html = html.replace("default-src 'none';", "default-src 'none'; connect-src 'self';", 1)
        with self.changed:
            self.version = secrets.token_hex(8)
            self.page = (html + _RELOADER % self.version).encode()
            self.changed.notify_all()

    def show_message(self, message: str) -> None:
        style = "margin:2em;font-size:1.1em;white-space:pre-wrap"
        self.show(
            f'<!DOCTYPE html><title>logitlab</title><pre style="{style}">{escape(message)}</pre>'
        )

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser that leaves while it waits for a change is no error."""


class _Handler(BaseHTTPRequestHandler):
    server: Preview

    def do_GET(self) -> None:
        path, _, version = self.path.partition("?")
        # Another site could otherwise point its own name here, and read the page.
        if self.headers.get("Host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN)
        elif path in ("/", "/report.html"):
            self._send(self.server.page)
        elif path == "/changed":
            with self.server.changed:
                changed = self.server.changed.wait_for(
                    lambda: self.server.version != version, _WAIT_SECONDS
                )
            self._send(b"yes" if changed else b"no")
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def _send(self, body: bytes) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """The terminal is for the build's own messages."""
