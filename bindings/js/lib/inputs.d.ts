// Generated from the JSON Schemas by tools/schema/update.sh.

/**
 * One change to a map.
 */
export type Edit =
  | { block: Shape }
  | { free: Shape }
  | {
      /**
       * @minItems 2
       * @maxItems 2
       */
      paint: [Shape, string];
    }
  | { hide: Shape }
  | { uncover: Shape }
  | { reveal: [Cell, boolean][] }
  | { add_object: MapObject }
  | { remove_object: ObjectId };
/**
 * A set of cells. Those off the map are ignored.
 */
export type Shape = { cells: Cell[] } | { rect: Rect } | { polygon: Point[][] };
/**
 * One square of a grid. It may lie off the grid.
 *
 * @minItems 2
 * @maxItems 2
 */
export type Cell = [number, number];
/**
 * A rectangle of cells. It is empty if either side is not positive.
 *
 * @minItems 4
 * @maxItems 4
 */
export type Rect = [number, number, number, number];
/**
 * A position or a displacement, in cells.
 *
 * @minItems 2
 * @maxItems 2
 */
export type Point = [number, number];
/**
 * What an object is for.
 */
export type ObjectKind = "resource" | "blocker" | "start";
/**
 * Names an object of a map. Objects count from 0 in the order they were added; an id is never reused.
 */
export type ObjectId = number;
/**
 * One instruction, for `General::instruct`. As JSON: `{"do": "hold", "at": [40, 12]}`.
 */
export type Instruction =
  | {
      do: "reserve_units";
      /**
       * Units or buildings.
       */
      units: UnitId[];
    }
  | {
      do: "release_units";
      /**
       * Any that were not reserved are passed over.
       */
      units: UnitId[];
    }
  | {
      /**
       * By resource. Those left out are 0.
       */
      amounts: number[];
      do: "reserve_stock";
    }
  | {
      do: "goal";
      /**
       * How many of each kind to own in all.
       */
      units?: [KindId, number][];
      /**
       * What to research.
       */
      upgrades?: UpgradeId[];
    }
  | {
      do: "forbid_kinds";
      /**
       * Units or buildings.
       */
      kinds: KindId[];
    }
  | {
      do: "allow_kinds";
      /**
       * Any that were not forbidden are passed over.
       */
      kinds: KindId[];
    }
  | {
      /**
       * Its centre.
       */
      at: Point;
      do: "forbid_area";
      /**
       * In cells.
       */
      radius: number;
    }
  | {
      /**
       * The point.
       */
      at: Point;
      do: "allow_area";
    }
  | {
      /**
       * The place.
       */
      at: Point;
      /**
       * The tick by which to be there. It leaves as late as it can, with what it has by then.
       */
      by?: number | null;
      do: "attack";
      /**
       * How many to send. Without it, all that are free.
       */
      units?: number | null;
    }
  | {
      /**
       * The place.
       */
      at: Point;
      do: "hold";
      /**
       * How many to keep there. Without it, all that are free, and all that come later.
       */
      units?: number | null;
    }
  | {
      /**
       * The place that they were given. Without it, all of them.
       */
      at?: Point | null;
      do: "call_off";
    }
  | {
      do: "difficulty";
      /**
       * One of `Doctrine::built_in_names`.
       */
      level: string;
    }
  | {
      do: "run";
      /**
       * Which.
       */
      scope: Scope;
    };
/**
 * Names one unit, building or deposit for a whole game. Never reused, so a stale id finds nothing.
 * It stays the same when the unit changes kind or owner.
 */
export type UnitId = number;
/**
 * An index into `Rules::kinds`.
 */
export type KindId = number;
/**
 * An index into `Rules::upgrades`.
 */
export type UpgradeId = number;
/**
 * Which of its side's affairs the AI runs.
 */
export type Scope = "all" | "economy" | "army";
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
      at?: Point | null;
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
      mode?: number | null;
    };
/**
 * What a group does about its objective.
 */
export type GroupTask = "seize" | "hold" | "screen" | "support" | "ambush" | "feint" | "withdraw";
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
 * What a program gives to the library.
 */
export interface Inputs {
  doctrine: Doctrine;
  edit: Edit;
  enemy: Enemy;
  instruction: Instruction;
  observation: Observation;
  opening: Opening;
  orders: Orders;
  question: Question;
  start: Start;
}
/**
 * How a `General` thinks: a personality, a difficulty level or an experiment.
 *
 * A file names only the settings that differ from the default.
 */
export interface Doctrine {
  army?: ArmySettings;
  attack?: AttackSettings;
  building?: BuildingSettings;
  defence?: DefenceSettings;
  desires?: DesireSettings;
  economy?: EconomySettings;
  forecast?: ForecastSettings;
  formation?: FormationSettings;
  gathering?: GatheringSettings;
  /**
   * Off: the army goes as one, and does not wait to arrive together.
   */
  massing?: boolean;
  /**
   * Off: no goals but those that the general is given. It still gathers and defends.
   */
  motivations?: boolean;
  opening?: OpeningSettings;
  /**
   * Off: a greedy build order.
   */
  planner?: boolean;
  posts?: PostSettings;
  raids?: RaidSettings;
  scouting?: ScoutingSettings;
  skirmish?: SkirmishSettings;
  supervision?: SupervisionSettings;
  /**
   * Off: what fails is tried again, and nothing is rethought.
   */
  supervisor?: boolean;
  /**
   * Off: shortest paths, and no use of chokepoints or cover.
   */
  terrain?: boolean;
  /**
   * The version of the format.
   */
  version?: number;
}
/**
 * `[army]`: the odds and the patience of every commander.
 */
