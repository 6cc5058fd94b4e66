#nullable enable
namespace Fieldcraft
{
    /// <summary>A connected piece of passable ground.</summary>
    public readonly struct Place
    {
        private readonly FcPlace place;

        internal Place(FcPlace place) => this.place = place;

        public int Id => (int)place.id;

        /// <summary>Whether it is a passage much longer than it is wide, and not an open region.</summary>
        public bool IsCorridor => place.is_corridor != 0;

        /// <summary>The number of its cells.</summary>
        public int Area => (int)place.area;

        public Cell Centre => place.centre;

        /// <summary>Two places can be walked between exactly if they have the same number here.</summary>
        public int Component => (int)place.component;
    }

    /// <summary>A narrowing on the way from one place to another.</summary>
    public readonly struct Chokepoint
    {
        private readonly FcChokepoint chokepoint;

        internal Chokepoint(FcChokepoint chokepoint) => this.chokepoint = chokepoint;

        public int Id => (int)chokepoint.id;

        public Cell Centre => chokepoint.centre;

        /// <summary>The impassable cells on either side.</summary>
        public (Cell, Cell) Ends => (chokepoint.ends0, chokepoint.ends1);

        public double Width => chokepoint.width;

        /// <summary>The ids of the places that it joins, which may be the same.</summary>
        public (int, int) Places => ((int)chokepoint.places0, (int)chokepoint.places1);
    }

    /// <summary>A way to walk straight from point to point.</summary>
    public sealed class Route
    {
        internal Route(Point[] points, double length, bool reachesGoal) => (Points, Length, ReachesGoal) = (points, length, reachesGoal);

        public Point[] Points { get; }

        public double Length { get; }

        /// <summary>False if it stops as near to the goal as it can get.</summary>
        public bool ReachesGoal { get; }
    }
}
