"""`explore`: a local page with a control for each setting of the arm bench."""

import os
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path

from pydantic import Field

from steadyhand_base.chunk import Kind
from steadyhand_lab.cli.bench import TrialOptions
from steadyhand_lab.cli.output import show


class Options(TrialOptions):
    """The settings are where the controls start."""

    kind: Kind = Field("velocity", description="what a chunk holds")
    port: int = Field(0, ge=0, le=65535, description="the port on 127.0.0.1 (0: a free one)")
    browser: bool = Field(True, description="open the page, if there is a screen and this is a terminal")


def run(options: Options) -> None:
    from steadyhand_lab.experiments.batch import prepare
    from steadyhand_lab.explore.server import Explorer

    start = options.trial()
    prepare([start])
    program = "steadyhand" if Path(sys.argv[0]).name == "steadyhand" else "./run"
    with Explorer(start, options.port, program) as server, suppress(KeyboardInterrupt):
        server.answer("/runs", {})  # Refuses settings that are too heavy for the page.
        show(options, {"url": server.url}, f"Open {server.url} in a browser. Ctrl-C stops it.")
        sys.stdout.flush()
        # Without a screen, `webbrowser` would fill this terminal with a text browser.
        screen = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        if options.browser and screen and sys.stdout.isatty():
            webbrowser.open(server.url)
        server.serve_forever()