export interface ArmySettings {
  /**
   * An enemy this short a walk from a building is a threat.
   */
  alarm_beats?: number;
  /**
   * The forecast odds at which an attack becomes a goal.
   */
  attack_odds?: number;
  /**
   * The fewest units that attack an enemy hidden by fog, while the army still grows.
   */
  blind_attack_units?: number;
  /**
   * How long it takes to do so.
   */
  fallback_beats?: number;
  /**
   * The share of the time limit for which such an army waits for better odds, unless it holds a funnel.
   */
  fixed_army_patience_share?: number;
  /**
   * The same, for an army that has no means to grow.
   */
  fixed_army_push_share?: number;
  /**
   * The share of our buildings that a reserve with no clear edge leaves uncovered, to stand at a funnel.
   */
  forfeit_share?: number;
  /**
   * The longest that a squad spends forming a line.
   */
  forming_beats?: number;
  /**
   * How long a commander that is too weak waits for help.
   */
  help_beats?: number;
  /**
   * The share of the time limit after which the army attacks whatever the odds.
   */
  last_push_share?: number;
  /**
   * How far a unit in a line may leave its post to fight, as a share of the squad's reach.
   */
  leash_share?: number;
  /**
   * The cells by which a unit would rather stand back than walk one cell further along the line.
   */
  line_depth?: number;
  /**
   * A line on cramped ground falls back when the enemy's fire is this many times its own.
   */
  outgunned_ratio?: number;
  /**
   * How long an army that no longer grows waits for better odds, unless it holds a funnel.
   */
  patience_beats?: number;
  /**
   * The time between two rounds of decisions.
   */
  reaction_beats?: number;
  /**
   * The odds at which a squad goes straight in, and does not stop to form a line.
   */
  rout_odds?: number;
  /**
   * The odds at which defenders go out to meet a threat, and do not wait for it.
   */
  sally_odds?: number;
  /**
   * The fewest gatherers from which one can be spared to scout.
   */
  scout_from_gatherers?: number;
  /**
   * The room left between units that face splash, as a share of its radius.
   */
  splash_spacing?: number;
  /**
   * The odds that will do once patience has run out.
   */
  stalemate_odds?: number;
  /**
   * How long the odds must stay that bad.
   */
  withdraw_beats?: number;
  /**
   * The odds in a fight below which a squad turns back.
   */
  withdraw_odds?: number;
}
/**
 * `[attack]`: when, what and by which way to attack.
 */
export interface AttackSettings {
  /**
   * This far from home, an enemy whose place is unknown may be anywhere.
   */
  abroad_spans?: number;
  /**
   * `blind_attack_units` is no more than this share of the cap.
   */
  blind_cap_share?: number;
  /**
   * A soldier at a building may be drawn off by enemies this near it.
   */
  bystander_spans?: number;
  /**
   * How many are sent to capture a building for each place beside it.
   */
  captor_ratio?: number;
  /**
   * Another way is taken if it is this many times better.
   */
  detour_ratio?: number;
  /**
   * A fort that would fall with the enemy's anchor is a target only if it is as handy as this walk.
   */
  diversion_beats?: number;
  /**
   * With no time limit, an army that has not grown for this long attacks whatever the odds.
   */
  endless_patience_beats?: number;
  /**
   * One who would do a fort less than this share of a siege engine's harm escorts the engine.
   */
  escort_share?: number;
  /**
   * A fight lasts as long as this walk, in which help can come.
   */
  fight_spans?: number;
  /**
   * How long a full army still waits for better odds, or for the enemy to come under our guns.
   */
  full_patience_beats?: number;
  /**
   * The share of the population cap from which the army is full.
   */
  full_share?: number;
  /**
   * How long past the hour the others wait for a late column.
   */
  grace_beats?: number;
  /**
   * What each group but the strongest counts for if it would have to come to help.
   */
  helper_share?: number;
  /**
   * What has begun goes on while its odds are this share of those that it needed.
   */
  hysteresis_share?: number;
  /**
   * A group worth this share of an army that cannot grow keeps it waiting in line.
   */
  invader_share?: number;
  /**
   * How much better the odds must be for shooters who cannot be replaced.
   */
  irreplaceable_share?: number;
  /**
   * What a building that the enemy can do without is worth as a target.
   */
  lesser_target_share?: number;
  /**
   * How much better for soldiers who could gather instead.
   */
  lost_work_share?: number;
  /**
   * A force splits only against a group that is this share of all the enemy known.
   */
  main_body_share?: number;
  /**
   * How many times as long a march is allowed as it takes on paper.
   */
  march_ratio?: number;
  /**
   * An enemy this near a point is there.
   */
  present_spans?: number;
  /**
   * While buildings are known, a group worth less than this share of the attackers is not chased.
   */
  quarry_share?: number;
  /**
   * What a tick spent razing counts for against a tick of marching.
   */
  razing_share?: number;
  /**
   * The least time from the end of one attack to the start of the next.
   */
  rest_beats?: number;
  /**
   * How many times as good they must be while siege engines are coming.
   */
  siege_wait_ratio?: number;
  /**
   * The fewest that go on an axis of their own.
   */
  smallest_column_units?: number;
  /**
   * Soldiers who could gather instead go only if they are this share of the cap.
   */
  working_cap_share?: number;
}
/**
 * `[building]`: who builds, when and where.
 */
export interface BuildingSettings {
  /**
   * A patch is no better for holding more than this many of a depot's price.
   */
  ample_return_ratio?: number;
  /**
   * A depot that costs no more than this many workers is no loss to the army.
   */
  cheap_depot_units?: number;
  /**
   * An enemy this long a walk away leaves time for a few more gatherers.
   */
  distant_beats?: number;
  /**
   * A building or upgrade is not begun more than this long before its time, since the plan may yet change.
   */
  earliest_beats?: number;
  /**
   * How much a cell nearer the enemy counts against a site, next to a cell further from where it is wanted.
   */
  exposure_weight?: number;
  /**
   * Another drop-off point must cut the walk from its patch to this share.
   */
  haul_share?: number;
  /**
   * A builder with a load, or one of very few at work, counts as this many beats further away.
   */
  load_detour_beats?: number;
  /**
   * Nothing is saved up for longer than this.
   */
  longest_wait_beats?: number;
  /**
   * What has no site at home is not planned again for this long.
   */
  no_site_beats?: number;
  /**
   * How long a building waits for a new gatherer, rather than take one of very few off work.
   */
  recruit_wait_beats?: number;
  /**
   * A patch this short a walk from a depot needs no other as a base, and none this near the enemy gets one.
   */
  served_beats?: number;
  /**
   * How long a site at which building failed is left alone.
   */
  shun_beats?: number;
  /**
   * How much a cell of the builder's walk counts, while gatherers are very few.
   */
  walk_weight?: number;
}
/**
 * `[defence]`: meeting raiders, sheltering from them, and fortifying.
 */
