// The binding's tests. They are a plain program, so that they need no package but ours.

using System;
using System.Linq;
using System.Threading.Tasks;
using Example;
using Fieldcraft;

foreach (var test in new Action[] { Terrain, SteadyTicks, Saves, Instructions, BadInput, Handles })
{
    test();
    Console.WriteLine($"ok {test.Method.Name.Split("__")[1].Split('|')[0]}");
}

static void Expect(bool holds, string what)
{
    if (!holds) throw new InvalidOperationException($"expected {what}");
}

static void Refused<TError>(Action call, string word) where TError : Exception
{
    try { call(); }
    catch (TError error) when (error.Message.Contains(word)) { return; }
    Expect(false, $"an error with \"{word}\"");
}

static Analysis TwoRooms() =>
    new(Enumerable.Range(0, 41 * 21).Select(at => (byte)(at % 41 != 20 || at / 41 is >= 9 and <= 11 ? 1 : 0)).ToArray(), 41, 21);

static void PlayUntil(Plug plug, Game game, int tick)
{
    for (; game.Tick < tick && game.Winner == null; game.Step()) plug.Play(game);
}

static void Terrain()
{
    using var map = TwoRooms();
    var (door, west, east) = (map.Chokepoints().Single(), new Point(2, 10), new Point(38, 10));
    Expect((door.Centre.X, door.Centre.Y, door.Width, door.Ends.Item2.Y, door.Places) == (20, 10, 3, 12, (0, 1)), "the door");
    Expect(map.Places().Sum(it => it.Area) == 40 * 21 + 3 && map.PlaceAt(new Cell(20, 2)) == null, "two rooms");
    Expect(map.Route(west, east) is { Length: 36, ReachesGoal: true, Points: { Length: 2 } }, "a straight route");
    Expect(map.Brief(west, east, units: 8, range: 5, sight: 7).Text.Contains("8 units"), "a briefing");
    map.SetEnemies(new[] { (new Point(10, 10), 3.0, 3.0) });
    Expect(map.Route(west, east, cautious: true)?.Length > 36, "a way round the enemy");
    map.Edit(Edit.Block(Shape.Rect(new Area(20, 9, 1, 3))));
    Expect(map.Route(west, east) == null && map.Route(west, east, nearest: true)?.ReachesGoal == false, "no way through");
    map.SetPassable(new Area(20, 2, 1, 1), true);
    Expect(map.Route(west, east) != null, "a new way");
}

static void SteadyTicks()
{
    using var game = new Game();
    var (plug, twin) = (new Plug(1, "fieldcraft"), new Plug(1, "fieldcraft").Opponent);
    var (allocating, orders, most) = (0, 0, (Units: 0, Reports: 0, Orders: 0));
    for (; game.Winner == null && game.Tick < 6000; game.Step())
    {
        var seen = plug.Observe(game);
        long before = GC.GetAllocatedBytesForCurrentThread();
        int given = twin.Decide(seen).Length;
        bool allocates = GC.GetAllocatedBytesForCurrentThread() > before;
        // A tick is steady if it needs no more room than one before it.
        var grown = (Math.Max(most.Units, seen.Units.Length), Math.Max(most.Reports, seen.Reports.Length), Math.Max(most.Orders, given));
        (allocating, orders, most) = (allocating + (allocates && grown == most ? 1 : 0), orders + given, grown);
        plug.Play(game);
    }
    Expect(game.Winner == 1 && orders > 30 && allocating == 0, $"a win and no allocation, but {allocating} ticks allocated, with {orders} orders");
}

static void Saves()
{
    var replays = new[] { false, true }.Select(resumes =>
    {
        using var game = new Game();
        var plug = new Plug(0, "fieldcraft");
        PlayUntil(plug, game, 400);
        if (resumes) plug.Opponent = new Opponent(plug.Opponent.Save());
        PlayUntil(plug, game, 1200);
        Expect(plug.Opponent.Explain().Text.Contains("because") && plug.Opponent.TakeJournal().Contains("\"why\""), "reasons");
        return plug.Opponent.Replay(0);
    }).ToList();
    Expect(replays[0].SequenceEqual(replays[1]), "the same game after a save");
}

