// Any series of coefficients and costs that a template gives to `explorer(…)`.
KINDS.series = (root, series) => {
  const { positions, cost, words } = series;
  const { controls, views } = panel(root, series.axis, series.hint);
  const logarithmic = Math.min(...positions) > 0 && Math.max(...positions) > 100 * Math.min(...positions);
  const x = axis(series.axis, positions, logarithmic ? "log" : "linear");
  if (positions[0] > positions.at(-1)) [x.from, x.to] = [x.to, x.from];
  const curve = zip(positions, cost);

  const handle = slider(controls, series.axis, (at) => {
    handle.read([series.axis, number(positions[at], 5)], [series.costName, number(cost[at], 7)]);
    showBars(series, at);
    draw(x, padded(axis(series.costName, cost)), (pen) => {
      pen.line(curve, "main");
      pen.dots([curve[at]], "now");
      pen.targets(positions);
    });
  });
  const draw = chart(views, { onPick: handle.move });
  const showBars = bars(views, words);
  handle.reset(positions.length, positions.length - 1);
};
