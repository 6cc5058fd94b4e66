#nullable enable
using System;
using static Fieldcraft.Boundary;
using static Fieldcraft.Native;

namespace Fieldcraft
{
    /// <summary>The AI on one side of one game. Threads take turns at it.</summary>
    public sealed unsafe class Opponent : IDisposable
    {
        private readonly PlayerHandle player;
        private readonly Packer packer = new Packer();

        public Opponent(Rules rules, Seat seat)
        {
            if (seat == null) throw new ArgumentNullException(nameof(seat));
            fixed (byte* name = Utf8(seat.Doctrine), start = Utf8(seat.StartOf(rules))) Check(fc_player_new_json(name, start, out player));
        }

        /// <summary>Resumes from what <see cref="Save"/> gave.</summary>
        public Opponent(ReadOnlySpan<byte> saved)
        {
            fixed (byte* bytes = saved) Check(fc_player_resume(bytes, Count(saved.Length), out player));
        }

        /// <summary>What the AI makes of some rules, as <c>fieldcraft check</c> tells it.</summary>
        public static Answer CheckRules(Rules rules, Opening? opening = null)
        {
            FcBuffer json, text;
            fixed (byte* given = Utf8(Json.Write(rules)), start = Utf8(Json.Write(opening ?? new Opening())))
                Check(fc_check_rules(given, start, &json, &text));
            return new Answer(json, text);
        }

        /// <summary>The orders that change at this tick. The next decision writes over them.</summary>
        /// <remarks>It allocates only when there are more units or orders than ever before.</remarks>
        public ReadOnlySpan<Order> Decide(in Observation observation)
        {
            lock (player) return packer.Decide(player, observation);
        }

        /// <summary>Gives it a goal, reserves units or stock from it, and so on.</summary>
        public void Instruct(Instruction instruction)
        {
            fixed (byte* json = Utf8(Json.Write(instruction))) lock (player) Check(fc_player_instruct(player, json));
        }

        /// <summary>Has its army carry out a person's orders.</summary>
        public void GiveOrders(Orders orders)
        {
            fixed (byte* json = Utf8(Json.Write(orders))) lock (player) Check(fc_player_give_orders(player, json));
        }

        /// <summary>The decisions made since the last call, with their reasons, as a JSON list.</summary>
        public string TakeJournal()
        {
            FcBuffer json;
            lock (player) Check(fc_player_take_journal(player, &json));
            return TakeText(json);
        }

        /// <summary>Records the game from now on, as this player sees it.</summary>
        public void Record()
        {
            lock (player) Check(fc_player_record(player));
        }

        /// <summary>The bytes of a replay file, for <c>fieldcraft serve</c> and <c>explain</c>. The winner is a team.</summary>
        public byte[] Replay(int? winner = null)
        {
            FcBuffer replay;
            lock (player) Check(fc_player_replay(player, winner is int team ? (int)Whole(team, nameof(winner)) : -1, &replay));
            return TakeBytes(replay);
        }

        /// <summary>What it wanted, planned and changed in the recorded game, and why.</summary>
        public Answer Explain(Question? question = null)
        {
            var replay = Replay();
            FcBuffer json, text;
            fixed (byte* bytes = replay, asked = Utf8(Json.Write(question ?? new Question())))
                Check(fc_explain(bytes, Count(replay.Length), asked, &json, &text));
            return new Answer(json, text);
        }

        /// <summary>Its whole state, with any recording.</summary>
        public byte[] Save()
        {
            FcBuffer saved;
            lock (player) Check(fc_player_save(player, &saved));
            return TakeBytes(saved);
        }

        public void Dispose()
        {
            lock (player) player.Dispose();
        }
    }
}
