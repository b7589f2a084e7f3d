// Hands what `explorer(…)` wrote to explorers/series.js. A copy of this file may draw it instead.
for (const root of document.querySelectorAll(".explorer")) root.className = "explorer-panel";
