// Generated from the JSON Schemas by tools/schema/update.sh.

/**
 * A position or a displacement, in cells.
 *
 * @minItems 2
 * @maxItems 2
 */
export type Point = [number, number];
/**
 * Names a chokepoint, under the same rules as `PlaceId`.
 */
export type ChokepointId = number;
/**
 * A size of force, known by how many units it puts side by side.
 */
export type Echelon = "file" | "squad" | "platoon" | "company" | "battalion";
/**
 * Names a place. A fresh analysis counts from 0; an edit never gives a removed place's id to another.
 */
export type PlaceId = number;
/**
 * One square of a grid. It may lie off the grid.
 *
 * @minItems 2
 * @maxItems 2
 */
export type Cell = [number, number];
/**
 * The figures behind an entry.
 */
export type Detail =
  | { desires: [string, number][] }
  | {
      plan: {
        /**
         * The plan's number.
         */
        plan: number;
        /**
         * Whether it replaces one that went wrong.
         */
        repair: boolean;
        /**
         * Its steps, in order of starting.
         */
        steps: PlannedStep[];
      };
    }
  | {
      step: {
        /**
         * The plan's number.
         */
        plan: number;
        /**
         * What happened.
         */
        state: StepState;
        /**
         * An index into that plan's steps.
         */
        step: number;
      };
    }
  | { route: Point[] }
  | { dropped: number };
/**
 * Why a step is in a plan.
 */
export type Purpose = "goal" | "prerequisite" | "investment";
/**
 * What happened to a step.
 */
export type StepState = "started" | "done" | "failed";
/**
 * Names one unit, building or deposit for a whole game. Never reused, so a stale id finds nothing.
 * It stays the same when the unit changes kind or owner.
 */
export type UnitId = number;
/**
 * How an order stands.
 */
export type Status = "running" | "paid" | "done" | { failed: Failure };
/**
 * Why an order was given up.
 */
export type Failure = "no_route" | "stuck" | "site_blocked" | "target_lost" | "cannot_pay" | "no_room" | "not_allowed";
/**
 * What a player knows of one cell, leaving aside what stands on it.
 */
export type Ground = "unknown" | "open" | "wall" | { terrain: number };
/**
 * An index into `Start::teams`.
 */
export type PlayerId = number;
/**
 * What an engine can do without help. Whatever an action names must already be in reach or range.
 */
export type Action =
  | {
      do: "move";
      /**
       * Where to.
       */
      to: Point;
    }
  | { do: "stop" }
  | {
      do: "wait";
      /**
       * How long.
       */
      ticks: number;
    }
  | {
      do: "attack";
      /**
       * At whom.
       */
      target: UnitId;
    }
  | {
      /**
       * At where.
       */
      at: Point;
      do: "attack_ground";
    }
  | {
      /**
       * From where.
       */
      deposit: UnitId;
      do: "gather";
    }
  | {
      /**
       * To where.
       */
      depot: UnitId;
      do: "unload";
    }
  | {
      /**
       * Where, if the engine does not choose.
       */
      at: Point | null;
      do: "produce";
      /**
       * What to make.
       */
      kind: KindId;
    }
  | {
      /**
       * How many.
       */
      count: number;
      do: "produce_many";
      /**
       * What to make.
       */
      kind: KindId;
    }
  | {
      do: "repair";
      /**
       * Which.
       */
      target: UnitId;
    }
  | {
      do: "heal";
      /**
       * Whom.
       */
      target: UnitId;
    }
  | {
      do: "capture";
      /**
       * Whose.
       */
      target: UnitId;
    }
  | {
      do: "enter";
      /**
       * Whose.
       */
      host: UnitId;
    }
  | { do: "leave" }
  | {
      do: "research";
      /**
       * Which.
       */
      upgrade: UpgradeId;
    }
  | {
      do: "switch_mode";
      /**
       * An index into `Kind::modes`, or `None` for the ordinary mode.
       */
      mode: number | null;
    };
/**
 * An index into `Rules::kinds`.
 */
export type KindId = number;
/**
 * An index into `Rules::upgrades`.
 */
export type UpgradeId = number;
/**
 * What a unit can be told to do.
 */
export type Task =
  | {
      /**
       * When to arrive, for a unit that would otherwise be early.
       */
      arrive_at: number | null;
      do: "go";
      /**
       * The points to pass. A group may share one route: each unit joins it where it can, keeps to the same
       * side of obstacles, and finds its own way round whatever the route does not know of.
       */
      route: Point[];
      /**
       * What to do about enemies on the way.
       */
      stance: Stance;
    }
  | {
      /**
       * The deposit, which must have been seen or disclosed.
       */
      deposit: UnitId;
      do: "gather";
    }
  | {
      do: "build";
      /**
       * What to build.
       */
      kind: KindId;
      /**
       * The centre of its footprint.
       */
      site: Point;
    }
  | {
      do: "train";
      /**
       * What to make.
       */
      kind: KindId;
    }
  | {
      /**
       * How many, up to `Rules::most_in_one_order`.
       */
      count: number;
      do: "train_many";
      /**
       * What to make.
       */
      kind: KindId;
    }
  | {
      do: "research";
      /**
       * What to research.
       */
      upgrade: UpgradeId;
    }
  | {
      do: "attack";
      /**
       * What to destroy.
       */
      target: UnitId;
    }
  | {
      do: "hold";
      /**
       * How far from the post it may go to fight, in cells.
       */
      leash: number;
      /**
       * Where to stand, or as near as there is room.
       */
      post: Point;
    }
  | {
      do: "switch_mode";
      /**
       * An index into `Kind::modes`, or `None` for the ordinary mode.
       */
      mode: number | null;
    }
  | {
      do: "repair";
      /**
       * What to work on.
       */
      target: UnitId;
    }
  | {
      do: "heal";
      /**
       * Whom to heal.
       */
      target: UnitId;
    }
  | {
      do: "capture";
      /**
       * What to take.
       */
      target: UnitId;
    }
  | {
      do: "garrison";
      /**
       * What to enter.
       */
      host: UnitId;
    }
  | { do: "ungarrison" }
  | { do: "stop" };
