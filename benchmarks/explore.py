"""How soon `explore` answers a control in real Chromium, beside the page's cheapest request.

Each time runs from the control's input event until the first frame after the page has been redrawn. Every
value is new, so nothing comes from a cache.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "test" / "support"))
from browser import chromium_tab

ROUNDS = 9
CASES = {
    "the defaults": "",
    "predictive law, delay 3": "kind=absolute&tracker=predictive&delay=3",
    "latency 4": "kind=absolute&latency=4",
    "a chunk at every step, ensembled": "kind=absolute&replan=1&seam=ensemble",
}
BARE = (
    "(async start => (await (await fetch('page.css')).text(), performance.now() - start))(performance.now())"
)
MOVE_GAIN = """(async gain => {
  const start = performance.now(), box = document.getElementById("set-gain");
  const redrawn = id => new Promise(done => new MutationObserver(
    () => requestAnimationFrame(() => done(performance.now() - start))
  ).observe(document.getElementById(id), {childList: true}));
  box.value = gain;
  box.dispatchEvent(new Event("input", {bubbles: true}));
  return Promise.all([redrawn("course"), redrawn("success")]);
})"""


def main() -> None:
    explore = [sys.executable, "-m", "steadyhand_lab", "explore", "--json"]
    with (
        subprocess.Popen(explore, stdout=subprocess.PIPE) as server,
        tempfile.TemporaryDirectory() as profile,
    ):
        try:
            url = json.loads(server.stdout.readline())["url"]
            with chromium_tab(profile) as tab:
                for name, settings in CASES.items():
                    tab.open(f"{url}#{settings}")
                    tab.until("document.querySelector('main')?.ariaBusy == 'false'")
                    times = [tab.evaluate(f"{MOVE_GAIN}({0.86 + step / 100})") for step in range(ROUNDS)]
                    runs, curves = (
                        f"{statistics.median(each):.0f} ms (worst {max(each):.0f})"
                        for each in zip(*times, strict=True)
                    )
                    print(f"{name}: readouts and paths {runs}, curves {curves}")
                print(f"a static file: {statistics.median(tab.evaluate(BARE) for _ in range(ROUNDS)):.0f} ms")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
