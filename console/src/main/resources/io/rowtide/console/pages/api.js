// The server. It enforces the roles; the pages only hide what would be refused.
export const session = { user: null, message: null };

export const isEditor = () => session.user?.role === "EDITOR";

export const get = (path) => send(path, {});

export const post = (path, body = {}) =>
  send(path, {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-Rowtide-Console": "1" },
    body: JSON.stringify(body),
  });

async function send(path, options) {
  let response;
  try {
    response = await fetch(`api/${path}`, options);
  } catch {
    throw new Error("The console is not answering. The mirrors do not depend on it.");
  }
  const answer = await response.json().catch(() => ({}));
  if (response.status === 401) session.user = null;
  if (!response.ok) {
    const message = answer.error ?? `The console answered with status ${response.status}.`;
    throw Object.assign(new Error(message), { status: response.status });
  }
  return answer;
}
