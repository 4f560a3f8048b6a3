/** Under `playspec play`: reloads the page when the server has a newer one. */

const POLL_MS = 400;
const revision = document.documentElement.dataset.revision;

async function poll(): Promise<void> {
  try {
    const reply = await fetch("/revision", { cache: "no-store" });
    if (reply.ok && (await reply.text()) !== revision) return location.reload();
    setTimeout(poll, POLL_MS);
  } catch {
    // The server has stopped. The game plays on, and reloads if the server comes back.
    setTimeout(poll, POLL_MS * 10);
  }
}

setTimeout(poll, POLL_MS);
