// A run, one iteration at a time, with its coefficients against the optimum.
KINDS.iterations = (root, { traces, names, total, tied, words }) => {
  const { controls, views, notes } = panel(root, words.iterations_title, words.iterations_hint);
  let [trace, group] = [traces[0], 0];

  choice(controls, words.run, names, (at) => begin(traces[at]));
  if (trace.panels.length) {
    choice(controls, words.label, trace.panels.map((one) => one.name), (at) => {
      group = at;
      handle.refresh();
    });
  }
  const handle = slider(controls, words.iteration, (at) => {
    const { k, cost, gap, optimum } = trace;
    const [shown, curve] = [trace.panels[group] ?? trace, zip(k, gap ?? cost)];
    const readings = [[words.iteration, number(k[at], 7)], [words.cost, number(cost[at], 7)]];
    handle.read(...readings, ...(gap ? [[words.gap, number(gap[at], 3)]] : []));
    showBars(shown, at, optimum?.[group]);
    const y = gap ? axis(words.gap, gap, "log") : axis(words.cost, cost);
    draw(iterationAxis(words.iteration, k), padded(y), (pen) => {
      pen.line(curve, "faint");
      pen.line(curve.slice(0, at + 1), "main");
      pen.rule(k[at], "cursor");
      pen.dots([curve[at]], "now");
      pen.targets(k);
    });
    const caveat = optimum ? tied && words.tied : words.no_optimum;
    notes(someTerms(words, shown.terms.length, total), caveat, words.source);
  });
  const draw = chart(views, { aspect: 0.72, onPick: handle.move });
  const showBars = bars(views, words);

  function begin(chosen) {
    trace = chosen;
    const [best, last] = [trace.k.indexOf(trace.best), trace.k.length - 1];
    const between = best > 0 && best !== last ? [[words.best, best]] : [];
    handle.reset(last + 1, best, [[words.start, 0], ...between, [words.last, last]]);
  }
  begin(trace);
};
