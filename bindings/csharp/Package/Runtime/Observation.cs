#nullable enable
using System;

namespace Fieldcraft
{
    /// <summary>What a player may see at one tick. What a game does not have is left empty.</summary>
    public ref struct Observation
    {
        /// <summary>Greater each time.</summary>
        public int Tick;

        /// <summary>What can be spent now, of each of the rules' resources.</summary>
        public ReadOnlySpan<int> Stock;

        /// <summary>The player's own, and every other in sight, in any order.</summary>
        public ReadOnlySpan<Unit> Units;

        /// <summary>How each order stands. One that is done or has failed is reported once.</summary>
        public ReadOnlySpan<(ulong Unit, OrderStatus Status)> Reports;

        /// <summary>Those that the player has finished.</summary>
        public ReadOnlySpan<int> Upgrades;

        /// <summary>Cells first seen or changed since the last observation, with codes as in <see cref="Seat"/>.</summary>
        public ReadOnlySpan<(Cell Cell, byte Ground)> Revealed;

        /// <summary>Cells that were seen to change hands since the last observation.</summary>
        public ReadOnlySpan<(Cell Cell, int? Owner)> Territory;

        /// <summary>Without it, the room is worked out from the rules.</summary>
        public (int Used, int Room)? Population;
    }

    /// <summary>A unit, building or deposit as it is seen.</summary>
    public struct Unit
    {
        /// <summary>The <see cref="Amount"/> of a deposit that never runs out.</summary>
        public const int Endless = int.MaxValue;

        /// <summary>Never reused in a game.</summary>
        public ulong Id;

        /// <summary>An index into the rules' kinds.</summary>
        public int Kind;

        /// <summary>Null for what is wild.</summary>
        public int? Owner;

        /// <summary>The centre of its footprint.</summary>
        public Point Position;

        /// <summary>How far it moved in the last tick.</summary>
        public Point Velocity;

        public int HitPoints;

        /// <summary>What a gatherer carries or a deposit has left.</summary>
        public int Amount;

        /// <summary>An index into its kind's modes, or null in its ordinary one.</summary>
        public int? Mode;

        /// <summary>Ticks until it can fire again.</summary>
        public int Cooldown;

        /// <summary>Whether it is a building site.</summary>
        public bool Unfinished;

        /// <summary>Whether it is off the map for now.</summary>
        public bool Absent;

        /// <summary>The index of the resource that a gatherer carries.</summary>
        public int? Carrying;

        /// <summary>The share of the work on a building site that is done.</summary>
        public double Progress;

        /// <summary>The share of its capture points that enemies have taken.</summary>
        public double Captured;

        /// <summary>The unit that it is garrisoned in.</summary>
        public ulong? Inside;

        internal readonly uint WholeAmount => Amount == Endless ? uint.MaxValue : Boundary.Whole(Amount, "a unit's amount");
    }
}
