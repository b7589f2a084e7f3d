// The methods' gaps on one chart, whose axis fits those that are switched on.
KINDS.race = (root, { races, words }) => {
  const { controls, views, notes } = panel(root, words.race_title, words.race_hint);
  choice(controls, words.race_problem, races.map((race) => race.problem), (at) => begin(races[at]));
  const draw = chart(views, { aspect: 0.7 });
  const switches = html(views, "fieldset", { class: "switches" });

  function begin({ runners }) {
    switches.replaceChildren(html(null, "legend", {}, words.race_methods));
    const entries = runners.map((runner, j) => {
      const style = `strand series-${j} dash-${j % 3}`;
      const input = html(null, "input", { type: "checkbox", checked: "" });
      const label = html(switches, "label", {}, input);
      svg(svg(label, "svg", { "aria-hidden": true }), "path", { class: style, d: "M1,6h24" });
      html(label, "span", {}, words[runner.name]);
      html(label, "span", { class: "least" }, runner.exact ? words.rounding : number(runner.gap, 2));
      return { ...runner, style, input };
    });
    const update = () => {
      const on = entries.filter(({ input }) => input.checked);
      const gaps = (on.length ? on : entries).flatMap((entry) => entry.gaps);
      const x = { ...axis(words.passes, entries.flatMap((entry) => entry.passes)), whole: true };
      draw(x, padded(axis(words.gap, gaps, "log")), (pen) => {
        for (const entry of on) {
          const curve = zip(entry.passes, entry.gaps);
          pen.line(curve, entry.style);
          pen.dots([curve.at(-1)], entry.style.replace("strand", "bead"), 3.5);
        }
      });
    };
    switches.onchange = update;
    update();
  }
  notes(words.source);
  begin(races[0]);
};
