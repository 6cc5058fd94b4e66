// Runs inside the engine's simulation, and only reads. Listens to what the engine announces in a turn, and has `/step`
// answer with the news in place of the whole state. `news.rs` is its other half.

// Starts to watch for `player`, and returns all that it knows now.
fieldcraft.watch = player => {
  const LAND_PERIOD = 5, TURN_MILLISECONDS = 200;
  const noNews = touched => ({ changes: {}, touched, sightChanged: [], renamed: [], destroyed: [], hits: [] });
  const everything = () => noNews(Engine.GetEntitiesWithInterface(IID_AIProxy));
  const watcher = new fieldcraft.Watcher(player), surveyor = new fieldcraft.Surveyor(player);
  let turn = noNews([]), mirages = [], spectator = null;
  let turns = 0, bordersMoved = false, researched = 0;
  const timer = fieldcraft.system(IID_Timer), briefing = fieldcraft.system(IID_AIInterface);
  let time = timer.GetTime();

  // Has `listener` called after a component's method, which does and returns what it did before.
  const listen = (component, method, listener) => {
    const original = component.prototype[method];
    component.prototype[method] = function(...given) {
      const result = original.apply(this, given);
      listener(this.entity, given, result);
      return result;
    };
  };
  // Petra is briefed at the end of each turn on what has changed, which spares us a search for it.
  listen(AIInterface, "GetRepresentation", (_, __, { entities, events }) => {
    turn.changes = entities;
    turn.renamed = events.EntityRenamed;
    turn.destroyed = events.Destroy.map(event => event.entity);
    turn.hits = events.Attacked;
    bordersMoved = bordersMoved || events.TerritoriesChanged.length + events.TerritoryDecayChanged.length > 0;
    for (const { entity, newentity } of turn.renamed) {
      fieldcraft.keys.set(newentity, fieldcraft.keyOf(entity));
      fieldcraft.successors.set(entity, newentity);
    }
  });
  // With no AI in the game the engine has switched the briefing off, by hiding its methods, and never asks for it.
  const hasPetra = briefing.enabled;
  if (!hasPetra) {
    Object.keys(briefing).filter(key => typeof briefing[key] == "function").forEach(key => delete briefing[key]);
    for (const entity of Engine.GetEntitiesWithInterface(IID_AIProxy))
      Engine.QueryInterface(entity, IID_AIProxy).GetRepresentation();
    briefing.GetRepresentation();
    turn = noNews([]);
  }
  // The briefing leaves out these changes.
  listen(ResourceSupply, "Change", entity => turn.touched.push(entity));
  listen(ResourceGatherer, "PerformGather", entity => turn.touched.push(entity));
  listen(Fogging, "OnVisibilityChanged", (entity, [message]) => {
    if (message.player == player)
      turn.sightChanged.push(entity);
  });
  listen(GuiInterface, "AddMiragedEntity", (_, [viewer, entity, mirage]) => {
    if (viewer == player) {
      fieldcraft.keys.set(mirage, fieldcraft.keyOf(entity));
      mirages.push([fieldcraft.keyOf(entity), mirage]);
    }
  });

  const stockOf = owner => {
    const counts = QueryPlayerIDInterface(owner).GetResourceCounts();
    return Resources.GetCodes().map(code => Math.floor(counts[code]));
  };
  const report = (announced, land) => {
    const us = QueryPlayerIDInterface(player);
    const news = {
      turns: Math.round((timer.GetTime() - time) / TURN_MILLISECONDS),
      state: us.GetState(),
      stock: stockOf(player),
      population: [us.GetPopulationCount(), us.GetPopulationLimit()],
      entities: watcher.look(announced),
      mirages,
      land,
    };
    mirages = [];
    time = timer.GetTime();
    const technologies = QueryPlayerIDInterface(player, IID_TechnologyManager).GetResearchedTechs();
    if (technologies.size != researched) {
      researched = technologies.size;
      const ranks = [...fieldcraft.trainable].map(name => [name, fieldcraft.trainedAs(name, player)]);
      news.research = { done: [...technologies], trainedAs: Object.fromEntries(ranks) };
    }
    return news;
  };
  const spectate = announced => ({
    entities: spectator.look(announced),
    stocks: [1, 2].map(stockOf),
    hits: announced.hits.map(hit => [hit.attacker, hit.target].map(fieldcraft.keyOf)),
  });

  fieldcraft.wholeMap = () => surveyor.wholeMap();
  fieldcraft.admitSpectator = () => {
    spectator = new fieldcraft.Watcher(null);
    return spectate(everything());
  };
  AIInterface.prototype.GetFullRepresentation = () => {
    if (!hasPetra)
      briefing.GetRepresentation();
    const announced = turn;
    turn = noNews([]);
    let land;
    if (++turns % LAND_PERIOD == 0) {
      land = surveyor.look(bordersMoved);
      bordersMoved = false;
    }
    const news = report(announced, land);
    if (spectator)
      news.spectacle = spectate(announced);
    return news;
  };

  const news = report(everything(), surveyor.firstLook());
  news.disclosed = watcher.disclosed();
  return news;
};
