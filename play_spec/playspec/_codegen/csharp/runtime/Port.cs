#if PLAYSPEC_HOST
namespace Playspec.Runtime
{
    using global::System;
    using global::System.Collections.Generic;
    using global::System.IO;
    using global::System.Linq;
    using global::System.Text;
    using Entries = global::System.Collections.Generic.Dictionary<string, object>;

    /// <summary>Answers the port protocol, so that <c>playspec check --host</c> can test the game.</summary>
    internal static class Port
    {
        /// <summary>Answers each line of stdin with a line on stdout, until the input ends.</summary>
        public static void Serve(Func<Entries, Entries> answer)
        {
            var utf8 = new UTF8Encoding(false);
            var input = new StreamReader(Console.OpenStandardInput(), utf8);
            var output = new StreamWriter(Console.OpenStandardOutput(), utf8, 1 << 16) { NewLine = "\n" };
            while (input.ReadLine() is string line)
            {
                if (line.Trim() == "") continue;
                output.WriteLine(Json.Write(Reply(line, answer)));
                output.Flush();
            }
        }

        private static Entries Reply(string line, Func<Entries, Entries> answer)
        {
            Entries request = null, reply;
            try
            {
                request = (Entries)Json.Parse(line);
                reply = answer(request);
            }
            catch (Exception error) when (
                error is SettingException || error is FaultException || error is GaveUpException || error is SaveException)
            {
                reply = new Entries { ["error"] = error.Message };
            }
            catch (Exception error)
            {
                reply = new Entries { ["error"] = "the request does not follow the protocol: " + error.Message };
            }
            if (request != null && request.TryGetValue("id", out object id)) reply["id"] = id;
            return reply;
        }

        public static Entries Answer(Blueprint blueprint, Entries request)
        {
            switch (request["cmd"])
            {
                case "hello":
                    var can = new List<object> { "refuse", "legal", "events", "save", "given", "draws", "params" };
                    return new Entries { ["protocol"] = 1L, ["name"] = blueprint.Id + "-csharp", ["can"] = can };
                case "load" when blueprint.Id.Equals(((Entries)request["spec"])["id"]):
                    return new Entries { ["ok"] = true };
                case "load":
                    return new Entries { ["skip"] = "this program plays only " + blueprint.Id };
                case "run":
                    return new PortRun(blueprint, request).Reply();
                default:
                    return new Entries { ["error"] = "unknown command " + Json.Write(request["cmd"]) };
            }
        }
    }

    internal sealed class PortRun
    {
        private readonly Entries request, reply = new Entries();
        private readonly Dictionary<string, Func<object>> lists = new Dictionary<string, Func<object>>();
        private readonly Dictionary<string, Queue<object>> handed;
        private List<object> asked = new List<object>();
        private Machine machine;
        private long step, stepsGiven;

        public PortRun(Blueprint blueprint, Entries request)
        {
            this.request = request;
            machine = blueprint.Bind(blueprint.Values((Entries)Asked("params")));
            machine.Deal = Deal;
            handed = ((Entries)Asked("draws"))?.ToDictionary(it => it.Key, it => new Queue<object>((List<object>)it.Value));
            lists["asked"] = TakeAsked;
            if (Asked("trace") is true) lists["trace"] = Glimpse;
            if (Asked("events") is true) lists["events"] = () => new Verbatim(machine.EventsJson());
            if (Asked("legal") is true) lists["legal"] = () => Machine.Attempt(Legal);
            foreach (string name in lists.Keys) reply[name] = new List<object>();
        }

        private object Asked(string key) => request.TryGetValue(key, out object value) ? value : null;

        public Entries Reply()
        {
            try
            {
                Play((List<object>)request["actions"]);
            }
            catch (FaultException fault)
            {
                (reply["fault"], reply["step"], reply["at"]) = (fault.Code, fault.Step - stepsGiven, fault.At);
            }
            catch (Exception error) when (error is GaveUpException || error is SaveException || error is InvalidDataException)
            {
                if (error is InvalidDataException) ((List<object>)reply["asked"]).Add(TakeAsked());
                (reply["error"], reply["step"]) = (error.Message, step);
            }
            return reply;
        }

        private void Play(List<object> actions)
        {
            machine.Start((Asked("seed") ?? machine.Blueprint.Seed) as long? ?? -1);
            if (Asked("given") is Entries given) TakeGiven(given);
            NoteStep();
            foreach (object json in actions)
            {
                if (json is "reload")
                {
                    machine = Saves.Read(machine.Blueprint, Saves.Write(machine));
                    machine.Deal = Deal;
                    continue;
                }
                step++;
                GameAction action = Actions.FromJson(machine.Blueprint, json);
                if (action == null || !machine.Wake().Allows(action))
                {
                    reply["refused"] = step;
                    return;
                }
                machine.Wake().Act(action);
                NoteStep();
            }
            reply["digest"] = machine.Wake().Digest();
        }

        // Unlike a save, it may break a bound, as a scenario's `given` may.
        private void TakeGiven(Entries given)
        {
            var save = (Entries)Json.Parse(Saves.Write(machine));
            foreach (var entry in given) save[entry.Key] = entry.Value;
            new Lift(machine, save, Array.Empty<Migration>()).Finish();
            stepsGiven = machine.steps;
            machine.CheckSeats();
            machine.Note();
        }

        private void NoteStep()
        {
            machine.Wake();
            foreach (var list in lists) ((List<object>)reply[list.Key]).Add(list.Value());
        }

        private List<object> Legal() => machine.over ? new List<object>() : machine.Legal().ConvertAll(it => (object)it.OwnForm.WriteList(it));

        private string Glimpse()
        {
            try
            {
                return machine.Digest();
            }
            catch (FaultException fault)
            {
                return fault.Digest;
            }
        }

        private List<object> TakeAsked()
        {
            List<object> taken = asked;
            asked = new List<object>();
            return taken;
        }

        private object Deal(List<object> draw, object drawn)
        {
            asked.Add(draw);
            if (handed == null) return drawn;
            if (!handed.TryGetValue((string)draw[0], out var left) || left.Count == 0)
                throw new InvalidDataException("there is no result left for the draw " + Json.Write(draw));
            object result = left.Dequeue();
            return CanGive(draw, result) ? result
                : throw new InvalidDataException("the draw " + Json.Write(draw) + " cannot give " + Json.Write(result));
        }

        private static bool CanGive(List<object> draw, object result)
        {
            if (draw[1] is "shuffle")
                return result is List<object> order && order.Count == (long)draw[2] && order.Distinct().Count() == order.Count
                    && order.All(it => it is long place && place >= 0 && place < order.Count);
            return result is long number && draw[1] switch
            {
                "roll" => (long)draw[2] <= number && number <= (long)draw[3],
                "pick" => number >= 0 && number < (long)draw[2],
                "chance" => number == 1 ? (long)draw[2] > 0 : number == 0 && (long)draw[2] < (long)draw[3],
                _ => draw[2] is List<object> weights && number >= 0 && number < weights.Count && (long)weights[(int)number] > 0,
            };
        }
    }
}
#endif
