namespace Playspec.Runtime
{
    using global::System;
    using global::System.Collections.Generic;
    using global::System.Globalization;
    using global::System.Linq;
    using global::System.Text.RegularExpressions;

    /// <summary>Actions as text and as JSON.</summary>
    internal static class Actions
    {
        public const string NotPossible = "That is not possible now.";

        public static string Write(GameAction action)
        {
            Form form = action.OwnForm;
            var words = form.WriteList(action).Skip(1).Select(
                (value, i) => value is string id ? ((Rows)form.Shapes[i]).Name + "." + id : Json.Write(value));
            return form.Name + "(" + string.Join(", ", words) + ")";
        }

        /// <summary>Null unless it fits a verb.</summary>
        public static GameAction FromJson(Blueprint blueprint, object json)
        {
            if (!(json is List<object> items) || items.Count == 0) return null;
            Form form = Array.Find(blueprint.Verbs, it => it.Name.Equals(items[0]));
            if (form == null || form.Shapes.Length != items.Count - 1) return null;
            try
            {
                return (GameAction)form.Make(form.Shapes.Select((it, i) => it.Read(items[i + 1], "", new Reading(null))).ToArray());
            }
            catch (SaveException)
            {
                return null;
            }
        }

        /// <summary>From <c>bet(Tier.small, true)</c> or <c>["bet","small",true]</c>.</summary>
        public static GameAction Parse(Blueprint blueprint, string text)
        {
            object json;
            try
            {
                json = text.TrimStart().StartsWith("[", StringComparison.Ordinal) ? Json.Parse(text) : ReadCall(blueprint, text);
            }
            catch (FormatException error)
            {
                throw new IllegalActionException(text, error.Message);
            }
            return FromJson(blueprint, json) ?? throw new IllegalActionException(text, NotPossible);
        }

        private static Match Whole(string text, string pattern) =>
            Regex.Match(text, @"^\s*" + pattern + @"\s*$", RegexOptions.ECMAScript);

        private static List<object> ReadCall(Blueprint blueprint, string text)
        {
            Match call = Whole(text.Trim(), @"(\w+)\s*(?:\(([^()]*)\))?");
            if (!call.Success) throw new FormatException("An action is written like play(0).");
            var words = call.Groups[2].Value.Split(',').Select(it => it.Trim()).ToList();
            if (words.Last() == "") words.RemoveAt(words.Count - 1);
            Form form = Array.Find(blueprint.Verbs, it => it.Name == call.Groups[1].Value);
            var items = new List<object> { call.Groups[1].Value };
            foreach (string word in words)
            {
                var table = form?.Shapes.ElementAtOrDefault(items.Count - 1) as Rows;
                Match number = Whole(word, @"(-?)\s*(0|[1-9](?:_?[0-9]){0,15})"), row = Whole(word, @"(\w+)\s*\.\s*(\w+)");
                if (word == "true" || word == "false") items.Add(word == "true");
                else if (number.Success)
                    items.Add(long.Parse(number.Groups[1].Value + number.Groups[2].Value.Replace("_", ""), CultureInfo.InvariantCulture));
                else if (row.Success && table?.Name == row.Groups[1].Value) items.Add(row.Groups[2].Value);
                else throw new FormatException("Argument " + Json.Write(items.Count) + " is not a literal that the verb takes.");
            }
            return items;
        }
    }
}
