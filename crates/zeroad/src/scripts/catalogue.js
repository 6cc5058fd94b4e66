// Runs inside the engine's simulation, and only reads. Describes all that two civilisations and nature can put on a
// map, in the engine's own units. The result depends on nothing that fog hides. `catalogue.rs` is its other half.

var fieldcraft = {
  system: iid => Engine.QueryInterface(SYSTEM_ENTITY, iid),
  // The names of the templates that have been described.
  described: new Set(),
  trainable: new Set(),
};

// The rank in which a unit leaves its trainer: it skips those that take no experience.
fieldcraft.trainedAs = (name, player) => {
  const template = fieldcraft.system(IID_TemplateManager).GetTemplateWithoutValidation(name);
  const promotion = template.Promotion;
  const skipped = promotion &&
    ApplyValueModificationsToTemplate("Promotion/RequiredXp", +promotion.RequiredXp, player, template) <= 0;
  return skipped ? fieldcraft.trainedAs(promotion.Entity, player) : name;
};

fieldcraft.catalogue = (us, them) => {
  const manager = fieldcraft.system(IID_TemplateManager), pathfinder = fieldcraft.system(IID_Pathfinder);
  const resources = Resources.GetCodes();
  const words = value => (value?._string ?? (typeof value == "string" ? value : "")).split(/\s+/).filter(Boolean);
  const civOf = player => QueryPlayerIDInterface(player, IID_Identity).GetCiv();

  const describe = (name, player) => {
    const template = manager.GetTemplateWithoutValidation(name);
    const at = path => path.split("/").reduce((part, key) => part?.[key], template);
    const number = (path, otherwise = 0) =>
      ApplyValueModificationsToTemplate(path, +(at(path) ?? otherwise), player, template);
    const numbers = path => Object.fromEntries(Object.keys(at(path) ?? {}).map(key => [key, number(`${path}/${key}`)]));
    const byResource = (path, otherwise) => resources.map(code => number(`${path}/${code}`, otherwise));
    const offered = list => words(list)
      .map(it => it.replace("{native}", template.Identity.Civ).replace("{civ}", civOf(player)))
      .filter(it => manager.TemplateExists(it));
    const technologies = list => words(list)
      .map(it => [civOf(player), "generic"].map(civ => it.replace("{civ}", civ)).find(it => TechnologyTemplates.Has(it)))
      .filter(Boolean);
    const { Attack, BuildingAI, BuildRestrictions, GarrisonHolder, Obstruction, ResourceSupply, UnitMotion } = template;
    const distance = BuildRestrictions?.Distance;
    return {
      name,
      player,
      classes: template.Identity ? GetIdentityClasses(template.Identity) : [],
      cost: byResource("Cost/Resources"),
      buildTime: number("Cost/BuildTime"),
      population: number("Cost/Population"),
      housing: number("Population/Bonus"),
      requiredTechnology: template.Identity?.RequiredTechnology,
      category: template.TrainingRestrictions?.Category ?? BuildRestrictions?.Category,
      health: template.Health && {
        max: number("Health/Max"),
        regeneration: number("Health/RegenRate"),
        healable: template.Health.Unhealable != "true",
      },
      armour: numbers("Resistance/Entity/Damage"),
      sight: number("Vision/Range"),
      size: fieldcraft.size(template),
      targetRadius: +(template.Footprint?.Circle?.["@radius"] ?? (template.Footprint?.Square?.["@width"] ?? 0) / 2),
      blocksMovement: Obstruction?.BlockMovement == "true",
      motion: UnitMotion && {
        speed: number("UnitMotion/WalkSpeed"),
        clearance: pathfinder.GetClearance(pathfinder.GetPassabilityClass(UnitMotion.PassabilityClass)),
        floats: template.Position.Floating == "true",
        stance: template.UnitAI?.DefaultStance ?? "",
      },
      attacks: Object.entries(Attack ?? {}).filter(([, it]) => typeof it == "object").map(([type, attack]) => ({
        name: type,
        damage: numbers(`Attack/${type}/Damage`),
        capture: attack.Capture ? number(`Attack/${type}/Capture`) : 0,
        minRange: number(`Attack/${type}/MinRange`),
        maxRange: number(`Attack/${type}/MaxRange`),
        prepareTime: number(`Attack/${type}/PrepareTime`) / 1000,
        repeatTime: number(`Attack/${type}/RepeatTime`) / 1000,
        spread: number(`Attack/${type}/Spread`, attack.Projectile?.Spread),
        splash: attack.Splash ? number(`Attack/${type}/Splash/Range`) : 0,
        bonuses: Object.entries(attack.Bonuses ?? {})
          .map(([key, bonus]) => [words(bonus.Classes), number(`Attack/${type}/Bonuses/${key}/Multiplier`)]),
        preferred: words(attack.PreferredClasses),
        restricted: words(attack.RestrictedClasses),
      })),
      arrows: BuildingAI && {
        count: Math.round(number("BuildingAI/DefaultArrowCount")),
        perGunner: number("BuildingAI/GarrisonArrowMultiplier"),
        gunners: words(BuildingAI.GarrisonArrowClasses),
      },
      heal: template.Heal && {
        rate: number("Heal/Health") * 1000 / number("Heal/Interval"),
        range: number("Heal/Range"),
        classes: words(template.Heal.HealableClasses),
      },
      capturable: template.Capturable && {
        points: number("Capturable/CapturePoints"),
        regeneration: number("Capturable/RegenRate"),
        garrisonRegeneration: number("Capturable/GarrisonRegenRate"),
        // A root of territory is never cut off. JSON has no infinity.
        decay: template.TerritoryInfluence?.Root == "true" ? 0 :
          Math.min(number("TerritoryDecay/DecayRate"), number("Capturable/CapturePoints")),
      },
      garrison: GarrisonHolder && {
        capacity: number("GarrisonHolder/Max"),
        classes: words(GarrisonHolder.List),
        healing: number("GarrisonHolder/BuffHeal"),
      },
      garrisonable: !!template.Garrisonable,
      supply: ResourceSupply && {
        type: ResourceSupply.Type,
        amount: ResourceSupply.Max == "Infinity" ? null : number("ResourceSupply/Max"),
        slots: +ResourceSupply.MaxGatherers,
        diminishingReturns: number("ResourceSupply/DiminishingReturns", 1),
      },
      gatherer: template.ResourceGatherer && {
        speed: number("ResourceGatherer/BaseSpeed"),
        rates: numbers("ResourceGatherer/Rates"),
        capacity: Math.max(...byResource("ResourceGatherer/Capacities")),
        reach: +template.ResourceGatherer.MaxDistance,
      },
      dropsite: words(template.ResourceDropsite?.Types),
      trickle: template.ResourceTrickle &&
        byResource("ResourceTrickle/Rates").map(amount => amount * 1000 / number("ResourceTrickle/Interval")),
      repairTimeRatio: template.Repairable && +template.Repairable.RepairTimeRatio,
      territory: number("TerritoryInfluence/Radius"),
      placement: BuildRestrictions && !template.WallSet ? {
        type: BuildRestrictions.PlacementType,
        territories: words(BuildRestrictions.Territory),
        distanceFrom: distance?.FromClass,
        minDistance: distance?.MinDistance && number("BuildRestrictions/Distance/MinDistance"),
        maxDistance: distance?.MaxDistance && number("BuildRestrictions/Distance/MaxDistance"),
        crewExponent: +manager.GetTemplateWithoutValidation("foundation|" + name).Foundation.BuildTimeModifier,
      } : undefined,
      builder: !!template.Builder,
      builds: offered(template.Builder?.Entities),
      trains: offered(template.Trainer?.Entities).map(it => fieldcraft.trainedAs(it, player)),
      batchExponent: number("Trainer/BatchTimeModifier", 1),
      researches: technologies(template.Researcher?.Technologies),
      researchCostFactors: byResource("Researcher/TechCostMultiplier", 1),
      researchTimeFactor: number("Researcher/TechCostMultiplier/time", 1),
      promotion: template.Promotion?.Entity,
      // What else a player can turn it into, or put up with it.
      variants: offered([
        template.Pack?.Entity,
        ...Object.values(template.Upgrade ?? {}).map(upgrade => upgrade?.Entity),
        ...Object.values(template.WallSet?.Templates ?? {}),
      ].filter(Boolean).join(" ")),
      packedAs: template.Pack?.State == "unpacked" ? offered(template.Pack.Entity)[0] : undefined,
      wallSet: !!template.WallSet,
    };
  };

  const templates = [];
  const add = (name, player) => {
    if (fieldcraft.described.has(name))
      return;
    fieldcraft.described.add(name);
    const it = describe(name, player);
    if (!it.wallSet)
      templates.push(it);
    if (player == us)
      it.trains.forEach(product => fieldcraft.trainable.add(product));
    if (player)
      [...it.builds, ...it.trains, ...it.variants, it.promotion].filter(Boolean).forEach(next => add(next, player));
  };
  const usualStart = player =>
    Engine.ReadJSONFile(`simulation/data/civs/${civOf(player)}.json`).StartEntities.map(it => it.Template);
  const owned = fieldcraft.system(IID_RangeManager).GetEntitiesByPlayer(us)
    .map(entity => manager.GetCurrentTemplateName(entity)).filter(name => !name.includes("|"));
  const starting = [...new Set(owned)].sort();
  [...usualStart(us), ...starting].forEach(name => add(name, us));
  usualStart(them).forEach(name => add(name, them));
  for (const name of manager.FindAllTemplates(false).filter(name => name.startsWith("gaia/")).sort()) {
    const template = manager.GetTemplateWithoutValidation(name);
    if (template.ResourceSupply || template.UnitMotion)
      add(name, 0);
  }

  const technologies = new Map();
  const addTechnology = (name, pair, rival) => {
    const technology = TechnologyTemplates.Get(name), requirements = DeriveTechnologyRequirements(technology, civOf(us));
    if (!requirements)
      return [];
    if (technology.top)
      return [[technology.top, technology.bottom], [technology.bottom, technology.top]]
        .flatMap(([one, other]) => addTechnology(one, name, other));
    technologies.set(name, {
      name,
      cost: resources.map(code => technology.cost?.[code] ?? 0),
      time: technology.researchTime ?? 0,
      requirements,
      rival,
      countsAs: [...technology.replaces ?? [], ...pair ? [pair] : []],
      modifications: Object.entries(DeriveModificationsFromTech(technology)).flatMap(([path, list]) =>
        list.map(({ affects, multiply, add, replace }) =>
          ({ path, affects, multiply, add, replace: typeof replace == "number" ? replace : undefined }))),
    });
    return [name];
  };
  for (const it of templates)
    it.researches = it.player == us ? it.researches.flatMap(name => addTechnology(name)) : [];

  const limits = QueryPlayerIDInterface(us, IID_EntityLimits);
  return {
    player: us,
    resources,
    populationCap: QueryPlayerIDInterface(us).GetMaxPopulation(),
    templates,
    starting,
    technologies: [...technologies.values()],
    researched: [...QueryPlayerIDInterface(us, IID_TechnologyManager).GetResearchedTechs()],
    limits: limits.GetLimits(),
    limitsLiftedBy: Object.fromEntries(Object.entries(limits.template.LimitRemovers ?? {})
      .map(([category, remover]) => [category, words(remover.RequiredTechs)])),
  };
};

// The width and depth that something which never moves keeps others from building on.
fieldcraft.size = template => {
  const shape = template.Obstruction?.Static ?? (template.Obstruction && template.Footprint?.Square);
  return shape ? [+shape["@width"], +shape["@depth"]] : [0, 0];
};
