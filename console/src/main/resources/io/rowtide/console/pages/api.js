// The server. It enforces the roles; the pages only hide what would be refused.
export const session = { user: null, message: null };

export const isEditor = () => session.user?.role === "EDITOR";

// For this long a page takes silence for slowness, and after that for an outage.
export const SILENCE_MS = 10000;

export const SILENT = "The console is not answering. The mirrors do not depend on it.";

export const get = (path) => send(path, {});

// For what the server has at hand, and so answers at once.
export const poll = (path) => send(path, { signal: AbortSignal.timeout(SILENCE_MS) });

export const post = (path, body = {}) =>
  send(path, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-Rowtide-Console": "1" },
    body: JSON.stringify(body),
  });

async function send(path, options) {
  let response, text;
  try {
    response = await fetch(`api/${path}`, options);
    text = await response.text();
  } catch {
    throw new Error(SILENT);
  }
  // A proxy answers with a page of its own.
  const answer = parsed(text);
  if (response.ok && !answer) throw new Error(SILENT);
  if (response.status === 401 && session.user && !path.startsWith("sign-in")) dispatchEvent(new Event("signed-out"));
  if (!response.ok) {
    const message = answer?.error ?? `The console answered with status ${response.status}.`;
    throw Object.assign(new Error(message), { status: response.status });
  }
  return answer;
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
