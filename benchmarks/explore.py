"""How soon `explore` answers a control in real Chromium, beside the page's cheapest request.

Each time runs from the control's input event until the first frame after that part of the page has been
redrawn. Every value is new, so nothing comes from a cache.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measuring import STEADYHAND

sys.path.insert(0, str(Path(__file__).parents[1] / "test" / "support"))
from browser import chromium_tab

ROUNDS = 9
CASES = {
    "the defaults": "",
    "predictive law, delay 3": "kind=absolute&tracker=predictive&delay=3",
    "latency 4": "kind=absolute&latency=4",
    "a chunk at every step": "kind=absolute&replan=1",
    "a chunk at every step, ensembled": "kind=absolute&replan=1&seam=ensemble",
    "the learned policy": "kind=absolute&policy=learned",
}
BARE = (
    "(async start => (await (await fetch('page.css')).text(), performance.now() - start))(performance.now())"
)
PARTS = "readouts and paths", "curves begun", "curves whole"
MOVE_GAIN = """(async gain => {
  const start = performance.now(), box = document.getElementById("set-gain");
  const redrawn = (selector, change) => new Promise(done => new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => done(performance.now() - start));
  }).observe(document.querySelector(selector), {[change]: true}));
  box.value = gain;
  box.dispatchEvent(new Event("input", {bubbles: true}));
  return Promise.all(
    [redrawn("#course", "childList"), redrawn("#success", "childList"), redrawn("main", "attributes")]
  );
})"""


def main() -> None:
    explore = [*STEADYHAND, "explore", "--json"]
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
                    print(name)
                    for part, *each in zip(PARTS, *times, strict=True):
                        print(f"  {part}: {statistics.median(each):.0f} ms (worst {max(each):.0f})")
                print(f"a static file: {statistics.median(tab.evaluate(BARE) for _ in range(ROUNDS)):.0f} ms")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
