// The JSON that the server's routes take and send. tsc checks the page against this file, and
// tests/bailli/web/test_payloads.py checks this file against the server. That test reads only the syntax used here.

/** By method and by path under /api/. */
export interface Routes {
  "GET ping": { answer: Record<string, never> };
  "GET phrases": { query: { preferred?: string }; answer: Phrases };
  "GET games": { query: { language?: string }; answer: Catalogue };
  "GET games/{name}": { query: { language?: string }; answer: GameSettings };
  "POST tables": { query: { language?: string }; body: NewTable; answer: Invitation };
  "POST load": { body: { text: string; scenario?: number | null }; answer: Invitation | { scenarios: string[] } };
  "GET tables/{name}": {
    query: { language?: string; seat?: number | null; step?: number | null; whole_log?: boolean };
    answer: View;
  };
  "GET tables/{name}/story": { query: { language?: string }; answer: Story };
  "GET tables/{name}/summary": { query: { language?: string }; answer: Summary };
  "GET tables/{name}/links": { answer: Invitation };
  "POST tables/{name}/remove": { answer: Record<string, never> };
  "GET tables/{name}/why": { query: { thing: string[]; language?: string }; answer: { reason: string | null } };
  "GET tables/{name}/wait": { query: { stamp: string }; answer: Stamp };
  "POST tables/{name}/move": { body: Click; answer: Stamp };
  "POST tables/{name}/undo": { body: Click; answer: Stamp };
  "POST tables/{name}/seats": { body: { bots: (string | null)[] }; answer: Stamp };
  "POST tables/{name}/save": { answer: { name: string; text: string } | { path: string } };
  "POST tables/{name}/scenario": { answer: { path: string; has_own_rules: boolean } };
}

/** What any route sends with an error status. */
export interface Refusal {
  reason: string;
}

export interface Phrases {
  /** The nearest to the preferred one that the server has. */
  language: string;
  languages: string[];
  /** By their English. */
  phrases: Record<string, string>;
}

/** Names one version of a table. It changes whenever the table does. */
export interface Stamp {
  stamp: string;
}

export interface Click {
  stamp: string;
  move?: string;
}

// The lobby

export interface Catalogue {
  /** Titles, by name. */
  games: Record<string, string>;
  bots: string[];
}

export interface GameSettings {
  title: string;
  /** Those that have learnt the game, and those that keep to one of its strategies. */
  own_bots: string[];
  fewest: number;
  most: number;
  has_secrets: boolean;
  defaults: Record<string, string>;
  forms: Record<string, OptionForm>;
  /** These two come from the command line of `bailli serve`. */
  players: number | null;
  options: Record<string, string>;
}

export interface OptionForm {
  label: string;
  range: [number, number] | null;
  /** Each value, with its words. */
  choices: [string, string][];
}

export interface Summary {
  title: string;
  players: string[];
  seats: number[];
  is_host: boolean;
  steps: number;
  to_move: number | null;
  verdict: string | null;
}

export interface NewTable {
  game: string;
  seats: { name: string; bot?: string | null }[];
  options?: Record<string, string>;
  shared?: boolean;
  /** Seconds that a bot waits before it moves. */
  pace?: number;
}

export interface Invitation {
  table: string;
  title: string;
  /** The first is the host's. */
  links: { token: string; seats: string[] }[];
}

// A table, as one link may see it. Seats count from 0.

export interface View {
  stamp: string;
  title: string;
  /** The variants in play, then the options. */
  settings: { text: string; value: string; is_changed: boolean }[];
  has_aid: boolean;
  has_story: boolean;
  /** Whose secrets are shown. */
  seat: number | null;
  /** The seats that this link may play. */
  seats: number[];
  is_host: boolean;
  may_reseat: boolean;
  has_secrets: boolean;
  /** For each seat but the automas', which come last. */
  bots: (string | null)[];
  own_bots: string[];
  to_move: number | null;
  phase: string | null;
  /** By seat. Empty until the game is over. */
  results: { score: number; rank: number }[];
  outcome: Outcome | null;
  /** The position on the timeline, from 0 to `steps`. */
  step: number;
  steps: number;
  /** Why no move can be taken back. */
  no_undo: string | null;
  /** Errors in the rule files. */
  faults: string[];
  /** Errors that stopped the game. */
  failure: string[];
  /** The name of a table that goes on under the edited rules. */
  fork: string | null;
  reloaded: { changes: string[] } | null;
  has_lost_its_rules: boolean;
  has_older_rules: boolean;
  log: LogLine[];
  /** How many lines before those are left out. */
  earlier_lines: number;
  /** The numbers that chance has picked since a player last moved. */
  rolls: { text: string; value: string }[];
  prompt: { question: string; about: { text: string; value: string }[] } | null;
  moves: Move[];
  panels: Panel[];
  status: Token[];
  players: Player[];
  /** The words and symbols that a card's text shows as pieces. */
  icons: Record<string, Piece>;
}

export interface Outcome {
  headline: string;
  /** Alone, as a team or in a tie. Empty if everybody has lost, or has played for a score. */
  winners: number[];
  /** Whether the ranks are worth showing. */
  is_ranked: boolean;
  /** By seat, if the game has any. */
  scores: number[] | null;
  /** The keys of the spaces that made the winning line. */
  line: string[];
}

