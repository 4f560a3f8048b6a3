namespace Playspec.Runtime
{
    using global::System;
    using global::System.Collections.Generic;
    using global::System.Linq;
    using Entries = global::System.Collections.Generic.Dictionary<string, object>;

    /// <summary>Writes saves and replays, and reads saves of any version.</summary>
    internal static class Saves
    {
        private const string SaveFormat = "playspec-save/1", ReplayFormat = "playspec-replay/1";
        private static readonly string[] Keys = { "format", "spec", "version", "seed", "params", "state", "streams", "steps", "over", "won" };
        private static readonly string[] OptionalKeys = { "noted", "winners", "questions", "overridden" };

        private static Entries Header(string format, Machine machine) => new Entries
        {
            ["format"] = format,
            ["spec"] = machine.Blueprint.Id,
            ["version"] = machine.Blueprint.Version,
            ["seed"] = machine.Seed,
            ["params"] = machine.Blueprint.WriteParams(machine.ParamValues),
        };

        public static Entries Replay(Machine machine, List<GameAction> actions)
        {
            Entries replay = Header(ReplayFormat, machine);
            replay["actions"] = actions.ConvertAll(it => (object)it.OwnForm.WriteList(it));
            return replay;
        }

        public static string Write(Machine machine)
        {
            Blueprint blueprint = machine.Wake().Blueprint;
            Entries save = Header(SaveFormat, machine);
            var overridden = blueprint.Params.Where((it, i) => it.FollowsSpec && machine.ParamValues[i] != it.Value);
            if (overridden.Any()) save["overridden"] = overridden.Select(it => (object)it.Name).ToList();
            save["state"] = new Verbatim(machine.StateJson());
            save["steps"] = machine.steps;
            save["over"] = machine.over;
            save["won"] = machine.won;
            save["noted"] = blueprint.Noted.ToDictionary(it => it.Key, it => it.Value.Write(machine.ReadField("noted." + it.Key)));
            save["streams"] = Enumerable.Range(0, blueprint.Streams.Length)
                .ToDictionary(i => blueprint.Streams[i], i => (object)machine.StreamPosition(i));
            if (blueprint.HasQuestions) save["questions"] = new Verbatim(machine.QuestionsJson());
            if (blueprint.HasPlayers) save["winners"] = machine.winners.ConvertAll(it => (object)it);
            return Json.Write(save);
        }

        /// <summary>A machine that stands where the save does, lifted to the spec's version.</summary>
        public static Machine Read(Blueprint blueprint, string text)
        {
            Entries save = Parse(blueprint, text ?? throw new ArgumentNullException("save"));
            Migration[] pending = Pending(blueprint, Shape.ReadInt(save["version"], "/version", 1));
            long seed = Shape.ReadInt(save["seed"], "/seed", 0);
            try
            {
                Machine machine = blueprint.Bind(blueprint.Values(KeptParams(blueprint, save, pending))).Wake();
                machine.Reseed(seed);
                ReadStreams(machine, Shape.ReadObject(save["streams"], "/streams"), pending);
                new Lift(machine, save, pending).Finish();
                CheckState(machine, save, renew: pending.Length > 0);
                return machine;
            }
            catch (SettingException error)
            {
                throw new SaveException(error.Message, error.At);
            }
            catch (Exception error) when (error is FaultException || error is GaveUpException)
            {
                throw new SaveException("the save does not fit the spec: " + error.Message);
            }
        }

        private static Entries Parse(Blueprint blueprint, string text)
        {
            Entries save;
            try
            {
                save = Shape.ReadObject(Json.Parse(text), "");
            }
            catch (FormatException error)
            {
                throw new SaveException("the save is not JSON: " + error.Message);
            }
            save.TryGetValue("format", out object format);
            if (!SaveFormat.Equals(format)) throw Shape.Mismatch("/format", Json.Write(SaveFormat), format);
            foreach (string key in Keys.Except(save.Keys)) throw new SaveException("the key " + Json.Write(key) + " is missing");
            foreach (string key in save.Keys.Except(Keys).Except(OptionalKeys))
                throw new SaveException("unknown key " + Json.Write(key), Shape.Pointer("", key));
            if (!blueprint.Id.Equals(save["spec"])) throw Shape.Mismatch("/spec", "this game, " + Json.Write(blueprint.Id), save["spec"]);
            return save;
        }

        private static Migration[] Pending(Blueprint blueprint, long version)
        {
            if (version > blueprint.Version)
                throw new SaveException(
                    "version " + Json.Write(version) + " is newer than the spec, which is version " + Json.Write(blueprint.Version), "/version");
            Migration[] pending = Array.FindAll(blueprint.Migrations, it => it.To > version);
            for (long i = 0, to = version + 1; to <= blueprint.Version; i++, to++)
                if (i == pending.Length || pending[i].To != to)
                    throw new SaveException("the spec has no migration to version " + Json.Write(to), "/version");
            return pending;
        }

        private static Entries Renamed(Entries entries, Migration[] pending) => pending.Aggregate(entries, (old, it) => it.Renamed(old));

        private static Entries KeptParams(Blueprint blueprint, Entries save, Migration[] pending)
        {
            object listed = save.TryGetValue("overridden", out object found) ? found : new List<object>();
            if (!(listed is List<object> names) || !names.All(it => it is string))
                throw Shape.Mismatch("/overridden", "a list of names", listed);
            Entries overridden = Renamed(names.Distinct().ToDictionary(it => (string)it), pending);
            Entries saved = Renamed(Shape.ReadObject(save["params"], "/params"), pending);
            return blueprint.Params.Where(it => saved.ContainsKey(it.Name) && (!it.FollowsSpec || overridden.ContainsKey(it.Name)))
                .ToDictionary(it => it.Name, it => saved[it.Name]);
        }

        private static void ReadStreams(Machine machine, Entries saved, Migration[] pending)
        {
            if (!saved.ContainsKey("main")) throw new SaveException("the stream \"main\" is missing", "/streams");
            foreach (var entry in saved) Shape.ReadInt(entry.Value, Shape.Pointer("/streams", entry.Key), 1, Machine.Modulus - 1);
            foreach (var entry in Renamed(saved, pending))
            {
                int stream = Array.IndexOf(machine.Blueprint.Streams, entry.Key);
                if (stream >= 0) machine.MoveStream(stream, (long)entry.Value);
            }
        }

        private static void CheckState(Machine machine, Entries save, bool renew)
        {
            Entries noted = save.TryGetValue("noted", out object found) ? Shape.ReadObject(found, "/noted") : new Entries();
            machine.CheckSeats();
            machine.Note();
            var reading = new Reading(machine, null, machine.Blueprint.Retired);
            foreach (var it in machine.Blueprint.Noted)
                if (!renew && noted.TryGetValue(it.Key, out object saved))
                    machine.WriteField("noted." + it.Key, it.Value.Read(saved, "/noted/" + it.Key, reading));
            machine.Check(renew);
        }
    }

    /// <summary>Carries a save's fields through the pending migrations, reading each only when needed.</summary>
    internal sealed class Lift
    {
        private readonly Machine machine;
        private readonly Blueprint blueprint;
        private readonly Migration[] pending;
        private readonly Reading old;
        private readonly bool over, won;
        private readonly long steps;
        private readonly List<long> winners;
        private readonly List<GameQuestion> questions;
        private Dictionary<string, Saved> fields;

        private sealed class Saved
        {
            public object Value;
            public string At;
            public Reading Reading;
        }

        public Lift(Machine machine, Entries save, Migration[] pending)
        {
            this.machine = machine;
            this.pending = pending;
            blueprint = machine.Blueprint;
            old = new Reading(machine, pending, blueprint.Retired);
            over = (bool)Shape.Bool.Read(save["over"], "/over", old);
            won = (bool)Shape.Bool.Read(save["won"], "/won", old);
            if (won && !over) throw new SaveException("a run that is not over cannot be won", "/won");
            steps = Shape.ReadInt(save["steps"], "/steps", 0);
            fields = Shape.ReadObject(save["state"], "/state").ToDictionary(
                it => it.Key, it => new Saved { Value = it.Value, At = Shape.Pointer("/state", it.Key), Reading = old });
            if (blueprint.HasPlayers)
                winners = save.TryGetValue("winners", out object seats) ? ReadWinners(seats) : won ? new List<long> { 0 } : new List<long>();
            questions = save.TryGetValue("questions", out object queue) ? ReadQuestions(queue) : new List<GameQuestion>();
        }

        public void Finish()
        {
            foreach (Migration migration in pending)
            {
                fields = migration.Renamed(fields);
                if (migration.Reads != null) Run(migration);
            }
            foreach (var field in fields)
                if (!blueprint.State.ContainsKey(field.Key) && !IsGone(field.Key))
                    throw new SaveException("the spec has no state " + Json.Write(field.Key), field.Value.At);
            Load(blueprint.State.Keys, null);
        }

        private bool IsGone(string name) =>
            blueprint.Retired.Intersect(new[] { name, "state." + name, "resources." + name }).Any()
            || pending.Any(it => it.Old.ContainsKey(name));

        private Shape Find(string name, Migration migration, out string key)
        {
            bool isOld = migration != null && migration.Old.ContainsKey(name);
            key = isOld ? "old" + Json.Write(migration.To) + "." + name : name;
            return isOld ? migration.Old[name] : blueprint.State[name];
        }

        /// <summary>Reads these fields into the machine; the rest take their start values.</summary>
        private List<string> Load(IEnumerable<string> names, Migration migration)
        {
            List<string> loaded = names.Where(fields.ContainsKey).ToList();
            machine.Reset();
            foreach (string name in loaded)
            {
                Saved saved = fields[name];
                Shape shape = Find(name, migration, out string key);
                machine.WriteField(key, shape.Read(saved.Value, saved.At, saved.Reading));
            }
            (machine.over, machine.won, machine.steps) = (over, won, steps);
            machine.winners?.AddRange(winners);
            machine.questions?.AddRange(questions);
            return loaded;
        }

        private void Run(Migration migration)
        {
            machine.Migrate(migration.To, Load(migration.Reads, migration));
            foreach (string name in migration.Writes)
            {
                object value = Find(name, migration, out string key).Write(machine.ReadField(key));
                fields[name] = new Saved { Value = value, At = "/state/" + name, Reading = new Reading(machine) };
            }
        }

        private long ReadSeat(object saved, string at) => Shape.ReadInt(saved, at, 0, machine.seatCount - 1);

        private List<long> ReadWinners(object saved)
        {
            var seats = Shape.ReadList(saved, "/winners").Select((it, i) => ReadSeat(it, Shape.Pointer("/winners", i))).ToList();
            for (int i = 1; i < seats.Count; i++)
                if (seats[i - 1] >= seats[i]) throw new SaveException("the winners must be seats in rising order", "/winners");
            if (seats.Count > 0 && !over) throw new SaveException("a run that is not over has no winners", "/winners");
            if (seats.Contains(0) != won) throw new SaveException("\"won\" must say whether seat 0 is among the winners", "/winners");
            return seats;
        }

        private List<GameQuestion> ReadQuestions(object saved)
        {
            List<object> queue = Shape.ReadList(saved, "/questions");
            if (queue.Count > Machine.MaxQuestions) throw new SaveException("at most 1,000 questions can wait", "/questions");
            if (queue.Count > 0 && over) throw new SaveException("no question waits in a run that is over", "/questions");
            return queue.Select((it, i) => ReadQuestion(it, Shape.Pointer("/questions", i))).ToList();
        }

        private static bool HasKeys(Entries entries, params string[] keys) => entries.Count == keys.Length && keys.All(entries.ContainsKey);

        private GameQuestion ReadQuestion(object json, string at)
        {
            Entries saved = Shape.ReadObject(json, at);
            if (!HasKeys(saved, "name", "seat", "with")) throw new SaveException("a question has the keys \"name\", \"seat\" and \"with\"", at);
            Form form = Array.Find(blueprint.Questions, it => it.Name.Equals(saved["name"]))
                ?? throw Shape.Mismatch(at + "/name", "one of the spec's questions", saved["name"]);
            long seat = ReadSeat(saved["seat"], at + "/seat");
            Entries given = Shape.ReadObject(saved["with"], at + "/with");
            if (!HasKeys(given, form.Keys))
                throw new SaveException(form.Name + " is asked with " + Json.Write(form.Keys.ToList<object>()), at + "/with");
            var question = (GameQuestion)form.Make(
                form.Keys.Select((key, i) => form.Shapes[i].Read(given[key], at + "/with/" + key, old)).ToArray());
            question.Seat = (int)seat;
            return question;
        }
    }
}
