use fieldcraft_game::Stance;

use super::*;

/// Animals wander by the engine's one random stream, on which all that is hidden draws too.
const NO_ANIMALS: &str = "Engine.QueryInterface(SYSTEM_ENTITY, IID_RangeManager).GetEntitiesByPlayer(0)
    .filter(it => Engine.QueryInterface(it, IID_UnitAI)).forEach(it => Engine.DestroyEntity(it));
    Engine.FlushDestroyedEntities();";

/// Plays the same orders. With `meddling`, much is changed wherever the player cannot see. Gives the start, the
/// observations while that is so, and those from when a scout goes back to look.
fn play(meddling: bool) -> (Start, Vec<Observation>, Vec<Observation>) {
    let unexplored =
        "Engine.GetEntitiesWithInterface(IID_ResourceSupply).filter(it => sightOf(it) == 'hidden')";
    let before = format!(
        "const far = Engine.QueryInterface(Engine.GetEntitiesWithInterface(IID_Trainer)
           .find(it => Engine.QueryInterface(it, IID_Ownership).GetOwner() == 2), IID_Position).GetPosition2D();
         for (let count = 0; count < 7; ++count) put('units/rome/champion_cavalry', 2, far.x + 25, far.y + count);
         put('structures/pers/house', 2, far.x - 30, far.y);
         {unexplored}.filter(it => Engine.QueryInterface(it, IID_Position).GetPosition2D().distanceTo(far) < 60)
           .forEach(it => Engine.DestroyEntity(it));"
    );
    let mut table =
        Table::new(small_setup(), &format!("{NO_ANIMALS} {}", if meddling { &before } else { "" }));
    let (start, mut log) = (table.start.clone(), vec![table.seen.clone()]);
    let (scout, centre, women) = (table.own("cavalry")[0], table.own("civil_centre")[0], table.own("female"));
    let (house, woman) = (table.kind("structures/athen/house"), table.seen.unit(women[0]).unwrap().kind);
    let ride = |table: &mut Table, cells: f64, ticks: Tick, log: &mut Vec<Observation>| {
        table.order(
            scout,
            Task::Go { route: vec![table.inland(cells)], arrive_at: None, stance: Stance::Press },
        );
        for _ in 0..ticks {
            table.step();
            log.push(table.seen.clone());
        }
    };
    table.order(centre, Task::TrainMany { kind: woman, count: 2 });
    table.order(women[0], Task::Build { kind: house, site: table.site_for(house) });
    ride(&mut table, 30.0, 60, &mut log);
    let outlook = table.world(table.inland(42.0));
    ride(&mut table, 6.0, 60, &mut log);

    let remembered = table.standing.values().filter(|unit| table.seen.unit(unit.id).is_none());
    let remembered = remembered.filter(|unit| table.rules().gather_rate(woman, unit.kind) > 0.0);
    let tree = remembered.min_by_key(|unit| unit.position.distance(table.inland(46.0)) as u32).unwrap().id;
    if meddling {
        // Only those that are out of the gatherer's way are felled, since the engine's pathfinder knows of all.
        table.run(&format!(
            "for (const it of Engine.GetEntitiesWithInterface(IID_ResourceSupply).filter(it => sightOf(it) == 'fogged')) {{
               Engine.QueryInterface(it, IID_Fogging).Activate();
               if (Engine.QueryInterface(it, IID_Position).GetPosition2D().distanceTo(new Vector2D({})) > 150)
                 Engine.DestroyEntity(it);
               else Engine.QueryInterface(it, IID_ResourceSupply).TakeResources(1);
             }}
             put('structures/gaul/outpost', 2, {outlook})",
            table.world(table.standing[&tree].position)
        ));
    }
    table.step();
    log.push(table.seen.clone());
    table.order(centre, Task::Train { kind: woman });
    table.order(women[1], Task::Gather { deposit: tree });
    ride(&mut table, 7.0, 25, &mut log);
    let mut later = Vec::new();
    ride(&mut table, 30.0, 60, &mut later);
    (start, log, later)
}

