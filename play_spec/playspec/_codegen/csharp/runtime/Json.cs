namespace Playspec.Runtime
{
    using global::System;
    using global::System.Collections.Generic;
    using global::System.Globalization;
    using global::System.Text;

    /// <summary>
    /// Canonical JSON. A value is null, a bool, a long, a string, a list or a dictionary of objects,
    /// or a Verbatim.
    /// </summary>
    internal static class Json
    {
        private const int LeastSmall = -128;
        private static readonly string[] SmallInts = new string[1024];

        public static string Write(long number) => number >= LeastSmall && number < LeastSmall + SmallInts.Length
            ? SmallInts[number - LeastSmall] ??= number.ToString(CultureInfo.InvariantCulture)
            : number.ToString(CultureInfo.InvariantCulture);

        public static string Write(object value) => Append(new StringBuilder(), value).ToString();

        private static StringBuilder Append(StringBuilder json, object value)
        {
            switch (value)
            {
                case null: return json.Append("null");
                case bool truth: return json.Append(truth ? "true" : "false");
                case long number: return json.Append(Write(number));
                case string text: return AppendText(json, text);
                case Verbatim verbatim: return json.Append(verbatim.Text);
                case List<object> items:
                    json.Append('[');
                    for (int i = 0; i < items.Count; i++) Append(i > 0 ? json.Append(',') : json, items[i]);
                    return json.Append(']');
            }
            var entries = (Dictionary<string, object>)value;
            var keys = new List<string>(entries.Keys);
            keys.Sort(StringComparer.Ordinal);
            json.Append('{');
            for (int i = 0; i < keys.Count; i++)
                Append(AppendText(i > 0 ? json.Append(',') : json, keys[i]).Append(':'), entries[keys[i]]);
            return json.Append('}');
        }

        private static StringBuilder AppendText(StringBuilder json, string text)
        {
            json.Append('"');
            foreach (char it in text)
            {
                int escape = it >= ' ' && it != '"' && it != '\\' ? -2 : "\"\\\b\f\n\r\t".IndexOf(it);
                if (escape == -2) json.Append(it);
                else if (escape >= 0) json.Append('\\').Append("\"\\bfnrt"[escape]);
                else json.Append("\\u").Append(((int)it).ToString("x4", CultureInfo.InvariantCulture));
            }
            return json.Append('"');
        }

        /// <exception cref="FormatException">The text is not JSON, or repeats a key.</exception>
        public static object Parse(string text) => new JsonReader(text.TrimStart('\ufeff')).ReadAll();
    }

    /// <summary>JSON that is already written, or a number that is no int of the language.</summary>
    internal sealed class Verbatim
    {
        public readonly string Text;

        public Verbatim(string text) => Text = text;
    }

    internal sealed class JsonReader
    {
        private const int MaxDepth = 1000;
        private readonly string text;
        private int at;

        public JsonReader(string text) => this.text = text;

        public object ReadAll()
        {
            object value = ReadValue(0);
            SkipSpace();
            return at == text.Length ? value : throw Expected("the end");
        }

        private FormatException Expected(string what) =>
            new FormatException("expected " + what + " at character " + Json.Write(at + 1));

        private void SkipSpace()
        {
            while (at < text.Length && " \t\r\n".IndexOf(text[at]) >= 0) at++;
        }

        private bool Take(string word)
        {
            if (string.CompareOrdinal(text, at, word, 0, word.Length) != 0) return false;
            at += word.Length;
            return true;
        }

        private bool Next(string word)
        {
            SkipSpace();
            return Take(word);
        }

        private object ReadValue(int depth)
        {
            if (depth > MaxDepth) throw Expected("at most 1,000 levels of nesting");
            if (Next("\"")) return ReadText();
            if (Take("[")) return ReadList(depth + 1);
            if (Take("{")) return ReadObject(depth + 1);
            if (Take("true")) return true;
            if (Take("false")) return false;
            return Take("null") ? null : ReadNumber();
        }

        private List<object> ReadList(int depth)
        {
            var items = new List<object>();
            if (Next("]")) return items;
            do items.Add(ReadValue(depth)); while (Next(","));
            return Take("]") ? items : throw Expected("',' or ']'");
        }

        private Dictionary<string, object> ReadObject(int depth)
        {
            var entries = new Dictionary<string, object>();
            if (Next("}")) return entries;
            do
            {
                string key = Next("\"") ? ReadText() : throw Expected("a key");
                if (entries.ContainsKey(key)) throw new FormatException("the key " + Json.Write(key) + " appears twice");
                entries[key] = Next(":") ? ReadValue(depth) : throw Expected("':'");
            } while (Next(","));
            return Take("}") ? entries : throw Expected("',' or '}'");
        }

        private string ReadText()
        {
            var read = new StringBuilder();
            while (at < text.Length && text[at] >= ' ')
            {
                char it = text[at++];
                if (it == '"') return read.ToString();
                read.Append(it == '\\' ? ReadEscape() : it);
            }
            throw Expected("the end of the text");
        }

        private char ReadEscape()
        {
            int escape = at < text.Length ? "\"\\/bfnrt".IndexOf(text[at]) : -1;
            if (escape >= 0)
            {
                at++;
                return "\"\\/\b\f\n\r\t"[escape];
            }
            if (!Take("u") || at + 4 > text.Length || !ushort.TryParse(
                text.Substring(at, 4), NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out ushort unit))
                throw Expected("an escape");
            at += 4;
            return (char)unit;
        }

        private string ReadDigits()
        {
            int start = at;
            while (at < text.Length && text[at] >= '0' && text[at] <= '9') at++;
            return at > start ? text.Substring(start, at - start) : throw Expected("a value");
        }

        // Engines whose numbers are all doubles write 1 as 1.0. A double would round a small fraction away.
        private object ReadNumber()
        {
            int start = at;
            long sign = Take("-") ? -1 : 1;
            string whole = Take("0") ? "0" : ReadDigits(), fraction = Take(".") ? ReadDigits() : "";
            string digits = (whole + fraction).TrimEnd('0');
            long zeros = whole.Length - digits.Length;
            if (Take("e") || Take("E"))
            {
                long direction = !Take("+") && Take("-") ? -1 : 1;
                string exponent = ReadDigits().TrimStart('0');
                zeros += direction * (exponent.Length > 10 ? 1L << 40 : Parse("0" + exponent));
            }
            digits = digits.TrimStart('0');
            if (digits == "") return 0L;
            if (zeros >= 0 && digits.Length + zeros <= 16)
            {
                long size = Parse(digits + new string('0', (int)zeros));
                if (size <= Machine.MaxInt) return sign * size;
            }
            return new Verbatim(text.Substring(start, at - start));
        }

        private static long Parse(string digits) => long.Parse(digits, CultureInfo.InvariantCulture);
    }
}