export interface DefenceSettings {
  /**
   * How near the raiders a unit must be to count as at hand.
   */
  at_hand_spans?: number;
  /**
   * The share of `militia_least_odds` at which workers fight raiders who are faster than they are.
   */
  caught_share?: number;
  /**
   * The share of the usual odds at which those who cannot get away fight on.
   */
  cornered_share?: number;
  /**
   * Else they run when raiders are this far from having them in range.
   */
  danger_spans?: number;
  /**
   * The door in a wall, against our widest unit.
   */
  door_ratio?: number;
  /**
   * The level of `fortify` when the enemy's army equals ours and one more tower.
   */
  even_fortify_level?: number;
  /**
   * The share of `alarm_beats` for gatherers alone, and again for a group that is not coming on.
   */
  faint_warning_share?: number;
  /**
   * A garrison leaves a building that has this share of its hit points or capture points left.
   */
  falling_share?: number;
  /**
   * Raiders out of sight are feared until they could have walked this far.
   */
  fear_spans?: number;
  /**
   * A gatherer with less than this share of the raiders' speed runs only for a building.
   */
  flight_share?: number;
  /**
   * How far from home a chokepoint is fortified.
   */
  gate_spans?: number;
  /**
   * What a cell nearer to the reserve is worth to one who runs, against a cell from the raiders.
   */
  help_weight?: number;
  /**
   * Stock that would pay for this many is spare for one more.
   */
  idle_tower_units?: number;
  /**
   * Raiders who would end the game within this time are fought at any odds.
   */
  last_stand_beats?: number;
  /**
   * Workers turn out against those at this share of `militia_least_odds`.
   */
  last_stand_share?: number;
  /**
   * The warning is never shorter than this walk.
   */
  least_warning_bodies?: number;
  /**
   * The odds that all the workers at hand must give for any to be called against soldiers.
   */
  militia_least_odds?: number;
  /**
   * The odds that the militia is made up to. Each worker in it stops earning.
   */
  militia_odds?: number;
  /**
   * The most towers that are built unasked.
   */
  most_towers?: number;
  /**
   * The odds that a picket, or a call on soldiers at work, is made up to.
   */
  picket_odds?: number;
  /**
   * The largest share of the reserve that goes as one picket.
   */
  picket_share?: number;
  /**
   * How many times as far from our buildings they follow raiders as they turn out against them.
   */
  pursuit_ratio?: number;
  /**
   * Gatherers work on beside raiders against whom the soldiers there have these odds.
   */
  safe_odds?: number;
  /**
   * And until they are this far.
   */
  safe_spans?: number;
  /**
   * Below these odds a reserve that can grow keeps out of the raiders' way.
   */
  shelter_odds?: number;
  /**
   * The share of `sally_odds` that will do against raiders who are doing harm.
   */
  stake_share?: number;
  /**
   * Buildings this near a threatened one are at stake.
   */
  stake_spans?: number;
  /**
   * What a tower counts for against soldiers of its price.
   */
  tower_worth_ratio?: number;
  /**
   * Raiders may be the head of an army, so this share of the enemy whose place is unknown counts with them.
   */
  vanguard_share?: number;
  /**
   * A stake is vital from this share of the buildings that we must keep.
   */
  vital_share?: number;
  /**
   * What workers at hand count for in the danger from soldiers.
   */
  worker_share?: number;
}
/**
 * `[desires]`: a weight scales a desire: 0 silences it and 1 is usual.
 */
export interface DesireSettings {
  /**
   * What is added to `defend` at once when raiders outmatch the defenders.
   */
  alarm_jolt?: number;
  /**
   * Attacks and raids.
   */
  attack?: number;
  /**
   * More gatherers.
   */
  butter?: number;
  /**
   * What is taken off `butter` when the enemy's army leads ours by the worth of all our gatherers.
   */
  danger_weight?: number;
  /**
   * Defenders at once.
   */
  defend?: number;
  /**
   * The level below which the goal is dropped.
   */
  drop_level?: number;
  /**
   * That of `attack` when the odds are just good enough.
   */
  even_attack_level?: number;
  /**
   * The level of `defend` when the odds against raiders are even.
   */
  even_defence_level?: number;
  /**
   * That of `research` when an upgrade would add its own cost to the army.
   */
  even_research_level?: number;
  /**
   * A new base.
   */
  expand?: number;
  /**
   * News of the map.
   */
  explore?: number;
  /**
   * Towers and walls.
   */
  fortify?: number;
  /**
   * The share of those that are worth having from which the plan alone decides on more.
   */
  grown_share?: number;
  /**
   * The level of `butter` while several more gatherers are worth having.
   */
  growth_level?: number;
  /**
   * A larger army.
   */
  guns?: number;
  /**
   * What is added to `guns` when a commander asks for more units.
   */
  help_jolt?: number;
  /**
   * The level at which a desire becomes a goal.
   */
  raise_level?: number;
  /**
   * How often the levels go into the journal.
   */
  reading_beats?: number;
  /**
   * An upgrade.
   */
  research?: number;
  /**
   * How long a desire takes to follow a change in the world.
   */
  response_beats?: number;
}
/**
 * `[economy]`: what is planned, and how.
 */
