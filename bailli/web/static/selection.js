// Narrow the legal moves down to one. The player clicks a move's targets in order, and buttons settle the rest.

/** @import { Move } from "./payloads.js" */

const MOST_BUTTONS = 6;

/** The key of a card in a zone is `zone/key`. @param {string} key */
export const withoutZone = (key) => key.slice(key.lastIndexOf("/") + 1);

export class MoveSelection {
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
    this.moves = moves.map((move) => ({
      ...move,
      targets: move.targets.map(locate).filter((keys) => keys.length > 0),
    }));
    this.picked = picked;
    this.candidates = this.#matching(picked);
    const next = this.candidates.map((move) => move.targets[picked.length] ?? []);
    /** What can be clicked next. */
    this.lit = new Set(next.flat());
    /** Those of them that stand for one target between them, such as the cells of a column. */
    this.litTogether = new Set(next.filter((keys) => keys.length > 1).flat());
  }

  /** @param {string[]} clicks */
  #matching(clicks) {
    return this.moves.filter((move) => clicks.every((key, index) => move.targets[index]?.includes(key)));
  }

  /** The moves that get a button: all if they are few, or else those that need no further click. */
  get buttons() {
    if (this.candidates.length <= MOST_BUTTONS) return this.candidates;
    return this.candidates.filter((move) => move.targets.length === this.picked.length || move.arguments.length === 0);
  }

  /** One more click continues the move, cancels it or starts another. Null if it does none. @param {string} key */
  clicksAfter(key) {
    if (this.lit.has(key)) return [...this.picked, key];
    if (this.picked.includes(key)) return [];
    return this.#matching([key]).length > 0 ? [key] : null;
  }

  /** The move that these clicks complete, if there is only one. @param {string[]} clicks */
  completedBy(clicks) {
    const [only, other] = this.#matching(clicks);
    return clicks.length > 0 && !other && only.targets.length === clicks.length ? only : null;
  }
}
