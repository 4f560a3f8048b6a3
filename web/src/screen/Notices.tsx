import { download } from "../download.ts";
import type { Session } from "../session/session.ts";
import { words } from "../words.ts";

/** A word about saves. It stays until it is closed, and covers nothing. */
export function Notice({ session }: { session: Session }) {
  if (!session.notice) return null;
  const { text, kept } = session.notice;
  return (
    <div class="notice" role="alert" data-tone="yellow">
      <p>
        {text} {kept && <small>{kept.reason}</small>}
      </p>
      {kept && (
        <button
          type="button"
          onClick={() => download(`${session.spec.meta.id}.save.json`, kept.text)}
        >
          {words.download}
        </button>
      )}
      <button type="button" onClick={() => session.tell(null)}>
        {words.close}
      </button>
    </div>
  );
}

/** Why a tap did nothing. Clicks pass through it. */
export function Hint({ text }: { text: string | null }) {
  return (
    <div class="hint" role="status">
      {text && <p>{text}</p>}
    </div>
  );
}