static void Instructions()
{
    using var game = new Game();
    var (plug, worker) = (new Plug(0, "fieldcraft:motivations=off"), game.Pieces[1]);
    plug.Opponent.Instruct(Instruction.ReserveUnits(new[] { (ulong)worker.Id }));
    plug.Opponent.Instruct(Instruction.ReserveStock(new[] { 100 }));
    plug.Opponent.Instruct(Instruction.Goal(units: new[] { (Ridge.Archer, 2) }));
    for (; game.Tick < 2500; PlayUntil(plug, game, game.Tick + 1)) Expect(game.Gold[0] >= 100 && worker.Job == Job.None, "the reserves to be left alone");
    var post = new Point(20, 8);
    plug.Opponent.GiveOrders(new Orders { Version = 1, Groups = { new Group { Name = "\"A\"\n", Units = 2, Task = GroupTask.Hold, Objective = post } } });
    PlayUntil(plug, game, 2800);
    Expect(game.Pieces.Count(it => it.Type == Ridge.Archer && it.At.DistanceTo(post) < 6) == 2, "two archers at their post");
}

static void BadInput()
{
    using var map = TwoRooms();
    var (opponent, seat) = (new Plug(0, "easy").Opponent, new Seat(new byte[] { 1 }, 1, 1));
    var before = opponent.Save();
    Action Showing(Unit unit) => () => opponent.Decide(new Observation { Stock = new[] { 0 }, Units = new[] { unit } });
    var endless = new System.Collections.Generic.List<Need>();
    endless.Add(Need.Any(endless));
    foreach (var (call, word) in new (Action, string)[]
    {
        (() => _ = new Analysis(new byte[3], 2, 2), "3 values"),
        (() => _ = new Analysis(new byte[4], -2, -2), "-2"),
        (() => _ = new Analysis("no-such.map"), "no-such.map"),
        (() => _ = new Analysis("highlands\0"), "NUL"),
        (() => map.Route(new Point(double.NaN, 0), default), "start"),
        (() => map.Route(default, default, radius: -1), "radius"),
        (() => map.Edit(null!), "edit"),
        (() => _ = new Opponent(null!, seat), "rules"),
        (() => _ = new Opponent(new Rules { Kinds = { new Kind { HitPoints = 1, MadeBy = { 7 } } } }, seat), "7"),
        (() => _ = new Opponent(new Rules { Kinds = { new Kind { Speed = double.NaN } } }, seat), "NaN"),
        (() => _ = new Opponent(new Rules { Kinds = { new Kind { Requires = endless } } }, seat), "nested"),
        (() => _ = new Opponent(new byte[9]), "saved opponent"),
        (() => _ = new Plug(0, "eazy"), "eazy"),
        (Showing(new Unit { Kind = 99 }), "no kind 99"),
        (Showing(new Unit { HitPoints = -1 }), "hit points"),
        (Showing(new Unit { Owner = int.MaxValue }), "no player"),
        (Showing(new Unit { Progress = 2 }), "progress"),
        (Showing(new Unit { Carrying = 1 }), "no resource 1"),
        (() => opponent.Decide(new Observation { Stock = new[] { -5 } }), "stock"),
        (() => opponent.Decide(new Observation { Stock = new[] { 0 }, Territory = new[] { (new Cell(0, 0), (int?)3) } }), "no player 3"),
        (() => opponent.Decide(new Observation { Stock = new[] { 0 }, Reports = new[] { (1ul, (OrderStatus)77) } }), "77"),
        (() => opponent.Instruct(Instruction.Hold(new Point(-9, 0))), "off the map"),
        (() => opponent.Explain(new Question { Unit = 77 }), "no unit 77"),
        (() => opponent.Replay(5), "no team 5"),
    }) Refused<FieldcraftException>(call, word);
    Expect(opponent.Save().SequenceEqual(before) && map.Chokepoints().Count == 1, "nothing to have changed");
}

static void Handles()
{
    var map = TwoRooms();
    Parallel.For(0, 400, number => _ = number % 2 == 0 ? map.Route(default, new Point(40, 0)) : Shut(number % 4 == 1));
    map.Dispose();
    map.Dispose();
    Refused<ObjectDisposedException>(() => map.Places(), "");

    Route? Shut(bool isShut)
    {
        map.SetPassable(new Area(20, 9, 1, 3), !isShut);
        return null;
    }
}
