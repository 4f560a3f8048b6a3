// Times Ashdeck's export against the example port. A line "export 1000" or "hand 1000" plays that many seeds.
using System;
using System.Diagnostics;
using AshdeckPort;

internal static class Laps
{
    private static readonly Tuning Tuning = new Tuning();

    private static string Exported(long seed) => new Ashdeck.Game(seed).AutoPlay();

    // Plays the first card it can afford, else ends the turn, and checks what the spec does after each step.
    private static string ByHand(long seed)
    {
        var fight = new Fight(Tuning, new Shuffler(seed));
        fight.Deal();
        while (!fight.Over)
        {
            int slot = 0, turn = fight.Turn;
            while (slot < fight.Hand.Count && !fight.CanPlay(slot)) slot++;
            if (slot < fight.Hand.Count) fight.Play(slot);
            else fight.EndTurn();
            bool holds = fight.Block >= 0 && fight.Energy >= 0 && fight.Energy <= Tuning.EnergyPerTurn && fight.Turn >= turn
                && fight.CardCount == Fight.FullDeck.Length && fight.EnemyHp + fight.Dealt == Tuning.EnemyStartHp;
            if (!holds) throw new InvalidOperationException("an invariant is broken");
        }
        return fight.Digest();
    }

    private static void Main()
    {
        while (Console.ReadLine()?.Split(' ') is string[] words)
        {
            Func<long, string> play = words[0] == "export" ? Exported : (Func<long, string>)ByHand;
            int runs = int.Parse(words[1]), outcome = 0;
            TimeSpan began = Process.GetCurrentProcess().TotalProcessorTime;
            for (int seed = 1; seed <= runs; seed++) outcome += play(seed).Length;
            TimeSpan spent = Process.GetCurrentProcess().TotalProcessorTime - began;
            // Hashing every digest would take as long as making it, and hide a difference in speed.
            for (int seed = 1; seed <= 1000; seed++) outcome = outcome * 31 + play(seed).GetHashCode();
            Console.WriteLine((long)spent.TotalMilliseconds + " " + outcome);
        }
    }
}
