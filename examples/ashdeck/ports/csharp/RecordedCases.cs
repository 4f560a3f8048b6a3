// Plays the cases that `playspec record` wrote, each as an NUnit test. PLAYSPEC_CASES names the file.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using NUnit.Framework;
using PlayspecHost;
using Entries = System.Collections.Generic.Dictionary<string, object>;

[TestFixture]
public sealed class RecordedCases
{
    private static IPort NewPort() => new AshdeckPort.FightPort();

    public static IEnumerable<TestCaseData> Cases() =>
        File.ReadLines(Environment.GetEnvironmentVariable("PLAYSPEC_CASES") ?? "cases.jsonl")
            .Select(line => (Entries)Json.Parse(line))
            .Select(it => new TestCaseData(it["request"], it["expect"]).SetName((string)it["name"]));

    [TestCaseSource(nameof(Cases))]
    public void PlaysAsTheSpecDoes(Entries request, Entries expect)
    {
        Entries reply = Host.Run(NewPort(), request);
        object Replied(string key) => reply.TryGetValue(key, out object value) ? value : null;
        Assert.That(Replied("error"), Is.Null);
        var lists = new[] { "asked", "trace", "events", "legal" }.Where(expect.ContainsKey).ToList();
        // Step by step, so that the first difference is the one that is reported.
        for (int step = 0; lists.Any(it => step < Items(expect[it]).Count); step++)
            foreach (string list in lists)
                if (Items(expect[list]).ElementAtOrDefault(step) is object expected)
                    Compare(list, expected, Items(Replied(list)).ElementAtOrDefault(step), $"{list} at step {step}");
        foreach (string member in new[] { "refused", "fault", "step", "digest" }.Where(expect.ContainsKey))
            Compare(member, expect[member], Replied(member), member);
    }

    private static List<object> Items(object list) => ((IEnumerable<object>)list ?? new object[0]).ToList();

    private static void Compare(string key, object expected, object actual, string what)
    {
        // Legal actions may come in any order.
        string Text(object it) => key == "legal" && it != null
            ? string.Join(" ", Items(it).Select(Json.Write).OrderBy(text => text, StringComparer.Ordinal))
            : it as string ?? Json.Write(it);
        Assert.That(Text(actual), Is.EqualTo(Text(expected)), what);
    }
}