#[test]
#[ignore = "needs 0 A.D."]
fn games_that_differ_only_in_what_fog_hides_look_the_same() {
    let ((start, log, later), (other_start, other_log, other_later)) = (play(false), play(true));
    assert!(start == other_start, "the starts differ");
    for (seen, other) in log.iter().zip(&other_log) {
        let odd: Vec<_> = seen.units.iter().zip(&other.units).filter(|(a, b)| a != b).take(2).collect();
        assert!(seen == other, "tick {} differs: {odd:?}", seen.tick);
    }
    assert!(later != other_later, "the difference was never there to be seen");
}

#[test]
#[ignore = "needs 0 A.D."]
fn the_changes_add_up_to_what_the_engine_shows_the_player() {
    let mut table = Table::new(Setup { difficulty: 3, ..small_setup() }, "");
    table.game.overview().unwrap();
    let route = vec![table.inland(60.0), table.inland(10.0)];
    for unit in table.units(Some(US), Kind::is_mobile) {
        let route = [vec![unit.position], route.clone()].concat();
        table.order(unit.id, Task::Go { route, arrive_at: None, stance: Stance::Engage });
    }
    let mut enemies_seen = 0;
    for _ in 0..20 {
        table.wait(24);
        // What stands comes into sight and goes out of it a turn late.
        let just_seen: Vec<u32> =
            table.ask("Engine.GetEntitiesWithInterface(IID_Fogging).filter(it => sightOf(it) == 'visible')");
        table.step();
        let truth: Vec<(u32, f64, f64, u32, bool, bool)> = table.ask(
            "Engine.GetEntitiesWithInterface(IID_AIProxy).flatMap(it => {
               const part = iid => Engine.QueryInterface(it, iid), position = part(IID_Position);
               if (!position?.IsInWorld() || !(part(IID_Health) || part(IID_ResourceSupply))) return [];
               const { x, y } = position.GetPosition2D();
               return [[it, x, y, Math.ceil(part(IID_Health)?.GetHitpoints() ?? 1), sightOf(it) == 'visible', !!part(IID_Fogging)]];
             })",
        );
        let view = &table.game.view;
        let listed: BTreeMap<_, _> =
            view.with_presence(Presence::InSight).map(|it| (it.entity(), &it.unit)).collect();
        for &(entity, x, z, hit_points, visible, stands) in &truth {
            let position = view.land.frame.to_cells(Point::new(x, z));
            let earlier = if stands { just_seen.contains(&entity) } else { visible };
            match listed.get(&entity) {
                Some(unit) => {
                    assert!(visible || earlier, "{unit:?} is in the fog");
                    assert!(
                        unit.position.distance(position) < 0.01 && unit.hit_points == hit_points,
                        "{unit:?}"
                    );
                }
                None => assert!(!(visible && earlier), "entity {entity} at {position} is left out"),
            }
        }
        assert!(listed.keys().all(|&entity| truth.iter().any(|it| it.0 == entity)));
        enemies_seen += table.units(Some(PlayerId(1)), |_| true).len();
        let on_the_map = table.game.overview().unwrap().units.iter().filter(|unit| !unit.absent).count();
        assert_eq!(on_the_map, truth.len());
    }
    assert!(enemies_seen > 0);

    let known = table.start.ground.cells().filter(|&cell| table.start.ground[cell] == Ground::Open);
    let places: Vec<_> = known.map(|cell| format!("[{}]", table.world(cell.centre()))).collect();
    let sights: Vec<String> = table.ask(&format!(
        "[{}].map(([x, z]) => fieldcraft.system(IID_RangeManager).GetLosVisibilityPosition(x, z, 1))",
        places.join(",")
    ));
    assert!(sights.len() > 2000 && sights.iter().all(|sight| sight != "hidden"));
    assert!(table.start.ground.values().contains(&Ground::Unknown));
}
