// As much JSON as the protocol needs, for engines that have no library for it. It trusts its input.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;

namespace PlayspecHost
{
    public static class Json
    {
        private static readonly Regex Token = new Regex(@"""(?>[^""\\]+|\\.)*""|[\w.+-]+|[][{}]");
        private static readonly Regex NeedsEscape = new Regex(@"[""\\\x00-\x1f]");

        /// <summary>Canonical JSON: no spaces, keys in order, and no needless escapes.</summary>
        public static string Write(object value) => value switch
        {
            null => "null",
            bool truth => truth ? "true" : "false",
            string text => "\"" + NeedsEscape.Replace(text, it => Escape(it.Value[0])) + "\"",
            IDictionary<string, object> entries => "{" + string.Join(
                ",", entries.Keys.OrderBy(it => it, StringComparer.Ordinal).Select(it => Write(it) + ":" + Write(entries[it]))) + "}",
            IEnumerable items => "[" + string.Join(",", items.Cast<object>().Select(Write)) + "]",
            _ => Convert.ToString(value, CultureInfo.InvariantCulture),
        };

        private static string Escape(char it)
        {
            int known = "\"\\\b\f\n\r\t".IndexOf(it);
            return known >= 0 ? "\\" + "\"\\bfnrt"[known] : "\\u" + ((int)it).ToString("x4");
        }

        public static object Parse(string text) => Read(new Queue<string>(Token.Matches(text).Cast<Match>().Select(it => it.Value)));

        private static object Read(Queue<string> tokens)
        {
            string token = tokens.Dequeue();
            switch (token[0])
            {
                case '"': return Regex.Unescape(token.Substring(1, token.Length - 2));
                case 't': case 'f': return token == "true";
                case 'n': return null;
                case '[':
                    var items = new List<object>();
                    while (tokens.Peek() != "]") items.Add(Read(tokens));
                    tokens.Dequeue();
                    return items;
                case '{':
                    var entries = new Dictionary<string, object>();
                    while (tokens.Peek() != "}") entries.Add((string)Read(tokens), Read(tokens));
                    tokens.Dequeue();
                    return entries;
            }
            return long.TryParse(token, NumberStyles.Integer, CultureInfo.InvariantCulture, out long whole)
                ? whole : (object)double.Parse(token, CultureInfo.InvariantCulture);
        }
    }
}