/**
 * What a marching unit does about enemies.
 */
export type Stance = "engage" | "press";
/**
 * What a group does about its objective.
 */
export type GroupTask = "seize" | "hold" | "screen" | "support" | "ambush" | "feint" | "withdraw";
/**
 * A rectangle of cells. It is empty if either side is not positive.
 *
 * @minItems 4
 * @maxItems 4
 */
export type Rect = [number, number, number, number];
/**
 * The shape of a place.
 */
export type PlaceKind = "region" | "corridor";
/**
 * A use that the AI has for a kind or an upgrade.
 */
export type Role =
  | "worker"
  | "gatherer"
  | "melee"
  | "ranged"
  | "siege"
  | "healer"
  | "depot"
  | "house"
  | "maker"
  | "earner"
  | "tower"
  | "wall"
  | "farm"
  | "deposit"
  | "game"
  | "prerequisite"
  | "arms"
  | "industry"
  | "borders";
/**
 * What wins a game.
 */
export type Aim = "destroy_all" | "destroy_buildings" | "gather" | { destroy_class: ClassId };
/**
 * An index into `Rules::classes`.
 */
export type ClassId = number;
/**
 * What armour does to the damage of its type.
 */
export type ArmourRule =
  | {
      subtract: {
        /**
         * What a hit does at least, over all types.
         */
        least: number;
      };
    }
  | {
      scale: {
        /**
         * By how much, from 0 to 1.
         */
        per_point: number;
      };
    }
  | "percent";
/**
 * The ground that a unit covers, around its position.
 */
export type Footprint =
  | {
      circle: {
        /**
         * In cells.
         */
        radius: number;
      };
    }
  | {
      rectangle: {
        /**
         * In cells.
         */
        height: number;
        /**
         * In cells.
         */
        width: number;
      };
    };
/**
 * What becomes of the unit that makes another.
 */
export type MakerFate = "busy" | "freed" | "used_up";
/**
 * A condition on what a player has. Only finished units count.
 */
export type Need =
  | { kind: KindId }
  | { upgrade: UpgradeId }
  | {
      count: {
        /**
         * Which class.
         */
        class: ClassId;
        /**
         * How many at least.
         */
        count: number;
      };
    }
  | { any: Need[] }
  | { all: Need[] }
  | { without: UpgradeId };
/**
 * Whose ground a building may stand on.
 */
export type Territory = "anywhere" | "own" | "own_or_neutral";
/**
 * A number of a `Kind` that an upgrade can change.
 */
export type Stat =
  | "cost"
  | "build_time"
  | "hit_points"
  | "speed"
  | "sight"
  | "population"
  | "housing"
  | "income"
  | "load"
  | "gather_rate"
  | "slots"
  | "amount"
  | "limit"
  | "repair_time"
  | "armour"
  | "damage"
  | "range"
  | "cooldown"
  | "splash"
  | "miss_chance"
  | "regeneration"
  | "healing_rate"
  | "healing_range"
  | "capture_rate"
  | "capture_points"
  | "capacity"
  | "firepower"
  | "territory";
/**
 * Players with the same team are allies.
 */
export type TeamId = number;

/**
 * What a program gets from the library.
 */
export interface Outputs {
  brief: Brief;
  changes: Changes;
  chokepoint: Chokepoint;
  note: Note;
  observation: Observation;
  order: Order;
  orders: Orders;
  place: Place;
  review: Review;
  start: Start;
}
/**
 * What the ground means for one attack.
 */
export interface Brief {
  /**
   * Where a defender as strong as the force would wait, best first.
   */
  ambushes: Ambush[];
  /**
   * The weapons of both sides.
   */
  arms: Arms;
  /**
   * The plan, unless the objective cannot be reached.
   */
  attack: Attack | null;
  /**
   * The ways in, best first.
   */
  avenues: Avenue[];
  /**
   * The attacking force.
   */
  force: Force;
  /**
   * Where the force starts.
   */
  from: Point;
  /**
   * What the defender must hold to seal off the objective.
   */
  key_terrain: KeyTerrain;
  /**
   * The objective.
   */
  to: Point;
  /**
   * Why the objective cannot be reached, if it cannot.
   */
  unreachable: string | null;
  /**
   * The avenues by the fire that known enemies can put on them, weakest first.
   */
  weak_spots: WeakSpot[];
}
/**
 * One place to lie in wait.
 */
export interface Ambush {
  /**
   * Posts for each enemy that fits in the mouth.
   */
  advantage: number;
  /**
   * Its centre: the mouth that every post can hit.
   */
  centre: Point;
  /**
   * The chokepoint that the enemy comes through.
   */
  chokepoint: ChokepointId;
  /**
   * Whether the posts cannot be seen from the approach. If none is hidden, those in view are given.
   */
  hidden: boolean;
  /**
   * Where to stand, one unit to a post, best first.
   */
  posts: Point[];
  /**
   * Why it is a good place, as a sentence.
   */
  reason: string;
  /**
   * The advantage, less for posts in view, for a passage easily avoided and for one the enemy gets to first.
   */
  score: number;
}
/**
 * How far units shoot and see, in cells.
 */
export interface Arms {
  /**
   * The range of their weapons.
   */
  range: number;
  /**
   * The range of their sight.
   */
  sight: number;
}
/**
 * A synchronised attack. Times count from the moment of planning.
 */
