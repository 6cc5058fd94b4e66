// What the server sends, and what a tab offers the shell. Positions are [x, y] in cells.

type Point = number[];
type Packet<Body> = { body: Body; blobs: Record<string, Uint8Array<ArrayBuffer>> };
type Pen = import("./draw/pen.js").Pen;
type Land = import("./draw/land.js").Land;

interface Drag {
  /** Whether it shows its own progress, so that the board need not be drawn again at each move. */
  showsItself?: boolean;
  move(at: Point): void;
  end(): void;
  cancel?(): void;
}

/** What is drawn under a tab's marks. It is drawn again only when a field changes or the land is patched. */
interface Backdrop {
  land: Land;
  overlay?: boolean;
  places?: boolean;
  picture?: ImageBitmap;
  clearance?: Uint8Array;
  sight?: Uint8Array;
  fire?: Uint8Array;
}

interface Tab {
  name: string;
  panel: HTMLElement;
  tools?: HTMLElement;
  dock?: HTMLElement;
  hint(): string;
  backdrop(): Backdrop | undefined;
  draw(pen: Pen): void;
  /** `pixel` is the cells to one screen pixel. Without a drag of the tab's, the map pans. */
  press?(at: Point, pixel: number, adds: boolean): Drag | undefined;
  click?(at: Point, pixel: number): void;
  rightClick?(at: Point, pixel: number, adds: boolean): void;
  hover?(at: Point): void;
  /** Says whether the key meant anything. */
  key?(event: KeyboardEvent): boolean;
  /** May move the view before a frame is drawn. */
  aim?(view: import("./view.js").View, pixels: number[]): void;
  enter?(): void;
  leave?(): void;
  undo?(): void;
  redo?(): void;
}

type Personality = Record<string, number>;
interface Choices {
  maps: string[];
  profiles: string[];
  methods: string[];
  tasks: string[];
  personalities: [string, Personality][];
  problems: string[];
  doctrines: string[];
  scripts: string[];
  greeting: string | null;
  replay: boolean;
  invites: boolean;
  game: boolean;
}

interface LandFacts {
  width: number;
  height: number;
  step: number;
  kinds: { name: string; colour: string }[];
}
interface Place {
  id: number;
  kind: string;
  area: number;
  centre: Point;
  bounds: number[];
  clearance: number;
  neighbours: number[];
  chokepoints: number[];
  height: number | null;
  component: number;
  scrap: boolean;
  touches_unknown: boolean;
}
interface Chokepoint {
  id: number;
  centre: Point;
  ends: Point[];
  width: number;
  frontage: number;
  places: number[];
  high_ground: number | null;
}
interface Analysis {
  method: string;
  profile: string;
  components: number;
  places: Place[];
  chokepoints: Chokepoint[];
  bases: { centre: Point; footprint: number[]; resources: number[] }[];
  skeleton?: { hulls: Point[][]; nodes: Point[]; edges: { points: Point[] }[] };
}
interface Terrain {
  name: string;
  starts: Point[];
  notes: string[];
  undo: number;
  redo: number;
  revision: number;
  /** The scale, if it was given and not measured. */
  scale: number | null;
  /** Whether this is another map than that of the last answer. */
  reopened: boolean;
  has_picture: boolean;
  sketch: { routes: RouteSetup | null; command: Orders | null; coach: Record<string, Orders> };
  /** If it is given, the planes hold only this part of the map, and the rest is as it was. */
  window?: number[];
  land: LandFacts;
  analysis: Analysis;
  tints: [number, number[]][];
  objects: { kind: string; rect: number[]; amount: number; name: string }[];
}

interface RouteSetup {
  ends: Point[];
  enemies: Point[];
  arms: { sight: number; range: number };
  personality: Personality;
}
interface Enemy {
  at: Point;
  sight: number;
  range: number;
}
interface Route {
  points: Point[];
  length: number;
  reaches_goal: boolean;
  itinerary: string;
  measures: { time: number; exposure: number; under_fire: number };
}
interface Avenue {
  points: Point[];
  reason: string;
}
interface Ambush {
  chokepoint: number;
  centre: Point;
  posts: Point[];
  reason: string;
}
interface Study {
  route?: Route | null;
  direct?: Route | null;
  avenues?: Avenue[];
  ambushes?: Ambush[];
}
interface Brief {
  from: Point;
  to: Point;
  avenues: Avenue[];
  ambushes: Ambush[];
  key_terrain: { reason: string };
  attack: { reason: string; groups: { avenue: number; units: number; staging: Point }[] } | null;
}

