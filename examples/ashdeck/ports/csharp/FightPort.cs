// Joins Fight to the host. This is the one file to write for a game of your own.
using System.Collections.Generic;
using System.Linq;
using PlayspecHost;

namespace AshdeckPort
{
    public sealed class FightPort : IPort
    {
        private readonly List<object> events = new List<object>();
        private Tuning tuning;
        private Shuffler shuffler;
        private Fight fight;

        public static void Main() => Host.Serve("ashdeck", () => new FightPort());

        public void Start(long seed, Dictionary<string, object> parameters, Draws draws)
        {
            int Param(string name) => (int)(long)parameters[name];
            tuning = new Tuning
            {
                EnergyPerTurn = Param("energyPerTurn"), HandSize = Param("handSize"),
                EnemyStartHp = Param("enemyStartHp"), EnemyAttack = Param("enemyAttack"),
                PlayerStartHp = Param("playerStartHp"), TurnLimit = Param("turnLimit"),
            };
            shuffler = new HandedShuffler(seed, draws);
            NewFight();
            fight.Deal();
        }

        private void NewFight()
        {
            fight = new Fight(tuning, shuffler);
            fight.Happened += (name, amount) => events.Add(new object[] { name, amount });
        }

        public bool Act(List<object> action)
        {
            if (action[0] is "play" && fight.CanPlay((long)action[1])) fight.Play((int)(long)action[1]);
            else if (action[0] is "endTurn" && !fight.Over) fight.EndTurn();
            else return false;
            return true;
        }

        public object Digest() => fight.Digest();

        public IEnumerable<object> Legal()
        {
            if (!fight.Over) yield return new object[] { "endTurn" };
            for (int slot = 0; slot < fight.Hand.Count; slot++)
                if (fight.CanPlay(slot)) yield return new object[] { "play", slot };
        }

        public IEnumerable<object> TakeEvents()
        {
            object[] taken = events.ToArray();
            events.Clear();
            return taken;
        }

        public void SetState(Dictionary<string, object> state, Dictionary<string, object> given)
        {
            int Number(string name) => (int)(long)state[name];
            List<Card> Pile(string name) => ((List<object>)state[name]).ConvertAll(id => Card.All.Single(it => it.Id.Equals(id)));
            (fight.Deck, fight.Hand, fight.Discard) = (Pile("deck"), Pile("hand"), Pile("discard"));
            (fight.Turn, fight.Played, fight.Dealt) = (Number("turn"), Number("played"), Number("dealt"));
            (fight.Energy, fight.Block) = (Number("energy"), Number("block"));
            (fight.PlayerHp, fight.EnemyHp) = (Number("playerHp"), Number("enemyHp"));
        }

        // A real game calls its own save and load here.
        public void Reload()
        {
            object Ids(List<Card> pile) => pile.Select(it => it.Id);
            string text = Json.Write(new Dictionary<string, object>
            {
                ["deck"] = Ids(fight.Deck), ["hand"] = Ids(fight.Hand), ["discard"] = Ids(fight.Discard),
                ["turn"] = fight.Turn, ["played"] = fight.Played, ["dealt"] = fight.Dealt,
                ["energy"] = fight.Energy, ["block"] = fight.Block,
                ["playerHp"] = fight.PlayerHp, ["enemyHp"] = fight.EnemyHp,
                ["over"] = fight.Over, ["won"] = fight.Won, ["random"] = shuffler.Position,
            });
            var save = (Dictionary<string, object>)Json.Parse(text);
            NewFight();
            SetState(save, null);
            (fight.Over, fight.Won, shuffler.Position) = ((bool)save["over"], (bool)save["won"], (long)save["random"]);
        }

        private sealed class HandedShuffler : Shuffler
        {
            private readonly Draws draws;

            public HandedShuffler(long seed, Draws draws) : base(seed) => this.draws = draws;

            public override void Shuffle(List<Card> cards)
            {
                Card[] before = cards.ToArray();
                if (draws.Ask("main", "shuffle", cards.Count) is List<object> order)
                    for (int i = 0; i < cards.Count; i++) cards[i] = before[(long)order[i]];
                else base.Shuffle(cards);
            }
        }
    }
}
