using System;
using Fieldcraft;

namespace Example
{
    /// <summary>All that it takes to have the AI play one side of Ridge.</summary>
    internal sealed class Plug
    {
        private readonly Unit[] units = new Unit[1000];
        private readonly (ulong, OrderStatus)[] reports = new (ulong, OrderStatus)[1000];
        private readonly int player;

        public Plug(int player, string doctrine)
        {
            var skills = new Skills { FindsPaths = true, PicksTargets = true, Chases = true };
            var seat = new Seat(Ridge.Ground(), Ridge.Width, Ridge.Height) { Player = player, Skills = skills, Doctrine = doctrine };
            (this.player, Opponent) = (player, new Opponent(Ridge.Rules, seat));
            Opponent.Record();
        }

        public Opponent Opponent { get; set; }

        public Observation Observe(Game game)
        {
            int seen = 0, reported = 0;
            foreach (var it in game.Pieces)
            {
                units[seen++] = new Unit { Id = (ulong)it.Id, Kind = it.Type, Owner = it.Side, Position = it.At, HitPoints = it.Health, Amount = it.Gold };
                bool isPaid = it.Job is Job.Train or Job.Build && it.Worked > 0;
                if (it.Side == player && it.Job != Job.None) reports[reported++] = ((ulong)it.Id, isPaid ? OrderStatus.Paid : OrderStatus.Running);
            }
            foreach (var (it, isDone) in game.Ended)
                if (it.Side == player) reports[reported++] = ((ulong)it.Id, isDone ? OrderStatus.Done : OrderStatus.FailedNotAllowed);
            return new Observation { Tick = game.Tick, Stock = game.Gold.AsSpan(player, 1), Units = units.AsSpan(0, seen), Reports = reports.AsSpan(0, reported) };
        }

        /// <summary>Call it before each step of the game.</summary>
        public void Play(Game game)
        {
            foreach (var order in Opponent.Decide(Observe(game)))
            {
                var (job, subject) = order.Task switch
                {
                    TaskKind.Go => (order.Press ? Job.Move : Job.Fight, 0),
                    TaskKind.Hold => (Job.Guard, 0),
                    TaskKind.Gather => (Job.Mine, (int)order.Target),
                    TaskKind.Attack => (Job.Attack, (int)order.Target),
                    TaskKind.Build => (Job.Build, order.Index),
                    TaskKind.Train => (Job.Train, order.Index),
                    _ => (Job.None, 0),
                };
                game.Command((int)order.Unit, job, subject, order.At, order.Leash);
            }
        }
    }
}