interface Group {
  name: string;
  units: number;
  members?: number[];
  task: string;
  at?: Point;
  objective?: Point;
  axis?: Point[];
  in_position_at?: number;
  purpose?: string;
  with?: string;
  supports?: string;
}
interface Orders {
  version: number;
  purpose?: string;
  start?: Point;
  groups: Group[];
  contingencies?: Contingency[];
  forces?: Forces;
}
interface Contingency {
  group: string;
  if_held: Point;
  axis?: Point[];
  objective?: Point;
}
interface Forces {
  kind: string;
  opponent?: string;
  enemies: Post[];
}
interface Post {
  at: Point;
  units: number;
}
interface ResolvedGroup {
  name: string;
  units: number;
  task: string;
  objective: Point;
  purpose: string;
  reachable: boolean;
  position: Point;
  points: Point[];
  onward: Point[];
  posts: Point[];
  arrive: number;
  earliest: number;
  missed_hour: number | null;
  reason: string;
}
interface Resolved {
  purpose: string;
  groups: ResolvedGroup[];
}
interface Problem {
  name: string;
  situation: string;
  author: string;
  start: Point;
  objective: Point;
  units: number;
  enemies: Enemy[];
}
interface Critique {
  findings: { at: Point; what: string; why: string }[];
  solution: Resolved;
}

interface Kind {
  name: string;
  speed: number;
  hit_points: number;
  sight: number;
  weapon: object | null;
  gathering: object | null;
  deposit: { resource: number } | null;
  classes?: number[];
  cost: number[];
  made_by: number[];
  needs: number[];
  requires?: Need[];
  modes: { name: string }[];
  footprint: { circle?: { radius: number }; rectangle?: { width: number; height: number } };
}
interface Need {
  kind?: number;
  upgrade?: number;
  without?: number;
  count?: { class: number; count: number };
  any?: Need[];
  all?: Need[];
}
interface Upgrade {
  name: string;
  cost: number[];
  researched_by: number;
  also_researched_by?: number[];
  needs: number[];
  requires?: Need[];
}
interface Rules {
  kinds: Kind[];
  upgrades: Upgrade[];
  resources: string[];
  fog: boolean;
  ticks_per_second?: number | null;
}
interface Unit {
  id: number;
  kind: number;
  owner: number | null;
  position: Point;
  hit_points: number;
  unfinished?: boolean;
}
interface Note {
  tick: number;
  topic: string;
  units?: number[];
  what: string;
  why: string;
  at?: Point;
  detail?: {
    desires?: [string, number][];
    plan?: { plan: number; repair: boolean; steps: { label: string; start: number; end: number }[] };
    step?: { plan: number; step: number; state: string };
    route?: Point[];
  };
}
interface BattleState {
  tick: number;
  kinds: Kind[];
  units: Unit[];
  groups: number[][];
  posts: number[][];
  shots: Point[][];
  notes: Note[];
  result: { winner: number | null; conquest: boolean } | null;
}

type Track<Value> = [number, Value][];
interface Life {
  id: number;
  kind: number;
  owner: number | null;
  becomes?: Track<[number, number | null] | null>;
  path: number[][];
  exists: Track<boolean>;
  hit_points: Track<number>;
  amount: Track<number>;
  unfinished: Track<boolean>;
  absent: Track<boolean>;
  seen_by: Track<number>;
  mode: Track<number | null>;
  activity: Track<{ action: { do: string; kind?: number; target?: number } } | null>;
}
interface Side {
  name: string;
  team: number;
  score: number;
  stock: Track<number[]>;
  fogged: boolean;
  dropped?: number;
  journal: Note[];
  explored: { width: number; height: number; values: (number | null)[] } | null;
}
interface Replay {
  engine: string;
  rules: Rules;
  sides: Side[];
  ticks: number;
  winner: number | null;
  units: Life[];
  shots: [number, number, Point][];
}
interface Recording {
  land: LandFacts;
  replay: Replay;
  /** For each thing that an AI made, indexes into its journal. */
  origins: Record<number, { order: number; desire: number | null } | undefined>;
  /** What each desire is for. */
  aims: [string, string][];
}

/** A unit of a game that is being played. `unfinished` and `done` are shares of work. */
interface Piece extends Omit<Unit, "unfinished"> {
  unfinished?: number;
  done?: number;
  inside?: number;
  absent: boolean;
  is_active: boolean;
}
interface Errand {
  task?: { do: string; route?: Point[]; site?: Point } & Partial<
    Record<"kind" | "upgrade" | "target" | "deposit" | "host", number>
  >;
  help?: Point;
}
interface GameFacts {
  land: LandFacts;
  rules: Rules;
  players: string[];
  teams: number[];
  /** By kind. */
  workers: boolean[];
  /** The ids of units, by digit. */
  control_groups: Record<string, number[] | undefined>;
  ticks_per_second: number;
}
/** `rules` and `deposits` come only when they have changed. */
interface GameFrame {
  tick: number;
  rules?: Rules;
  units: Piece[];
  deposits: Piece[] | null;
  shots: Point[][];
  stock: number[];
  population: { used: number; room: number } | null;
  may_make: boolean[];
  may_research: boolean[];
  researched: number[];
  desk: { queues: Record<number, { errands: Errand[]; status: unknown }>; rallies: Record<number, { at: Point }> };
  groups: Group[];
  runs_economy: boolean;
  notes: Pick<Note, "tick" | "what" | "why">[];
  complaints: string[];
  site_fault?: string | null;
  outcome: { winner: number | null } | null;
}