export interface Attack {
  /**
   * The soonest that this could be.
   */
  earliest: number;
  /**
   * One group for each axis of advance.
   */
  groups: AttackGroup[];
  /**
   * The hour that was asked for, if it cannot be met. `time` is then `earliest`.
   */
  missed_hour: number | null;
  /**
   * Why the force is split as it is.
   */
  reason: string;
  /**
   * When every group is in position and the assault begins.
   */
  time: number;
}
/**
 * The part of a force that takes one axis.
 */
export interface AttackGroup {
  /**
   * When its last unit is staged.
   */
  arrive: number;
  /**
   * Its route from `staging` to the objective.
   */
  assault: Point[];
  /**
   * The index of its avenue.
   */
  avenue: number;
  /**
   * Whether `staging` is out of range and sight of the objective and of the known enemies.
   */
  concealed: boolean;
  /**
   * When its first unit sets out.
   */
  depart: number;
  /**
   * The time from one unit to the next, which keeps queues from building up on the way. 0 if all leave at once.
   */
  interval: number;
  /**
   * How long after `depart` its last unit passes the start. 0 if all leave at once.
   */
  pass_time: number;
  /**
   * Its route from the start to `staging`.
   */
  points: Point[];
  /**
   * Where it waits for the others.
   */
  staging: Point;
  /**
   * How many units it has.
   */
  units: number;
}
/**
 * One way to the objective. Lengths are in cells.
 */
export interface Avenue {
  /**
   * How many units it carries side by side.
   */
  abreast: number;
  /**
   * The width of its narrowest passage.
   */
  bottleneck: number;
  /**
   * The chokepoints that it passes, in order.
   */
  chokepoints: ChokepointId[];
  /**
   * The largest force that keeps its frontage all the way.
   */
  echelon: Echelon;
  /**
   * How much of it known enemies see.
   */
  exposure: number;
  /**
   * How many units it carries in a unit of time.
   */
  flow: number;
  /**
   * How long it is.
   */
  length: number;
  /**
   * The places that it leads through, in order.
   */
  places: PlaceId[];
  /**
   * The route, walked straight from point to point.
   */
  points: Point[];
  /**
   * What sets it apart from the better ones.
   */
  reason: string;
  /**
   * How long the last unit takes, if the whole force goes this way.
   */
  tail: number;
  /**
   * How long the first unit takes.
   */
  time: number;
  /**
   * How much of it known enemies can hit.
   */
  under_fire: number;
}
/**
 * Units that move together. Lengths are in cells.
 */
export interface Force {
  /**
   * The length of forced march that leaves a fresh force spent.
   */
  endurance: number;
  /**
   * From 0, fresh, to 1, spent. A spent force has 70% of its speed.
   */
  fatigue: number;
  /**
   * The narrowest passage that it is willing to use. At 0 it will go in single file.
   */
  frontage: number;
  /**
   * How far a unit's centre stays from walls, unless the radius of the map's profile is greater.
   */
  radius: number;
  /**
   * From the centre of one unit to that of the next.
   */
  spacing: number;
  /**
   * Cells covered in a unit of time, fresh and on good going.
   */
  speed: number;
  /**
   * How many there are, from 1 to 100,000.
   */
  units: number;
}
/**
 * The chokepoints to hold so that no threat can walk to an area.
 */
export interface KeyTerrain {
  /**
   * As few as possible; of equally few the narrowest in total, and of those the nearest to the area.
   */
  chokepoints: ChokepointId[];
  /**
   * The places that they protect.
   */
  places: PlaceId[];
  /**
   * The answer as a sentence.
   */
  reason: string;
  /**
   * False if a threat is already in the area's place, so that no chokepoint can keep it out.
   */
  sealed: boolean;
  /**
   * Their total width in cells.
   */
  width: number;
}
/**
 * How well a known defence covers one way in.
 */
export interface WeakSpot {
  /**
   * That chokepoint's centre, or else where the avenue first comes under fire.
   */
  at: Point;
  /**
   * The index of the avenue.
   */
  avenue: number;
  /**
   * Its last chokepoint, if it has one.
   */
  chokepoint: ChokepointId | null;
  /**
   * Defenders that can hit a unit, multiplied by the time for which they can, over the whole avenue.
   */
  fire: number;
  /**
   * How many defenders can hit `at`.
   */
  guns: number;
  /**
   * The answer as a sentence.
   */
  reason: string;
}
/**
 * What an edit did. A place or chokepoint that is not listed is as it was, but for `Place::component`.
 */
export interface Changes {
  /**
   * The cells that became passable or impassable, row by row.
   */
  cells: Cell[];
  /**
   * The chokepoints that came, went or differ.
   */
  chokepoints: ChokepointIdDelta;
  /**
   * The places that came, went, or differ in a field or a cell.
   */
  places: PlaceIdDelta;
}
/**
 * The ids that an edit affected, each list in order.
 */
export interface ChokepointIdDelta {
  /**
   * New ids.
   */
  added: ChokepointId[];
  /**
   * Ids that live on, with other contents.
   */
  changed: ChokepointId[];
  /**
   * Ids that name nothing from now on.
   */
  removed: ChokepointId[];
}
/**
 * The ids that an edit affected, each list in order.
 */
export interface PlaceIdDelta {
  /**
   * New ids.
   */
  added: PlaceId[];
  /**
   * Ids that live on, with other contents.
   */
  changed: PlaceId[];
  /**
   * Ids that name nothing from now on.
   */
  removed: PlaceId[];
}
/**
 * A narrowing on the way from one place to another.
 */
