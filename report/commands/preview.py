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
# A browser keeps the place over one reload, but not over a short error page between two.
_KEEP_PLACE = """<script>
history.scrollRestoration = "manual";
addEventListener("load", () => {
  if (sessionStorage.place) scrollTo(0, Number(sessionStorage.place));
  addEventListener("pagehide", () => { sessionStorage.place = scrollY; });
});
</script>"""


class Preview(ThreadingHTTPServer):
    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.changed = threading.Condition()
        self._shown = ""
        self.show_message("Building …")

    def show(self, html: str) -> bool:
        """Whether it differs from what was shown."""
        # The report forbids all requests. Only here may it ask whether it has changed.
        html = html.replace("default-src 'none';", "default-src 'none'; connect-src 'self';", 1)
        return self._replace(html + _KEEP_PLACE)

    def show_message(self, message: str) -> bool:
        style = "margin:2em;font-size:1.1em;white-space:pre-wrap"
        return self._replace(
            f'<!DOCTYPE html><title>logitlab</title><pre style="{style}">{escape(message)}</pre>'
        )

    def _replace(self, html: str) -> bool:
        if html == self._shown:
            return False
        with self.changed:
            self._shown, self.version = html, secrets.token_hex(8)
            self.page = (html + _RELOADER % self.version).encode()
            self.changed.notify_all()
        return True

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
