// The coefficients along λ, beside the loss that chooses it.
KINDS.path = (root, { path, penalty, total, words }) => {
  const { controls, views, notes } = panel(root, words.path_title, words[`${penalty}_hint`]);
  const { lam, validation } = path;
  const [lossName, loss] = validation
    ? [words.validation_loss, validation.loss]
    : [words[`${penalty}_cost`], path.cost];
  const chosen = validation ? lam.indexOf(validation.lam) : null;
  const x = { title: words.lambda, from: lam[0], to: lam.at(-1), warp: "log" };
  let shown = path.panels[0] ?? path;

  if (path.panels.length) {
    choice(controls, words.label, path.panels.map((one) => one.name), (at) => {
      shown = path.panels[at];
      handle.refresh();
    });
  }
  const handle = slider(controls, words[penalty], (at) => {
    const kept = [words.nonzero, number(path.nonzero[at], 7)];
    handle.read(["λ", number(lam[at], 3)], [lossName, number(loss[at])], kept);
    drawPaths(x, padded(axis(words.coefficient, [0, ...shown.coef.flat()])), (pen) => {
      pen.rule(lam[at], "cursor");
      shown.terms.forEach((_, j) => {
        const curve = zip(lam, shown.coef.map((row) => row[j]));
        pen.line(curve, `strand series-${j}`);
        pen.dots([curve[at]], `bead series-${j}`, 3.5);
      });
      pen.targets(lam);
    });
    drawLoss(x, padded(axis(lossName, loss)), (pen) => {
      const curve = zip(lam, loss);
      pen.rule(lam[at], "cursor");
      pen.line(curve, "main");
      if (validation) pen.dots([curve[chosen]], "goal", 8);
      pen.dots([curve[at]], "now");
      pen.targets(lam);
    });
    showBars(shown, at);
  });
  const [drawPaths, drawLoss] = [0, 1].map(() => chart(views, { onPick: handle.move }));
  const showBars = bars(html(views, "div", { class: "across" }), words, true);
  notes(someTerms(words, shown.terms.length, total), words.source);
  handle.reset(lam.length, chosen ?? lam.length - 1, validation ? [[words.chosen, chosen]] : []);
};