export interface Chokepoint {
  /**
   * A passable cell in its middle.
   */
  centre: Cell;
  /**
   * The impassable cells on either side. They may lie just off the map.
   *
   * @minItems 2
   * @maxItems 2
   */
  ends: [Cell, Cell];
  /**
   * The room for a force abreast: all the gaps between specks together. Without specks, it is `width`.
   */
  frontage: number;
  /**
   * The place on the higher side, if the map has heights and they differ here.
   */
  high_ground: PlaceId | null;
  /**
   * Its name.
   */
  id: ChokepointId;
  /**
   * The places it joins, lesser id first. They are the same for a door with one region on both sides.
   *
   * @minItems 2
   * @maxItems 2
   */
  places: [PlaceId, PlaceId];
  /**
   * The widest unit that gets through. That is the gap between the ends, unless specks stand in the way or
   * the passage is narrower farther in.
   */
  width: number;
}
/**
 * One decision in a player's journal.
 */
export interface Note {
  /**
   * The place that it concerns.
   */
  at?: Point | null;
  /**
   * What sort of decision it is, such as `plan`, `attack` or `reroute`.
   */
  decision?: string | null;
  /**
   * Figures to draw, such as desires or a plan's steps.
   */
  detail?: Detail | null;
  /**
   * When it was made.
   */
  tick: number;
  /**
   * What it is about, such as `goal`, `plan` or `squad`.
   */
  topic: string;
  /**
   * The units that it concerns.
   */
  units?: UnitId[];
  /**
   * What was decided.
   */
  what: string;
  /**
   * The reason.
   */
  why: string;
}
/**
 * One bar of a plan's chart.
 */
export interface PlannedStep {
  /**
   * The desire that asked for that part. A goal that was given has none.
   */
  desire: string | null;
  /**
   * When it should end.
   */
  end: number;
  /**
   * The part of the goal that it serves, such as `9 × marine`. An investment serves the whole.
   */
  goal: string;
  /**
   * What the step does.
   */
  label: string;
  /**
   * Why it is in the plan.
   */
  purpose: Purpose;
  /**
   * When it should start.
   */
  start: number;
}
/**
 * What a player may see at one tick.
 */
export interface Observation {
  /**
   * The player's room, as the engine counts it. Without it, `Holdings` works it out.
   */
  population?: Population | null;
  /**
   * How each order stands. One that is done or has failed is reported once, and then the unit is idle.
   */
  reports: Report[];
  /**
   * Cells first seen, or changed, since the last observation.
   */
  revealed: [Cell, Ground][];
  /**
   * The amount of each resource that can be spent now, with running production already taken off.
   */
  stock: number[];
  /**
   * Cells that were seen to change hands since the last observation, and whose they now are.
   */
  territory?: [Cell, PlayerId | null][];
  /**
   * The present tick.
   */
  tick: number;
  /**
   * The player's own units and every other in sight, in order of id.
   */
  units: Unit[];
  /**
   * The upgrades that the player has finished.
   */
  upgrades: UpgradeId[];
}
/**
 * The room that a player's units take up and have.
 */
export interface Population {
  /**
   * What there is, within the cap.
   */
  room: number;
  /**
   * What they take up, those in training included.
   */
  used: number;
}
/**
 * How one unit's latest order stands.
 */
export interface Report {
  /**
   * How it stands.
   */
  status: Status;
  /**
   * Whose order.
   */
  unit: UnitId;
}
/**
 * A unit, building or deposit as it is seen.
 */
export interface Unit {
  /**
   * Whether it is off the map for now, as a builder is inside its site. Only its owner is told of it.
   */
  absent: boolean;
  /**
   * What it is in the middle of.
   */
  activity: Activity | null;
  /**
   * What a gatherer carries or a deposit has left; `u32::MAX` for an endless deposit.
   */
  amount: number;
  /**
   * The share of its capture points that enemies have taken, from 0 to 1.
   */
  captured?: number;
  /**
   * The index of the resource that a gatherer carries, where there are several.
   */
  carrying?: number | null;
  /**
   * Ticks until it can fire again.
   */
  cooldown: number;
  /**
   * Hit points left.
   */
  hit_points: number;
  /**
   * Its name for the whole game.
   */
  id: UnitId;
  /**
   * The unit that it is garrisoned in. It is then `absent` too.
   */
  inside?: UnitId | null;
  /**
   * What it is. This may change, as when a soldier is promoted.
   */
  kind: KindId;
  /**
   * An index into `Kind::modes`, or `None` in its ordinary mode.
   */
  mode: number | null;
  /**
   * Whose it is; `None` for wild deposits and wildlife. This may change, as when it is captured.
   */
  owner: PlayerId | null;
  /**
   * The centre of its footprint.
   */
  position: Point;
  /**
   * The share of the work on a building site that is done, from 0 to 1.
   */
  progress?: number;
  /**
   * Whether it is a building site, which blocks and can be hit but does nothing yet.
   */
  unfinished: boolean;
  /**
   * How far it moved in the last tick, where movement is continuous.
   */
  velocity: Point;
}
/**
 * An action in progress.
 */
export interface Activity {
  /**
   * What is being done.
   */
  action: Action;
  /**
   * The first tick that shows its effect, if its length is fixed.
   */
  ends: number | null;
  /**
   * The tick at which it began.
   */
  started: number;
}
/**
 * A task for one unit, which stands until it is done, fails or is replaced.
 */
export interface Order {
  /**
   * What is to be done.
   */
  task: Task;
  /**
   * Who is to do it.
   */
  unit: UnitId;
}
/**
 * A whole plan. It is stored as TOML or JSON.
 */
