// Copying, previews, and wide boxes for the keyboard and the printer. The page reads without it.
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];

  // A formula is a drawing, which the browser would leave out of a copied passage.
  document.addEventListener("copy", (event) => {
    const selection = getSelection();
    const passage = document.createElement("div");
    for (let at = 0; at < selection.rangeCount; at++) {
      const range = selection.getRangeAt(at);
      let part = range.cloneContents();
      // With its ancestors, a part still knows that it is a displayed formula or a table's row.
      for (let node = range.commonAncestorContainer; node.parentElement; node = node.parentElement) {
        if (!node.matches?.("svg.math, .equation, table, thead, tbody, tr")) continue;
        const inner = part;
        (part = node.cloneNode()).append(inner);
      }
      passage.append(part);
    }
    if (!passage.querySelector("svg.math, sup:not(.mark)")) return;
    for (const formula of all("svg.math", passage)) {
      const fence = formula.closest(".equation") ? "$$" : "$";
      formula.replaceWith(fence + formula.getAttribute("aria-label") + fence);
    }
    for (const equation of all(".equation", passage)) {
      const line = document.createElement("div");
      line.textContent = all(".scroll, .tag", equation).map((piece) => piece.textContent).join(" ")
        || equation.textContent;
      equation.replaceWith(line);
    }
    for (const extra of all("button.copy, .preview, script", passage)) extra.remove();
    event.clipboardData.setData("text/html", passage.innerHTML);
    for (const power of all("sup:not(.mark)", passage)) power.prepend("^");
    // Only what is laid out has line breaks in its innerText.
    document.body.append(passage);
    event.clipboardData.setData("text/plain", passage.innerText.replaceAll("\u00a0", " ").trim());
    passage.remove();
    event.preventDefault();
  });

  const copyButton = document.getElementById("page.copy").content.firstElementChild;
  for (const code of all("pre > code")) {
    const button = copyButton.cloneNode(true);
    const showDone = (done) => {
      button.firstElementChild.hidden = done;
      button.lastElementChild.hidden = !done;
    };
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(code.textContent);
        showDone(true);
        setTimeout(showDone, 2000, false);
      } catch {
        getSelection().selectAllChildren(code); // where the clipboard is closed, Ctrl+C is not
      }
    });
    code.before(button);
  }

  const PREVIEWED = ".equation, figure, .statement, .callout, .footnotes > li, .references > li";
  const preview = document.createElement("div");
  Object.assign(preview, { id: "page.preview", className: "preview", hidden: true });
  preview.setAttribute("role", "tooltip");
  document.body.append(preview);
  let previewed, timer;

  function targetOf(link) {
    const target = document.getElementById(decodeURIComponent(link.hash.slice(1)));
    if (target?.matches(".tag")) return target.closest(".equation");
    return target?.matches(PREVIEWED) ? target : null;
  }

  function hide() {
    clearTimeout(timer);
    previewed?.removeAttribute("aria-describedby");
    previewed = null;
    preview.hidden = true;
    preview.replaceChildren();
  }

  function show(link) {
    hide();
    const target = targetOf(link);
    if (!target) return;
    const copy = target.cloneNode(true);
    if (copy.matches("li")) preview.append(...(copy.querySelector(":scope > div") ?? copy).childNodes);
    else preview.append(copy);
    for (const extra of all("button.copy, .explorer", preview)) extra.remove();
    for (const element of all("[id]", preview)) element.removeAttribute("id");
    for (const element of all("a, .scroll", preview)) element.tabIndex = -1;
    (previewed = link).setAttribute("aria-describedby", preview.id);
    preview.hidden = false;

    const place = link.getBoundingClientRect();
    const { clientWidth, clientHeight } = document.documentElement;
    const below = clientHeight - place.bottom;
    preview.style.maxHeight = `${Math.max(place.top, below) - 16}px`;
    const { offsetWidth: width, offsetHeight: height } = preview;
    const left = Math.max(8, Math.min(place.left - width / 3, clientWidth - width - 8));
    const top = height + 16 <= below ? place.bottom + 4 : place.top - height - 4;
    preview.style.left = `${scrollX + left}px`;
    preview.style.top = `${scrollY + top}px`;
  }

  // After a moment, so that the pointer can pass over a link, or move from it into the preview.
  function follow(event) {
    if (event.pointerType === "touch") return;
    clearTimeout(timer);
    if (preview.contains(event.target)) return;
    const link = event.target.closest?.('a[href^="#"]') ?? document.querySelector('a[href^="#"]:focus-visible');
    if (!link || link !== previewed) timer = setTimeout(link ? show : hide, 150, link);
  }
  document.addEventListener("pointerover", follow);
  document.addEventListener("focusin", follow);
  document.addEventListener("focusout", (event) => {
    if (event.target === previewed && !preview.matches(":hover")) hide();
  });
  document.addEventListener("click", (event) => event.target.closest("a") && hide());
  document.addEventListener("keydown", (event) => event.key === "Escape" && hide());

  // Only a box that has something to scroll is a stop for the Tab key.
  const boxes = new ResizeObserver((changes) => {
    for (const { target: box } of changes) {
      if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
      else box.removeAttribute("tabindex");
    }
  });
  const watchBoxes = () => all(".scroll").forEach((box) => boxes.observe(box));
  document.fonts.ready.then(watchBoxes);

  // Paper cannot scroll. page.css shrinks a table's type until this many ems fit across.
  addEventListener("beforeprint", () => {
    const tables = all(".scroll > table");
    for (const table of tables) table.classList.add("measured");
    const ems = tables.map((table) => table.offsetWidth / parseFloat(getComputedStyle(table).fontSize));
    tables.forEach((table, at) => {
      table.style.setProperty("--ems", ems[at]);
      table.classList.remove("measured");
    });
  });
})();
