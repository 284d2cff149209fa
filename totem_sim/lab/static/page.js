// Drawing the page: whoever changes anything calls `redraw`, and every view is made again.

const views = [];
let isDue = false;

export const addView = (view) => views.push(view);

export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    for (const view of views) view();
  });
}
