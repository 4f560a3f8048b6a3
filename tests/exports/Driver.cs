// Answers the requests of support/exports.py on any of the games that it was compiled with.
namespace Tested
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using Tested.Runtime;
    using Entries = System.Collections.Generic.Dictionary<string, object>;

    internal sealed partial class Driver
    {
        private Blueprint blueprint;
        private Func<long, long[], BaseGame> start;
        private Func<string, BaseGame> restore;
        private Entries request;

        private static void Main()
        {
            // No text of a game may depend on the player's language.
            var odd = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            odd.NumberFormat.NegativeSign = "minus";
            odd.NumberFormat.NumberDecimalSeparator = ",";
            CultureInfo.CurrentCulture = odd;
            Port.Serve(new Driver().Answer);
        }

        private Entries Answer(Entries asked)
        {
            request = asked;
            try
            {
                if (Get("game") is long game) Select(game);
                if (Get("cmd") is "trace") return Trace();
                return Get("cmd") is "inspect" ? Inspect() : Port.Answer(blueprint, request);
            }
            catch (Exception error)
            {
                if (error is SettingException or SaveException or FaultException or GaveUpException or IllegalActionException) throw;
                // Any other is the export's bug, and must not pass for the refusal of a save or a param.
                Console.Error.WriteLine(error);
                Environment.Exit(1);
                throw;
            }
        }

        private object Get(string key) => request.TryGetValue(key, out object value) ? value : null;

        private List<object> Items(string key) => (List<object>)Get(key) ?? new List<object>();

        private BaseGame Start() => start(Get("seed") as long? ?? -1, blueprint.Values((Entries)Get("params")));

        private static List<object> Listed<T>(IEnumerable<T> items) => items.Cast<object>().ToList();

        private static object Written(GameAction action) => new Verbatim(action.ToJson());

        private string Refusal(BaseGame game, object json) =>
            Actions.FromJson(blueprint, json) is GameAction action ? game.Refusal(action) : Actions.NotPossible;

        private Entries Frame(BaseGame game, object action)
        {
            var full = (Entries)Json.Parse(game.Save());
            foreach (string key in new[] { "format", "spec", "version", "seed", "params", "noted", "overridden" }) full.Remove(key);
            ((Entries)full["streams"]).Remove("policy");
            var events = Listed(game.Machine.events.Select(it => new Verbatim(it.ToJson())));
            var frame = new Entries { ["action"] = action, ["events"] = events, ["full"] = full, ["digest"] = game.Fork().Digest() };
            if (blueprint.Perceived.Length > 0)
                frame["perceived"] = Listed(game.Perceived().Values.Select(
                    it => it is double number ? new Verbatim(number.ToString("E17", CultureInfo.InvariantCulture)) : null));
            return frame;
        }

        private Entries Trace()
        {
            List<object> frames = new List<object>(), taken = new List<object>();
            var reply = new Entries { ["frames"] = frames, ["actions"] = taken, ["save"] = null };
            BaseGame game = null;
            void Completed(object action)
            {
                frames.Add(Frame(game, action));
                if (Items("save_at").Contains(game.Steps)) game = restore(game.Save());
            }
            try
            {
                game = Get("save") is string save ? restore(save) : Start();
                if (Get("seats") != null && Items("seats").Count != game.Seats) game.PlayOut(0, new int[Items("seats").Count], 0);
                Completed(null);
                while (game.Steps < (Get("max_steps") as long? ?? 10_000) && Next(game, taken.Count) is object action)
                {
                    taken.Add(action);
                    if (Refusal(game, action) != null)
                    {
                        reply["refused"] = game.Steps + 1;
                        break;
                    }
                    game.Act(Actions.FromJson(blueprint, action).ToString());
                    Completed(action);
                }
                reply["digest"] = reply.ContainsKey("refused") ? game.Fork().Digest() : game.Machine.Digest();
                reply["end"] = reply.ContainsKey("refused") ? "refused" : game.Over ? "over" : "unfinished";
                (reply["steps"], reply["save"]) = (game.Steps, game.Save());
            }
            catch (FaultException fault) when (game != null || Binds())
            {
                (reply["end"], reply["steps"], reply["digest"]) = ("fault", fault.Step, fault.Digest);
            }
            if (blueprint.Perceived.Length > 0) reply["perceived"] = frames.ConvertAll(it => ((Entries)it)["perceived"]);
            return reply;
        }

        // A fault in a cell or a start value is no result of a run.
        private bool Binds() => Machine.Attempt(() => blueprint.Bind(blueprint.Values((Entries)Get("params")))) != null;

        private object Next(BaseGame game, int count)
        {
            if (Get("actions") != null) return Items("actions").ElementAtOrDefault(count);
            if (game.Over) return null;
            object policy = Get("seats") != null ? Items("seats")[game.Mover.Value] : Get("policy") ?? "default";
            return Json.Parse(game.ChoiceOf(blueprint.Policy((string)policy)).ToJson());
        }

        private Entries Inspect()
        {
            BaseGame game = Start();
            IReadOnlyList<GameEvent> events = new GameEvent[0];
            foreach (object action in Items("actions")) events = game.Act(Json.Write(action));
            int seat = (int)(Get("seat") as long? ?? game.Mover ?? 0);
            string observed = game.SeenBy(seat).ObservedJson();
            bool isOffered = !blueprint.HasPlayers || seat == game.Mover;
            var reply = new Entries
            {
                ["legal"] = isOffered ? Listed(game.Legal().Select(Written)) : new List<object>(),
                ["feedback"] = Listed(events.Where(it => it.SeenBy.Contains(seat))
                    .Select(it => new List<object> { it.Texts[seat], it.Tone, it.Sizes[seat] })),
                ["refusals"] = Listed(Items("refusals").Select(it => isOffered ? Refusal(game, it) : Actions.NotPossible)),
                ["metrics"] = game.Machine.AsSeat(game.Machine.me, game.Machine.Metrics),
            };
            if (!blueprint.HasPlayers && !blueprint.HasQuestions) return reply;
            reply["question"] = game.Question is GameQuestion asked
                ? new Entries { ["name"] = asked.Name, ["seat"] = (long)asked.Seat, ["args"] = asked.OwnForm.Write(asked), ["text"] = asked.Text }
                : null;
            (reply["mover"], reply["scores"], reply["observed"]) = ((long?)game.Mover, Listed(game.Scores()), new Verbatim(observed));
            return reply;
        }
    }
}
