namespace Playspec.Runtime
{
    using global::System;
    using global::System.Collections.Generic;
    using global::System.Linq;

    /// <summary>What every game can do. Use one from one thread at a time.</summary>
    public abstract class BaseGame
    {
        private const int MaxTraceLength = 4_000_000;

        private Machine machine, restoredAt;
        private List<Taken> actions = new List<Taken>(16);
        private Exception endedBy;

        /// <summary>What the game has made of its present state, until that changes.</summary>
        internal object Snapshot;

        internal BaseGame(Machine machine, bool isRestored)
        {
            this.machine = machine;
            if (isRestored) restoredAt = machine.Fork();
        }

        // A list of a class tests the type of each item that it stores, and a list of a struct does not.
        private struct Taken
        {
            public GameAction Action;
        }

        private List<GameAction> ActionsTaken => actions.ConvertAll(it => it.Action);

        internal Machine Machine => machine.Wake();

        public long Seed => machine.Seed;

        public long Steps => machine.steps;

        public bool Over => machine.over;

        public bool Won => machine.won;

        /// <summary>The fault that ended the run, or null.</summary>
        public FaultException Fault => endedBy as FaultException;

        public int Seats => (int)machine.seatCount;

        private bool HasEnded => endedBy != null || machine.over;

        /// <summary>The seat that is to move; null once the run has ended.</summary>
        public int? Mover => HasEnded ? (int?)null : (int)machine.me;

        public IReadOnlyList<int> Winners => machine.winners?.ConvertAll(it => (int)it) ?? new List<int>(new int[Won ? 1 : 0]);

        /// <summary>The first waiting question, which the next action must answer, or null.</summary>
        public GameQuestion Question
        {
            get
            {
                if (endedBy != null || !(machine.questions?.FirstOrDefault() is GameQuestion first)) return null;
                return first.Worded(machine.AsSeat(first.Seat, () => Machine.Attempt(() => machine.WordingOf(first))));
            }
        }

        /// <summary>Each seat's score as it reads now.</summary>
        public IReadOnlyList<long> Scores() => Enumerable.Range(0, Seats).Select(it => machine.AsSeat(it, machine.Score)).ToList();

        /// <summary>The legal actions in order; none once the run has ended.</summary>
        public IReadOnlyList<GameAction> Legal() => HasEnded ? new List<GameAction>() : Machine.Legal();

        /// <summary>Why an action is illegal, in words for the player; null if it is legal.</summary>
        public string Refusal(GameAction action)
        {
            if (action == null) throw new ArgumentNullException(nameof(action));
            if (HasEnded) return Actions.NotPossible;
            return Machine.Allows(action) ? null : WhyNot(action);
        }

        private string WhyNot(GameAction action) => Machine.Attempt(() => Machine.RefusalOf(action)) ?? Actions.NotPossible;

        /// <summary>Takes one step, and gives its events.</summary>
        /// <exception cref="IllegalActionException">Nothing has changed.</exception>
        /// <exception cref="FaultException">The run has ended.</exception>
        public IReadOnlyList<GameEvent> Act(GameAction action)
        {
            int actor = (int)machine.me;
            try
            {
                if (Refusal(action) is string reason) throw new IllegalActionException(action.ToString(), reason);
                Snapshot = null;
                Machine.Act(action);
            }
            catch (Exception error) when (EndsRun(error))
            {
                endedBy = error;
                actions.Add(new Taken { Action = action });
                throw;
            }
            actions.Add(new Taken { Action = action });
            foreach (GameEvent emitted in machine.events) machine.Show(emitted, actor);
            return machine.events.ToArray();
        }

        /// <summary>Takes an action that is written as <c>play(0)</c> or as <c>["play",0]</c>.</summary>
        public IReadOnlyList<GameEvent> Act(string action) => Act(Actions.Parse(machine.Blueprint, action));

        private static bool EndsRun(Exception error) => error is FaultException || error is GaveUpException;

        private int Known(int policy) => policy >= 0 && policy < machine.Blueprint.Policies.Length ? policy
            : throw new SettingException("there is no policy " + Json.Write(policy));

        internal GameAction ChoiceOf(int policy) => !HasEnded ? Machine.ChoiceOf(Known(policy))
            : throw new IllegalActionException("policy " + machine.Blueprint.Policies[Known(policy)], Actions.NotPossible);

