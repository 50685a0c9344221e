// From clicks to a move. A move's targets are clicked in order, and what the board cannot tell apart gets a button.

const MOST_BUTTONS = 6;

export class Choice {
  // `drawn` holds the keys of everything on the table.
  constructor(moves, drawn) {
    this.picked = [];
    this.moves = moves.map((move) => ({ ...move, targets: move.targets.filter((keys) => keys.some((key) => drawn.has(key))) }));
  }

  get candidates() {
    return this.moves.filter((move) => this.picked.every((key, index) => move.targets[index]?.includes(key)));
  }

  get lit() {
    return new Set(this.candidates.flatMap((move) => move.targets[this.picked.length] ?? []));
  }

  get buttons() {
    const candidates = this.candidates;
    const complete = (move) => move.targets.length === this.picked.length || move.arguments.length === 0;
    return candidates.length <= MOST_BUTTONS ? candidates : candidates.filter(complete);
  }

  startsWith(key) {
    return this.moves.some((move) => move.targets[0]?.includes(key));
  }

  // Gives the move, once the clicks leave only one.
  pick(key) {
    this.picked = this.lit.has(key) ? [...this.picked, key] : [key];
    const [only, other] = this.candidates;
    return !other && only.targets.length === this.picked.length ? only : null;
  }
}
