// Gradient descent with a chosen step: its path on the contours, and its gap.
KINDS.steps = (root, { steps, held, words }) => {
  const { controls, views, notes } = panel(root, words.steps_title, words.steps_hint);
  const { runs, optimum, reach, terms, rings } = steps;
  // Equal scales in units of `reach`, so that the gradient looks perpendicular to the contours.
  const [wide, tall] = [2, 1.6];
  const [x, y] = [wide, tall].map((half, j) =>
    axis(terms[j], [optimum[j] - half * reach[j], optimum[j] + half * reach[j]]),
  );
  const curves = runs.map(({ gaps }) => gaps.map((gap, k) => [k, gap]));
  const iterations = iterationAxis(words.iteration, [0, Math.max(...runs.map((run) => run.gaps.length - 1))]);
  const gaps = axis(words.gap, runs.flatMap((run) => run.gaps), "log");
  gaps.to = Math.min(gaps.to, 1000 * runs[0].gaps[0]);

  const handle = slider(controls, words.step_size, (at) => {
    const { step, multiple, zone, points } = runs[at];
    const tone = zone === "unstable" ? "warning" : "";
    handle.read(
      [words.step_size, number(multiple), "/L = ", number(step, 3)],
      [words.last_gap, number(runs[at].gaps.at(-1), 2)],
    );
    verdict.textContent = words[zone];
    verdict.className = `verdict ${tone}`;
    drawPlane(x, y, (pen) => {
      for (const ring of rings) pen.ring(ring, "ring");
      pen.line(points, `main ${tone}`);
      pen.dots(points, `bead ${tone}`, 3);
      pen.dots([points[0]], "goal");
      pen.label(points[0], words.start);
      pen.cross(optimum);
    });
    drawGaps(iterations, padded(gaps), (pen) => {
      for (const curve of curves) pen.line(curve, "faint");
      pen.line(curves[at], `main ${tone}`);
      pen.dots(curves[at], `bead ${tone}`, 2.5);
    });
  });
  const verdict = html(controls, "p", { "aria-live": "polite" });
  const [drawPlane, drawGaps] = [0, 1].map(() => chart(views, { aspect: tall / wide, tallest: Infinity }));
  notes(held && words.steps_held, words.source);
  const place = (multiple) => runs.findIndex((run) => run.multiple === multiple);
  handle.reset(runs.length, place(1), [["1/L", place(1)], ["2/L", place(2)]]);
};