export interface EconomySettings {
  /**
   * An improvement also serves the units still to come, which makes this many for each that there is.
   */
  army_growth_ratio?: number;
  /**
   * There is enough once it would raze that building in this time.
   */
  breach_beats?: number;
  /**
   * The most of it that gathers at one time, soldiers included.
   */
  crew_share?: number;
  /**
   * The share of income that the last gatherer at a deposit loses to traffic.
   */
  crowding_share?: number;
  /**
   * A deposit gets no more gatherers than would empty it in this time.
   */
  deposit_life_beats?: number;
  /**
   * A first draft trains workers for this share of its length.
   */
  draft_growth_share?: number;
  /**
   * The share of the useful gatherers that are trained.
   */
  effort?: number;
  /**
   * The horizon while defenders are wanted at once.
   */
  emergency_horizon_beats?: number;
  /**
   * A depot is built ahead of need only if our army leads theirs by this share of its cost.
   */
  expansion_guard_share?: number;
  /**
   * A large crew gets a new depot once the deposits near the old ones will be spent within this time.
   */
  expansion_notice_beats?: number;
  /**
   * A new base must have this many times its cost in deposits.
   */
  expansion_return?: number;
  /**
   * Of fewer gatherers than this, each is missed when it leaves work.
   */
  few_gatherer_units?: number;
  /**
   * What it is worth to be a tick sooner with another goal like this one, on the income that the plan leaves.
   */
  foresight?: number;
  /**
   * The most of the population cap that workers take up.
   */
  gatherer_share?: number;
  /**
   * How finely to plan: the units that one training step makes.
   */
  grain_units?: number;
  /**
   * How long the greedy order keeps to one goal.
   */
  greedy_beats?: number;
  /**
   * While more gatherers are wanted, the goal asks for this share of those that could be trained within the horizon.
   */
  growth_share?: number;
  /**
   * What a plan's units arriving a tick sooner on average is worth, against its end coming a tick sooner.
   */
  haste?: number;
  /**
   * How much it counts against a mix that it cannot hit a part of the expected enemy.
   */
  helpless_weight?: number;
  /**
   * How far ahead to plan: a goal is the army that income will buy in this time.
   */
  horizon_beats?: number;
  /**
   * What more it is worth to a unit that fires on the move.
   */
  kiting_bonus_share?: number;
  /**
   * A crew of this size pays for an army from one field, so a second is only more ground to defend until it is needed.
   */
  large_crew_units?: number;
  /**
   * Where only the end counts, a little haste still shows the gain in one of two equally long batches.
   */
  least_haste?: number;
  /**
   * If the makers of the mix leave this share of the budget unspent, others get it.
   */
  leftover_share?: number;
  /**
   * In a war, one maker is built for each this much training that the goal holds.
   */
  maker_work_beats?: number;
  /**
   * A special mode serves in only part of a unit's fights.
   */
  mode_use_share?: number;
  /**
   * A kind that takes this share of the horizon longer to get than the soonest counts as waiting for a tier.
   */
  open_share?: number;
  /**
   * How far a job or plan may fall behind before the supervisor steps in.
   */
  patience_beats?: number;
  /**
   * The ticks after which the planner gives up.
   */
  planning_ticks?: number;
  /**
   * What range is worth beyond the forecast, as a share of strength.
   */
  range_bonus_share?: number;
  /**
   * The ticks of delay to the goal that it is worth to have one of the next soldiers one tick less late.
   */
  readiness?: number;
  /**
   * The share of what is left in the mines that a goal may count on.
   */
  reserves_share?: number;
  /**
   * How often a step is tried again before the plan is.
   */
  retries?: number;
  /**
   * The share of the horizon after which the supervisor plans afresh.
   */
  review_share?: number;
  /**
   * The time over which it spreads that while an older plan goes on.
   */
  scheduling_beats?: number;
  /**
   * The most work that the scheduler spends on one plan.
   */
  scheduling_work?: number;
  /**
   * What has been seen of the enemy's army is at least this much of what is expected.
   */
  scouted_share?: number;
  /**
   * Siege is added if the army would take longer than this to raze one building.
   */
  siege_beats?: number;
  /**
   * It must raze this many times as fast for its price.
   */
  siege_ratio?: number;
  /**
   * It gets at most this share of the budget.
   */
  siege_share?: number;
  /**
   * How likely the enemy is to field a kind that is far off for us, against one that is open.
   */
  surprise_share?: number;
  /**
   * The share of their price that is set against one goal, since they also serve those that follow.
   */
  tier_price_share?: number;
  /**
   * A mix that waits for a tier or another maker must be this many times as good as one that does not.
   */
  tier_ratio?: number;
  /**
   * The share of what a soldier could gather within the horizon that counts towards its worth.
   */
  work_bonus_share?: number;
  /**
   * The planner's work units for each tick. The scheduler gets as long.
   */
  work_per_tick?: number;
}
/**
 * `[forecast]`: how a fight is foretold, and what is assumed of what cannot be seen.
 */
export interface ForecastSettings {
  /**
   * Once an army of ours has been in his home for this long, he is taken to have only the soldiers that it has seen.
   */
  census_beats?: number;
  /**
   * A group is coming on if it closes at this share of its speed.
   */
  closing_share?: number;
  /**
   * The share of a weapon's range over which ranks behind the first can fire.
   */
  depth_share?: number;
  /**
   * The share of its blows that it loses against one who backs away as fast as it follows.
   */
  evasion_share?: number;
  /**
   * Soldiers this near the wounded are taken to be in the fight.
   */
  fight_spans?: number;
  /**
   * The same where the engine focuses fire.
   */
  focused_scatter_share?: number;
  /**
   * The same for a column in a passage, since an ambush keeps near the edge of its range.
   */
  funnel_depth_share?: number;
  /**
   * What the enemy's gatherers count for while they are at work.
   */
  gatherer_share?: number;
  /**
   * The front round a block of targets, against its width and the weapon's range.
   */
  girth_ratio?: number;
  /**
   * The share of their time in which healers have someone to heal.
   */
  healing_share?: number;
  /**
   * Under fog the enemy is taken to have raised this share of what we have.
   */
  hidden_army_share?: number;
  /**
   * The share of its speed at which a unit backs away from a shorter weapon, where the engine does that.
   */
  kiting_share?: number;
  /**
   * The share of his losses that he is taken not to have made good.
   */
  lasting_loss_share?: number;
  /**
   * However well its target backs away, a unit gains at this share of its speed, since ground runs out.
   */
  least_closing_share?: number;
  /**
   * The share of the enemy's garrisons that is taken to be filled.
   */
  manned_share?: number;
  /**
   * How much our own army counts in guessing what a hidden one is made of, beside what has been seen.
   */
  mirror_share?: number;
  /**
   * Our forts make the odds at most this many times as good, since raiders kill the soldiers first and then leave.
   */
  own_fort_ratio?: number;
  /**
   * The share of the hit points of our forts that counts, since the enemy need not stay under them.
   */
  own_fort_share?: number;
  /**
   * How many times as many fit on a front where friends walk through each other.
   */
  passing_ratio?: number;
  /**
   * How many whole fights the rules count for, against those of this game.
   */
  prior_exchanges?: number;
  /**
   * The share of what our trainers could make during an attack's march that he is taken to make.
   */
  recruit_share?: number;
  /**
   * The share of the places round a building that its attackers come to fill.
   */
  ring_share?: number;
  /**
   * The share of the hit points that are gone which still fight on, in the wounded, under unfocused fire.
   */
  scatter_share?: number;
  /**
   * The same, when his home has just been seen.
   */
  scouted_army_share?: number;
  /**
   * How long a capture goes on before its pace is taken to show the garrison.
   */
  sounding_beats?: number;
  /**
   * The share of a splash that is taken to fall on enemies.
   */
  splash_fill_share?: number;
  /**
   * A building that has lost this share of its capture points is regaining them as fast as it can.
   */
  sure_captured_share?: number;
  /**
   * The share of its fire that a weapon keeps against an enemy within its least range.
   */
  too_close_share?: number;
  /**
   * And the gatherers that it has seen, with this share of ours more.
   */
  unseen_gatherer_share?: number;
}
/**
 * `[formation]`: how a squad keeps together, meets the enemy and stands in line.
 */
