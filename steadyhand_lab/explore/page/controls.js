// Builds the form from the server's list of controls.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function inputs({ key, description, choices, stops }) {
  if (choices && ["kind", "tracker"].includes(key)) {
    const radio = (value) => element("label", {}, element("input", { type: "radio", name: key, value }), value);
    return [element("div", { className: "choices", role: "radiogroup", ariaLabel: key }, ...choices.map(radio))];
  }
  const unit = description.match(/\[(.+?)\]/)?.[1] ?? "";
  const label = element("label", { htmlFor: `set-${key}` }, `${key} `, element("small", {}, unit));
  const named = { id: `set-${key}`, name: key };
  if (choices) return [label, element("select", named, ...choices.map((value) => new Option(value)))];
  const box = element("input", { ...named, type: "number", step: "any", placeholder: "default" });
  if (!stops) return [label, box];
  const range = element("input", { type: "range", max: stops.length - 1, ariaLabel: key });
  range.oninput = () => (box.value = stops[range.value]);
  return [label, range, box];
}

export class Controls {
  constructor(form, groups) {
    this.form = form;
    this.all = groups.flatMap((group) => group.controls);
    for (const control of this.all) {
      control.start = String(control.value ?? "");
      control.row = element("div", { className: "control", title: control.description }, ...inputs(control));
    }
    for (const { title, open, controls } of groups) {
      form.append(element("details", { open }, element("summary", {}, title), ...controls.map(({ row }) => row)));
    }
  }

  /** Takes the values in `query`, and the starting values for the rest. */
  set(query) {
    for (const { key, start } of this.all) this.form.elements[key].value = query.get(key) ?? start;
  }

  /** The values that differ from the starting ones. */
  query() {
    const changed = this.all.filter(({ key, start }) => this.form.elements[key].value !== start);
    return new URLSearchParams(changed.map(({ key }) => [key, this.form.elements[key].value]));
  }

  /** Moves each slider to its box's value, and dims the controls that have no effect now. */
  tidy() {
    const value = (key) => this.form.elements[key].value;
    for (const { key, row, stops, matters_under } of this.all) {
      if (stops) row.querySelector("[type=range]").value = Math.max(0, stops.findLastIndex((stop) => stop <= value(key)));
      row.classList.toggle("idle", Object.entries(matters_under).some(([other, on]) => !on.includes(value(other))));
    }
  }
}
