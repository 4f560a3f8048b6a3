namespace Playspec.Runtime
{
    using global::System;
    using global::System.Collections.Generic;
    using global::System.Diagnostics;
    using global::System.Runtime.CompilerServices;

    /// <summary>What each seat is shown of an event.</summary>
    internal sealed class Showing
    {
        public int Actor;
        public List<int> SeenBy;
        public string[] Texts;
        public long?[] Sizes;
    }

    /// <summary>One run's variables. A game's rules extend it with theirs.</summary>
    internal abstract partial class Machine
    {
        public const long MaxInt = (1L << 53) - 1;
        public const int MaxLength = 100_000, MaxEvents = 1000, MaxQuestions = 1000, MaxSeats = 16;
        private const int TicksPerLook = 32, MaxSeconds = 20;
        private const long MaxBytes = 860L << 20;

        public Blueprint Blueprint;
        public long[] ParamValues;
        public long steps, me, seatCount = 1;
        public bool over, won;
        public List<GameEvent> events;
        public List<long> winners;
        public List<GameQuestion> questions;

        /// <summary>Nobody will see these steps, so an event that no rule needs may be null.</summary>
        public bool IsUnwatched;

        private int ticksLeft;
        private long lastLook, timeSpent, memoryFloor;

        public abstract void Declare();
        public abstract void Prepare();
        public abstract void Unshare();
        public abstract void Reset();
        public abstract void Setup();
        public abstract bool Act(GameAction action);
        public abstract List<GameAction> Legal();
        public abstract void Note();
        public abstract void Check(bool renew);
        public abstract string Digest();
        public abstract Dictionary<string, object> Metrics();
        public abstract string StateJson();
        public abstract string EventsJson();
        public virtual string QuestionsJson() => "[]";
        public virtual void CheckSeats() { }
        public virtual long Score() => won ? 1 : 0;

        public abstract bool Allows(GameAction action);
        public abstract string RefusalOf(GameAction action);
        public abstract GameAction ChoiceOf(int policy);
        public abstract bool IsSeen(GameEvent emitted);
        public abstract string TextOf(GameEvent emitted);
        public abstract long? SizeOf(GameEvent emitted);
        public abstract string WordingOf(GameQuestion question);
        public abstract double PerceivedValue(int position);
        public abstract string DerivedJson(int position);
        public abstract Compound DefaultOf(string record);

        /// <summary>A state field or a resource, <c>noted.NAME</c>, or a migration's <c>old2.NAME</c>.</summary>
        public abstract object ReadField(string key);
        public abstract void WriteField(string key, object value);

        /// <summary>Runs a migration's block. Its old fields that are not in the save start afresh.</summary>
        public abstract void Migrate(long to, ICollection<string> saved);

        public Machine Bind(Blueprint blueprint, long[] values)
        {
            Blueprint = blueprint;
            ParamValues = values;
            Wake().Declare();
            Prepare();
            if (seatCount < 1 || seatCount > MaxSeats)
                throw new SettingException("the number of seats must be from 1 to 16, not " + Text(seatCount), "/players/count");
            Reset();
            return this;
        }

        /// <summary>A machine with the same constants. It must be reset before it is read.</summary>
        public Machine Blank()
        {
            var twin = (Machine)MemberwiseClone();
            twin.events = new List<GameEvent>();
            if (winners != null) twin.winners = new List<long>();
            if (questions != null) twin.questions = new List<GameQuestion>();
            return twin;
        }

        public Machine Fork()
        {
            var twin = (Machine)MemberwiseClone();
            twin.positions = (long[])positions.Clone();
            twin.Wake().Unshare();
            return twin;
        }

        public Machine Start(long seed)
        {
            Reseed(seed);
            Wake().Setup();
            return this;
        }

        /// <summary>Computes something with that seat as <c>me</c>.</summary>
        public T AsSeat<T>(long seat, Func<T> compute)
        {
            long before = me;
            Wake().me = seat;
            try
            {
                return compute();
            }
            finally
            {
                me = before;
            }
        }

        /// <summary>What is only shown never faults a run: it is the fallback instead.</summary>
        public static T Attempt<T>(Func<T> compute, T fallback = default)
        {
            try
            {
                return compute();
            }
            catch (FaultException)
            {
                return fallback;
            }
        }

        public void Show(GameEvent emitted, int actor)
        {
            var shown = emitted.Showing = new Showing
            {
                Actor = actor, SeenBy = new List<int>(), Texts = new string[seatCount], Sizes = new long?[seatCount],
            };
            for (int seat = 0; seat < seatCount; seat++)
            {
                if (!AsSeat(seat, () => Attempt(() => IsSeen(emitted)))) continue;
                shown.SeenBy.Add(seat);
                shown.Texts[seat] = AsSeat(seat, () => Attempt(() => TextOf(emitted)));
                shown.Sizes[seat] = AsSeat(seat, () => Attempt(() => SizeOf(emitted)));
            }
        }

        /// <summary>What the seat <c>me</c> may know.</summary>
        public string ObservedJson()
        {
            var known = new Dictionary<string, object>();
            foreach (var field in Blueprint.State)
            {
                object value = field.Value.Write(ReadField(field.Key));
                // A run that faulted may have left the list too short.
                if (Array.IndexOf(Blueprint.Own, field.Key) >= 0)
                    known[field.Key] = value is List<object> items && me < items.Count ? items[(int)me] : null;
                else if (Array.IndexOf(Blueprint.Hidden, field.Key) < 0) known[field.Key] = value;
            }
            for (int i = 0; i < Blueprint.Derived.Length; i++)
                known[Blueprint.Derived[i]] = new Verbatim(Attempt(() => Wake().DerivedJson(i), "null"));
            return Json.Write(known);
        }

        protected FaultException Fault(string code, string at) => new FaultException(code, at, steps);

        protected static Exception Unreachable() => new InvalidOperationException("no code leads here");

        /// <summary>Renews the allowance of time and memory, for one call into the rules.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Machine Wake()
        {
            ticksLeft = TicksPerLook;
            lastLook = 0;
            return this;
        }

        /// <summary>Lets the game give up here on a step that would hang it or fill its memory.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        protected void Tick(string at)
        {
            if (--ticksLeft < 0) Look(at);
        }

        protected T Ticked<T>(T value, string at)
        {
            Tick(at);
            return value;
        }

        private void Look(string at)
        {
            long now = Stopwatch.GetTimestamp(), second = Stopwatch.Frequency;
            ticksLeft = TicksPerLook;
            if (lastLook == 0)
            {
                lastLook = now;
                timeSpent = memoryFloor = 0;
            }
            if (now - lastLook < second / 100) return;
            // A long gap is a debugger or a suspended app, and not the step's own work.
            timeSpent += Math.Min(now - lastLook, 2 * second);
            lastLook = now;
            if (timeSpent > MaxSeconds * second) throw new GaveUpException(at, "the step is still running after 20 s");
            if (memoryFloor == 0) memoryFloor = GC.GetTotalMemory(false);
            if (GC.GetTotalMemory(false) - memoryFloor > MaxBytes && GC.GetTotalMemory(true) - memoryFloor > MaxBytes / 2)
                throw new GaveUpException(at, "the step needs too much memory");
        }
    }
}