export interface FormationSettings {
  /**
   * It has arrived, or come up on a march, once this share of it has.
   */
  arrived_share?: number;
  /**
   * With `massing`, how far beyond those its head may go.
   */
  bound_extents?: number;
  /**
   * How long a charge goes on without a shot.
   */
  charge_beats?: number;
  /**
   * Units this near one another are one body.
   */
  cluster_spans?: number;
  /**
   * How much further a place counts as if it is round a corner.
   */
  corner_share?: number;
  /**
   * Ground is cramped if less than this share of a line's fire bears.
   */
  cramped_share?: number;
  /**
   * The radius of a crowd, against that of a disc of its members' area.
   */
  crowd_ratio?: number;
  /**
   * The most shooters that a waiting line bends round its focus.
   */
  curved_units?: number;
  /**
   * A gun stays dug in where it is when the enemy is this near.
   */
  dug_in_reaches?: number;
  /**
   * How far it falls back.
   */
  fallback_reaches?: number;
  /**
   * The least time from one fall back to the next.
   */
  fallback_rest_beats?: number;
  /**
   * The share of the enemy's fire that must be landing on a line for it to fall back.
   */
  felt_share?: number;
  /**
   * A line is formed once this share of it is in place.
   */
  formed_share?: number;
  /**
   * A squad is gathered once this share of it is at hand.
   */
  gathered_share?: number;
  /**
   * How many times more readily than others guns stand in a second rank.
   */
  gun_depth_ratio?: number;
  /**
   * How far behind a line of guns the others stand.
   */
  gun_shelter_spans?: number;
  /**
   * A line of shooters keeps its places in a fight while this share of it can take part from there.
   */
  holding_share?: number;
  /**
   * What is added to that share for a line with no shooters.
   */
  melee_holding_share?: number;
  /**
   * How far beyond its range a group is noticed.
   */
  notice_reaches?: number;
  /**
   * The share of the ground that places can be counted on to fill.
   */
  packing_share?: number;
  /**
   * How far behind the first rank healers and siege stand.
   */
  rear_ranks?: number;
  /**
   * The same for an army that grows, and so always has some on their way.
   */
  recruit_share?: number;
  /**
   * It forms this share of the enemy's reach outside that.
   */
  safety_share?: number;
  /**
   * A fight is only a skirmish while the enemy's fire is under this share of the line's.
   */
  skirmish_share?: number;
  /**
   * Fewer have nothing to gain from a line.
   */
  smallest_line_units?: number;
  /**
   * The distance from centre to centre in a line, against a unit's width.
   */
  spacing_ratio?: number;
  /**
   * It is laid again when his front has moved by this share of its distance.
   */
  stale_share?: number;
  /**
   * It is scattered if more than this share of it are shooters who are elsewhere.
   */
  straggler_share?: number;
  /**
   * Members further from its centre fight on their own account.
   */
  touch_extents?: number;
  /**
   * The same for one that is coming on.
   */
  warning_extents?: number;
  /**
   * The farthest that a line reaches to either side, beyond the room that it needs as a crowd.
   */
  wing_spans?: number;
}
/**
 * `[gathering]`: who gathers what, and where.
 */
export interface GatheringSettings {
  /**
   * What is needed this much work from now counts for a quarter of what is needed at once.
   */
  demand_beats?: number;
  /**
   * A deposit is in the field of a depot that is this short a walk away.
   */
  field_beats?: number;
  /**
   * How much a cell from home counts against a lookout, next to a cell from the prospector.
   */
  home_weight?: number;
  /**
   * More of a resource is looked for when what is known would not pay this many times for the dearest thing.
   */
  least_reserves_ratio?: number;
  /**
   * A gatherer is worth training if it repays its cost this many times in a deposit's life.
   */
  least_return_ratio?: number;
  /**
   * Each resource gets this much, so that nobody is idle when nothing is wanted.
   */
  least_share?: number;
  /**
   * A deposit is left alone for a beat after a gatherer failed at it, and twice as long each time, up to this.
   */
  longest_shun_beats?: number;
  /**
   * New deposits are looked at no more often than this.
   */
  news_beats?: number;
  /**
   * Deposits this short a walk from a point are one patch.
   */
  patch_beats?: number;
  /**
   * A lack that counts for this much is pressing.
   */
  pressing_weight?: number;
  /**
   * A raided deposit is worked only when the others are this many times worse.
   */
  raid_aversion_ratio?: number;
  /**
   * What a soldier at work counts for, in workers.
   */
  reservist_share?: number;
  /**
   * The walk to a deposit is set against this much work there.
   */
  shift_beats?: number;
  /**
   * However long the walk, traffic limits a deposit to this many gatherers for each slot.
   */
  slot_ratio?: number;
  /**
   * A gatherer changes deposit for one that is this many times better.
   */
  switch_ratio?: number;
  /**
   * The share of their income that gatherers are taken to lose until it has been measured.
   */
  usual_waste_share?: number;
  /**
   * How long a measure of that lasts.
   */
  waste_beats?: number;
}
/**
 * `[opening]`: what the way to the enemy means for the economy.
 */
export interface OpeningSettings {
  /**
   * A wall of deposits that takes longer to dig through is shot over.
   */
  digging_beats?: number;
  /**
   * The odds at which gatherers dig through to the enemy.
   */
  digging_odds?: number;
  /**
   * How many of the soldiers that the enemy has yet to train are to be matched in time.
   */
  foreseen_units?: number;
  /**
   * Under fog, where soldiers can gather, as many are matched as this share of the workers.
   */
  guard_share?: number;
  /**
   * A load to carry off in digging counts as this walk.
   */
  load_bodies?: number;
  /**
   * It takes this many times as many once he is seen to spend on a maker of soldiers.
   */
  militia_arming_ratio?: number;
  /**
   * While they fight, those left at work should bring in this many times what the depots can spend.
   */
  militia_income_share?: number;
  /**
   * The soldiers that relieve them of fighting.
   */
  militia_relief_units?: number;
  /**
   * Gatherers fight if the enemy could train this many and bring them here before our first soldier is ready.
   */
  militia_rush_units?: number;
  /**
   * While they fight, the stock counts as income for this long.
   */
  militia_stock_beats?: number;
  /**
   * While they fight, soldiers are planned only with this many times the price of the first in stock.
   */
  militia_surplus_share?: number;
  /**
   * Under fog the enemy is taken to spend this share of an income like ours on soldiers.
   */
  rush_income_share?: number;
  /**
   * And to wait for this many before he sends the first.
   */
  rush_wave_units?: number;
  /**
   * With very few gatherers, a second building of a kind must leave the price of this many soldiers.
   */
  spare_soldier_units?: number;
}
/**
 * `[posts]`: where the reserve waits.
 */
