#nullable enable
using System;
using static Fieldcraft.Boundary;

namespace Fieldcraft
{
    /// <summary>Hands an observation over and takes the orders back, in arrays that are kept from tick to tick.</summary>
    internal sealed unsafe class Packer
    {
        private FcUnit[] units = Array.Empty<FcUnit>();
        private FcUnitDetail[] details = Array.Empty<FcUnitDetail>();
        private FcReport[] reports = Array.Empty<FcReport>();
        private FcRevealed[] revealed = Array.Empty<FcRevealed>();
        private FcClaim[] claims = Array.Empty<FcClaim>();
        private Order[] orders = new Order[64];
        private Point[] points = new Point[256];

        public ReadOnlySpan<Order> Decide(PlayerHandle player, in Observation seen)
        {
            Pack(seen);
            var (used, room) = seen.Population.GetValueOrDefault();
            var population = new FcPopulation { used = Whole(used, "the population"), room = Whole(room, "the room") };
            fixed (int* stock = seen.Stock, upgrades = seen.Upgrades)
            fixed (FcUnit* firstUnit = units)
            fixed (FcUnitDetail* firstDetail = details)
            fixed (FcReport* firstReport = reports)
            fixed (FcRevealed* firstRevealed = revealed)
            fixed (FcClaim* firstClaim = claims)
            {
                var observation = new FcObservation
                {
                    tick = Whole(seen.Tick, "the tick"),
                    stock = (uint*)stock,
                    stock_count = Count(seen.Stock.Length),
                    units = firstUnit,
                    unit_count = Count(seen.Units.Length),
                    reports = firstReport,
                    report_count = Count(seen.Reports.Length),
                    revealed = firstRevealed,
                    revealed_count = Count(seen.Revealed.Length),
                    upgrades = (uint*)upgrades,
                    upgrade_count = Count(seen.Upgrades.Length),
                };
                var more = new FcDetails
                {
                    units = firstDetail,
                    population = seen.Population.HasValue ? &population : null,
                    territory = firstClaim,
                    territory_count = Count(seen.Territory.Length),
                };
                FcOrder* given;
                UIntPtr count;
                Check(Native.fc_player_decide_in_detail(player, &observation, &more, &given, &count));
                return Unpack(new ReadOnlySpan<FcOrder>(given, (int)count));
            }
        }

        private void Pack(in Observation seen)
        {
            foreach (int amount in seen.Stock) Whole(amount, "an amount of stock");
            foreach (int upgrade in seen.Upgrades) Whole(upgrade, "an upgrade");
            Room(ref units, seen.Units.Length);
            Room(ref details, seen.Units.Length);
            for (int at = 0; at < seen.Units.Length; at++) Pack(seen.Units[at], ref units[at], ref details[at]);
            Room(ref reports, seen.Reports.Length);
            for (int at = 0; at < seen.Reports.Length; at++)
                reports[at] = new FcReport { unit = seen.Reports[at].Unit, status = (uint)seen.Reports[at].Status };
            Room(ref revealed, seen.Revealed.Length);
            for (int at = 0; at < seen.Revealed.Length; at++)
                revealed[at] = new FcRevealed { cell = seen.Revealed[at].Cell, ground = seen.Revealed[at].Ground };
            Room(ref claims, seen.Territory.Length);
            for (int at = 0; at < seen.Territory.Length; at++)
                claims[at] = new FcClaim { cell = seen.Territory[at].Cell, owner = (int)FromOne(seen.Territory[at].Owner, "an owner") - 1 };
        }

        private static void Pack(in Unit given, ref FcUnit unit, ref FcUnitDetail detail)
        {
            (unit.id, unit.kind, unit.position) = (given.Id, Whole(given.Kind, "a unit's kind"), given.Position);
            (unit.owner, unit.mode) = ((int)FromOne(given.Owner, "a unit's owner") - 1, FromOne(given.Mode, "a unit's mode"));
            (unit.hit_points, unit.amount) = (Whole(given.HitPoints, "a unit's hit points"), given.WholeAmount);
            (unit.cooldown, unit.unfinished, unit.absent) = (Whole(given.Cooldown, "a unit's cooldown"), Flag(given.Unfinished), Flag(given.Absent));
            (detail.velocity, detail.progress, detail.captured) = (given.Velocity, given.Progress, given.Captured);
            (detail.inside, detail.is_inside) = (given.Inside.GetValueOrDefault(), Flag(given.Inside.HasValue));
            detail.carrying = FromOne(given.Carrying, "what a unit carries");
        }

        /// <summary>0 for none, and otherwise one more than the index.</summary>
        private static uint FromOne(int? index, string name) => index is int known ? Whole(known, name) + 1 : 0;

        private ReadOnlySpan<Order> Unpack(ReadOnlySpan<FcOrder> given)
        {
            int total = 0;
            foreach (ref readonly var order in given) total += (int)order.route_count;
            Room(ref points, total);
            var unpacked = Room(ref orders, given.Length);
            for (int at = 0, first = 0; at < given.Length; first += (int)given[at++].route_count)
            {
                var route = points.AsMemory(first, (int)given[at].route_count);
                new ReadOnlySpan<Point>(given[at].route, route.Length).CopyTo(route.Span);
                unpacked[at] = new Order(given[at], route);
            }
            return unpacked;
        }
    }
}
