"""Drives a real, headless Chromium over its DevTools protocol."""

import base64
import itertools
import json
import os
import shutil
import signal
import socket
import subprocess
from contextlib import ExitStack, contextmanager

from websockets.sync.client import connect

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--hide-scrollbars",
    "--remote-debugging-port=0",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
_PATIENCE = 120  # [s]


class Tab:
    def __init__(self, connection):
        self.events = []
        self._connection = connection
        self._numbers = itertools.count(1)
        self._session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")

    def call(self, method, **params):
        number = next(self._numbers)
        self._connection.send(json.dumps({"id": number, "method": method, "params": params, **self._session}))
        while (message := self._receive()).get("id") != number:
            pass
        assert "error" not in message, message
        return message["result"]

    def open(self, url, width=1440, height=900, scale=1):
        size = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        for address in ("about:blank", url):  # A change of fragment alone would load nothing.
            self.call("Page.navigate", url=address)
            self.until("document.readyState == 'complete'")

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def until(self, condition):
        self.evaluate(f"new Promise(go => (function look() {{ ({condition}) ? go() : setTimeout(look) }})())")

    def click(self, selector, along=0.5):
        """Click with the mouse, `along` of the way across the element."""
        box = self.evaluate(
            f"(it => (it.scrollIntoView({{block: 'nearest'}}), it.getBoundingClientRect().toJSON()))"
            f"(document.querySelector({json.dumps(selector)}))"
        )
        spot = {"x": box["x"] + along * box["width"], "y": box["y"] + box["height"] / 2}
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **spot)

    def type(self, selector, text):
        """Replace what an input holds."""
        self.click(selector)
        self.evaluate("document.activeElement.select()")
        self.call("Input.insertText", text=text)

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def _receive(self):
        message = json.loads(self._connection.recv(_PATIENCE))
        if "method" in message:
            self.events.append(message)
        return message


@contextmanager
def chromium_tab(profile):
    with ExitStack() as stack:
        command = [CHROMIUM, *_FLAGS, f"--user-data-dir={profile}"]
        process = stack.enter_context(
            subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)
        )
        stack.callback(os.killpg, process.pid, signal.SIGKILL)
        address = next(line.split()[-1] for line in process.stderr if line.startswith("DevTools listening"))
        process.stderr.close()
        link = socket.create_connection(("127.0.0.1", int(address.split(":")[2].split("/")[0])))
        options = {"max_size": None, "open_timeout": _PATIENCE, "ping_interval": None}
        yield Tab(stack.enter_context(connect(address, sock=link, **options)))