export interface PostSettings {
  /**
   * Or for this many.
   */
  ample_rank_units?: number;
  /**
   * More room than this is no better.
   */
  ample_room_spans?: number;
  /**
   * What a cell out of the way counts for against a cell of room.
   */
  astray_weight?: number;
  /**
   * They need room round its mouth for this share of them.
   */
  first_rank_share?: number;
  /**
   * Under fog it is at most this far from the building.
   */
  fog_tether_spans?: number;
  /**
   * How much of that it gives up to stand under one of our forts.
   */
  fort_spans?: number;
  /**
   * A funnel is worth holding if this many more can fire on it than come through it abreast.
   */
  funnel_ratio?: number;
  /**
   * What a cell of a scattered squad's walk counts for, against a cell of being late.
   */
  haste_weight?: number;
  /**
   * That is, this near it.
   */
  holding_reaches?: number;
  /**
   * The enemy holds a funnel if this share of a group is by its mouth.
   */
  holding_share?: number;
  /**
   * The same for shooters with no edge.
   */
  line_loyalty_spans?: number;
  /**
   * The building that it covers is kept unless it is this much later to reach.
   */
  loyalty_spans?: number;
  /**
   * A group worth less than this share of it does not decide where it stands.
   */
  menace_share?: number;
  /**
   * Nor does one that could have walked this far since it was seen.
   */
  menace_spans?: number;
  /**
   * The share of it that must be able to get to a post before the enemy does.
   */
  punctual_share?: number;
  /**
   * What a cell of room for their line counts for to shooters with no edge.
   */
  room_weight?: number;
  /**
   * How far out of the raiders' range a reserve that is too weak keeps.
   */
  shelter_spans?: number;
  /**
   * What a cell of the enemy's walk counts for to a squad that is beset.
   */
  shelter_weight?: number;
  /**
   * How often its post is thought over.
   */
  siting_beats?: number;
  /**
   * The first rank stands this far from its mouth, so that the enemy comes right out to fire.
   */
  standoff_reaches?: number;
  /**
   * The steps at which roomier ground is looked for.
   */
  step_spans?: number;
  /**
   * Shooters set out for one only while the enemy is this far away.
   */
  warning_reaches?: number;
}
/**
 * `[raids]`: raids on the enemy's gatherers.
 */
export interface RaidSettings {
  /**
   * The fewest that go.
   */
  least_units?: number;
  /**
   * The most.
   */
  most_units?: number;
  /**
   * The odds that they need against all who are near.
   */
  odds?: number;
  /**
   * The least time between two raids.
   */
  rest_beats?: number;
  /**
   * A raider flies, or is this many times as fast as gatherers and the enemy's soldiers.
   */
  speed_ratio?: number;
}
/**
 * `[scouting]`: who looks where.
 */
export interface ScoutingSettings {
  /**
   * The share of the army that fans out to find the last of the enemy.
   */
  hunter_share?: number;
  /**
   * The most that do.
   */
  most_hunter_units?: number;
  /**
   * The wait between one scout and the next.
   */
  mourning_beats?: number;
  /**
   * The staleness at which the enemy's home is looked at again.
   */
  revisit_share?: number;
  /**
   * The fewest free soldiers from which an ordinary one can be spared.
   */
  spare_from_units?: number;
  /**
   * After this long, news of a place is as stale as it gets.
   */
  stale_beats?: number;
  /**
   * How stale that is, against ground never seen.
   */
  stale_share?: number;
  /**
   * What a walk across the map counts for against staleness.
   */
  walk_weight?: number;
}
/**
 * `[skirmish]`: what is done by orders where the engine's units do not do it themselves.
 */
export interface SkirmishSettings {
  /**
   * Shots are shared out so as to kill one at a time.
   */
  focus?: boolean;
  /**
   * Shooters step back from shorter weapons while they reload.
   */
  kite?: boolean;
  /**
   * How many times better a target must be to change to it.
   */
  loyalty_ratio?: number;
  /**
   * The share of its lead in range that a shooter keeps in hand.
   */
  margin_share?: number;
  /**
   * The share of a shot's mean damage that is counted on.
   */
  sure_share?: number;
}
/**
 * `[supervision]`: the remedies, each of which is used only if `supervisor` is on too, and their terms.
 */
export interface SupervisionSettings {
  /**
   * A group bars a way if it could fire on it after this walk.
   */
  barring_reaches?: number;
  /**
   * With `massing`, fresh units follow an attack in batches of this share of its size.
   */
  batch_share?: number;
  /**
   * Gatherers keep away from raiders, run and garrison.
   */
  evacuate?: boolean;
  /**
   * The same under fog, where an enemy may be on the way to our buildings unseen.
   */
  fog_batch_share?: number;
  /**
   * Losing this share of the gatherers voids a plan.
   */
  heavy_loss_share?: number;
  /**
   * Enemies this near the reserve are its business, and cut nobody off from it.
   */
  joined_spans?: number;
  /**
   * A lease for an errand lapses when its unit has had no order for this long.
   */
  lapse_beats?: number;
  /**
   * How often an attack changes its way to one target, so that a shifting defender cannot keep it walking.
   */
  most_reroutes?: number;
  /**
   * How much further back a group may be and still cut off shooters who cannot be replaced.
   */
  pursuit_spans?: number;
  /**
   * An attack goes on while we are raided only if it would finish in this share of the enemy's time.
   */
  race_share?: number;
  /**
   * It comes home when the enemy would win a race.
   */
  recall?: boolean;
  /**
   * Raiders worth less than this share of an attack are left to the recruits, if there will be any.
   */
  recall_share?: number;
  /**
   * Fresh units follow it in batches.
   */
  reinforce?: boolean;
  /**
   * A new plan when the world departs from the old one.
   */
  replan?: boolean;
  /**
   * It goes round what bars its way.
   */
  reroute?: boolean;
  /**
   * An attack turns to a better target.
   */
  retarget?: boolean;
  /**
   * How often a better target is looked for.
   */
  retarget_beats?: number;
  /**
   * How often ways and contingencies are looked over.
   */
  review_beats?: number;
  /**
   * How long an attack may make no headway, beyond the time that forming a line takes.
   */
  stall_beats?: number;
  /**
   * No more of a trainer while one stands idle.
   */
  thrift?: boolean;
  /**
   * It halts or turns back when its odds fall.
   */
  withdraw?: boolean;
}
/**
 * A rectangle of the map with something on it.
 */
export interface MapObject {
  /**
   * How much a resource holds, in the game's units; 0 if not known.
   */
  amount?: number;
  /**
   * What it is for.
   */
  kind: ObjectKind;
  /**
   * The game's word for it, for display.
   */
  name?: string;
  /**
   * The cells it covers.
   */
  rect: Rect;
}
/**
 * A known or estimated enemy. Distances are in cells.
 */
