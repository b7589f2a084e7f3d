// The browser's own inputs, which work by mouse, touch and keyboard, and the readings beside them.

// A slider over the places of a list, with buttons that jump to some of them.
function slider(parent, name, onMove) {
  const row = html(parent, "div", { class: "slider" });
  const input = html(html(row, "label", {}, html(null, "span", {}, name)), "input", { type: "range", min: 0 });
  const jumps = html(row, "div", { class: "jumps" });
  const output = html(parent, "output", { "aria-live": "off" }); // the slider speaks for it
  const move = (at) => {
    input.value = at;
    onMove(input.valueAsNumber);
  };
  input.addEventListener("input", () => move(input.value));
  return {
    move,
    refresh: () => move(input.value),
    reset(count, at, places = []) {
      input.max = count - 1;
      jumps.replaceChildren();
      for (const [text, place] of places) {
        html(jumps, "button", { type: "button" }, text).addEventListener("click", () => move(place));
      }
      move(at);
    },
    // Each reading is a name followed by the parts of its value.
    read(...readings) {
      output.replaceChildren();
      for (const [title, ...value] of readings) {
        html(output, "span", {}, html(null, "span", {}, title), " ", html(null, "b", {}, ...value));
      }
      const spoken = output.cloneNode(true);
      for (const power of spoken.querySelectorAll("sup")) power.prepend("^");
      input.setAttribute("aria-valuetext", [...spoken.children].map((one) => one.textContent).join(", "));
    },
  };
}

let choicesMade = 0;

// One of several. With nothing to choose from, nothing is shown.
function choice(parent, name, options, onChoose) {
  if (options.length === 1) return;
  const group = html(parent, "fieldset", { class: "choice" }, html(null, "legend", {}, name));
  const id = `explorer-choice-${choicesMade++}`;
  options.forEach((option, at) => {
    const input = Object.assign(html(null, "input", { type: "radio", name: id }), { checked: !at });
    input.addEventListener("change", () => onChoose(at));
    html(group, "label", {}, input, html(null, "span", {}, option));
  });
}

// Gives a function that shows row `at` of `coef`, on a scale that holds all rows and the optimum.
function bars(parent, words, coloured = false) {
  const grid = html(parent, "div", { class: "bars" });
  return ({ terms, coef }, at, optimum) => {
    const all = [0, ...coef.flat(), ...(optimum ?? [])];
    const [low, high] = [Math.min(...all), Math.max(...all)];
    const place = (value) => (100 * (value - low)) / (high - low || 1);
    grid.classList.toggle("against", Boolean(optimum));
    grid.replaceChildren();
    html(grid, "span", { class: "head lead-in" }, words.coefficient);
    if (optimum) html(grid, "span", { class: "head aim" }, html(null, "i", { class: "tick" }), words.optimum);
    terms.forEach((term, j) => {
      const [value, colour] = [coef[at][j], coloured ? `series-${j}` : ""];
      const name = html(grid, "span", { class: `term ${colour} ${value === 0 ? "nil" : ""}` }, ...breakable(term));
      if (coloured) html(name, "i", { class: "swatch" });
      const track = html(grid, "span", { class: "track" });
      track.style.backgroundPositionX = `${place(0)}%`;
      const bar = html(track, "span", { class: `bar ${colour || (0 > value ? "negative" : "")}` });
      bar.style.left = `${place(Math.min(value, 0))}%`;
      bar.style.width = `${Math.abs(place(value) - place(0))}%`;
      html(grid, "span", { class: "right" }, number(value));
      if (!optimum) return;
      html(track, "i", { class: "tick" }).style.left = `${place(optimum[j])}%`;
      html(grid, "span", { class: "aim" }, number(optimum[j]));
    });
  };
}

const someTerms = (words, shown, total) => (total > shown ? worded(words.some_terms, shown, total) : "");
