#nullable enable
using System;

namespace Fieldcraft
{
    /// <summary>A task for one unit, which stands until it is done, fails or is replaced.</summary>
    public readonly struct Order
    {
        private readonly FcOrder order;

        internal Order(in FcOrder order, ReadOnlyMemory<Point> route) => (this.order, Route) = (order, route);

        public ulong Unit => order.unit;

        public TaskKind Task => order.task;

        /// <summary>The kind to build or train, or the upgrade to research.</summary>
        public int Index => (int)order.index;

        /// <summary>How many to train together.</summary>
        public int Count => (int)order.count;

        /// <summary>The mode to switch to, or null for the ordinary one.</summary>
        public int? Mode => order.index == 0 ? null : (int)order.index - 1;

        /// <summary>The deposit, target or host.</summary>
        public ulong Target => order.target;

        /// <summary>The site, the post or the end of the route.</summary>
        public Point At => order.at;

        /// <summary>How far from its post it may go to fight.</summary>
        public double Leash => order.leash;

        /// <summary>The points to pass. The next decision writes over them, so copy those that you keep.</summary>
        public ReadOnlyMemory<Point> Route { get; }

        /// <summary>When to arrive, for a unit that would otherwise be early.</summary>
        public int? ArriveAt => order.arrive_at == 0 ? null : (int)order.arrive_at;

        /// <summary>Whether to keep going, and not stop to fight.</summary>
        public bool Press => order.press != 0;

        public override string ToString() => $"{Unit}: {Task}";
    }
}