export interface Enemy {
  /**
   * Where it is, or is thought to be.
   */
  at: Point;
  /**
   * It cannot hit anything nearer than this.
   */
  min_range?: number;
  /**
   * How far it shoots; 0 if it is unarmed.
   */
  range: number;
  /**
   * How far it sees.
   */
  sight: number;
  /**
   * How far from `at` it may really be.
   */
  uncertainty?: number;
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
  reports?: Report[];
  /**
   * Cells first seen, or changed, since the last observation.
   */
  revealed?: [Cell, Ground][];
  /**
   * The amount of each resource that can be spent now, with running production already taken off.
   */
  stock?: number[];
  /**
   * Cells that were seen to change hands since the last observation, and whose they now are.
   */
  territory?: [Cell, PlayerId | null][];
  /**
   * The present tick.
   */
  tick?: number;
  /**
   * The player's own units and every other in sight, in order of id.
   */
  units?: Unit[];
  /**
   * The upgrades that the player has finished.
   */
  upgrades?: UpgradeId[];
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
  absent?: boolean;
  /**
   * What it is in the middle of.
   */
  activity?: Activity | null;
  /**
   * What a gatherer carries or a deposit has left; `u32::MAX` for an endless deposit.
   */
  amount?: number;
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
  cooldown?: number;
  /**
   * Hit points left.
   */
  hit_points?: number;
  /**
   * Its name for the whole game.
   */
  id?: UnitId;
  /**
   * The unit that it is garrisoned in. It is then `absent` too.
   */
  inside?: UnitId | null;
  /**
   * What it is. This may change, as when a soldier is promoted.
   */
  kind?: KindId;
  /**
   * An index into `Kind::modes`, or `None` in its ordinary mode.
   */
  mode?: number | null;
  /**
   * Whose it is; `None` for wild deposits and wildlife. This may change, as when it is captured.
   */
  owner?: PlayerId | null;
  /**
   * The centre of its footprint.
   */
  position?: Point;
  /**
   * The share of the work on a building site that is done, from 0 to 1.
   */
  progress?: number;
  /**
   * Whether it is a building site, which blocks and can be hit but does nothing yet.
   */
  unfinished?: boolean;
  /**
   * How far it moved in the last tick, where movement is continuous.
   */
  velocity?: Point;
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
  ends?: number | null;
  /**
   * The tick at which it began.
   */
  started: number;
}
/**
 * How a game begins.
 */
export interface Opening {
  /**
   * What a player has, by name. Without it: four workers, what makes them, and every maker that cannot be made.
   */
  have?: { [k: string]: number };
  /**
   * What the engine does by itself, which changes who beats whom.
   */
  skills?: Skills;
  /**
   * The amount of each resource.
   */
  stock?: number[];
}
/**
 * What units do without being told, so that a player counts on no skill that it will not get.
 */
