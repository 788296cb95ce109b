// A place for what an action has said. Nothing stays there as if it were still news.
import { button, h, notice, set } from "./dom.js";
import { clock } from "./format.js";

const SHOWN_MS = 15000;

export function outcomes() {
  const place = h("div", { class: "outcome" });
  let [timer, latest, lasts] = [undefined, 0, false];
  function clear() {
    clearTimeout(timer);
    lasts = false;
    set(place);
  }
  // One that lasts has its time, and stays until it is dismissed or outdated.
  function show(kind, message, lasting) {
    clear();
    if (!message) return;
    lasts = lasting;
    const footer = h("div", { class: "footer" }, h("small", {}, `At ${clock(Date.now())}`), button("Dismiss", clear, "plain"));
    set(place, notice(kind, message, lasting && footer));
    if (!lasting) timer = setTimeout(clear, SHOWN_MS + 30 * message.length);
  }
  return Object.assign(place, {
    clear,
    outdate: () => lasts && clear(),
    tell: (message) => message && show("info", message, false),
    // Only the latest request is answered here. Resolves to whether it has succeeded.
    async run(request, lasting = false) {
      const own = ++latest;
      clear();
      set(place, notice("info", "Working…"));
      try {
        const answer = await request();
        if (own === latest) show("info", answer?.message, lasting);
        return true;
      } catch (failure) {
        if (own === latest) show("bad", failure.message, true);
        return false;
      }
    },
  });
}
