namespace Playspec.Runtime
{
    using global::System;
    using global::System.Collections.Generic;
    using global::System.Linq;

    /// <summary>A type of the spec at run time: between JSON and the values that the rules hold.</summary>
    internal abstract class Shape
    {
        public static readonly Shape Int = new Scalar(0L, "an integer within ±(2^53 - 1)", it => it is long);
        public static readonly Shape Bool = new Scalar(false, "true or false", it => it is bool);
        public static readonly Shape Text = new Scalar(
            "", "well-formed text of at most 100,000 characters", it => it is string text && IsText(text));

        public abstract object Write(object value);

        public abstract object Read(object saved, string at, Reading reading);

        public abstract object Default(Reading reading);

        public static SaveException Mismatch(string at, string wanted, object found)
        {
            string shown = found is List<object> ? "a list"
                : found is Dictionary<string, object> ? "an object" : Json.Write(found);
            return new SaveException("expected " + wanted + ", not " + shown.Substring(0, Math.Min(shown.Length, 60)), at);
        }

        public static string Pointer(string at, string key) => at + "/" + key.Replace("~", "~0").Replace("/", "~1");

        public static string Pointer(string at, int position) => at + "/" + Json.Write(position);

        public static Dictionary<string, object> ReadObject(object saved, string at) =>
            saved as Dictionary<string, object> ?? throw Mismatch(at, "an object", saved);

        public static List<object> ReadList(object saved, string at) =>
            saved as List<object> ?? throw Mismatch(at, "a list", saved);

        public static long ReadInt(object saved, string at, long low, long high = Machine.MaxInt) =>
            saved is long number && low <= number && number <= high ? number
            : throw Mismatch(at, "an integer from " + Json.Write(low) + " to " + Json.Write(high), saved);

        private static bool IsText(string text)
        {
            for (int i = 0; i < text.Length; i++)
                if (char.IsSurrogate(text[i]) && !char.IsSurrogatePair(text, i++)) return false;
            return Machine.IsShort(text);
        }
    }

    internal sealed class Scalar : Shape
    {
        private readonly object start;
        private readonly string wanted;
        private readonly Func<object, bool> fits;

        public Scalar(object start, string wanted, Func<object, bool> fits)
        {
            this.start = start;
            this.wanted = wanted;
            this.fits = fits;
        }

        public override object Write(object value) => value;

        public override object Read(object saved, string at, Reading reading) =>
            fits(saved) ? saved : throw Mismatch(at, wanted, saved);

        public override object Default(Reading reading) => start;
    }

    /// <summary>A table. A row is a member of its enum.</summary>
    internal sealed class Rows : Shape
    {
        public readonly string Name;
        public readonly string[] Ids, Quoted;
        public readonly Dictionary<string, int> Positions = new Dictionary<string, int>();
        public readonly Func<int, object> Row;

        public Rows(string name, Func<int, object> row, params string[] ids)
        {
            Name = name;
            Row = row;
            Ids = ids;
            Quoted = Array.ConvertAll(ids, id => "\"" + id + "\"");
            for (int i = 0; i < ids.Length; i++) Positions[ids[i]] = i;
        }

        public List<T> All<T>()
        {
            var rows = new List<T>(Ids.Length);
            for (int i = 0; i < Ids.Length; i++) rows.Add((T)Row(i));
            return rows;
        }

        public T Named<T>(string id) => id != null && Positions.TryGetValue(id, out int row) ? (T)Row(row)
            : throw new ArgumentException(Name + " has no row " + Json.Write(id));

        public static int PositionOf(object row) => ((IConvertible)row).ToInt32(null);

        // A program can cast any number to an enum, and the action that holds it must still have a text.
        public override object Write(object value)
        {
            int row = PositionOf(value);
            return row >= 0 && row < Ids.Length ? Ids[row] : (object)(long)row;
        }

        public override object Read(object saved, string at, Reading reading) =>
            saved is string id && Positions.TryGetValue(reading.Row(Name, id), out int row) ? Row(row)
            : throw Mismatch(at, "a row of " + Name, saved);

        public override object Default(Reading reading) => Row(0);
    }

    internal sealed class ListOf<T> : Shape
    {
        private readonly Shape item;

        public ListOf(Shape item) => this.item = item;

        public override object Write(object value) => ((List<T>)value).ConvertAll(it => item.Write(it));

        public override object Read(object saved, string at, Reading reading)
        {
            List<object> items = ReadList(saved, at);
            if (items.Count > Machine.MaxLength) throw new SaveException("a list holds at most 100,000 items", at);
            var read = new List<T>(items.Count);
            for (int i = 0; i < items.Count; i++) read.Add((T)item.Read(items[i], Pointer(at, i), reading));
            return read;
        }

        public override object Default(Reading reading) => new List<T>();
    }

    /// <summary>A map is a list with an item for each row.</summary>
    internal sealed class MapOf<T> : Shape
    {
        private readonly Rows table;
        private readonly Shape item;

        public MapOf(Rows table, Shape item)
        {
            this.table = table;
            this.item = item;
        }

        public override object Write(object value) =>
            table.Ids.ToDictionary(id => id, id => item.Write(((List<T>)value)[table.Positions[id]]));

