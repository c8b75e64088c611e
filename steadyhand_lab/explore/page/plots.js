// Draws the course and the two charts as SVG.

const KINDS = ["velocity", "relative", "absolute"];

function add(parent, tag, attributes, text = "") {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.textContent = text;
  return parent.appendChild(shape);
}

/** Empties `svg`, and returns pens that take the data's units. `x` and `y` turn those into pixels. */
function sheet(svg, width, height, x, y) {
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
  const pixels = (points) => points.map((point) => `${x(point[0]).toFixed(1)},${y(point[1]).toFixed(1)}`).join(" ");
  return {
    line: (points, style) => add(svg, "polyline", { points: pixels(points), class: style }),
    area: (points, style) => add(svg, "polygon", { points: pixels(points), class: `band ${style}` }),
    disc: ([u, v], r, style) => add(svg, "circle", { cx: x(u), cy: y(v), r, class: style }),
    label: ([u, v], [dx, dy], anchor, text, style = "") =>
      add(svg, "text", { x: x(u), y: y(v), dx, dy, "text-anchor": anchor, class: style }, text),
  };
}

function extent(values) {
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

export function drawCourse(svg, { course, runs, chunk_starts }) {
  const [width, height] = [1080, 270];
  const rims = course.posts.flatMap(([u, v]) => [-1, 1].map((side) => [u, v + side * course.contact]));
  const [left, right] = extent(course.path.map((point) => point[0]));
  const [low, high] = extent([...course.path, ...rims].map((point) => point[1]));
  const scale = Math.min(width / (1.07 * (right - left)), height / (1.5 * (high - low)));
  const pen = sheet(
    svg, width, height,
    (u) => width / 2 + scale * (u - (left + right) / 2),
    (v) => height / 2 - scale * (v - (low + high) / 2),
  );
  const [bottom, top] = [-1, 1].map((side) => (low + high + (side * (height - 16)) / scale) / 2);
  const edge = course.finish + 34 / scale;
  pen.area([[course.finish, bottom], [edge, bottom], [edge, top], [course.finish, top]], "success");
  pen.label([course.finish, top], [17, 16], "middle", "mat", "success");
  const bar = 10 ** Math.floor(Math.log10((right - left) / 5));
  pen.line([[left, bottom], [left + bar, bottom]], "");
  pen.label([left + bar / 2, bottom], [0, -6], "middle", `${100 * bar} cm`);
  for (const post of course.posts) {
    pen.disc(post, scale * course.contact, "reach");
    pen.disc(post, scale * course.post_radius, "post");
  }
  for (const run of runs) pen.line(run.cup, `run ${run.outcome}`);
  pen.line(course.path, "dashed");
  for (const step of chunk_starts) pen.disc(runs[0].cup[step], chunk_starts.length > 100 ? 1.6 : 3, "dot");
}

/** Axes with chunk length along the bottom. `place` maps a value to its height, from 0 to 1. */
function chart(svg, title, lengths, marks, place) {
  const [width, height, left, right, top, bottom] = [530, 270, 40, 14, 30, 40];
  const longest = Math.max(lengths.at(-1), 2);
  const pen = sheet(
    svg, width, height,
    (chunk) => left + ((width - left - right) * Math.log(Math.min(chunk, longest))) / Math.log(longest),
    (value) => height - bottom - (height - top - bottom) * Math.min(Math.max(place(value), 0), 1),
  );
  const level = (value, style) => pen.line([[1, value], [longest, value]], style);
  for (const mark of marks) {
    level(mark, "rule");
    pen.label([1, mark], [-8, 4], "end", String(Number((100 * mark).toPrecision(3))));
  }
  for (const chunk of lengths) pen.label([chunk, marks[0]], [0, 17], "middle", String(chunk));
  pen.label([Math.sqrt(longest), marks[0]], [0, 35], "middle", "chunk length [steps]");
  pen.label([1, marks.at(-1)], [0, -12], "start", title, "title");
  return { ...pen, level };
}

function drawKinds(pen, cells, current, measure, describe) {
  for (const kind of KINDS) {
    const own = cells.filter((cell) => cell.kind === kind);
    pen.line(own.map((cell) => [cell.chunk, cell[measure]]), kind);
    for (const cell of own) {
      const dot = pen.disc([cell.chunk, cell[measure]], kind === "relative" ? 4.5 : 3, `dot ${kind}`);
      Object.assign(dot.dataset, { kind, chunk: cell.chunk, value: cell[measure] });
      add(dot, "title", {}, `${kind}, ${cell.chunk} steps: ${describe(100 * cell[measure])}`);
    }
  }
  pen.disc([current.chunk, current[measure]], 7, "ring");
}

export function drawDrift(svg, curves, current) {
  const drifts = [curves.clearance, current.drift, ...curves.cells.map((cell) => cell.drift)];
  const [least, most] = extent(drifts.filter((drift) => drift > 0).concat(0.01).map(Math.log10));
  const low = Math.max(Math.floor(least), -5);
  const high = Math.max(Math.ceil(most), low + 1);
  const marks = Array.from({ length: high - low + 1 }, (_, power) => 10 ** (low + power));
  const place = (drift) => (Math.log10(drift) - low) / (high - low);
  const pen = chart(svg, "drift after a chunk [cm]", curves.ticks, marks, place);
  if (curves.clearance > 0) {
    pen.level(curves.clearance, "rule collision");
    pen.label([1, curves.clearance], [4, -5], "start", "clearance", "collision");
  }
  pen.line(curves.velocity_formula.filter(([, drift]) => drift >= marks[0] && drift <= marks.at(-1)), "dashed velocity");
  if (curves.tracked_formula) pen.level(curves.tracked_formula, "dashed absolute");
  drawKinds(pen, curves.cells, current, "drift", (value) => `${value.toFixed(2)} cm`);
}

export function drawSuccess(svg, curves, current) {
  const pen = chart(svg, "reaches the mat [%], with its 95 % interval", curves.ticks, [0, 0.25, 0.5, 0.75, 1], (share) => share);
  for (const kind of KINDS) {
    const edge = (side) => curves.cells.filter((cell) => cell.kind === kind).map((cell) => [cell.chunk, cell.interval[side]]);
    pen.area([...edge(0), ...edge(1).reverse()], kind);
  }
  drawKinds(pen, curves.cells, current, "success", (value) => `${value.toFixed(1)} %`);
}