export interface Orders {
  /**
   * What changes if the enemy is found somewhere. For each group, the first that applies is used.
   */
  contingencies?: Contingency[];
  /**
   * The fight that they were drawn for. The map table sets it up again; nothing else heeds it.
   */
  forces?: Forces | null;
  /**
   * The groups, at most 64.
   */
  groups: Group[];
  /**
   * What the plan as a whole is for.
   */
  purpose?: string;
  /**
   * Where the groups start that do not say.
   */
  start?: Point | null;
  /**
   * The version of the format.
   */
  version: number;
}
/**
 * "If the enemy holds this point, that group does this instead."
 */
export interface Contingency {
  /**
   * The axis to take instead.
   */
  axis?: Point[] | null;
  /**
   * The group that it applies to.
   */
  group: string;
  /**
   * The point. It is held if a known enemy can hit it, or stands `within` so many cells of it.
   */
  if_held: Point;
  /**
   * The objective to go for instead.
   */
  objective?: Point | null;
  /**
   * The task to do instead.
   */
  task?: GroupTask | null;
  /**
   * The default is the range of the force's weapons.
   */
  within?: number | null;
}
/**
 * Both sides of a fight at the map table.
 */
export interface Forces {
  /**
   * Where he is.
   */
  enemies: EnemyPost[];
  /**
   * The arena's name for the kind of every unit.
   */
  kind: string;
  /**
   * The built-in player that leads the enemy. Without one he holds his posts.
   */
  opponent?: string | null;
}
/**
 * Some enemies at one spot.
 */
export interface EnemyPost {
  /**
   * Where.
   */
  at: Point;
  /**
   * How many.
   */
  units: number;
}
/**
 * Some units with one task.
 */
export interface Group {
  /**
   * Where it starts, if not at the orders' `start`.
   */
  at?: Point | null;
  /**
   * A rough sketch of the way to go. It may clip walls. Without one the group takes the shortest way.
   */
  axis?: Point[];
  /**
   * When its last unit is to be in position.
   */
  in_position_at?: number | null;
  /**
   * Which they are, by the game's ids. Without them the AI takes the nearest that it can spare.
   */
  members?: number[];
  /**
   * A name that is not blank and that no other group has, whatever the letter case.
   */
  name: string;
  /**
   * Where. A group that `supports` another may leave it out, and takes that group's.
   */
  objective?: Point | null;
  /**
   * What its task is for.
   */
  purpose?: string;
  /**
   * Its speed in cells to a unit of time, if not that of the force.
   */
  speed?: number | null;
  /**
   * The group that it helps. With no timing of its own, it is in position together with that one.
   */
  supports?: string | null;
  /**
   * What it is to do.
   */
  task: GroupTask;
  /**
   * How many units it has.
   */
  units: number;
  /**
   * A group to be in position together with.
   */
  with?: string | null;
}
/**
 * A 4-connected piece of passable ground. Each passable cell is in exactly one.
 */
export interface Place {
  /**
   * The number of its cells.
   */
  area: number;
  /**
   * The least rectangle that holds it.
   */
  bounds: Rect;
  /**
   * One of its cells: the most open of a region, and the middle of a corridor.
   */
  centre: Cell;
  /**
   * Its chokepoints, in order of id.
   */
  chokepoints: ChokepointId[];
  /**
   * The clearance at `centre`.
   */
  clearance: number;
  /**
   * Two places can be walked between exactly if they have the same number here. Edits renumber them.
   */
  component: number;
  /**
   * The mean height of its cells, if the map has heights.
   */
  height: number | null;
  /**
   * Its name.
   */
  id: PlaceId;
  /**
   * Region or corridor.
   */
  kind: PlaceKind;
  /**
   * The other places that a chokepoint leads to, in order of id.
   */
  neighbours: PlaceId[];
  /**
   * Whether it is small and leads nowhere, so that a summary should leave it out.
   */
  scrap: boolean;
  /**
   * Whether one of its cells shares an edge with an unknown one, so that it may grow.
   */
  touches_unknown: boolean;
}
/**
 * What the AI makes of some rules. It prints as a report.
 */
export interface Review {
  /**
   * A doctrine's unit of time, in ticks.
   */
  beat: number;
  /**
   * The quickest way found to a first army, or else to twice the workers.
   */
  build_order: BuildOrder | null;
  /**
   * The start that all the rest is worked out from.
   */
  have: { [k: string]: number };
  /**
   * In the order of the rules.
   */
  kinds: Appraisal[];
  /**
   * A doctrine's longer unit of length, in cells.
   */
  span: number;
  /**
   * In the order of the rules.
   */
  upgrades: Appraisal[];
  /**
   * What is odd about the game as a whole.
   */
  warnings: string[];
}
/**
 * A `BuildOrder` in names. It prints as a player would read it.
 */
export interface BuildOrder {
  /**
   * The tick at which it is finished.
   */
  makespan: number;
  /**
   * The names of the resources, in the order of a shift's gatherers.
   */
  resources: string[];
  /**
   * How many gather what.
   */
  shifts: Shift[];
  /**
   * In order of their start.
   */
  steps: Purchase[];
  /**
   * As in the rules.
   */
  ticks_per_second: number | null;
  /**
   * What the army is worth, if that was the goal.
   */
  worth: number | null;
}
/**
 * How the gatherers are shared out from a tick until the next shift.
 */
export interface Shift {
  /**
   * How many gather each resource, on average. A gatherer of a slower kind counts for less than one.
   */
  gatherers: number[];
  /**
   * When it begins.
   */
  start: number;
}
/**
 * A `Step` in names.
 */
