// Does the job that `compare.js` wrote, and prints the least seconds that each part took: `CSharp JOB.json ROUNDS`.

using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text.Json;
using Example;
using Fieldcraft;

var job = JsonDocument.Parse(File.ReadAllBytes(args[0])).RootElement;
int rounds = int.Parse(args[1]), side = job.GetProperty("map").GetProperty("width").GetInt32();
byte[] passable = Each(job.GetProperty("map"), "values", it => it.GetByte());
var ends = Each(job, "ends", it => (From: PointOf(it[0]), To: PointOf(it[1])));
var ticks = Each(job, "observations", it => (
    Tick: Whole(it, "tick") ?? 0,
    Stock: Each(it, "stock", amount => amount.GetInt32()),
    Units: Each(it, "units", UnitOf),
    Reports: Each(it, "reports", ReportOf)));
var seat = new Seat(Ridge.Ground(), Ridge.Width, Ridge.Height) { Skills = new Skills { FindsPaths = true, PicksTargets = true, Chases = true } };
using var map = new Analysis(passable, side, side);

var seconds = new
{
    analysis = Least(() => 0, _ => new Analysis(passable, side, side).Dispose()),
    routes = Least(() => 0, _ => Array.ForEach(ends, it => map.Route(it.From, it.To))),
    ticks = Least(() => new Opponent(Ridge.Rules, seat), opponent =>
    {
        foreach (var it in ticks) opponent.Decide(new Observation { Tick = it.Tick, Stock = it.Stock, Units = it.Units, Reports = it.Reports });
    }),
};
Console.WriteLine(JsonSerializer.Serialize(new { seconds }));

double Least<T>(Func<T> prepare, Action<T> work) => Enumerable.Range(0, rounds).Min(_ =>
{
    var (input, watch) = (prepare(), Stopwatch.StartNew());
    work(input);
    return watch.Elapsed.TotalSeconds;
});

static T[] Each<T>(JsonElement parent, string name, Func<JsonElement, T> read) => parent.GetProperty(name).EnumerateArray().Select(read).ToArray();

static int? Whole(JsonElement parent, string name) =>
    parent.TryGetProperty(name, out var value) && value.ValueKind == JsonValueKind.Number ? value.GetInt32() : null;

static Point PointOf(JsonElement pair) => new(pair[0].GetDouble(), pair[1].GetDouble());

static Unit UnitOf(JsonElement it) => new()
{
    Id = it.GetProperty("id").GetUInt64(),
    Kind = Whole(it, "kind") ?? 0,
    Owner = Whole(it, "owner"),
    Position = PointOf(it.GetProperty("position")),
    HitPoints = Whole(it, "hit_points") ?? 0,
    Amount = Whole(it, "amount") ?? 0,
};

static (ulong, OrderStatus) ReportOf(JsonElement it)
{
    var status = it.GetProperty("status");
    string name = status.ValueKind == JsonValueKind.String ? $"{status}" : $"failed{status.GetProperty("failed")}";
    return (it.GetProperty("unit").GetUInt64(), Enum.Parse<OrderStatus>(name.Replace("_", ""), ignoreCase: true));
}
