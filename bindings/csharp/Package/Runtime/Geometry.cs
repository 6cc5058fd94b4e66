#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Fieldcraft
{
    /// <summary>A position in cells. x runs right and y down, and whole coordinates are cell centres.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Point
    {
        public readonly double X, Y;

        public Point(double x, double y) => (X, Y) = (x, y);

        public double DistanceTo(Point other) => Math.Sqrt((other.X - X) * (other.X - X) + (other.Y - Y) * (other.Y - Y));

        public override string ToString() => FormattableString.Invariant($"({X}, {Y})");
    }

    /// <summary>A column and a row.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Cell
    {
        public readonly int X, Y;

        public Cell(int x, int y) => (X, Y) = (x, y);

        public static implicit operator Point(Cell cell) => new Point(cell.X, cell.Y);

        public override string ToString() => FormattableString.Invariant($"({X}, {Y})");
    }

    /// <summary>A rectangle of cells, from its top left one.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Area
    {
        public readonly int X, Y, Width, Height;

        public Area(int x, int y, int width, int height) => (X, Y, Width, Height) = (x, y, width, height);
    }
}
