// The point on the ROC curve and the confusion matrix, moved by one threshold.
KINDS.threshold = (root, { sweeps, classes, fewest, words }) => {
  const { controls, views, notes } = panel(root, words.threshold_title, words.threshold_hint);
  let sweep;

  choice(controls, words.positive_class, sweeps.map((one) => one.name), (at) => begin(sweeps[at]));
  const handle = slider(controls, words.threshold, (at) => {
    const rates = ["sensitivity", "specificity", "accuracy"].map((name) => [words[name], share(sweep[name][at])]);
    handle.read([words.threshold, number(sweep.threshold[at])], ...rates);
    const points = zip(sweep.specificity.map((value) => 1 - value), sweep.sensitivity);
    draw(axis(words.false_rate, [0, 1]), axis(words.true_rate, [0, 1]), (pen) => {
      const curve = [[1, 1], ...points, [0, 0]];
      pen.line([...curve, [1, 0]], "area");
      pen.line([[0, 0], [1, 1]], "cursor");
      pen.line(curve, "main");
      pen.line([[0, points[at][1]], points[at], [points[at][0], 0]], "cursor");
      pen.dots([points[at]], "now", 6);
      pen.targets(points);
    });
    showMatrix(at);
  });
  const draw = chart(views, { aspect: 0.9, onPick: handle.move });
  const matrix = html(views, "table", { class: "matrix" });

  function showMatrix(at) {
    const names = [classes.length > 2 ? words.rest : classes[0], sweep.name];
    const heading = (parent, scope, title, name) =>
      html(parent, "th", { scope }, html(null, "small", {}, title), " ", name);
    matrix.replaceChildren(html(null, "caption", {}, words.confusion));
    const head = html(matrix, "tr", {}, html(null, "td"));
    for (const name of names) heading(head, "col", words.predicted_class, name);
    [["true_negatives", "false_positives"], ["false_negatives", "true_positives"]].forEach((cells, i) => {
      const row = html(matrix, "tr");
      const rows = sweep[cells[0]][at] + sweep[cells[1]][at];
      heading(row, "row", words.true_class, names[i]);
      cells.forEach((name, j) => {
        const count = html(null, "b", {}, number(sweep[name][at], 9));
        const cell = html(row, "td", { class: i === j ? "hit" : "miss" }, count, " ", html(null, "small", {}, words[name]));
        cell.style.setProperty("--share", sweep[name][at] / rows);
      });
    });
  }

  function begin(chosen) {
    sweep = chosen;
    const half = nearest(sweep.threshold, (value) => Math.abs(value - 0.5));
    handle.reset(sweep.threshold.length, half, [[String(sweep.threshold[half]), half]]);
  }
  notes(fewest > 1 && worded(words.threshold_steps, fewest), words.source);
  begin(sweeps[0]);
};
