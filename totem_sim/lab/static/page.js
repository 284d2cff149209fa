// Drawing the page: whoever changes anything calls `redraw`, and every view is made again.

const views = [];
let isDue = false;
let clicked = null;

export const addView = (view) => views.push(view);

export function redraw() {
  if (isDue) return;
  isDue = true;
  queueMicrotask(() => {
    isDue = false;
    const focused = document.activeElement;
    const havens = havensOf(focused);
    for (const view of views) view();
    // The control that was used may be gone, and the keyboard must not be left nowhere.
    const isLost = [focused, document.body].includes(document.activeElement) && !isUsable(focused);
    if (isLost)
      [...havens, ...document.querySelectorAll("main")].find(isUsable)?.focus({ preventScroll: true });
  });
}

const isUsable = (element) => element.isConnected && !element.disabled && !element.closest("[hidden]");

function havensOf(element) {
  const haven = element.parentElement?.closest('[tabindex="-1"]');
  return haven ? [haven, ...havensOf(haven)] : [];
}

// The second click of a double-click must not land on whatever the first one brought there.
addEventListener(
  "click",
  (event) => {
    const control = event.target.closest?.("button, summary");
    const name = control && (control.getAttribute("aria-label") ?? control.textContent);
    if (event.detail > 1 && control && name !== clicked) {
      event.preventDefault();
      event.stopPropagation();
    } else clicked = name;
  },
  { capture: true },
);
