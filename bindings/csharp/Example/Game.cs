using System;
using System.Collections.Generic;
using System.Linq;
using Fieldcraft;

namespace Example
{
    internal enum Job { None, Move, Fight, Guard, Mine, Attack, Train, Build }

    internal sealed class Piece
    {
        public int Id, Type, Health, Gold, Reload, Worked;
        public int? Side;
        public Point At, Goal;
        public Job Job;

        /// <summary>The piece or the kind that its job is about.</summary>
        public int Subject;
        public double Leash;
        public readonly Queue<Point> Way = new();

        public Kind Kind => Ridge.Rules.Kinds[Type];

        public double GapTo(Piece other) => At.DistanceTo(other.At) - Ridge.RadiusOf(Type) - Ridge.RadiusOf(other.Type);
    }

    /// <summary>The engine of Ridge. It knows nothing of the AI, and uses fieldcraft only to find its units' ways.</summary>
    internal sealed class Game : IDisposable
    {
        public readonly List<Piece> Pieces = new();

        /// <summary>The jobs that ended in the last tick.</summary>
        public readonly List<(Piece Piece, bool IsDone)> Ended = new();
        public readonly int[] Gold = { 150, 150 };
        private readonly Analysis map = new(Ridge.Ground(), Ridge.Width, Ridge.Height);
        private int made;

        public Game()
        {
            foreach (var (side, hall, outward) in new[] { (0, 10, -1), (1, 53, 1) })
            {
                Spawn(Ridge.Hall, side, new Point(hall, 20));
                foreach (int y in new[] { 17, 19, 21 }) Spawn(Ridge.Worker, side, new Point(hall + 3 * outward, y));
                foreach (double y in new[] { 15.5, 24.5 }) Spawn(Ridge.Mine, null, new Point(hall + 6.5 * outward, y)).Gold = 4000;
            }
        }

        public int Tick { get; private set; }

        /// <summary>The last side with a building, once there is only one.</summary>
        public int? Winner { get; private set; }

        public void Command(int id, Job job, int subject = 0, Point goal = default, double leash = 0)
        {
            if (Pieces.Find(it => it.Id == id) is not Piece piece) return;
            if (piece.Job is Job.Train or Job.Build && piece.Worked > 0) Gold[piece.Side!.Value] += Ridge.Rules.Kinds[piece.Subject].Cost[0];
            (piece.Job, piece.Subject, piece.Goal, piece.Leash, piece.Worked) = (job, subject, goal, leash, 0);
            piece.Way.Clear();
        }

        public void Step()
        {
            Ended.Clear();
            foreach (var piece in Pieces.Where(it => it.Side != null).ToList())
            {
                piece.Reload = Math.Max(0, piece.Reload - 1);
                if (CarryOut(piece) is not bool isDone) continue;
                Ended.Add((piece, isDone));
                (piece.Job, piece.Worked) = (Job.None, 0);
            }
            Pieces.RemoveAll(it => it.Health <= 0);
            var standing = Pieces.Where(it => it.Side != null && it.Kind.Speed == 0).Select(it => it.Side).Distinct().ToList();
            (Winner, Tick) = (standing.Count == 1 ? standing[0] : null, Tick + 1);
        }

        public void Dispose() => map.Dispose();

        private Piece Spawn(int type, int? side, Point at)
        {
            Pieces.Add(new Piece { Id = ++made, Type = type, Side = side, At = at, Health = Ridge.Rules.Kinds[type].HitPoints });
            return Pieces[^1];
        }

