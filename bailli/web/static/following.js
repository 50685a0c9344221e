// Keeping up with one table on the server.

import { Refused, request } from "./api.js";
import { language } from "./words.js";

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Follower {
  view = null;
  step = null; // on the timeline; null is the present
  seat = null; // whose secrets a shared screen is showing
  #latest = Promise.resolve();

  // `page` has `show(view)` and `setCutOff(isCutOff)`.
  constructor(name, token, page) {
    Object.assign(this, { name, token, page });
  }

  call(path, options) {
    return request(`tables/${this.name}${path}`, { token: this.token, ...options });
  }

  // One at a time, and only if the page is out of date: news of a move comes both as its answer and by waiting.
  refresh(stamp = this.view?.stamp) {
    const work = async () => {
      const wanted = Object.entries({ language, seat: this.seat, step: this.step });
      const query = `${new URLSearchParams(wanted.filter(([, value]) => value !== null))}`;
      if (stamp === this.view?.stamp && query === this.view.query) return;
      const view = await this.call(`?${query}`);
      this.view = { ...view, query };
      this.page.show(this.view);
    };
    return (this.#latest = this.#latest.then(work, work));
  }

  // Goes on until the server refuses the link. A hidden tab stops listening: a browser allows few connections.
  async follow() {
    let listening;
    let stamp = "";
    document.addEventListener("visibilitychange", () => listening.abort());
    for (;;) {
      listening = new AbortController();
      try {
        while (document.hidden && this.view) await pause(250);
        ({ stamp } = await this.call(`/wait?stamp=${stamp}`, { signal: listening.signal }));
        this.page.setCutOff(false);
        await this.refresh(stamp);
      } catch (error) {
        if (error.name === "AbortError") continue;
        if (error instanceof Refused && error.status === 403 && this.seat !== null) this.seat = null;
        else if (error instanceof Refused) throw error;
        else {
          this.page.setCutOff(true);
          await pause(1000);
        }
        stamp = "";
      }
    }
  }
}
