// Runs inside the engine's simulation, and only reads. Tells what has changed among the entities that one player may
// see, or among all of them for a spectator. `news.rs` is its other half.
//
// The engine gives an entity a new id when it is finished, promoted or killed for meat. Its `key` is its first id.

fieldcraft.keys = new Map();
fieldcraft.successors = new Map();
fieldcraft.keyOf = entity => fieldcraft.keys.get(entity) ?? entity;

fieldcraft.Watcher = class {
  // `player` is null for a spectator.
  constructor(player) {
    this.player = player;
    this.range = fieldcraft.system(IID_RangeManager);
    this.templates = fieldcraft.system(IID_TemplateManager);
    // By entity, what is in sight or may come into it.
    this.tracked = new Map();
    // Others' entities for which the engine announces no change of visibility.
    this.polled = new Set();
    // By key, where something was last seen to stand.
    this.remembered = new Map();
    // Keys of those that have been destroyed out of sight.
    this.ghosts = new Set();
    // The engine announces a turn late that something which stands has gone out of sight. One that changes just then
    // is held back for that turn too, or its going early would tell of the change.
    this.heldBack = [];
  }

  // `turn` is what the engine has announced since the last look.
  look(turn) {
    const news = this.news = { seen: [], moved: [], amounts: [], hidden: [], destroyed: [] };
    this.announced = new Set(turn.sightChanged.concat(this.heldBack.map(it => it.entity)));
    this.heldBack.splice(0).filter(it => it.buried).forEach(it => this.bury(it));
    const due = new Set(this.announced);
    for (const { entity, newentity } of turn.renamed) {
      const it = this.tracked.get(entity);
      if (it) {
        this.forget(it);
        this.track(newentity, it.shown, it.x, it.z);
      }
      due.add(newentity);
    }
    for (const entity of turn.destroyed)
      if (this.tracked.has(entity))
        this.bury(this.tracked.get(entity));
    const moving = [];
    for (const id in turn.changes) {
      const it = this.tracked.get(+id), change = turn.changes[id];
      if (it && !it.shown && change?.owner === undefined)
        continue;
      if (it?.shown && change?.position && Object.keys(change).length == 2)
        moving.push(it, change.position);
      else if (change)
        due.add(+id);
    }
    for (const it of this.polled)
      if (this.inSight(it.entity) != it.shown)
        due.add(it.entity);
    for (const entity of turn.touched)
      if (!due.has(entity) && !this.recount(this.tracked.get(entity)))
        due.add(entity);
    for (let index = 0; index < moving.length; index += 2) {
      const it = moving[index], position = moving[index + 1];
      if (!due.has(it.entity))
        news.moved.push(it.key, Math.round((it.x = position[0]) * 100), Math.round((it.z = position[1]) * 100));
    }
    due.forEach(entity => this.examine(entity));
    for (const key of this.ghosts)
      if (this.placeInSight(...this.remembered.get(key))) {
        this.ghosts.delete(key);
        this.remembered.delete(key);
        news.destroyed.push(key);
      }
    return news;
  }

  // Tells of a stroke of work by the new amount alone, and returns whether that says all.
  recount(it) {
    if (!it?.shown)
      return !!it;
    if (!it.own && !this.inSight(it.entity))
      return false;
    const load = it.own ? this.loadOf(it.parts) : undefined;
    if (load?.type !== it.carrying)
      return false;
    if (load || it.parts.supply)
      this.news.amounts.push(it.key, load ? Math.floor(load.amount) : this.amountOf(it.parts));
    return true;
  }

  amountOf({ supply }) {
    return Math.min(Math.ceil(supply.GetCurrentAmount()), 0xffffffff);
  }

  loadOf({ gatherer }) {
    return gatherer?.GetCarryingStatus().find(it => it.amount > 0);
  }

  // What stands on ground that the game has explored for the player before play, and is not in sight.
  disclosed() {
    const fogged = [...this.tracked.values()].filter(it => !it.shown && !this.polled.has(it) &&
      this.range.GetLosVisibility(it.entity, this.player) == "fogged");
    return fogged.map(it => this.describe(it, Engine.QueryInterface(it.entity, IID_Ownership).GetOwner()));
  }

  inSight(entity) {
    return this.range.GetLosVisibility(entity, this.player) === "visible";
  }

  placeInSight(x, z) {
    return this.player === null || this.range.GetLosVisibilityPosition(x, z, this.player) === "visible";
  }

  track(entity, shown = false, x = 0, z = 0) {
    if (!Engine.QueryInterface(entity, IID_Position))
      return void (shown && this.bury({ entity, key: fieldcraft.keyOf(entity), shown, x, z }));
    const name = this.templates.GetCurrentTemplateName(entity).replace("foundation|", "");
    const it = {
      entity, name, shown, x, z,
      key: fieldcraft.keyOf(entity),
      own: false,
      placed: false,
      buried: false,
      stands: !!Engine.QueryInterface(entity, IID_Fogging),
      strangerRadius: undefined,
      carrying: undefined,
      parts: null,
    };
    if (!fieldcraft.described.has(name.replace("resource|", ""))) {
      const template = this.templates.GetTemplateWithoutValidation(name);
      if (!template.Health && template.Obstruction?.BlockFoundation != "true")
        return undefined;
      it.strangerRadius = template.UnitAI ? 0 : Math.max(1, Math.hypot(...fieldcraft.size(template)) / 2);
    }
    this.tracked.set(entity, it);
    return it;
  }

  forget(it) {
    this.tracked.delete(it.entity);
    this.polled.delete(it);
  }

  bury(it) {
    this.forget(it);
    if (it.shown && (it.own || this.placeInSight(it.x, it.z))) {
      this.remembered.delete(it.key);
      this.news.destroyed.push(it.key);
      return;
    }
    it.buried = true;
    if (it.shown && this.holdsBack(it))
      return;
    if (it.shown)
      this.news.hidden.push(it.key);
    if (this.remembered.has(it.key))
      this.ghosts.add(it.key);
  }

  holdsBack(it) {
    return it.stands && !this.announced.has(it.entity) && this.heldBack.push(it) > 0;
  }

  examine(entity) {
    const owner = Engine.QueryInterface(entity, IID_Ownership)?.GetOwner() ?? INVALID_PLAYER;
    if (owner == INVALID_PLAYER || fieldcraft.successors.has(entity))
      return;
    const it = this.tracked.get(entity) ?? this.track(entity);
    if (!it)
      return;
    const omniscient = this.player === null;
    const wasOwn = it.own;
    it.own = omniscient || owner == this.player;
    if (it.own || it.stands)
      this.polled.delete(it);
    else
      this.polled.add(it);
    const shown = it.own || this.inSight(entity);
    if (it.shown && !shown && !wasOwn && this.holdsBack(it))
      return;
    if (shown)
      this.news.seen.push(this.describe(it, owner));
    else if (it.shown)
      this.news.hidden.push(it.key);
    it.shown = shown;
  }

  // Looked up once, as each look-up is a call into the engine.
  partsOf(entity) {
    const part = iid => Engine.QueryInterface(entity, iid);
    return {
      position: part(IID_Position),
      health: part(IID_Health),
      supply: part(IID_ResourceSupply),
      capturable: part(IID_Capturable),
      foundation: part(IID_Foundation),
      garrisonable: part(IID_Garrisonable),
      gatherer: part(IID_ResourceGatherer),
      ai: part(IID_UnitAI),
      queue: part(IID_ProductionQueue),
    };
  }

  describe(it, owner) {
    const parts = it.parts ?? (it.parts = this.partsOf(it.entity));
    const { position, health, supply, capturable, foundation } = parts, absent = !position.IsInWorld();
    if (!absent && !(it.stands && it.placed))
      ({ x: it.x, y: it.z } = position.GetPosition2D());
    if (it.stands && !it.placed)
      this.remembered.set(it.key, [it.x, it.z]);
    it.placed = true;
    const sighting = {
      key: it.key, entity: it.entity, template: it.name, owner,
      x: Math.round(it.x * 100), z: Math.round(it.z * 100),
      hitPoints: Math.ceil(health?.GetHitpoints() ?? 1),
    };
    if (it.strangerRadius !== undefined)
      sighting.strangerRadius = it.strangerRadius;
    if (supply)
      sighting.amount = this.amountOf(parts);
    if (capturable)
      sighting.captured = 1 - (capturable.GetCapturePoints()[owner] ?? 0) / capturable.GetMaxCapturePoints();
    if (foundation)
      sighting.progress = foundation.GetBuildProgress();
    if (absent) {
      sighting.absent = true;
      sighting.inside = fieldcraft.keyOf(parts.garrisonable?.HolderID()) || undefined;
    }
    if (it.own)
      this.describeWork(sighting, parts);
    it.carrying = sighting.carrying;
    return sighting;
  }

  describeWork(sighting, parts) {
    const { ai, queue } = parts, load = this.loadOf(parts);
    if (load) {
      sighting.amount = Math.floor(load.amount);
      sighting.carrying = load.type;
    }
    if (ai && this.player !== null) {
      const state = ai.GetCurrentState();
      sighting.state = state.slice(state.lastIndexOf(".") + 1);
      if (sighting.state == "ATTACKING" && ai.order.data.attackType == "Capture")
        sighting.state = "CAPTURING";
      sighting.orders = ai.GetOrders()
        .filter((order, index, all) => order.data?.target || order.type != all[index - 1]?.type)
        .map(order => [order.type, fieldcraft.keyOf(order.data?.target ?? 0)]);
    }
    const item = queue?.GetQueue()[0];
    if (item)
      sighting.making = {
        name: item.unitTemplate ?? item.technologyTemplate,
        count: item.unitTemplate ? item.count : 0,
        begun: item.progress > 0,
        secondsLeft: item.timeRemaining / 1000,
      };
  }
};
