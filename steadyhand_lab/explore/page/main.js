// Asks the engine whenever a control moves. The address holds the settings, so a reload keeps them.

import { Controls, element } from "./controls.js";
import { drawCourse, drawDrift, drawSuccess } from "./plots.js";

const byId = (id) => document.getElementById(id);
const page = document.querySelector("main");

async function ask(question) {
  const response = await fetch(question).catch(() => {
    throw new Error("The engine doesn't answer. Is explore still running?");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

function showRuns(answer) {
  const tile = ({ key, label, text, note }) =>
    element(
      "div",
      { id: `readout-${key}`, className: `tile ${key === "stable" ? text : key}` },
      element("span", {}, label), element("b", {}, text), element("span", {}, note),
    );
  byId("readouts").replaceChildren(...answer.readouts.map(tile));
  byId("command").textContent = answer.command;
  drawCourse(byId("course"), answer);
}

const controls = new Controls(byId("controls"), await ask("controls"));
let asking = false;

// One question is out at a time, and the next is about the newest values. So a drag never builds a queue.
async function refresh() {
  controls.tidy();
  if (asking) return;
  asking = true;
  page.ariaBusy = "true";
  let query;
  const moved = () => query !== String(controls.query());
  while (moved()) {
    query = String(controls.query());
    try {
      const runs = await ask(`runs?${query}`);
      showRuns(runs);
      byId("error").hidden = true;
      if (moved()) continue;
      const curves = await ask(`curves?${query}`);
      drawDrift(byId("drift"), curves, runs.cell);
      drawSuccess(byId("success"), curves, runs.cell);
    } catch (error) {
      Object.assign(byId("error"), { textContent: error.message, hidden: false });
    }
  }
  history.replaceState(null, "", query ? `#${query}` : location.pathname);
  page.ariaBusy = "false";
  asking = false;
}

function load(query) {
  controls.set(new URLSearchParams(query));
  refresh();
}

byId("controls").oninput = refresh;
byId("controls").onsubmit = (event) => event.preventDefault();
byId("reset").onclick = () => load("");
byId("copy").onclick = () => navigator.clipboard.writeText(byId("command").textContent);
onhashchange = () => load(location.hash.slice(1));
onhashchange();
