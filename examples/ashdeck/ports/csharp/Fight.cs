// Ashdeck written by hand in C#. This file is the game alone.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace AshdeckPort
{
    public sealed class Card
    {
        public static readonly Card[] All =
        {
            new Card { Id = "strike", Cost = 1, Damage = 6, Copies = 4 },
            new Card { Id = "heavy", Cost = 2, Damage = 12, Copies = 2 },
            new Card { Id = "jab", Cost = 1, Damage = 4, Copies = 4 },
            new Card { Id = "guard", Cost = 1, Block = 5, Copies = 1 },
            new Card { Id = "bash", Cost = 2, Damage = 8, Copies = 1 },
        };

        public string Id;
        public int Cost, Damage, Block, Copies;
    }

    public sealed class Tuning
    {
        public int EnergyPerTurn = 3, HandSize = 5, EnemyStartHp = 50, EnemyAttack = 9, PlayerStartHp = 70, TurnLimit = 10;
    }

    /// <summary>The spec's generator. A test may put other shuffles in its place.</summary>
    public class Shuffler
    {
        private const long Modulus = 2147483647;

        public long Position;

        // A position of 0 would stay 0 for ever.
        public Shuffler(long seed) => Position = Math.Max(seed % Modulus, 1);

        public virtual void Shuffle(List<Card> cards)
        {
            for (int i = cards.Count - 1; i > 0; i--)
            {
                // The product needs 47 bits, so an int will not do.
                Position = Position * 48271 % Modulus;
                int j = (int)Position % (i + 1);
                (cards[i], cards[j]) = (cards[j], cards[i]);
            }
        }
    }

    public sealed class Fight
    {
        public static readonly Card[] FullDeck = Card.All.SelectMany(card => Enumerable.Repeat(card, card.Copies)).ToArray();

        public readonly Tuning Tuning;
        public List<Card> Deck = new List<Card>(), Hand = new List<Card>(), Discard = new List<Card>();
        public int Turn = 1, Played, Dealt, Energy, Block, PlayerHp, EnemyHp;
        public bool Over, Won;
        private readonly Shuffler shuffler;

        /// <summary>An event's name and amount, for the screen to show.</summary>
        public event Action<string, int> Happened;

        /// <summary>Call Deal to begin, or fill in the fields from a save.</summary>
        public Fight(Tuning tuning, Shuffler shuffler)
        {
            Tuning = tuning;
            this.shuffler = shuffler;
            Energy = tuning.EnergyPerTurn;
            PlayerHp = tuning.PlayerStartHp;
            EnemyHp = tuning.EnemyStartHp;
        }

        public int CardCount => Deck.Count + Hand.Count + Discard.Count;

        public void Deal()
        {
            Deck.AddRange(FullDeck);
            shuffler.Shuffle(Deck);
            Refill();
        }

        public bool CanPlay(long slot) => !Over && slot >= 0 && slot < Hand.Count && Hand[(int)slot].Cost <= Energy;

        public void Play(int slot)
        {
            Card card = Hand[slot];
            Hand.RemoveAt(slot);
            Discard.Add(card);
            Energy -= card.Cost;
            Block += card.Block;
            EnemyHp -= card.Damage;
            Dealt += card.Damage;
            Played++;
            if (card.Damage > 0) Happened?.Invoke("struck", card.Damage);
            if (card.Block > 0) Happened?.Invoke("guarded", card.Block);
            CheckGoals();
        }

        public void EndTurn()
        {
            int wound = Math.Max(0, Tuning.EnemyAttack - Block);
            PlayerHp -= wound;
            Happened?.Invoke("attacked", wound);
            Block = 0;
            Energy = Tuning.EnergyPerTurn;
            Turn++;
            Refill();
            CheckGoals();
        }

        private void Refill()
        {
            while (Hand.Count < Math.Min(Tuning.HandSize, FullDeck.Length))
            {
                if (Deck.Count == 0)
                {
                    (Deck, Discard) = (Discard, Deck);
                    shuffler.Shuffle(Deck);
                }
                Hand.Add(Deck[0]);
                Deck.RemoveAt(0);
            }
        }

        private void CheckGoals()
        {
            Won = EnemyHp <= 0;
            Over = Won || PlayerHp <= 0 || Turn > Tuning.TurnLimit;
        }

        /// <summary>The spec's digest, in its canonical bytes.</summary>
        public string Digest()
        {
            // Some cultures write a minus sign of their own.
            string Number(int it) => it.ToString(System.Globalization.CultureInfo.InvariantCulture);
            string Truth(bool it) => it ? "true" : "false";
            var json = new StringBuilder(256);
            json.Append("{\"block\":").Append(Number(Block)).Append(",\"cardCount\":").Append(Number(CardCount));
            json.Append(",\"damageConserved\":").Append(Truth(EnemyHp + Dealt == Tuning.EnemyStartHp));
            json.Append(",\"dealt\":").Append(Number(Dealt)).Append(",\"enemyHp\":").Append(Number(EnemyHp));
            json.Append(",\"energy\":").Append(Number(Energy)).Append(",\"hand\":[");
            for (int i = 0; i < Hand.Count; i++) json.Append(i > 0 ? ",\"" : "\"").Append(Hand[i].Id).Append('"');
            json.Append("],\"over\":").Append(Truth(Over)).Append(",\"played\":").Append(Number(Played));
            json.Append(",\"playerHp\":").Append(Number(PlayerHp)).Append(",\"turn\":").Append(Number(Turn));
            return json.Append(",\"won\":").Append(Truth(Won)).Append('}').ToString();
        }
    }
}
