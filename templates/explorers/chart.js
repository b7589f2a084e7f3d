// A chart with two labelled axes, drawn at its true size so that its text stays legible on a phone.
const WARPS = {
  linear: (value) => value,
  log: (value) => Math.log10(Math.max(value, 1e-300)),
  stretched: Math.log1p,
};

// An axis that holds all the values.
function axis(title, values, warp = "linear") {
  const known = values.filter((value) => value !== null);
  let [from, to] = [Math.min(...known), Math.max(...known)];
  if (from === to) [from, to] = warp === "log" ? [from / 10, to * 10] : [from, to + 1];
  return { title, from, to, warp };
}

function padded(scale) {
  const { from, to, warp } = scale;
  if (warp === "log") return { ...scale, from: from / 2, to: to * 2 };
  return { ...scale, from: from - (to - from) / 20, to: to + (to - from) / 20 };
}

function ticks({ from, to, warp, whole }, most) {
  const [low, high] = [Math.min(from, to), Math.max(from, to)];
  const multiples = (first, last, step) => {
    const start = Math.ceil(first / step - 1e-9);
    const length = Math.floor(last / step + 1e-9) - start + 1;
    return Array.from({ length }, (_, i) => Number(((start + i) * step).toPrecision(12)));
  };
  if (warp === "stretched") return [0, ...multiples(0, Math.log10(high), 1).map((p) => 10 ** p)];
  if (warp === "log") {
    const [first, last] = [Math.log10(low), Math.log10(high)];
    const powers = multiples(first, last, Math.ceil((last - first) / most));
    if (powers.length > 1) return powers.map((power) => Number(`1e${power}`));
  }
  const rough = Math.max((high - low) / most, whole ? 1 : 0);
  const unit = 10 ** Math.floor(Math.log10(rough));
  return multiples(low, high, unit * [1, 2, 5, 10].find((m) => m * unit >= rough * 0.999));
}

function tickLabel(value, scale) {
  const size = Math.abs(value);
  const [mantissa, power] = value.toExponential().split("e");
  const asPower = scale.warp === "log" && mantissa === "1" && Math.abs(power) > 2;
  if (!asPower && (size === 0 || (size >= 1e-4 && size < 1e6))) return [signed(value)];
  const raised = svg(null, "tspan", { dy: "-0.45em", class: "power" }, signed(Number(power)));
  return [mantissa === "1" ? "10" : `${signed(mantissa)}×10`, raised];
}

let chartsMade = 0;

// Gives a function that draws: `paint` gets a pen in the units of the axes `x` and `y`.
// `aspect` is the height of the plot over its width. `onPick` hears of the nearest `pen.targets`.
function chart(parent, { aspect = 0.62, tallest = 300, onPick } = {}) {
  const host = html(parent, "div", { class: "chart" });
  const yTitle = html(host, "div", { class: "y-title" });
  const canvas = svg(host, "svg", { role: "img" });
  const xTitle = html(host, "div", { class: "x-title" });
  const clip = `explorer-clip-${chartsMade++}`;
  let [current, targets, drawnWidth] = [null, [], 0];

  function draw(x, y, paint) {
    current = [x, y, paint];
    drawnWidth = host.clientWidth;
    const [left, top, right] = [46, 8, Math.max(drawnWidth - 12, 100)];
    const bottom = top + Math.min(tallest, Math.round((right - left) * aspect));
    const placing = (scale, start, end) => {
      const warp = WARPS[scale.warp];
      const slope = (end - start) / (warp(scale.to) - warp(scale.from));
      // A diverging run would leave the range that a browser can draw.
      return (value) => Math.max(-1e5, Math.min(1e5, start + slope * (warp(value) - warp(scale.from))));
    };
    const [px, py] = [placing(x, left, right), placing(y, bottom, top)];
    const pixels = (points) => points.filter((p) => !p.includes(null)).map(([u, v]) => [px(u), py(v)]);

    [xTitle.textContent, yTitle.textContent] = [x.title, y.title];
    canvas.replaceChildren();
    fill(null, canvas, { height: bottom + 22, "aria-label": `${y.title}, ${x.title}` }, []);
    const box = { x: left, y: top, width: right - left, height: bottom - top };
    svg(svg(canvas, "clipPath", { id: clip }), "rect", box);
    for (const value of ticks(y, Math.max(4, box.height / 42))) {
      svg(canvas, "path", { class: value ? "grid" : "grid zero", d: `M${left},${py(value)}H${right}` });
      svg(canvas, "text", { class: "y", x: left - 7, y: py(value) + 4 }, ...tickLabel(value, y));
    }
    for (const value of ticks(x, Math.max(5, box.width / 60))) {
      svg(canvas, "path", { class: "frame", d: `M${px(value)},${bottom}v4` });
      svg(canvas, "text", { class: "x", x: px(value), y: bottom + 18 }, ...tickLabel(value, x));
    }
    svg(canvas, "path", { class: "frame", d: `M${left},${bottom}H${right}` });
    const inside = svg(canvas, "g", { "clip-path": `url(#${clip})` });
    const visible = ([u, v]) => u >= left - 1 && right + 1 >= u && v >= top - 1 && bottom + 1 >= v;

    paint({
      line: (points, style) => svg(inside, "polyline", { class: style, points: pixels(points).join(" ") }),
      // Closed, and rounded between the points.
      ring(points, style) {
        const corners = pixels(points);
        const middle = (i) => corners.at(i).map((c, j) => (c + corners[(i + 1) % corners.length][j]) / 2);
        const curves = corners.map((corner, i) => `Q${corner} ${middle(i)}`);
        svg(inside, "path", { class: style, d: `M${middle(-1)}${curves.join("")}Z` });
      },
      dots(points, style, r = 5) {
        for (const [cx, cy] of pixels(points).filter(visible)) svg(canvas, "circle", { class: style, cx, cy, r });
      },
      rule: (value, style) => svg(canvas, "path", { class: style, d: `M${px(value)},${top}V${bottom}` }),
      cross: ([u, v]) => svg(canvas, "path", { class: "cross", d: `M${px(u) - 6},${py(v)}h12m-6,-6v12` }),
      label: ([u, v], text) => svg(canvas, "text", { class: "label", x: px(u), y: py(v) - 11 }, text),
      // Points, or places along the x axis alone.
      targets(places) {
        targets = places.map((place) => (place.map ? [px(place[0]), py(place[1])] : [px(place)]));
      },
    });
  }

  if (onPick) {
    const pick = (event) => {
      const { left, top } = canvas.getBoundingClientRect();
      const pointer = [event.clientX - left, event.clientY - top];
      onPick(nearest(targets, (target) => Math.hypot(...target.map((c, i) => c - pointer[i]))));
    };
    host.classList.add("pickable");
    // A finger that lands here may only mean to scroll, so it picks once it slides or lifts.
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      if (event.pointerType === "mouse") pick(event);
    });
    for (const type of ["pointermove", "pointerup"]) {
      canvas.addEventListener(type, (event) => canvas.hasPointerCapture(event.pointerId) && pick(event));
    }
  }
  // In the next frame, since drawing changes the height that is being observed.
  const refit = () => current && host.clientWidth && host.clientWidth !== drawnWidth && draw(...current);
  new ResizeObserver(() => requestAnimationFrame(refit)).observe(host);
  return draw;
}

const zip = (xs, ys) => xs.map((x, i) => [x, ys[i]]);
const iterationAxis = (title, ks) => ({ ...axis(title, ks, ks.at(-1) > 40 ? "stretched" : "linear"), whole: true });