        public override object Read(object saved, string at, Reading reading)
        {
            var entries = reading.Entries(table.Name, ReadObject(saved, at));
            foreach (string key in entries.Keys)
                if (!table.Positions.ContainsKey(key)) throw Mismatch(Pointer(at, key), "a row of " + table.Name, key);
            var read = new List<T>(table.Ids.Length);
            foreach (string id in table.Ids)
                read.Add((T)(entries.TryGetValue(id, out object it) ? item.Read(it, Pointer(at, id), reading) : item.Default(reading)));
            return read;
        }

        public override object Default(Reading reading) => Read(new Dictionary<string, object>(), "", reading);
    }

    /// <summary>A record, an action, an event or a question.</summary>
    public abstract class Compound
    {
        /// <summary>Its position among the game's verbs, events or questions.</summary>
        internal readonly int FormIndex;

        internal Compound(int index) => FormIndex = index;

        internal abstract Form OwnForm { get; }

        internal abstract object[] OwnParts { get; }

        public override string ToString() => OwnForm.Name + " " + Json.Write(OwnForm.Write(this));
    }

    /// <summary>The name and the named parts of one kind of Compound.</summary>
    internal sealed class Form : Shape
    {
        public readonly string Name;
        public readonly Func<object[], Compound> Make;
        public readonly string[] Keys;
        public readonly Shape[] Shapes;
        public string Tone;

        public Form(string name, Func<object[], Compound> make, params (string Key, Shape Shape)[] parts)
        {
            Name = name;
            Make = make;
            Keys = Array.ConvertAll(parts, it => it.Key);
            Shapes = Array.ConvertAll(parts, it => it.Shape);
        }

        public List<object> WriteList(Compound value) =>
            value.OwnParts.Select((part, i) => Shapes[i].Write(part)).Prepend(Name).ToList();

        public override object Write(object value)
        {
            object[] parts = ((Compound)value).OwnParts;
            var entries = new Dictionary<string, object>();
            for (int i = 0; i < parts.Length; i++) entries[Keys[i]] = Shapes[i].Write(parts[i]);
            return entries;
        }

        public override object Read(object saved, string at, Reading reading)
        {
            object[] parts = reading.Machine.DefaultOf(Name).OwnParts;
            foreach (var entry in reading.Entries(Name, ReadObject(saved, at)))
            {
                int i = Array.IndexOf(Keys, entry.Key);
                if (i < 0) throw new SaveException(Name + " has no field " + Json.Write(entry.Key), Pointer(at, entry.Key));
                parts[i] = Shapes[i].Read(entry.Value, Pointer(at, entry.Key), reading);
            }
            return Make(parts);
        }

        public override object Default(Reading reading) => reading.Machine.DefaultOf(Name);
    }

    /// <summary>What reading a saved value needs: defaults, and the names that have changed or gone.</summary>
    internal sealed class Reading
    {
        public readonly Machine Machine;
        private readonly Migration[] pending;
        private readonly string[] retired;

        public Reading(Machine machine, Migration[] pending = null, string[] retired = null)
        {
            Machine = machine;
            this.pending = pending ?? Array.Empty<Migration>();
            this.retired = retired ?? Array.Empty<string>();
        }

        public string Row(string table, string id) => pending.Aggregate(id, (old, it) => it.Moved(table, old) ?? old);

        /// <summary>A record's or a map's entries under today's names, without the retired ones.</summary>
        public Dictionary<string, object> Entries(string owner, Dictionary<string, object> saved)
        {
            foreach (Migration migration in pending) saved = Migration.Renamed(saved, key => migration.Moved(owner, key));
            if (retired.Length == 0) return saved;
            return saved.Where(it => !retired.Contains(owner + "." + it.Key)).ToDictionary(it => it.Key, it => it.Value);
        }
    }

    /// <summary>A map as programs read it.</summary>
    internal sealed class RowMap<TRow, T> : IReadOnlyDictionary<TRow, T>
    {
        private readonly Rows table;
        private readonly Func<int, T> valueAt;

        public RowMap(Rows table, Func<int, T> valueAt)
        {
            this.table = table;
            this.valueAt = valueAt;
        }

        public int Count => table.Ids.Length;

        public T this[TRow row] => ContainsKey(row) ? valueAt(Rows.PositionOf(row)) : throw new KeyNotFoundException();

        public IEnumerable<TRow> Keys => table.All<TRow>();

        public IEnumerable<T> Values
        {
            get { for (int i = 0; i < Count; i++) yield return valueAt(i); }
        }

        public bool ContainsKey(TRow row) => Rows.PositionOf(row) >= 0 && Rows.PositionOf(row) < Count;

        public bool TryGetValue(TRow row, out T value)
        {
            value = ContainsKey(row) ? this[row] : default;
            return ContainsKey(row);
        }

        public IEnumerator<KeyValuePair<TRow, T>> GetEnumerator()
        {
            foreach (TRow row in Keys) yield return new KeyValuePair<TRow, T>(row, this[row]);
        }

        global::System.Collections.IEnumerator global::System.Collections.IEnumerable.GetEnumerator() => GetEnumerator();
    }
}
