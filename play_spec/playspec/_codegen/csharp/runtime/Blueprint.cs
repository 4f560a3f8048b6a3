namespace Playspec.Runtime
{
    using global::System;
    using global::System.Collections.Generic;
    using global::System.Linq;

    /// <summary>A bool is held as 0 or 1.</summary>
    internal sealed class Param
    {
        public string Name;
        public long Value, Low = -Machine.MaxInt, High = Machine.MaxInt;
        public bool IsBool, FollowsSpec;
    }

    /// <summary>A seed, param, preset, policy or seat that the game does not have or allow.</summary>
    internal sealed class SettingException : ArgumentException
    {
        public readonly string At;

        public SettingException(string message, string at = "") : base(message) => At = at;
    }

    internal sealed class Migration
    {
        public long To;
        public readonly Dictionary<string, string> Rename = new Dictionary<string, string>();
        public readonly Dictionary<string, string> Rows = new Dictionary<string, string>();
        public readonly Dictionary<string, Shape> Old = new Dictionary<string, Shape>();

        /// <summary>The fields that its block may use and change; null if it has no block.</summary>
        public string[] Reads, Writes;

        /// <summary>The new name of a row or a record's field, or null.</summary>
        public string Moved(string owner, string key) =>
            Rows.TryGetValue(owner + "." + key, out string moved) || Rename.TryGetValue(owner + "." + key, out moved)
                ? moved.Substring(moved.LastIndexOf('.') + 1) : null;

        public Dictionary<string, T> Renamed<T>(Dictionary<string, T> entries) =>
            Renamed(entries, key => Rename.TryGetValue(key, out string moved) ? moved : null);

        public static Dictionary<string, T> Renamed<T>(Dictionary<string, T> entries, Func<string, string> move)
        {
            var renamed = new Dictionary<string, T>();
            foreach (var entry in entries)
                if (move(entry.Key) == null) renamed[entry.Key] = entry.Value;
            foreach (var entry in entries)
                if (move(entry.Key) is string moved) renamed[moved] = entry.Value;
            return renamed;
        }
    }

    /// <summary>All that is known of a game before its params are bound.</summary>
    internal sealed class Blueprint
    {
        public string Id;
        public long Version, Seed;
        public bool HasPlayers, HasQuestions;
        public Param[] Params;
        public Form[] Verbs, Questions;
        public Migration[] Migrations;

        /// <summary>The last stream is <c>policy</c>. Derived has the values that a view may read.</summary>
        public string[] Streams, Policies, Perceived, Derived, Hidden, Own, Retired;

        public readonly Dictionary<string, Shape> State = new Dictionary<string, Shape>();
        public readonly Dictionary<string, Shape> Noted = new Dictionary<string, Shape>();
        public readonly Dictionary<string, Dictionary<string, object>> Presets = new Dictionary<string, Dictionary<string, object>>();
        public Func<Machine> Build;

        // None is ever played or changed, so any thread may copy it.
        private volatile Machine plain, latest, started;

        /// <summary>The rules with the spec's own params, to read cells from.</summary>
        public Machine Plain => plain ??= Bound(Values(null));

        /// <summary>A machine with these params, or the spec's own, that has yet to start a run.</summary>
        public Machine Bind(long[] values)
        {
            if (values == null) return Plain.Blank();
            Machine bound = latest;
            if (bound == null || !Same(bound.ParamValues, values)) latest = bound = Bound((long[])values.Clone());
            return bound.Blank();
        }

        /// <summary>A run just after its setup. The constants that setup works out are kept for the next.</summary>
        public Machine Start(long[] values, long seed)
        {
            Machine last = started;
            if (last != null && Same(last.ParamValues, values ?? Plain.ParamValues)) return last.Blank().Start(seed);
            Machine run = Bind(values).Start(seed);
            started = run.Blank();
            return run;
        }

        private static bool Same(long[] these, long[] those)
        {
            if (these == those) return true;
            for (int i = 0; i < these.Length; i++)
                if (these[i] != those[i]) return false;
            return true;
        }

        private Machine Bound(long[] values)
        {
            for (int i = 0; i < values.Length; i++)
            {
                Param param = Params[i];
                if (values[i] < param.Low) throw Unfit(param, "at least " + Json.Write(param.Low) + ", not " + Json.Write(values[i]));
                if (values[i] > param.High) throw Unfit(param, "at most " + Json.Write(param.High) + ", not " + Json.Write(values[i]));
            }
            return Build().Bind(this, values);
        }

        private static SettingException Unfit(Param param, string wanted) =>
            new SettingException("param '" + param.Name + "' must be " + wanted, "/params/" + param.Name);

        /// <summary>Every param: the spec's values under those given.</summary>
        public long[] Values(Dictionary<string, object> given)
        {
            long[] values = Array.ConvertAll(Params, it => it.Value);
            foreach (var entry in given ?? new Dictionary<string, object>()) Set(values, entry.Key, entry.Value);
            return values;
        }

        public long[] Preset(string name) => name != null && Presets.TryGetValue(name, out var given) ? Values(given)
            : throw new SettingException("there is no preset '" + name + "'", "/presets");

        public void Set(long[] values, string name, object value)
        {
            int i = Array.FindIndex(Params, it => it.Name == name);
            if (i < 0) throw new SettingException("there is no param '" + name + "'", Shape.Pointer("/params", name));
            if (Params[i].IsBool) values[i] = value is bool truth ? (truth ? 1 : 0) : throw Unfit(Params[i], "true or false");
            else values[i] = value is long number ? number : throw Unfit(Params[i], "an integer within ±(2^53 - 1)");
        }

        public Dictionary<string, object> WriteParams(long[] values) => Enumerable.Range(0, values.Length)
            .ToDictionary(i => Params[i].Name, i => Params[i].IsBool ? values[i] != 0 : (object)values[i]);

        public int Policy(string name)
        {
            int policy = Array.IndexOf(Policies, name);
            return policy >= 0 ? policy : throw new SettingException("there is no policy '" + name + "'", "/policies");
        }
    }
}
