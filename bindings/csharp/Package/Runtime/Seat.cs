#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Fieldcraft
{
    /// <summary>What the AI knows before the first tick, beside the rules.</summary>
    public sealed class Seat
    {
        private static readonly string[] Grounds = { "wall", "open", "unknown" };
        private readonly object ground;

        /// <summary>The ground runs row by row: 0 is wall, 1 open and 2 unknown, and the rules' terrains follow.</summary>
        public Seat(ReadOnlySpan<byte> ground, int width, int height)
        {
            Boundary.CheckSize(nameof(ground), ground.Length, width, height);
            var values = ground.ToArray().Select(code => code < Grounds.Length ? Grounds[code] : Json.Fields(("terrain", code - Grounds.Length)));
            this.ground = Json.Fields(("width", width), ("height", height), ("values", values));
        }

        /// <summary>The side that it plays.</summary>
        public int Player { get; set; }

        /// <summary>Each player's team.</summary>
        public IList<int> Teams { get; set; } = new[] { 0, 1 };

        /// <summary>What your engine's units do by themselves.</summary>
        public Skills Skills { get; set; } = new Skills();

        /// <summary>What it is told of before the game, though fog may hide it.</summary>
        public IList<Unit> Disclosed { get; set; } = new List<Unit>();

        /// <summary>As a player for <c>fieldcraft play</c>: "easy", "bold:massing=off", or the path of a doctrine file.</summary>
        public string Doctrine { get; set; } = "fieldcraft";

        internal string StartOf(Rules rules)
        {
            var disclosed = Disclosed?.Select(it => Json.Fields(
                ("id", it.Id), ("kind", it.Kind), ("owner", it.Owner), ("position", it.Position), ("hit_points", it.HitPoints),
                ("amount", it.WholeAmount), ("mode", it.Mode), ("unfinished", it.Unfinished), ("progress", it.Progress)));
            return Json.Write(Json.Fields(
                ("rules", rules), ("player", Player), ("teams", Teams), ("ground", ground), ("skills", Skills), ("disclosed", disclosed)));
        }
    }
}
