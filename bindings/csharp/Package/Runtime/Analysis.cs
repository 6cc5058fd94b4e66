#nullable enable
using System;
using System.Collections.Generic;
using static Fieldcraft.Boundary;
using static Fieldcraft.Native;

namespace Fieldcraft
{
    /// <summary>A map with its places, routes and known enemies, kept in step through edits. Threads take turns at it.</summary>
    public sealed unsafe class Analysis : IDisposable
    {
        private static readonly byte[]? Cautious = Utf8("cautious");
        private readonly MapHandle map;

        /// <summary>Analyses cells, row by row from the top, of which those that are not 0 are passable.</summary>
        /// <remarks><paramref name="options"/> is JSON, as for the C interface.</remarks>
        public Analysis(ReadOnlySpan<byte> passable, int width, int height, string? options = null)
        {
            CheckSize(nameof(passable), passable.Length, width, height);
            fixed (byte* cells = passable, json = Utf8(options)) Check(fc_map_new(cells, Count(width), Count(height), json, out map));
        }

        /// <summary>Analyses the map file at <paramref name="path"/>, or the bundled map of that name.</summary>
        public Analysis(string path, string? options = null)
        {
            fixed (byte* name = Utf8(path), json = Utf8(options)) Check(fc_map_read(name, json, out map));
        }

        /// <summary>The regions and corridors, in order of id.</summary>
        public List<Place> Places()
        {
            var (all, found) = (new List<Place>(), default(FcPlace));
            lock (map) while (Check(fc_map_place(map, Count(all.Count), &found))) all.Add(new Place(found));
            return all;
        }

        /// <summary>In order of id.</summary>
        public List<Chokepoint> Chokepoints()
        {
            var (all, found) = (new List<Chokepoint>(), default(FcChokepoint));
            lock (map) while (Check(fc_map_chokepoint(map, Count(all.Count), &found))) all.Add(new Chokepoint(found));
            return all;
        }

        /// <summary>The id of the place that holds a cell, or null in a wall.</summary>
        public int? PlaceAt(Cell cell)
        {
            uint id;
            lock (map) return Check(fc_map_place_at(map, cell, &id)) ? (int)id : null;
        }

        /// <summary>Makes an area open ground or wall. Places and routes follow at once.</summary>
        public void SetPassable(Area area, bool passable)
        {
            lock (map) Check(fc_map_set_passable(map, area, passable));
        }

        /// <summary>Makes any edit.</summary>
        public void Edit(Edit edit)
        {
            fixed (byte* json = Utf8(Json.Write(edit))) lock (map) Check(fc_map_edit(map, json, null));
        }

        /// <summary>Replaces the enemies that routes and briefings know of.</summary>
        public void SetEnemies(ReadOnlySpan<(Point At, double Sight, double Range)> enemies)
        {
            var given = new FcEnemy[enemies.Length];
            for (int index = 0; index < given.Length; index++) (given[index].at, given[index].sight, given[index].range) = enemies[index];
            fixed (FcEnemy* first = given) lock (map) Check(fc_map_set_enemies(map, first, Count(given.Length)));
        }

        /// <summary>The quickest route, or null if there is none.</summary>
        /// <remarks>With <paramref name="nearest"/>, it gets as near as it can to a goal that is blocked.
        /// A <paramref name="cautious"/> one keeps out of the enemies' sight and fire.</remarks>
        public Route? Route(Point from, Point to, double radius = 0, bool nearest = false, bool cautious = false)
        {
            FcRoute route;
            fixed (byte* personality = cautious ? Cautious : null)
            {
                var options = new FcRouteOptions { radius = radius, nearest = Flag(nearest), personality = personality };
                lock (map) if (!Check(fc_map_route(map, from, to, &options, &route))) return null;
            }
            var points = new ReadOnlySpan<Point>(route.points, (int)route.point_count).ToArray();
            fc_route_free(&route);
            return new Route(points, route.length, route.reaches_goal != 0);
        }

        /// <summary>Avenues, key terrain, ambushes and a timed plan for an attack.</summary>
        public Answer Brief(Point from, Point to, int units, double range, double sight, double speed = 1, double spacing = 2)
        {
            var force = new FcForce { units = Whole(units, nameof(units)), speed = speed, spacing = spacing, range = range, sight = sight };
            FcBuffer json, text;
            lock (map) Check(fc_map_brief(map, from, to, &force, &json, &text));
            return new Answer(json, text);
        }

        public void Dispose() => map.Dispose();
    }
}