export interface Purchase {
  /**
   * For a depot, the kind of deposit that it is put beside.
   */
  beside: string | null;
  /**
   * What makes it.
   */
  by: string;
  /**
   * How many are in the batch.
   */
  count: number;
  /**
   * The tick from which it counts.
   */
  end: number;
  /**
   * What is made.
   */
  make: string;
  /**
   * How many of those work on it.
   */
  makers: number;
  /**
   * The room in use before it.
   */
  population: number;
  /**
   * The tick at which it is paid for.
   */
  start: number;
}
/**
 * What the AI makes of one kind or upgrade.
 */
export interface Appraisal {
  /**
   * What must be made first, in order.
   */
  after: string[];
  /**
   * The soldiers that it beats at equal cost in the open, each with how many times as many it would take to match it.
   */
  beats: [string, number][];
  /**
   * The kinds that make it.
   */
  made_by: string[];
  /**
   * As in the rules.
   */
  name: string;
  /**
   * Why the AI will not make it, if it will not.
   */
  never: string | null;
  /**
   * What it is for.
   */
  roles: Role[];
}
/**
 * What a player knows before the first tick.
 */
export interface Start {
  /**
   * Enemies and deposits that the engine discloses before the game, though fog may hide them in play.
   */
  disclosed: Unit[];
  /**
   * The map, as far as it is known.
   */
  ground: GroundGrid;
  /**
   * The side that this player plays.
   */
  player: PlayerId;
  /**
   * The rules of the game.
   */
  rules: Rules;
  /**
   * What the engine, or the driver in front of it, does by itself.
   */
  skills?: Skills;
  /**
   * Each player's team.
   */
  teams: TeamId[];
}
/**
 * One value for each cell of a rectangle whose top left cell is (0, 0).
 */
export interface GroundGrid {
  height: number;
  values: Ground[];
  width: number;
}
/**
 * Everything about a game that is the same on every map.
 */
export interface Rules {
  /**
   * What wins the game.
   */
  aim: Aim;
  /**
   * What armour does to damage.
   */
  armour_rule?: ArmourRule;
  /**
   * Names of the classes that kinds belong to, such as cavalry.
   */
  classes?: string[];
  /**
   * Names of the damage types. Damage and armour list amounts in this order. With none there is one type.
   */
  damage_types?: string[];
  /**
   * Whether a player sees only what its team's units see.
   */
  fog: boolean;
  /**
   * Whether a walker is blocked only by enemies and by what never moves. It walks through friends and wildlife,
   * they are moved off a new building site, and friends left standing on each other drift apart.
   */
  friends_pass?: boolean;
  /**
   * Every kind of unit, building and deposit.
   */
  kinds: Kind[];
  /**
   * In a game on cells, whether one of two units that step for the same cell on one tick gets it. If not, both wait.
   */
  one_wins_a_cell?: boolean;
  /**
   * The most room that a player can have, whatever `Kind::housing` it owns.
   */
  population_cap?: number | null;
  /**
   * Names of the resources. Costs and stocks list amounts in this order.
   */
  resources: string[];
  /**
   * The sorts of ground that are neither open nor wall, such as marsh or water.
   */
  terrains?: Terrain[];
  /**
   * Ticks in a second of play at the ordinary speed.
   */
  ticks_per_second?: number | null;
  /**
   * The tick at which the game ends, if the engine says.
   */
  time_limit: number | null;
  /**
   * Everything that can be researched.
   */
  upgrades: Upgrade[];
  /**
   * Whether a wall stops shots.
   */
  walls_block_fire: boolean;
  /**
   * Whether a wall hides what is behind it.
   */
  walls_block_sight: boolean;
}
/**
 * One kind of unit, building or deposit.
 */
export interface Kind {
  /**
   * Its armour against each damage type. Amounts left out are 0.
   */
  armour?: number[];
  /**
   * How many times as long several take to train together. Without it, they are trained one by one.
   */
  batch?: Scaling | null;
  /**
   * Ticks to make one.
   */
  build_time: number;
  /**
   * How hard it is to capture. Without them it cannot be.
   */
  capture_points?: CapturePoints | null;
  /**
   * How it takes capture points from enemies.
   */
  capturing?: Ability | null;
  /**
   * The classes that it belongs to.
   */
  classes?: ClassId[];
  /**
   * The amount of each resource that making one takes. Amounts left out are 0.
   */
  cost: number[];
  /**
   * How many times as fast several builders put one up. Without it, one builder works on a site.
   */
  crew?: Scaling | null;
  /**
   * What it yields, if it is a deposit. One that moves is game, which gatherers kill first.
   */
  deposit: Deposit | null;
  /**
   * Whether gatherers unload here.
   */
  depot: boolean;
  /**
   * The only resources that this depot takes. With none it takes all.
   */
  depot_for?: number[];
  /**
   * The ground that one covers.
   */
  footprint: Footprint;
  /**
   * Whom it shelters or carries.
   */
  garrison?: Garrison | null;
  /**
   * How it gathers, if it can.
   */
  gathering: Gathering | null;
  /**
   * How it gives hit points back to friends that move.
   */
  healing?: Ability | null;
  /**
   * Hit points when new.
   */
  hit_points: number;
  /**
   * The room that a finished one gives.
   */
  housing?: number;
  /**
   * The amount of each resource that a finished one earns a tick, with no gatherer.
   */
  income?: number[];
  /**
   * How many a player may have.
   */
  limit?: Limit | null;
  /**
   * The kinds that can make one. A maker that moves builds it on a site; any other trains it.
   */
  made_by: KindId[];
  /**
   * What becomes of the unit that makes one.
   */
  maker?: MakerFate;
  /**
   * The modes it can switch to from its ordinary one.
   */
  modes: Mode[];
  /**
   * Where it can go, and how fast.
   */
  movement?: Movement;
  /**
   * For people only.
   */
  name: string;
  /**
   * The kinds that the player must own first.
   */
  needs: KindId[];
  /**
   * Weapons that it has in every mode, beside `Kind::weapon`. It uses the best one for its target.
   */
  other_weapons?: Weapon[];
  /**
   * The room that one takes up, from when its making begins.
   */
  population?: number;
  /**
   * How many units can wait, paid for, behind the one that this maker is training.
   */
  queue?: number;
  /**
   * How near it must be to gather, unload, build, repair or enter, in cells.
   */
  reach: number;
  /**
   * Hit points that it regains a tick by itself.
   */
  regeneration?: number;
  /**
   * Who can mend one, and at what cost.
   */
  repair?: Repair | null;
  /**
   * What else must hold before one is begun, beside `Kind::needs`.
   */
  requires?: Need[];
  /**
   * How many more come with each one that is paid for, as when an egg hatches twins.
   */
  siblings?: number;
  /**
   * How far it sees, in cells.
   */
  sight: number;
  /**
   * Where one may be built.
   */
  site?: Site;
  /**
   * Cells a tick; 0 for what never moves.
   */
  speed: number;
  /**
   * How far from its centre a finished one claims ground for its owner, in cells.
   */
  territory?: number;
  /**
   * Whether units walk over it, as over a field. Nothing can be built on it even so.
   */
  walkable?: boolean;
  /**
   * Its weapon in its ordinary mode.
   */
  weapon: Weapon | null;
}
/**
 * How something grows with the number that take part: `n` count as `n` to the power of `exponent`.
 */
