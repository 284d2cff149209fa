// Shortcuts, on any keyboard.

// A Latin letter is known by its name. Digits, and letters of other alphabets, go by their place.
function keyOf({ key = "", code = "" }) {
  if (/^[a-z0-9]$/i.test(key)) return key.toLowerCase();
  const isOtherAlphabet = /^\p{L}$/u.test(key) && code.startsWith("Key");
  return isOtherAlphabet || code.startsWith("Digit") ? code.at(-1).toLowerCase() : "";
}

// `act` gets "undo", "redo" or a digit, unless a dialog is open or text is being typed.
export function onShortcut(act) {
  addEventListener("keydown", (event) => {
    if (event.altKey || event.target.matches("input[type=text]") || document.querySelector("dialog[open]"))
      return;
    const key = keyOf(event);
    const command = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[key];
    const shortcut = event.ctrlKey || event.metaKey ? command : Number(key);
    if (!shortcut) return;
    if (command) event.preventDefault();
    act(shortcut);
  });
}
