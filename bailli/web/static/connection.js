// Keep the page's view of one table up to date, by long polling.

/** @import { Input, Routes } from "./api.js" */
/** @import { View } from "./payloads.js" */
import { Refused, request } from "./api.js";
import { language } from "./i18n.js";

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Connection {
  /** The position on the timeline. Null is the present. @type {number | null} */
  step = null;
  /** Whose secrets a shared screen shows. @type {number | null} */
  seat = null;
  wantsWholeLog = false;
  /** The stamp of the latest view, and what it was asked for with. @type {{ stamp: string, asked: string } | undefined} */
  #fetched;
  #queue = Promise.resolve();

  /**
   * @param {string} name
   * @param {string} token
   * @param {{ show(view: View): void, setOffline(isOffline: boolean): void }} page
   */
  constructor(name, token, page) {
    this.name = name;
    this.token = token;
    this.page = page;
  }

  /** @template {keyof Routes} R @param {R} route @param {Input<R>} input */
  request(route, input) {
    return request(route, input, this);
  }

  /** Fetch the view unless the page has it: a move is reported twice, by its own answer and by the poll. */
  refresh(stamp = this.#fetched?.stamp) {
    const work = async () => {
      const query = { language, seat: this.seat, step: this.step, whole_log: this.wantsWholeLog };
      const [asked, fetched] = [JSON.stringify(query), this.#fetched];
      if (fetched && fetched.stamp === stamp && fetched.asked === asked) return;
      const view = await this.request("GET tables/{name}", { query });
      this.#fetched = { stamp: view.stamp, asked };
      this.page.show(view);
    };
    // One at a time, so that an older view never replaces a newer one.
    this.#queue = this.#queue.then(work, work);
    return this.#queue;
  }

  /** Runs until the page is left, or until the link is refused: it returns that refusal. @param {AbortSignal} leaving */
  async poll(leaving) {
    let controller = new AbortController();
    let stamp = "";
    document.addEventListener("visibilitychange", () => controller.abort(), { signal: leaving });
    leaving.addEventListener("abort", () => controller.abort());
    while (!leaving.aborted) {
      controller = new AbortController();
      try {
        // A hidden tab stops polling, because a browser allows few connections to one server.
        while (document.hidden && this.#fetched) await sleep(250);
        ({ stamp } = await this.request("GET tables/{name}/wait", { query: { stamp }, signal: controller.signal }));
        this.page.setOffline(false);
        await this.refresh(stamp);
      } catch (error) {
        if (error instanceof DOMException && error.name === "AbortError") continue;
        // The seat on show may have gone to a bot.
        if (error instanceof Refused && error.status === 403 && this.seat !== null) this.seat = null;
        else if (error instanceof Refused) return error;
        else {
          this.page.setOffline(true);
          await sleep(1000);
        }
        stamp = "";
      }
    }
  }
}
