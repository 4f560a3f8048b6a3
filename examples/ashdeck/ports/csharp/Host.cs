// The port protocol for any game. Copy this file and Json.cs as they are, and implement IPort.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;
using Entries = System.Collections.Generic.Dictionary<string, object>;

namespace PlayspecHost
{
    /// <summary>One run. JSON comes in as long, bool, string, List and Dictionary.</summary>
    public interface IPort
    {
        void Start(long seed, Entries parameters, Draws draws);

        /// <summary>Gives false, and changes nothing, if the action is illegal.</summary>
        bool Act(List<object> action);

        /// <summary>A dictionary, or the canonical text. Recorded cases compare the two alike.</summary>
        object Digest();

        IEnumerable<object> Legal();

        /// <summary>The events since the last call, each as its name and then its arguments.</summary>
        IEnumerable<object> TakeEvents();

        /// <summary><paramref name="given"/> also has <c>steps</c>, and perhaps <c>questions</c>.</summary>
        void SetState(Entries state, Entries given);

        /// <summary>Saves, drops the game, and goes on from the save.</summary>
        void Reload();
    }

    /// <summary>A port throws it where the spec faults, with the spec's code, such as "bounds".</summary>
    public sealed class GameFault : Exception
    {
        public GameFault(string code) : base(code) { }
    }

    /// <summary>Notes the draws that a game asks for, and hands over their results where playspec sent any.</summary>
    public sealed class Draws
    {
        internal readonly List<List<object>> Asked = new List<List<object>>();
        private readonly Dictionary<string, Queue<object>> results;

        internal Draws(Entries sent) => results = sent?.ToDictionary(it => it.Key, it => new Queue<object>((List<object>)it.Value));

        /// <summary>As in <c>Ask("main", "roll", 1, 6)</c>. Null means that the game draws for itself.</summary>
        public object Ask(string stream, params object[] draw)
        {
            Asked.Last().Add(draw.Prepend(stream));
            return results?[stream].Dequeue();
        }
    }

    public static class Host
    {
        /// <summary>Leave out what your port cannot do yet.</summary>
        public static string[] Abilities = { "refuse", "legal", "events", "save", "given", "draws", "params" };

        /// <summary>Set it if your game keeps its own generator. <see cref="Draws.Ask"/> then gives every result.</summary>
        public static bool OwnGenerator = false;

        /// <summary>Answers each line of stdin with a line on stdout.</summary>
        public static void Serve(string specId, Func<IPort> newPort)
        {
            var utf8 = new UTF8Encoding(false);
            Console.SetOut(Console.Error); // What the game prints must not pass for a reply.
            var input = new StreamReader(Console.OpenStandardInput(), utf8);
            var output = new StreamWriter(Console.OpenStandardOutput(), utf8) { NewLine = "\n", AutoFlush = true };
            while (input.ReadLine() is string line)
            {
                var request = (Entries)Json.Parse(line);
                output.WriteLine(Json.Write(request["cmd"] switch
                {
                    "hello" => Hello(specId),
                    "load" when specId.Equals(((Entries)request["spec"])["id"]) => new Entries { ["ok"] = true },
                    "load" => new Entries { ["skip"] = "this port plays only " + specId },
                    "run" => Run(newPort(), request),
                    _ => new Entries { ["error"] = "unknown command" },
                }));
            }
        }

        private static Entries Hello(string specId)
        {
            var reply = new Entries { ["protocol"] = 1, ["name"] = specId + "-csharp", ["can"] = Abilities };
            if (OwnGenerator) reply["generator"] = "own";
            return reply;
        }

        /// <summary>The reply to <c>run</c>. It is filled in step by step, so an error shows how far the run came.</summary>
        public static Entries Run(IPort port, Entries request)
        {
            object Sent(string key) => request.TryGetValue(key, out object value) ? value : null;
            var draws = new Draws((Entries)Sent("draws"));
            var reply = new Entries { ["asked"] = draws.Asked };
            void Note(string key, Func<object> entry)
            {
                if (!(Sent(key) is true)) return;
                if (!reply.ContainsKey(key)) reply[key] = new List<object>();
                ((List<object>)reply[key]).Add(entry());
            }
            void NoteStep()
            {
                Note("trace", port.Digest);
                Note("legal", () => port.Legal().ToList());
                Note("events", () => port.TakeEvents().ToList());
            }
            try
            {
                draws.Asked.Add(new List<object>());
                port.Start((long)request["seed"], (Entries)request["params"], draws);
                if (Sent("given") is Entries given)
                {
                    port.SetState((Entries)given["state"], given);
                    if (Sent("events") is true) port.TakeEvents();
                }
                NoteStep();
                foreach (object action in (List<object>)request["actions"])
                {
                    if (action is "reload")
                    {
                        port.Reload();
                        continue;
                    }
                    draws.Asked.Add(new List<object>());
                    if (!port.Act((List<object>)action))
                    {
                        draws.Asked.RemoveAt(draws.Asked.Count - 1);
                        reply["refused"] = draws.Asked.Count;
                        return reply;
                    }
                    NoteStep();
                }
                reply["digest"] = port.Digest();
            }
            catch (GameFault fault)
            {
                draws.Asked.RemoveAt(draws.Asked.Count - 1);
                (reply["fault"], reply["step"]) = (fault.Message, draws.Asked.Count);
            }
            catch (Exception error)
            {
                (reply["error"], reply["step"]) = (error.ToString(), draws.Asked.Count - 1);
            }
            return reply;
        }
    }
}
