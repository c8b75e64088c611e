"""Serves the page and its answers to this machine alone."""

import json
import re
import threading
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from steadyhand_base.errors import InputError, SteadyhandError
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.explore.answers import curves_answer, runs_answer
from steadyhand_lab.explore.controls import KEYS, control_groups

_FILES = {
    "/": ("explore/page/index.html", "text/html"),
    "/explore.css": ("explore/page/explore.css", "text/css"),
    "/page.css": ("reports/page.css", "text/css"),
    **{
        f"/{name}.js": (f"explore/page/{name}.js", "text/javascript")
        for name in ("main", "controls", "plots")
    },
}


class Explorer(ThreadingHTTPServer):
    """`start` holds the course and the controls' first values. `program` starts the command that is shown."""

    def __init__(self, start: Trial, port: int, program: str) -> None:
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise InputError(f"port is {port}, which can't be used: {error.strerror}.") from None
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self._start = start
        self._program = program
        # A policy is code, so a request may only choose among those that were named here.
        self._policies = list(dict.fromkeys(["nearest", "learned", start.policy]))
        self._policy_in_use = threading.Lock()

    def answer(self, path: str, query: Mapping[str, str]) -> Any:
        """What `path` asks for, or None if it is no question."""
        if path == "/controls":
            return control_groups(self._start, self._policies)
        curves = re.fullmatch(r"/curves/([0-9]{1,2})", path)
        if path != "/runs" and not curves:
            return None
        trial = self._trial(query)
        # A user's policy may keep state, so it serves one question at a time.
        with self._policy_in_use if trial.is_own else nullcontext():
            return curves_answer(trial, int(curves[1])) if curves else runs_answer(trial, self._program)

    def _trial(self, query: Mapping[str, str]) -> Trial:
        for key in query.keys() - KEYS:
            raise InputError(f'"{key}" is not a control. Choose from: {", ".join(KEYS)}.')
        if query.get("policy", "nearest") not in self._policies:
            raise InputError(f"policy: choose from {', '.join(self._policies)}, or start with --policy.")
        given = dict(self._start) | dict(query)  # An empty box stands for the default.
        return Trial.parse({key: value for key, value in given.items() if value != ""})


class _Handler(BaseHTTPRequestHandler):
    server: Explorer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):  # The tab was closed.
            super().handle()

    def do_GET(self) -> None:
        url = urlsplit(self.path)
        if self.headers.get("Host", "").partition(":")[0] not in ("127.0.0.1", "localhost"):
            self._send_json(HTTPStatus.FORBIDDEN, {"error": f"Open {self.server.url} instead."})
        elif url.path in _FILES:
            name, form = _FILES[url.path]
            self._send(HTTPStatus.OK, form, files("steadyhand_lab").joinpath(name).read_bytes())
        elif self.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
            self._send_json(HTTPStatus.FORBIDDEN, {"error": "Other sites can't use this page's engine."})
        else:
            self._answer(url.path, dict(parse_qsl(url.query, keep_blank_values=True)))

    def log_message(self, format: str, *args: Any) -> None:
        """A slider makes many requests, and the page shows any that fail."""

    def _answer(self, path: str, query: Mapping[str, str]) -> None:
        try:
            answer = self.server.answer(path, query)
        except SteadyhandError as error:
            self._send_json(HTTPStatus.BAD_REQUEST, {"error": str(error)})
            return
        if answer is None:
            self._send_json(HTTPStatus.NOT_FOUND, {"error": "There is no such page."})
        else:
            self._send_json(HTTPStatus.OK, answer)

    def _send_json(self, status: HTTPStatus, content: Any) -> None:
        self._send(status, "application/json", json.dumps(content, allow_nan=False).encode())

    def _send(self, status: HTTPStatus, form: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", f"{form}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Content-Security-Policy", "default-src 'self'; img-src data:")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)
