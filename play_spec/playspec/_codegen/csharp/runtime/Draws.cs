namespace Playspec.Runtime
{
    using global::System;
    using global::System.Collections.Generic;
    using global::System.Linq;
    using global::System.Runtime.CompilerServices;

    // Random streams: one MINSTD generator for each name.
    internal abstract partial class Machine
    {
        public const long Modulus = 2147483647;

        public long Seed;

        /// <summary>For a port: takes a draw and its result, and gives the result to use.</summary>
        public Func<List<object>, object, object> Deal;

        // A stream that has not been used yet stands at 0.
        private long[] positions;

        public void Reseed(long seed)
        {
            Seed = seed >= 0 && seed <= MaxInt ? seed : throw new SettingException("a seed is an integer from 0 to 2^53 - 1");
            positions = new long[Blueprint.Streams.Length];
        }

        public void MoveStream(int stream, long position) => positions[stream] = position;

        public long StreamPosition(int stream) => positions[stream] != 0 ? positions[stream] : FirstPosition(Blueprint.Streams[stream]);

        // FNV-1a, then MurmurHash3's finalizer.
        private long FirstPosition(string name)
        {
            if (name == "main") return Math.Max(Seed % Modulus, 1);
            unchecked
            {
                uint hash = 0x811C9DC5;
                foreach (char it in Text(Seed) + ":" + name) hash = (hash ^ it) * 0x01000193;
                hash = (hash ^ hash >> 16) * 0x85EBCA6B;
                hash = (hash ^ hash >> 13) * 0xC2B2AE35;
                return (hash ^ hash >> 16) % (Modulus - 1) + 1;
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static long After(long position) => position * 48271 % Modulus;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private int Below(int stream, long count) => (int)(positions[stream] = After(StreamPosition(stream))) % (int)count;

        private bool IsDealt(int stream) => Deal != null && stream < positions.Length - 1;

        private object Dealt(int stream, object drawn, params object[] draw) =>
            Deal(draw.Prepend(Blueprint.Streams[stream]).ToList(), drawn);

        protected long Roll(int stream, long low, long high, string at)
        {
            long sides = high - low + 1;
            if (sides <= 0 || sides >= Modulus) throw Fault("domain", at);
            long drawn = low + Below(stream, sides);
            return IsDealt(stream) ? (long)Dealt(stream, drawn, "roll", low, high) : drawn;
        }

        protected T Pick<T>(int stream, List<T> items, string at)
        {
            if (items.Count == 0) throw Fault("index", at);
            long drawn = Below(stream, items.Count);
            return items[(int)(IsDealt(stream) ? (long)Dealt(stream, drawn, "pick", (long)items.Count) : drawn)];
        }

        protected bool Chance(int stream, long numerator, long denominator, string at)
        {
            if (denominator <= 0 || denominator >= Modulus) throw Fault("domain", at);
            long drawn = Below(stream, denominator) < numerator ? 1 : 0;
            return (IsDealt(stream) ? (long)Dealt(stream, drawn, "chance", numerator, denominator) : drawn) == 1;
        }

        protected long Weighted(int stream, List<long> weights, string at)
        {
            long total = 0, drawn = 0;
            foreach (long weight in weights)
                if (weight < 0 || (total += weight) >= Modulus) throw Fault("domain", at);
            if (total == 0) throw Fault("domain", at);
            for (long left = Below(stream, total); (left -= weights[(int)drawn]) >= 0;) drawn++;
            return IsDealt(stream) ? (long)Dealt(stream, drawn, "weighted", weights.ConvertAll(it => (object)it)) : drawn;
        }

        protected List<T> Shuffle<T>(int stream, List<T> items) =>
            IsDealt(stream) ? DealtShuffle(stream, items) : Mixed(stream, Copy(items));

        private List<T> DealtShuffle<T>(int stream, List<T> items)
        {
            var drawn = Mixed(stream, Range(0, items.Count, "").ConvertAll(it => (object)it));
            return ((List<object>)Dealt(stream, drawn, "shuffle", (long)items.Count)).ConvertAll(it => items[(int)(long)it]);
        }

        private List<T> Mixed<T>(int stream, List<T> items)
        {
            if (items.Count < 2) return items;
            long position = StreamPosition(stream);
            for (int i = items.Count - 1; i > 0; i--)
            {
                int j = (int)(position = After(position)) % (i + 1);
                (items[i], items[j]) = (items[j], items[i]);
            }
            positions[stream] = position;
            return items;
        }

        protected T Bag<T>(int stream, List<T> items, List<T> store, string at)
        {
            if (store.Count == 0) store.AddRange(Shuffle(stream, items));
            return Pop(store, at);
        }
    }
}
