// Plays Ridge, the AI against its easy self, and writes a replay to the path that it is given.

using System;
using System.IO;
using Example;
using Fieldcraft;

Console.WriteLine(Opponent.CheckRules(Ridge.Rules));
using var game = new Game();
Plug[] sides = { new Plug(0, "fieldcraft"), new Plug(1, "easy") };
while (game.Winner == null && game.Tick < 12_000)
{
    foreach (var side in sides) side.Play(game);
    game.Step();
}

Console.WriteLine($"\n{sides[0].Opponent.Explain(new Question { Tick = game.Tick / 2, Player = 0 })}\n");
Console.WriteLine(game.Winner is int winner ? $"Player {winner} won at tick {game.Tick}." : "Nobody won.");
if (args.Length > 0) File.WriteAllBytes(args[0], sides[0].Opponent.Replay(game.Winner));
