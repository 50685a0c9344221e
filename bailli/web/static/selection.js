// Narrow the legal moves down to one. The player clicks a move's targets in order, and buttons settle the rest.
// The items of a list may be clicked in any order.

/** @import { Move } from "./payloads.js" */

const MOST_BUTTONS = 6;

/** The key of a card in a zone is `zone/key`. @param {string} key */
export const withoutZone = (key) => key.slice(key.lastIndexOf("/") + 1);

/**
 * One click of a move. Those with the same `list` may be made in any order.
 * @typedef {{ keys: string[], list: number | null }} Step
 */

/**
 * The steps that may come after these clicks, or null if the clicks do not fit.
 * @param {Step[]} steps @param {string[]} clicks
 */
function stepsAfter(steps, clicks) {
  let left = steps;
  const open = () => left.filter((step, index) => index === 0 || (step.list !== null && step.list === left[0].list));
  for (const key of clicks) {
    const taken = open().find((step) => step.keys.includes(key));
    if (!taken) return null;
    left = left.filter((step) => step !== taken);
  }
  return open();
}

export class MoveSelection {
  /** @type {Map<string | undefined, Move[]>} */
  #through = new Map();

  /**
   * @param {Move[]} moves
   * @param {Set<string>} drawn The keys of everything on the table.
   * @param {string[]} picked The keys clicked so far.
   */
  constructor(moves, drawn, picked) {
    /** @type {Map<string, string[]>} */
    const inAnyZone = new Map();
    for (const key of drawn) inAnyZone.set(withoutZone(key), [...(inAnyZone.get(withoutZone(key)) ?? []), key]);
    /** Look in the zone that the move names, then on the board, then in any zone. @param {string[]} keys */
    const locate = (keys) => {
      const exact = keys.filter((key) => drawn.has(key));
      const inZone = exact.filter((key) => key.includes("/"));
      return [inZone, exact].find((some) => some.length > 0) ?? keys.flatMap((key) => inAnyZone.get(key) ?? []);
    };
    /** The names of the items of lists that the table does not show, by key. They get a button each. */
    this.unseen = new Map();
    this.moves = moves.map((move) => {
      const steps = move.targets.map((wanted, index) => {
        const [keys, item] = [locate(wanted), move.items[index]];
        if (item && keys.length === 0) this.unseen.set(item.key, item.text);
        return { keys: item && keys.length === 0 ? [item.key] : keys, list: item?.argument ?? null };
      });
      return { ...move, steps: steps.filter(({ keys }) => keys.length > 0) };
    });
    this.picked = picked;
    this.candidates = this.#matching(picked);
    const next = this.candidates.flatMap((move) => stepsAfter(move.steps, picked) ?? []);
    for (const move of this.candidates) {
      for (const key of new Set(stepsAfter(move.steps, picked)?.flatMap(({ keys }) => keys))) {
        if (!this.#through.get(key)?.push(move)) this.#through.set(key, [move]);
      }
    }
    /** What can be clicked next. */
    this.lit = new Set(next.flatMap(({ keys }) => keys));
    /** Those of them that stand for one target between them, such as the cells of a column. */
    this.litTogether = new Set(next.flatMap(({ keys }) => (keys.length > 1 ? keys : [])));
    /** Whether the next click may be one of several that make a list. */
    this.makesList = next.some(({ list }) => list !== null);
  }

  /** @param {string[]} clicks */
  #matching(clicks) {
    return this.moves.filter((move) => stepsAfter(move.steps, clicks));
  }

  /** The moves that are left once this is clicked. @param {string} [key] */
  movesThrough(key) {
    return this.#through.get(key) ?? [];
  }

  /** What all of those moves cost, and what all of them give. @param {string} key */
  dealAt(key) {
    /** @param {"pays" | "gains"} part */
    const common = (part) => {
      const [first, ...others] = this.movesThrough(key).map((move) => move.preview?.[part] ?? []);
      return first?.length && others.every((other) => JSON.stringify(other) === JSON.stringify(first)) ? first : [];
    };
    const hasCatch = this.movesThrough(key).some((move) => move.preview?.catches.length);
    return { pays: common("pays"), gains: common("gains"), hasCatch };
  }

  /** The moves that get a button: all if they are few, or else those that need no further click. */
  get buttons() {
    if (this.candidates.length <= MOST_BUTTONS) return this.candidates;
    return this.candidates.filter((move) => move.steps.length === this.picked.length || move.arguments.length === 0);
  }

  /**
   * One more click continues the move, takes back an item of a list, cancels the move or starts another.
   * Null if it does none.
   * @param {string} key
   */
  clicksAfter(key) {
    if (this.lit.has(key)) return [...this.picked, key];
    if (!this.picked.includes(key)) return this.#matching([key]).length > 0 ? [key] : null;
    const others = this.picked.filter((other) => other !== key);
    const isItem = this.candidates.some(({ steps }) => steps.some((s) => s.list !== null && s.keys.includes(key)));
    return isItem && this.#matching(others).length > 0 ? others : [];
  }

  /** The move that these clicks complete, if there is only one. @param {string[]} clicks */
  completedBy(clicks) {
    const [only, other] = this.#matching(clicks);
    return clicks.length > 0 && !other && only.steps.length === clicks.length ? only : null;
  }
}
