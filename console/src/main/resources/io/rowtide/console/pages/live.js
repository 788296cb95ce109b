// Parts of a page that follow the server, without getting in the way of whoever is using them.
import { h, hasListener } from "./dom.js";

// A click needs the same element under the pointer when it goes down and when it comes up.
let pressed = false;
const waiting = new Set();
addEventListener("pointerdown", (event) => (pressed = event.button === 0 && !event.target.closest?.("dialog")), true);
for (const name of ["pointerup", "pointercancel", "blur", "contextmenu", "hashchange", "keydown"]) {
  addEventListener(name, () =>
    setTimeout(() => {
      pressed = false;
      for (const redraw of waiting) waiting.delete(redraw) && redraw();
    }),
  );
}

// Drawn again when its data changes. Only what differs is touched, so focus and selections stay.
export function live(draw, element = h("div")) {
  let data, drawn;
  function redraw() {
    const now = JSON.stringify(data);
    if (now !== drawn) patchChildren(element, h("div", {}, draw(...data)));
    drawn = now;
  }
  return Object.assign(element, {
    update(...latest) {
      data = latest;
      if (pressed && drawn) waiting.add(redraw);
      else redraw();
    },
  });
}

const keyOf = (node) => node.dataset?.key;

function patchChildren(old, next) {
  const wanted = [...next.childNodes];
  const keys = new Set(wanted.map(keyOf));
  for (const gone of [...old.children].filter((each) => keyOf(each) && !keys.has(keyOf(each)))) gone.remove();
  const byKey = new Map([...old.children].filter(keyOf).map((each) => [keyOf(each), each]));
  let place = old.firstChild;
  for (const node of wanted) {
    const kept = keyOf(node) ? byKey.get(keyOf(node)) : place && !keyOf(place) && place;
    byKey.delete(keyOf(node));
    if (kept && kept === place) place = place.nextSibling;
    else old.insertBefore(kept || node, place);
    if (kept) patch(kept, node);
  }
  while (place) {
    const after = place.nextSibling;
    place.remove();
    place = after;
  }
}

// A listener may close over the data that it was drawn from, so its element is never kept.
function patch(old, next) {
  if (old.nodeName !== next.nodeName || hasListener(old) || hasListener(next)) {
    const focused = old === document.activeElement && old.textContent === next.textContent;
    old.replaceWith(next);
    if (focused) next.focus({ preventScroll: true });
  } else if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== next.data) old.data = next.data;
  } else {
    for (const { name } of [...old.attributes]) if (!next.hasAttribute(name)) old.removeAttribute(name);
    for (const { name, value } of next.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    patchChildren(old, next);
  }
}
