// Turns each .explorer into a slider over a computed trace. Without scripts it stays hidden.
for (const root of document.querySelectorAll(".explorer")) {
  const trace = JSON.parse(root.dataset.trace);
  const last = trace.positions.length - 1;
  const add = (parent, tag, properties) =>
    parent.appendChild(Object.assign(document.createElement(tag), properties));
  const shown = (value, digits) => String(Number(value.toPrecision(digits))).replace("-", "−");

  add(root, "p", { textContent: trace.hint });
  const slider = add(root, "input", { type: "range", min: 0, max: last, value: last });
  slider.setAttribute("aria-label", trace.axis);
  const readout = add(root, "output");

  const lowest = Math.min(...trace.cost);
  const range = Math.max(...trace.cost) - lowest || 1;
  const points = trace.cost.map((cost, i) => `${i / (last || 1)},${1 - (cost - lowest) / range}`);
  add(root, "div").innerHTML = `<svg viewBox="0 -0.1 1 1.3" preserveAspectRatio="none" aria-hidden="true">
    <polyline points="${points.join(" ")}" stroke="#7a8591"/>
    <path stroke="#0166a0" stroke-width="9" stroke-linecap="round"/></svg>`;
  const dot = root.querySelector("path");

  const grid = add(root, "div", { className: "bars" });
  const largest = Math.max(...trace.coef.flat().map(Math.abs)) || 1;
  const rows = trace.terms.map((term) => {
    add(grid, "span", { textContent: term });
    const track = add(grid, "span", { className: "track" });
    return { bar: add(track, "span"), value: add(grid, "span", { className: "right" }) };
  });

  const update = () => {
    const at = slider.valueAsNumber;
    const place = `${trace.axis} = ${shown(trace.positions[at], 5)}`;
    readout.textContent = `${place} · ${trace.costName} = ${shown(trace.cost[at], 7)}`;
    slider.setAttribute("aria-valuetext", readout.textContent);
    dot.setAttribute("d", `M${points[at]}h0.0001`);
    rows.forEach(({ bar, value }, j) => {
      const coefficient = trace.coef[at][j];
      const width = (50 * Math.abs(coefficient)) / largest;
      bar.className = coefficient < 0 ? "bar negative" : "bar";
      bar.style.cssText = `left:${coefficient < 0 ? 50 - width : 50}%;width:${width}%`;
      value.textContent = shown(coefficient, 4);
    });
  };
  slider.addEventListener("input", update);
  update();
  root.hidden = false;
}