        /// <summary>With a policy for each of the <paramref name="seats"/>, or else one for all.</summary>
        internal string PlayOut(int policy, int[] seats, long maxSteps)
        {
            if (seats != null && seats.Length != Seats)
                throw new SettingException("give one policy a seat: " + Json.Write(Seats) + ", not " + Json.Write(seats.Length));
            Known(policy);
            foreach (int each in seats ?? Array.Empty<int>()) Known(each);
            if (endedBy != null) throw endedBy;
            Snapshot = null;
            machine.IsUnwatched = true;
            try
            {
                while (!machine.over && machine.steps < maxSteps)
                {
                    GameAction action = Machine.ChoiceOf(seats == null ? policy : seats[machine.me]);
                    actions.Add(new Taken { Action = action });
                    machine.Act(action);
                }
                return Machine.Digest();
            }
            catch (Exception error) when (EndsRun(error))
            {
                endedBy = error;
                throw;
            }
            finally
            {
                machine.IsUnwatched = false;
            }
        }

        /// <summary>One line of canonical JSON, the same from every host; after a fault, the fault's.</summary>
        public string Digest()
        {
            if (endedBy != null) return Fault?.Digest ?? throw endedBy;
            try
            {
                return Machine.Digest();
            }
            catch (FaultException fault)
            {
                if (Over) endedBy = fault;
                return fault.Digest;
            }
        }

        /// <summary>Each metric as it stands, a bool as 0 or 1; null where its <c>when</c> fails.</summary>
        public IReadOnlyDictionary<string, long?> Metrics() => machine.AsSeat(machine.me, machine.Metrics)
            .ToDictionary(it => it.Key, it => it.Value is bool truth ? (truth ? 1 : 0) : (long?)it.Value);

        /// <summary>Each value as a seat, by default the mover, perceives it; null if it is not finite.</summary>
        public IReadOnlyDictionary<string, double?> Perceived(int? seat = null)
        {
            int looking = Seat(seat ?? Mover ?? 0);
            string[] names = machine.Blueprint.Perceived;
            return Enumerable.Range(0, names.Length).ToDictionary(
                i => names[i], i => machine.AsSeat(looking, () => Machine.Attempt<double?>(() => machine.PerceivedValue(i))));
        }

        private int Seat(int seat) => seat >= 0 && seat < Seats ? seat
            : throw new SettingException("a seat is an integer from 0 to " + Json.Write(Seats - 1));

        /// <summary>A copy of the run in which that seat is looking.</summary>
        internal Machine SeenBy(int seat)
        {
            Machine twin = machine.Fork();
            twin.me = Seat(seat);
            return twin;
        }

        /// <summary>The run as canonical JSON, which any host can restore.</summary>
        public string Save() => endedBy == null ? Saves.Write(machine)
            : throw new SaveException("a run that has broken off cannot be saved: " + endedBy.Message);

        /// <summary>The seed, params and actions so far, as canonical JSON. A restored game has none.</summary>
        public string Replay() => restoredAt == null ? Json.Write(Saves.Replay(machine, ActionsTaken))
            : throw new SaveException("a restored game does not know its earlier actions");

        /// <summary>A replay with each step's digest, for <c>playspec verify</c>. A restored game has one too.</summary>
        public string Log()
        {
            var log = Saves.Replay(machine, ActionsTaken);
            Machine twin = restoredAt?.Fork() ?? machine.Blank().Start(Seed);
            if (restoredAt != null) log["from"] = new Verbatim(Saves.Write(twin));
            if (endedBy is GaveUpException) return Json.Write(log);
            string Glimpse() => Machine.Attempt(twin.Wake().Digest);
            var trace = new List<object> { Glimpse() };
            long length = 0;
            try
            {
                foreach (GameAction action in ActionsTaken)
                {
                    twin.Wake().Allows(action); // A guard may be what faulted.
                    twin.Act(action);
                    if (length > MaxTraceLength) continue;
                    string digest = Glimpse();
                    trace.Add(digest);
                    length += digest?.Length ?? 0;
                }
                // A policy's fault is no result of the actions, and is left out.
                if ((twin.over ? twin.Digest() : Glimpse()) is string last) log["digest"] = last;
            }
            catch (FaultException fault)
            {
                log["digest"] = fault.Digest;
            }
            if (length <= MaxTraceLength) log["trace"] = trace;
            return Json.Write(log);
        }

        internal BaseGame Fork()
        {
            var twin = (BaseGame)MemberwiseClone();
            twin.machine = machine.Fork();
            twin.actions = new List<Taken>(actions);
            twin.Snapshot = null;
            return twin;
        }
    }
}
