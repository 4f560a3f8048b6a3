namespace Playspec.Runtime
{
    using global::System;
    using global::System.Collections.Generic;
    using global::System.Linq;
    using global::System.Runtime.CompilerServices;
    using global::System.Text;

    // The language's lists and text. None of these copies an item.
    internal abstract partial class Machine
    {
        [ThreadStatic] private static StringBuilder scratch;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private int Within(long index, int count, string at)
        {
            if (unchecked((ulong)index) >= (ulong)count) throw Fault("index", at);
            return (int)index;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private int Room(long count, string at)
        {
            if (count > MaxLength) throw Fault("limit", at);
            return count < 0 ? 0 : (int)count;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        protected T Item<T>(List<T> items, long index, string at) => items[Within(index, items.Count, at)];

        protected void Put<T>(List<T> items, long index, T item, string at) => items[Within(index, items.Count, at)] = item;

        protected T First<T>(List<T> items, string at) => Item(items, 0, at);

        protected T Last<T>(List<T> items, string at) => Item(items, items.Count - 1, at);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        protected void Push<T>(List<T> items, T item, string at)
        {
            if (items.Count >= MaxLength) throw Fault("limit", at);
            items.Add(item);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        protected void Emit(List<GameEvent> emitted, GameEvent item, string at)
        {
            if (emitted.Count >= MaxEvents) throw Fault("limit", at);
            emitted.Add(item);
        }

        protected void Insert<T>(List<T> items, long index, T item, string at)
        {
            Within(index, items.Count + 1, at);
            Room(items.Count + 1, at);
            items.Insert((int)index, item);
        }

        protected void Extend<T>(List<T> items, List<T> more, string at)
        {
            Room(items.Count + more.Count, at);
            items.AddRange(more);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        protected T Take<T>(List<T> items, long index, string at)
        {
            T item = Item(items, index, at);
            items.RemoveAt((int)index);
            return item;
        }

        protected T Pop<T>(List<T> items, string at) => Take(items, items.Count - 1, at);

        protected void Remove<T>(List<T> items, T item, string at) => Take(items, items.IndexOf(item), at);

        protected static bool IsIn<T>(T item, List<T> items) => items.Contains(item);

        protected static long CountOf<T>(List<T> items, T wanted)
        {
            long count = 0;
            foreach (T item in items)
                if (EqualityComparer<T>.Default.Equals(item, wanted)) count++;
            return count;
        }

        protected long Sum(List<long> numbers, string at)
        {
            long total = 0;
            foreach (long number in numbers) total = Fit(total + number, at);
            return total;
        }

        protected long Least(List<long> numbers, string at) => numbers[(int)Argmin(numbers, at)];

        protected long Greatest(List<long> numbers, string at) => numbers[(int)Argmax(numbers, at)];

        protected long Argmin(List<long> numbers, string at)
        {
            int best = Within(0, numbers.Count, at);
            for (int i = 1; i < numbers.Count; i++)
                if (numbers[i] < numbers[best]) best = i;
            return best;
        }

        protected long Argmax(List<long> numbers, string at)
        {
            int best = Within(0, numbers.Count, at);
            for (int i = 1; i < numbers.Count; i++)
                if (numbers[i] > numbers[best]) best = i;
            return best;
        }

        protected static List<T> Copy<T>(List<T> items) => items.GetRange(0, items.Count);

        /// <summary>Converts an item of a list that can only be empty.</summary>
        protected static T Never<T>(object item) => throw Unreachable();

        protected static List<T> Unfilled<T>(long count) => new List<T>(new T[count]);

        protected List<T> Fitted<T>(List<T> items, string at) => items.Count > MaxLength ? throw Fault("limit", at) : items;

        protected static List<T> Sorted<T>(List<T> items)
        {
            List<T> sorted = Copy(items);
            sorted.Sort();
            return sorted;
        }

        protected List<T> SortBy<T>(List<T> items, List<long> keys, string at)
        {
            if (items.Count != keys.Count) throw Fault("domain", at);
            var sorted = new List<T>(items.Count);
            foreach (int i in Enumerable.Range(0, keys.Count).OrderBy(i => keys[i])) sorted.Add(items[i]);
            return sorted;
        }

        protected static List<T> Reversed<T>(List<T> items)
        {
            List<T> reversed = Copy(items);
            reversed.Reverse();
            return reversed;
        }

        protected static List<T> Unique<T>(List<T> items) => UniqueBy(items, items);

        protected static List<T> UniqueBy<T, TKey>(List<T> items, List<TKey> keys)
        {
            var seen = new HashSet<TKey>();
            var firsts = new List<T>();
            for (int i = 0; i < items.Count; i++)
                if (seen.Add(keys[i])) firsts.Add(items[i]);
            return firsts;
        }

        protected static List<T> Slice<T>(List<T> items, long start, long stop)
        {
            start = Clamp(start, 0, items.Count);
            return items.GetRange((int)start, (int)(Clamp(stop, start, items.Count) - start));
        }

        protected long RangeStop(long start, long stop, string at) => stop - start > MaxLength ? throw Fault("limit", at) : stop;

        protected List<long> Range(long start, long stop, string at)
        {
            var numbers = new List<long>(Room(stop - start, at));
            for (long number = start; number < stop; number++) numbers.Add(number);
            return numbers;
        }

        protected List<T> Repeat<T>(T item, long count, string at)
        {
            var items = new List<T>(Room(count, at));
            while (items.Count < count) items.Add(item);
            return items;
        }

        protected List<T> Concat<T>(List<T> items, List<T> more, string at)
        {
            var both = new List<T>(Room(items.Count + more.Count, at));
            both.AddRange(items);
            both.AddRange(more);
            return both;
        }

        protected static string Text(long number) => Json.Write(number);

        protected static string Quoted(string text) => Json.Write(text);

        protected static string ListJson(List<long> numbers) => ListJson(numbers, it => Text(it));

        protected static string ListJson(List<bool> truths) => ListJson(truths, it => it ? "true" : "false");

        protected static string ListJson<T>(List<T> items, Func<T, string> write)
        {
            StringBuilder json = (scratch ??= new StringBuilder()).Clear().Append('[');
            for (int i = 0; i < items.Count; i++) (i > 0 ? json.Append(',') : json).Append(write(items[i]));
            return json.Append(']').ToString();
        }

        /// <summary>The limit is in code points.</summary>
        public static bool IsShort(string text) =>
            text.Length <= MaxLength || text.Count(it => !char.IsLowSurrogate(it)) <= MaxLength;

        private string Limited(string text, string at) => IsShort(text) ? text : throw Fault("limit", at);

        protected string ConcatText(string text, string more, string at) => Limited(text + more, at);

        protected static string Join(List<string> texts, string separator) => string.Join(separator, texts.ToArray());

        protected string Join(List<string> texts, string separator, string at)
        {
            long units = (long)separator.Length * (texts.Count - 1);
            foreach (string text in texts) units += text.Length;
            Room(units / 2, at);
            return Limited(Join(texts, separator), at);
        }
    }
}
