// A program as a user would write it. It prints what test_csharp.py compares with the reference.
using System;
using System.Collections.Generic;
using System.Linq;
using Studio.Shop;

internal static class Client
{
    private static void Say(string what, params object[] values) => Console.WriteLine(what + ": " + string.Join(" ", values));

    private static void Fails<T>(string what, Action act) where T : Exception
    {
        try { act(); }
        catch (T error) { Say(what, error.Message); }
    }

    private static void Main()
    {
        Console.OutputEncoding = new System.Text.UTF8Encoding(false);
        GameParams rich = GamePresets.Rich;
        rich.Sale = true;
        var game = new Game(seed: 7, rich);
        Say("cells", Item.LongSword.Weight(), Item.LongSword.Price(game), Item.LongSword.Price(new Game()), ItemCells.FromId("cup").Id());

        GameState before = game.State;
        Game twin = game.Clone();
        foreach (GameEvent happened in game.Buy(Item.LongSword, wrapped: true))
            if (happened is BoughtEvent bought) Say("event", bought.Parcel.Item, bought.Parcel.Kind, bought.Text, bought.Tone, bought.Size);
        IReadOnlyDictionary<Item, IReadOnlyList<Parcel>> shelves = game.State.Shelves;
        Say("state", before.Gold, game.State.Gold, game.State.Worth, shelves[Item.LongSword].Count, before.Shelves[Item.LongSword].Count);
        Say("twin", twin.Steps, twin.State.Gold);
        if (game.Question is TipQuestion tip) Say("question", tip.Most, tip.Seat, tip.Text);
        Say("legal", game.Legal().Contains(new TipAction(1)), game.Legal().Last(), game.CanBuy(Item.Cup, false));
        Say("secret", game.Observe(1).Luck == game.State.Luck[1], game.Observe(1).ToJson());
        game.Act("tip(2)");
        Fails<IllegalActionException>("refused", () => game.Buy(Item.Crown, false));
        Fails<IllegalActionException>("no row", () => game.Buy((Item)9, false));
        Fails<ArgumentException>("param", () => new Game(1, new GameParams { StartGold = -1 }));
        Fails<ArgumentException>("seed", () => new Game(-1));
        Fails<SaveException>("bad save", () => Game.Restore("{\"format\": 1"));
        Say("save", game.Save());

        Game resumed = Game.Restore(game.Save().Replace("\"steps\":2", "\"steps\":0.2e1"));
        Say("digests", game.AutoPlay(GamePolicy.Random, 6), resumed.AutoPlay(new[] { GamePolicy.Random, GamePolicy.Random }, 6));
        Say("replay", game.Replay());
        Say("log", game.Log());
        Say("resumed log", resumed.Log());
        Say("metrics", game.Metrics()["rich"], game.Metrics()["never"] == null);
        Fails<FaultException>("fault", () => twin.Save_());
        Say("after", twin.Fault.At, twin.Legal().Count, twin.Digest());

        // Its params are those of the last new game, and its first step is one that nobody watches.
        var again = new Game(seed: 7, rich);
        var other = new Game(seed: 7, rich);
        other.AutoPlay(GamePolicy.First, 2);
        Say("after AutoPlay", other.Buy(Item.Cup, false)[0].Text, again.State.Gold, again.State.Worth);

        var awkward = new Awkward.Game(1);
        Say("text", awkward.Import(Awkward.Object.None)[0].Text == awkward.State.Constructor + awkward.State.ToString_);
        Say("awkward", awkward.AutoPlay());
        Say("clashing", new Clashing.Game(3).AutoPlay(Clashing.GamePolicy.Random, 40));
        Say("empty lists", new Empty.Game(3).AutoPlay(Empty.GamePolicy.Random, 3));
    }
}
