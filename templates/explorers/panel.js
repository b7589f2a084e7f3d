// The frame of every explorer. Without scripts it stays hidden, and the figure before it remains.
const KINDS = {};

function panel(root, title, hint) {
  fill(null, root, { role: "group", "aria-label": title }, []);
  html(root, "p", { class: "title" }, title);
  html(root, "p", { class: "hint" }, hint);
  const [controls, views] = ["controls", "views"].map((name) => html(root, "div", { class: name }));
  const footer = html(root, "p", { class: "notes" });
  const notes = (...sentences) => (footer.textContent = sentences.filter(Boolean).join(" "));
  return { controls, views, notes };
}

document.addEventListener("DOMContentLoaded", () => {
  for (const root of document.querySelectorAll(".explorer-panel")) {
    const content = JSON.parse(root.dataset.trace);
    root.dataset.kind = content.kind;
    root.hidden = false; // charts measure their width
    try {
      KINDS[content.kind](root, content);
    } catch (error) {
      root.hidden = true;
      reportError(error);
    }
  }
});
