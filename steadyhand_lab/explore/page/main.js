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
let shown = null; // The query that the readouts are for, and its figures.
let curvesDrawn = null;
let turns = 0;

/** Makes a function that calls `answer` until it has been given the newest query. So a drag builds no queue. */
function follower(newest, answer) {
  let running = null;
  async function follow() {
    for (let asked; asked !== newest(); ) {
      asked = newest();
      await answer(asked).catch(showError);
    }
  }
  return () => (running ??= follow().finally(() => (running = null)));
}

function showError(error) {
  Object.assign(byId("error"), { textContent: error.message, hidden: false });
}

// The curves take ten times as long as the readouts, so they follow on their own. Slow ones grow part by
// part, and are dropped when a control moves on.
const followCurves = follower(() => shown, async (asked) => {
  const cells = [];
  for (let part = 0, parts = 1; part < parts && asked === shown; part++) {
    const curves = await ask(`curves/${part}?${asked.query}`);
    parts = curves.parts;
    cells.push(...curves.cells);
    cells.sort((one, other) => one.chunk - other.chunk);
    drawDrift(byId("drift"), { ...curves, cells }, asked.cell);
    drawSuccess(byId("success"), { ...curves, cells }, asked.cell);
  }
});
const followRuns = follower(() => String(controls.query()), async (query) => {
  const answer = await ask(`runs?${query}`);
  showRuns(answer);
  byId("error").hidden = true;
  shown = { query, cell: answer.cell };
  curvesDrawn = followCurves();
});

async function refresh() {
  controls.tidy();
  page.ariaBusy = "true";
  const turn = ++turns;
  await followRuns();
  await curvesDrawn;
  if (turn !== turns) return;
  history.replaceState(null, "", `#${controls.query()}`);
  page.ariaBusy = "false";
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