/** Each list of numbers is by seat. */
export interface Story {
  sources: { title: string; points: number[] }[];
  /** Before each decision, and then now. */
  scores: number[][];
}

/** Its kind, its text, and the seat that moved. */
export type LogLine = ["phase" | "move" | "chance" | "say" | "change", string, number | null];

export interface Move {
  text: string;
  action: string;
  description: string;
  /** What it will do, up to the first chance or secret. */
  preview: Preview | null;
  arguments: ({ text: string; tokens: Piece[] } | { text: string; face: Face | null })[];
  /** For each click that the move takes, the keys of the things that can be clicked. */
  targets: string[][];
  /** For each of those clicks, what it adds to a list. */
  items: (ListItem | null)[];
}

export interface Preview {
  pays: Piece[];
  gains: Piece[];
  lines: string[];
  /** What must be read beside its price: a rival's share, the end of the game, or that more may follow. */
  catches: string[];
  /** Why the forecast stops before the move's end, if it does. */
  sequel: string;
  /** The keys of the things that it changes. */
  touches: string[];
  /** The tile that it lays. */
  tile: TurnedFace | null;
}

export interface ListItem {
  /** The place of its list among the move's arguments. */
  argument: number;
  key: string;
  text: string;
}

export interface Player {
  key: string;
  name: string;
  token: Piece;
  tokens: Token[];
  piles: Pile[];
}

// Tokens and cards

export type Token = Piece | Fact;

export type Shape = "disc" | "ring" | "block" | "figure" | "hut" | "pillar" | "banner" | "patch" | "star";

export interface Piece {
  shape: Shape;
  colour: string;
  symbol: string;
  title: string;
  picture?: string | null;
  count?: number;
  /** Its owner's initial, or that of what it stands on. */
  badge?: string;
  /** It is in a player's colour. */
  is_a_players?: true;
  /** A number that the rules work out for it, such as its strength. */
  figure?: { text: string; value: string };
  /** What the rules say of it. */
  words?: string[];
  large?: boolean;
  /** Its title is written beside it. */
  named?: boolean;
}

/** A value that is shown in words. The page ignores its colour and symbol. */
export interface Fact {
  text: string;
  value?: string;
  is_a_die?: true;
  colour?: string;
  symbol?: string;
}

/** What is printed on a card, a tile or a space. */
export interface Face {
  key: string;
  name: string;
  colour: string | null;
  symbol: string | null;
  /** The name of one in pictures.svg, or the address of one of the designer's. */
  picture: string | null;
  shape: Shape | null;
  /** For a tile: how many sides it has, and what lies along them, clockwise from the top left or from the top. */
  sides: number;
  border: { colour: string; symbol: string; title: string }[];
  /** For a shaped piece, the row and the column of each of its cells. */
  cells: [number, number][];
  printed: Token[][];
  /** The lines shown on the table. */
  brief: string[];
  /** All its rules. */
  words: string[];
}

export interface TurnedFace extends Face {
  turns: number;
}

/** A face, with what lies on it. */
export interface Card extends Face {
  tokens: Token[];
  /** Markers that move from space to space, and signposts. */
  standing: Token[];
  card: Face | null;
  slots?: number;
  /** How many sides its tile is turned by, clockwise. */
  turns?: number;
}

export interface NumberCard {
  key: string;
  name: string;
  is_plain: true;
  printed: [];
  brief: [];
  words: [];
}

export interface Pile {
  zone: string;
  title: string;
  size: number;
  is_hidden: boolean;
  slots: number;
  cards: (Card | NumberCard)[];
  tokens: Piece[];
}

// Panels. Columns and rows count from 1, from the top left.

export type Panel = BoardPanel | ScalePanel | ZonePanel;

export interface PanelFrame {
  key: string;
  title: string;
  /** In twelfths of the table. */
  width: number | null;
  picture: string | null;
  colour: string | null;
  /** What the rules say of it. */
  words: string[];
}

export interface BoardPanel extends PanelFrame {
  type: "track" | "graph" | "kind" | "grid" | "hex";
  columns: number;
  rows: number;
  /** It is one road from the first space to the last, which the page may fold into rows. */
  winds: boolean;
  edges: boolean;
  holds_cards: boolean;
  links: Link[];
  spaces: Space[];
  routes?: Route[];
  borders?: Border[];
}

export interface Space extends Card {
  x: number;
  y: number;
}

/** It runs from one end to the other, through its own place. */
export interface Route extends Space {
  ends: [number, number][];
  caption: string;
}

/** A side or a corner, placed from the middle of a cell in widths of a cell. A side has an angle, in degrees. */
export interface Border extends Space {
  offset: [number, number];
  angle: number | null;
}

export interface Link {
  from: [number, number];
  to: [number, number];
  is_one_way: boolean;
}

export interface ScalePanel extends PanelFrame {
  type: "scale";
  rows: { title: string; face: Face | null; steps: { caption: string; tokens: Piece[] }[] }[];
}

export interface ZonePanel extends PanelFrame {
  type: "zone";
  /** It has room for only one card. */
  holds_one: boolean;
  piles: Pile[];
}