        /// <summary>Whether the job is done or has failed, or null while it goes on.</summary>
        private bool? CarryOut(Piece piece)
        {
            var target = Pieces.Find(it => it.Id == piece.Subject);
            switch (piece.Job)
            {
                case Job.Train or Job.Build: return Make(piece);
                case Job.Move or Job.Fight: return !(piece.Job == Job.Fight && FightNear(piece, piece.At, 6)) && Walk(piece, piece.Goal, 0.5) ? true : null;
                case Job.Mine or Job.Attack when target == null: return true;
                case Job.Mine: return Dig(piece, target);
                case Job.Attack when piece.Kind.Weapon == null: return false;
                case Job.Attack: Strike(piece, target); break;
                case Job.Guard: _ = FightNear(piece, piece.Goal, piece.Leash) || Walk(piece, piece.Goal, 1); break;
                default: FightNear(piece, piece.At, 6); break;
            }
            return null;
        }

        /// <summary>Takes a step, unless it is near enough already, and says whether it is.</summary>
        private bool Walk(Piece piece, Point to, double near)
        {
            if (piece.At.DistanceTo(to) <= near) return true;
            if (piece.Way.Count == 0 || piece.Way.Last().DistanceTo(to) > 1)
            {
                piece.Way.Clear();
                foreach (var point in map.Route(piece.At, to, radius: 0.4, nearest: true)?.Points[1..] ?? Array.Empty<Point>()) piece.Way.Enqueue(point);
            }
            if (!piece.Way.TryPeek(out var next)) return true;
            double share = Math.Min(1, piece.Kind.Speed / piece.At.DistanceTo(next));
            piece.At = new Point(piece.At.X + (next.X - piece.At.X) * share, piece.At.Y + (next.Y - piece.At.Y) * share);
            if (share == 1) piece.Way.Dequeue();
            return piece.Way.Count == 0 && piece.At.DistanceTo(to) > 1;
        }

        private bool FightNear(Piece piece, Point post, double leash)
        {
            if (piece.Kind.Weapon is not Weapon weapon) return false;
            var foes = Pieces.Where(it => it.Side == 1 - piece.Side && it.At.DistanceTo(post) <= leash + weapon.Range + Ridge.RadiusOf(it.Type));
            if (foes.OrderBy(piece.GapTo).FirstOrDefault() is not Piece nearest) return false;
            Strike(piece, nearest);
            return true;
        }

        private void Strike(Piece piece, Piece target)
        {
            var weapon = piece.Kind.Weapon!;
            if (piece.GapTo(target) > weapon.Range) Walk(piece, target.At, 0);
            else if (piece.Reload == 0) (target.Health, piece.Reload) = (target.Health - (int)weapon.Damage[0], weapon.Cooldown);
        }

        private bool? Dig(Piece piece, Piece mine)
        {
            var goal = piece.Gold > 0 ? Pieces.Find(it => it.Type == Ridge.Hall && it.Side == piece.Side) : mine;
            if (goal == null || piece.Kind.Gathering is not Gathering gathering) return false;
            if (!Walk(piece, goal.At, Ridge.RadiusOf(goal.Type) + 0.8)) return null;
            if (piece.Gold > 0) (Gold[piece.Side!.Value], piece.Gold) = (Gold[piece.Side.Value] + piece.Gold, 0);
            else if (++piece.Worked >= gathering.LoadTime) (piece.Gold, piece.Worked, mine.Gold) = (gathering.Load, 0, mine.Gold - gathering.Load);
            if (mine.Gold <= 0) mine.Health = 0;
            return null;
        }

        private bool? Make(Piece piece)
        {
            var (kind, side, isBuilt) = (Ridge.Rules.Kinds[piece.Subject], piece.Side!.Value, piece.Job == Job.Build);
            if (isBuilt && !Walk(piece, piece.Goal, Ridge.RadiusOf(piece.Subject) + 0.8)) return null;
            if (piece.Worked == 0 && Gold[side] < kind.Cost[0]) return null;
            if (piece.Worked == 0) Gold[side] -= kind.Cost[0];
            if (++piece.Worked < kind.BuildTime) return null;
            Spawn(piece.Subject, side, isBuilt ? piece.Goal : new Point(piece.At.X + made % 3 - 1, Math.Min(piece.At.Y + 2.2, Ridge.Height - 1)));
            return true;
        }
    }
}
