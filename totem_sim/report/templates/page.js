const all = (selector) => [...document.querySelectorAll(selector)];

for (const svg of all("[data-scene]")) drawBoard(svg, JSON.parse(svg.dataset.scene));
for (const holder of all("[data-kind]")) holder.prepend(drawCard(holder, JSON.parse(holder.dataset.kind)));
for (const holder of all("#viewer")) mountViewer(holder, JSON.parse(all("#viewer-data")[0].textContent));

// A table says so only when it really scrolls.
const watcher = new ResizeObserver((seen) => {
  for (const { target } of seen) target.parentNode.classList.toggle("scrolls", target.scrollWidth > target.clientWidth);
});
for (const scroller of all(".scroller")) watcher.observe(scroller);