export interface Scaling {
  /**
   * From 0, where any number count as one, to 1, where each counts in full.
   */
  exponent: number;
  /**
   * The most that can take part.
   */
  most: number;
}
/**
 * What must be taken from a unit for it to change hands.
 */
export interface CapturePoints {
  /**
   * How many it loses a tick while no anchor of its owner's claims its ground. It then goes to
   * whoever has one there, or to nobody.
   */
  decay?: number;
  /**
   * How many more it regains a tick for each unit inside.
   */
  garrison_regeneration: number;
  /**
   * How many it has.
   */
  points: number;
  /**
   * How many it regains a tick.
   */
  regeneration: number;
  /**
   * How many times as fast they are taken when it is all but destroyed.
   */
  wounded: number;
}
/**
 * Steady work on another unit: healing or capturing.
 */
export interface Ability {
  /**
   * The greatest gap to the target, in cells.
   */
  range: number;
  /**
   * Hit points or capture points a tick.
   */
  rate: number;
  /**
   * The only classes that it works on. With none it works on all.
   */
  targets: ClassId[];
}
/**
 * What a deposit yields. One with an owner yields only to that player.
 */
export interface Deposit {
  /**
   * What one holds when it is built. Without it, a built one never runs out.
   */
  amount?: number | null;
  /**
   * The share by which each further gatherer adds less than the one before, from 0 to 1.
   */
  crowding?: number;
  /**
   * Whether the engine fills its slots with gatherers as soon as it is built, and keeps them there.
   */
  keeps_gatherers?: boolean;
  /**
   * An index into `Rules::resources`.
   */
  resource: number;
  /**
   * How many gatherers can work it at once.
   */
  slots: number;
}
/**
 * Room for units inside a building or a transport, where nothing can hit them.
 */
export interface Garrison {
  /**
   * The only classes that may enter. With none, all that move may.
   */
  admits: ClassId[];
  /**
   * How many units fit.
   */
  capacity: number;
  /**
   * What each gunner inside adds to the host's damage, as a share of what the host does alone.
   */
  firepower: number;
  /**
   * The only classes that count as gunners. With none, all do.
   */
  gunners: ClassId[];
  /**
   * Hit points that each unit inside regains a tick.
   */
  healing: number;
}
/**
 * How a unit gathers.
 */
export interface Gathering {
  /**
   * The amount it carries on one trip.
   */
  load: number;
  /**
   * Ticks to fill a load at any deposit, unless there are `Gathering::rates`.
   */
  load_time: number;
  /**
   * How fast it works each kind of deposit. If any are listed, it can work no other.
   */
  rates?: GatherRate[];
  /**
   * Whether what it gathers joins the stock at once, with no trip to a depot.
   */
  straight_to_stock?: boolean;
  /**
   * Ticks at a depot to hand a load in.
   */
  unload_time: number;
}
/**
 * How fast a gatherer works one kind of deposit.
 */
export interface GatherRate {
  /**
   * The deposit's kind.
   */
  deposit: KindId;
  /**
   * The amount a tick.
   */
  rate: number;
}
/**
 * How many of something a player may have, those being made included.
 */
export interface Limit {
  /**
   * The class that shares the limit. Without it, the kind alone counts.
   */
  class: ClassId | null;
  /**
   * The kind for each of which, finished or not, the player may have that many.
   */
  for_each?: KindId | null;
  /**
   * The greatest number.
   */
  most: number;
}
/**
 * Another way for a unit to move and fight, such as dug in.
 */
export interface Mode {
  /**
   * For people only.
   */
  name: string;
  /**
   * The kinds that the player must own to switch in.
   */
  needs: KindId[];
  /**
   * Cells a tick.
   */
  speed: number;
  /**
   * Ticks to switch in or out, during which it neither moves nor fires.
   */
  switch_time: number;
  /**
   * Its weapon in this mode.
   */
  weapon: Weapon | null;
}
/**
 * How a unit does damage.
 */
