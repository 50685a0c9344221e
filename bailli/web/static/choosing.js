// From clicks to a move. A move's targets are clicked in order, and what the board cannot tell apart gets a button.

const MOST_BUTTONS = 6;

// A card in a zone is known as `zone/key`.
export const withoutZone = (key) => key.split("/").at(-1);

export class Choice {
  // `drawn` has the keys of everything on the table, and `picked` those clicked so far.
  constructor(moves, drawn, picked) {
    const anywhere = new Map();
    for (const key of new Set(drawn)) anywhere.set(withoutZone(key), [...(anywhere.get(withoutZone(key)) ?? []), key]);
    const isDrawn = (key) => anywhere.get(withoutZone(key))?.includes(key);
    // In the zone that the move names; or else on the board; or else in any zone.
    const found = (keys) =>
      [keys.filter((key) => key.includes("/") && isDrawn(key)), keys.filter(isDrawn)].find((some) => some.length > 0) ??
      keys.flatMap((key) => anywhere.get(key) ?? []);
    this.moves = moves.map((move) => ({ ...move, targets: move.targets.map(found).filter((keys) => keys.length > 0) }));
    this.picked = picked;
    this.candidates = this.after(picked);
    const next = this.candidates.map((move) => move.targets[picked.length] ?? []);
    this.lit = new Set(next.flat());
    this.litTogether = new Set(next.filter((keys) => keys.length > 1).flat());
  }

  after(clicks) {
    return this.moves.filter((move) => clicks.every((key, index) => move.targets[index]?.includes(key)));
  }

  get buttons() {
    const isComplete = (move) => move.targets.length === this.picked.length || move.arguments.length === 0;
    return this.candidates.length <= MOST_BUTTONS ? this.candidates : this.candidates.filter(isComplete);
  }

  // The clicks after one more: it goes on with this move, takes a click back or begins another move. Or else null.
  clicking(key) {
    if (this.lit.has(key)) return [...this.picked, key];
    if (this.picked.includes(key)) return [];
    return this.after([key]).length > 0 ? [key] : null;
  }

  // The move that these clicks make, if they leave only one.
  decidedBy(clicks) {
    const [only, other] = this.after(clicks);
    return clicks.length > 0 && !other && only.targets.length === clicks.length ? only : null;
  }
}