export interface Skills {
  /**
   * Idle ones go after enemies that they see.
   */
  chases?: boolean;
  /**
   * Gatherers move on to a like deposit nearby when theirs is spent or full, under the same order.
   */
  finds_next_deposit?: boolean;
  /**
   * They find their own way round walls and buildings. If not, a route must give every turn.
   */
  finds_paths?: boolean;
  /**
   * They share targets so as to kill one at a time.
   */
  focuses_fire?: boolean;
  /**
   * Healers tend the wounded near them.
   */
  heals?: boolean;
  /**
   * They wait or slow down to keep a route's `arrive_at`.
   */
  keeps_time?: boolean;
  /**
   * They step back between shots from enemies that they outrange.
   */
  kites?: boolean;
  /**
   * They fire at enemies in range.
   */
  picks_targets?: boolean;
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
  enemies?: EnemyPost[];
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
 * What to explain. With nothing set, it is the story of the whole game.
 */
export interface Question {
  /**
   * Every decision that fits, and not only the main or the latest ones.
   */
  all?: boolean;
  /**
   * Only this player's journal.
   */
  player?: PlayerId | null;
  /**
   * What was wanted, planned and lately changed at this tick.
   */
  tick?: number | null;
  /**
   * Only decisions on this topic.
   */
  topic?: string | null;
  /**
   * Only the decisions about this unit.
   */
  unit?: UnitId | null;
}
/**
 * What a player knows before the first tick.
 */
export interface Start {
  /**
   * Enemies and deposits that the engine discloses before the game, though fog may hide them in play.
   */
  disclosed?: Unit[];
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
   * Where an editor finds the schema of a JSON file.
   */
  $schema?: string | null;
  /**
   * What wins the game.
   */
  aim?: Aim;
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
  fog?: boolean;
  /**
   * Whether a walker is blocked only by enemies and by what never moves. It walks through friends and wildlife,
   * they are moved off a new building site, and friends left standing on each other drift apart.
   */
  friends_pass?: boolean;
  /**
   * Every kind of unit, building and deposit.
   */
  kinds?: Kind[];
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
  resources?: string[];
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
  time_limit?: number | null;
  /**
   * Everything that can be researched.
   */
  upgrades?: Upgrade[];
  /**
   * Whether a wall stops shots.
   */
  walls_block_fire?: boolean;
  /**
   * Whether a wall hides what is behind it.
   */
  walls_block_sight?: boolean;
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
  build_time?: number;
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
  cost?: number[];
  /**
   * How many times as fast several builders put one up. Without it, one builder works on a site.
   */
  crew?: Scaling | null;
  /**
   * What it yields, if it is a deposit. One that moves is game, which gatherers kill first.
   */
  deposit?: Deposit | null;
  /**
   * Whether gatherers unload here.
   */
  depot?: boolean;
  /**
   * The only resources that this depot takes. With none it takes all.
   */
  depot_for?: number[];
  /**
   * The ground that one covers.
   */
  footprint?: Footprint;
  /**
   * Whom it shelters or carries.
   */
  garrison?: Garrison | null;
  /**
   * How it gathers, if it can.
   */
  gathering?: Gathering | null;
  /**
   * How it gives hit points back to friends that move.
   */
  healing?: Ability | null;
  /**
   * Hit points when new.
   */
  hit_points?: number;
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
  made_by?: KindId[];
  /**
   * What becomes of the unit that makes one.
   */
  maker?: MakerFate;
  /**
   * The modes it can switch to from its ordinary one.
   */
  modes?: Mode[];
  /**
   * Where it can go, and how fast.
   */
  movement?: Movement;
  /**
   * For people only.
   */
  name?: string;
  /**
   * The kinds that the player must own first.
   */
  needs?: KindId[];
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
  reach?: number;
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
  sight?: number;
  /**
   * Where one may be built.
   */
  site?: Site;
  /**
   * Cells a tick; 0 for what never moves.
   */
  speed?: number;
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
  weapon?: Weapon | null;
}
/**
 * How something grows with the number that take part: `n` count as `n` to the power of `exponent`.
 */
export interface Scaling {
  /**
   * From 0, where any number count as one, to 1, where each counts in full.
   */
  exponent?: number;
  /**
   * The most that can take part.
   */
  most?: number;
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
  garrison_regeneration?: number;
  /**
   * How many it has.
   */
  points?: number;
  /**
   * How many it regains a tick.
   */
  regeneration?: number;
  /**
   * How many times as fast they are taken when it is all but destroyed.
   */
  wounded?: number;
}
/**
 * Steady work on another unit: healing or capturing.
 */
export interface Ability {
  /**
   * The greatest gap to the target, in cells.
   */
  range?: number;
  /**
   * Hit points or capture points a tick.
   */
  rate?: number;
  /**
   * The only classes that it works on. With none it works on all.
   */
  targets?: ClassId[];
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
  resource?: number;
  /**
   * How many gatherers can work it at once.
   */
  slots?: number;
}
/**
 * Room for units inside a building or a transport, where nothing can hit them.
 */
export interface Garrison {
  /**
   * The only classes that may enter. With none, all that move may.
   */
  admits?: ClassId[];
  /**
   * How many units fit.
   */
  capacity?: number;
  /**
   * What each gunner inside adds to the host's damage, as a share of what the host does alone.
   */
  firepower?: number;
  /**
   * The only classes that count as gunners. With none, all do.
   */
  gunners?: ClassId[];
  /**
   * Hit points that each unit inside regains a tick.
   */
  healing?: number;
}
/**
 * How a unit gathers.
 */
export interface Gathering {
  /**
   * The amount it carries on one trip.
   */
  load?: number;
  /**
   * Ticks to fill a load at any deposit, unless there are `Gathering::rates`.
   */
  load_time?: number;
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
  unload_time?: number;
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
  class?: ClassId | null;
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
  name?: string;
  /**
   * The kinds that the player must own to switch in.
   */
  needs?: KindId[];
  /**
   * Cells a tick.
   */
  speed?: number;
  /**
   * Ticks to switch in or out, during which it neither moves nor fires.
   */
  switch_time?: number;
  /**
   * Its weapon in this mode.
   */
  weapon?: Weapon | null;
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
  cooldown?: number;
  /**
   * The fixed damage of each type that a shot does, on top of its roll.
   */
  damage?: number[];
  /**
   * Ticks from starting a shot until it lands.
   */
  delay?: number;
  /**
   * The most that a shot rolls.
   */
  max_damage?: number;
  /**
   * The least that a shot rolls, in hit points. The roll is of the first damage type.
   */
  min_damage?: number;
  /**
   * The least gap to a target, in cells.
   */
  min_range?: number;
  /**
   * The share of shots that do nothing, from 0 to 1.
   */
  miss_chance?: number;
  /**
   * The greatest gap to a target, in cells.
   */
  range?: number;
  /**
   * Classes that it cannot hit, such as fliers.
   */
  spares?: ClassId[];
  /**
   * The radius in cells around the point of impact in which friend and foe are hit; 0 for none.
   */
  splash?: number;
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
  add?: number;
  /**
   * Whom it counts against.
   */
  against?: ClassId;
  /**
   * What the damage is multiplied by.
   */
  times?: number;
}
/**
 * How a kind's movement differs from an ordinary walker's.
 */
export interface Movement {
  /**
   * Whether it passes over all ground, buildings and walkers at full speed.
   */
  flies?: boolean;
  /**
   * Its own speeds on some ground. A ship has 0 on open ground and 1 on water.
   */
  speeds?: GroundSpeed[];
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
  by?: KindId[];
  /**
   * The amount of each resource that restoring them all takes.
   */
  cost?: number[];
  /**
   * Ticks for one mender to restore all its hit points.
   */
  time?: number;
}
/**
 * Where a kind may be built. Its footprint must also be clear of all else that never moves.
 */
export interface Site {
  /**
   * It must be at least this gap from all of these kinds that are its builder's or nobody's.
   */
  apart?: Spacing | null;
  /**
   * It must be within this gap of one of these kinds that is finished, and is its builder's or nobody's.
   */
  beside?: Spacing | null;
  /**
   * The only ground that it stands on. With none, any that is buildable.
   */
  ground?: Ground[];
  /**
   * It must be centred on one of these kinds, as a refinery is on a geyser.
   */
  on?: KindId[];
  /**
   * Whose ground its centre may be on.
   */
  territory?: Territory;
}
/**
 * A gap to some kinds.
 */
export interface Spacing {
  /**
   * In cells, between footprints.
   */
  gap?: number;
  /**
   * To which kinds.
   */
  kinds?: KindId[];
}
/**
 * A sort of ground that is neither open nor wall.
 */
export interface Terrain {
  /**
   * Whether ordinary buildings can stand here.
   */
  buildable?: boolean;
  /**
   * For people only.
   */
  name?: string;
  /**
   * The share of its speed that a unit keeps here, unless its `Movement` says otherwise. 0 bars it.
   */
  speed?: number;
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
  applies_to?: KindId[];
  /**
   * What it does to other numbers.
   */
  changes?: Change[];
  /**
   * The amount of each resource that it takes.
   */
  cost?: number[];
  /**
   * Hit points added to what each shot rolls.
   */
  damage?: number;
  /**
   * For people only.
   */
  name?: string;
  /**
   * The upgrades that must be done first.
   */
  needs?: UpgradeId[];
  /**
   * Cells added to the greatest range.
   */
  range?: number;
  /**
   * What else must hold first.
   */
  requires?: Need[];
  /**
   * Ticks to research it.
   */
  research_time?: number;
  /**
   * The kind that researches it.
   */
  researched_by?: KindId;
}
/**
 * A change to one number of some kinds. A number is multiplied by every `times`, and then gets every `add`, so the
 * order of research does not matter.
 */
export interface Change {
  /**
   * What is added.
   */
  add?: number;
  /**
   * The classes that it changes, beside those kinds.
   */
  classes?: ClassId[];
  /**
   * The kinds that it changes.
   */
  kinds?: KindId[];
  /**
   * Where the number is one of a list, the indexes to change, as `Stat` says. With none, all.
   */
  only?: number[];
  /**
   * Which number.
   */
  stat?: Stat;
  /**
   * What it is multiplied by.
   */
  times?: number;
}
