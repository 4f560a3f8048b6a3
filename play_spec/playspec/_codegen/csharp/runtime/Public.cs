namespace Playspec
{
    using global::System.Collections.Generic;

    /// <summary>A verb with its arguments. Each verb has a class of its own.</summary>
    public abstract class GameAction : Runtime.Compound, global::System.IEquatable<GameAction>
    {
        internal GameAction(int index) : base(index) { }

        /// <summary>The verb's name in the spec.</summary>
        public string Verb => OwnForm.Name;

        /// <summary>As replays hold it: <c>["bet","small",true]</c>.</summary>
        public string ToJson() => Runtime.Json.Write(OwnForm.WriteList(this));

        /// <summary>As a spec would write it: <c>bet(Tier.small, true)</c>.</summary>
        public override string ToString() => Runtime.Actions.Write(this);

        public bool Equals(GameAction other) => other != null && ToJson() == other.ToJson();

        public override bool Equals(object other) => Equals(other as GameAction);

        public override int GetHashCode() => ToJson().GetHashCode();
    }

    /// <summary>Something that a step emitted. Each event has a class of its own.</summary>
    public abstract class GameEvent : Runtime.Compound
    {
        internal GameEvent(int index) : base(index) { }

        internal Runtime.Showing Showing;

        public string Name => OwnForm.Name;

        public string Tone => OwnForm.Tone;

        /// <summary>For the seat that acted. Null if the spec gives none, or it faults.</summary>
        public string Text => Showing.Texts[Showing.Actor];

        /// <summary>For the seat that acted. Null if the spec gives none, or it faults.</summary>
        public long? Size => Showing.Sizes[Showing.Actor];

        /// <summary>The seats that are shown it.</summary>
        public IReadOnlyList<int> SeenBy => Showing.SeenBy;

        /// <summary>Its text for each seat; null for one that is not shown it.</summary>
        public IReadOnlyList<string> Texts => Showing.Texts;

        public IReadOnlyList<long?> Sizes => Showing.Sizes;

        /// <summary>Its name, and then its arguments: <c>["struck",6]</c>.</summary>
        public string ToJson() => Runtime.Json.Write(OwnForm.WriteList(this));
    }

    /// <summary>A question that waits for an answer. Each has a class of its own.</summary>
    public abstract class GameQuestion : Runtime.Compound
    {
        internal GameQuestion(int index) : base(index) { }

        public string Name => OwnForm.Name;

        /// <summary>The seat that is asked.</summary>
        public int Seat { get; internal set; }

        /// <summary>Null if the spec gives none, or it faults.</summary>
        public string Text { get; private set; }

        // Clones of a game share their questions, so the text goes on a copy.
        internal GameQuestion Worded(string text)
        {
            var twin = (GameQuestion)MemberwiseClone();
            twin.Text = text;
            return twin;
        }
    }

    /// <summary>The game broke a rule of the language, which ends the run.</summary>
    public sealed class FaultException : global::System.Exception
    {
        internal FaultException(string code, string at, long step)
            : base(code + " fault at " + at + " in step " + Runtime.Json.Write(step))
        {
            Code = code;
            At = at;
            Step = step;
        }

        public string Code { get; }

        /// <summary>A JSON pointer into the spec.</summary>
        public string At { get; }

        public long Step { get; }

        internal string Digest => Runtime.Json.Write(
            new Dictionary<string, object> { ["at"] = At, ["fault"] = Code, ["step"] = Step });
    }

    /// <summary>A step took too much time or memory, which ends the run.</summary>
    public sealed class GaveUpException : global::System.Exception
    {
        internal GaveUpException(string at, string reason) : base("gave up at " + at + ": " + reason)
        {
            At = at;
        }

        /// <summary>A JSON pointer into the spec.</summary>
        public string At { get; }
    }

    /// <summary>The action is not legal now. Nothing has changed.</summary>
    public sealed class IllegalActionException : global::System.Exception
    {
        internal IllegalActionException(string action, string reason) : base(action + ": " + reason)
        {
            Reason = reason;
        }

        /// <summary>Why not, in words for the player.</summary>
        public string Reason { get; }
    }

    /// <summary>A save cannot be written, or does not fit the spec.</summary>
    public sealed class SaveException : global::System.Exception
    {
        internal SaveException(string message, string at = "")
            : base(at == "" ? message : message + " (at " + at + ")")
        {
            At = at;
        }

        /// <summary>A JSON pointer into the save.</summary>
        public string At { get; }
    }
}