export interface Weapon {
  /**
   * More damage against some classes.
   */
  bonuses?: Bonus[];
  /**
   * Ticks from one shot to the next.
   */
  cooldown: number;
  /**
   * The fixed damage of each type that a shot does, on top of its roll.
   */
  damage?: number[];
  /**
   * Ticks from starting a shot until it lands.
   */
  delay: number;
  /**
   * The most that a shot rolls.
   */
  max_damage: number;
  /**
   * The least that a shot rolls, in hit points. The roll is of the first damage type.
   */
  min_damage: number;
  /**
   * The least gap to a target, in cells.
   */
  min_range: number;
  /**
   * The share of shots that do nothing, from 0 to 1.
   */
  miss_chance?: number;
  /**
   * The greatest gap to a target, in cells.
   */
  range: number;
  /**
   * Classes that it cannot hit, such as fliers.
   */
  spares?: ClassId[];
  /**
   * The radius in cells around the point of impact in which friend and foe are hit; 0 for none.
   */
  splash: number;
  /**
   * The only classes that it can hit. With none it can hit all.
   */
  targets?: ClassId[];
}
/**
 * More damage against one class. It counts after armour.
 */
export interface Bonus {
  /**
   * Hit points added after that.
   */
  add: number;
  /**
   * Whom it counts against.
   */
  against: ClassId;
  /**
   * What the damage is multiplied by.
   */
  times: number;
}
/**
 * How a kind's movement differs from an ordinary walker's.
 */
export interface Movement {
  /**
   * Whether it passes over all ground, buildings and walkers at full speed.
   */
  flies: boolean;
  /**
   * Its own speeds on some ground. A ship has 0 on open ground and 1 on water.
   */
  speeds: GroundSpeed[];
}
/**
 * The share of its speed that a kind keeps on one sort of ground.
 */
export interface GroundSpeed {
  /**
   * Where.
   */
  ground: Ground;
  /**
   * The share; 0 bars it.
   */
  speed: number;
}
/**
 * How a damaged unit is mended. Several menders add up as its `Kind::crew` says.
 */
export interface Repair {
  /**
   * The kinds that can mend it.
   */
  by: KindId[];
  /**
   * The amount of each resource that restoring them all takes.
   */
  cost: number[];
  /**
   * Ticks for one mender to restore all its hit points.
   */
  time: number;
}
/**
 * Where a kind may be built. Its footprint must also be clear of all else that never moves.
 */
export interface Site {
  /**
   * It must be at least this gap from all of these kinds that are its builder's or nobody's.
   */
  apart: Spacing | null;
  /**
   * It must be within this gap of one of these kinds that is finished, and is its builder's or nobody's.
   */
  beside: Spacing | null;
  /**
   * The only ground that it stands on. With none, any that is buildable.
   */
  ground: Ground[];
  /**
   * It must be centred on one of these kinds, as a refinery is on a geyser.
   */
  on: KindId[];
  /**
   * Whose ground its centre may be on.
   */
  territory: Territory;
}
/**
 * A gap to some kinds.
 */
export interface Spacing {
  /**
   * In cells, between footprints.
   */
  gap: number;
  /**
   * To which kinds.
   */
  kinds: KindId[];
}
/**
 * A sort of ground that is neither open nor wall.
 */
export interface Terrain {
  /**
   * Whether ordinary buildings can stand here.
   */
  buildable: boolean;
  /**
   * For people only.
   */
  name: string;
  /**
   * The share of its speed that a unit keeps here, unless its `Movement` says otherwise. 0 bars it.
   */
  speed: number;
}
/**
 * Research that lasts for the rest of the game. One that changes nothing can still be needed, as a phase is.
 */
export interface Upgrade {
  /**
   * Other kinds that can research it.
   */
  also_researched_by?: KindId[];
  /**
   * The kinds that get its `damage` and `range`.
   */
  applies_to: KindId[];
  /**
   * What it does to other numbers.
   */
  changes?: Change[];
  /**
   * The amount of each resource that it takes.
   */
  cost: number[];
  /**
   * Hit points added to what each shot rolls.
   */
  damage: number;
  /**
   * For people only.
   */
  name: string;
  /**
   * The upgrades that must be done first.
   */
  needs: UpgradeId[];
  /**
   * Cells added to the greatest range.
   */
  range: number;
  /**
   * What else must hold first.
   */
  requires?: Need[];
  /**
   * Ticks to research it.
   */
  research_time: number;
  /**
   * The kind that researches it.
   */
  researched_by: KindId;
}
/**
 * A change to one number of some kinds. A number is multiplied by every `times`, and then gets every `add`, so the
 * order of research does not matter.
 */
export interface Change {
  /**
   * What is added.
   */
  add: number;
  /**
   * The classes that it changes, beside those kinds.
   */
  classes: ClassId[];
  /**
   * The kinds that it changes.
   */
  kinds: KindId[];
  /**
   * Where the number is one of a list, the indexes to change, as `Stat` says. With none, all.
   */
  only: number[];
  /**
   * Which number.
   */
  stat: Stat;
  /**
   * What it is multiplied by.
   */
  times: number;
}
/**
 * What units do without being told, so that a player counts on no skill that it will not get.
 */
export interface Skills {
  /**
   * Idle ones go after enemies that they see.
   */
  chases: boolean;
  /**
   * Gatherers move on to a like deposit nearby when theirs is spent or full, under the same order.
   */
  finds_next_deposit: boolean;
  /**
   * They find their own way round walls and buildings. If not, a route must give every turn.
   */
  finds_paths: boolean;
  /**
   * They share targets so as to kill one at a time.
   */
  focuses_fire: boolean;
  /**
   * Healers tend the wounded near them.
   */
  heals: boolean;
  /**
   * They wait or slow down to keep a route's `arrive_at`.
   */
  keeps_time: boolean;
  /**
   * They step back between shots from enemies that they outrange.
   */
  kites: boolean;
  /**
   * They fire at enemies in range.
   */
  picks_targets: boolean;
}
