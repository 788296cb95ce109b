// What has been entered so far. The tab's storage keeps it through a reload, but for the secrets, which stay in memory.
import { session } from "../api.js";

const STORED = "rowtide.draft";

// A login in a URL, or a parameter or header that is named like a secret.
const LIKE_A_SECRET = /\/\/[^/]*@|(key|token|secret|password|pwd|authorization|cookie)[\w-]*\s*[=:]/i;

export const blankTable = () => ({ name: "", fields: {} });

const blank = () => ({
  passed: 0,
  name: "",
  kind: "",
  connection: "",
  database: { shard: "", others: [], tables: [], excluded: "", keys: {} },
  files: { folder: "", tables: [blankTable()] },
  api: { url: "", signIn: "token", tokenHeader: "", user: "", oauthUrl: "", scopes: "", headers: "", rate: "", tables: [blankTable()] },
  // The chosen tables, as the source's check has described them.
  described: [],
  destination: { connection: "", mirrorName: "{table}", path: "{stream_schema}/{stream_table}/", format: "parquet", shared: false, shardColumn: "", shardValue: "" },
  hasChosenStrategy: false,
  capture: { strategy: "CHANGE_CAPTURE", cursor: "", cursorParameter: "", appendKeyless: false, batchRows: 8192, everyMinutes: 5, compareMinutes: 0 },
  mirror: { writeMode: "mirror", driftPolicy: "evolve", masks: [], futureColumns: "", keptColumns: "" },
  secrets: { secret: "", workerSecret: "", maskSecret: "" },
});

let current = null;

// Whoever signs in next gets none of the secrets, and another user none of the draft.
export function openDraft() {
  if (current?.user !== session.user) current = { user: session.user, draft: restored() };
  return current.draft;
}

export function saveDraft() {
  // Signing out forgets the draft, with its secrets.
  if (current?.user !== session.user) current = null;
  if (!current) return;
  const { secrets, api, ...rest } = current.draft;
  const harmless = (text = "") => (LIKE_A_SECRET.test(text) ? "" : text);
  const tables = api.tables.map((table) => ({ ...table, fields: { ...table.fields, PATH: harmless(table.fields.PATH) } }));
  // Some APIs take their key as the user.
  const draft = { ...rest, api: { ...api, user: "", url: harmless(api.url), oauthUrl: harmless(api.oauthUrl), headers: harmless(api.headers), tables } };
  try {
    sessionStorage.setItem(STORED, JSON.stringify({ user: current.user.name, draft }));
  } catch {
    // With no room or no storage, the draft lasts until a reload.
  }
}

export function discardDraft() {
  current = null;
  try {
    sessionStorage.removeItem(STORED);
  } catch {
    // Then nothing was stored.
  }
}

function restored() {
  try {
    const { user, draft } = JSON.parse(sessionStorage.getItem(STORED));
    if (user !== session.user.name) return blank();
    // An API's login must be typed again.
    return { ...blank(), ...draft, passed: draft.kind === "API" ? 0 : draft.passed };
  } catch {
    return blank();
  }
}

// What the later steps have made of one source does not hold for another.
export function chooseSource(draft, kind, connection) {
  const { database, capture, hasChosenStrategy } = blank();
  capture.everyMinutes = { FILES: 1, API: 60 }[kind] ?? capture.everyMinutes;
  Object.assign(draft, { kind, connection, database, capture, hasChosenStrategy, described: [] });
}

export const hasSeveralSources = (draft) => draft.kind === "DATABASE" && draft.database.others.length > 0;

export const destinationKind = (draft, choices) => choices.destinations.find((each) => each.name === draft.destination.connection)?.kind;

// The form as the server takes it, with nothing of the fields that are not on show.
export function formOf(draft) {
  const { shared, ...destination } = draft.destination;
  return {
    name: draft.name || defaultName(draft),
    source: { kind: draft.kind, ...SOURCES[draft.kind](draft) },
    destination: { ...destination, shardColumn: shared ? destination.shardColumn : "" },
    capture: draft.capture,
    mirror: { ...draft.mirror, maskSecret: draft.secrets.maskSecret },
  };
}

function defaultName({ kind, database, files, api }) {
  const first = (kind === "API" ? api : files).tables[0];
  const text = kind === "DATABASE" ? database.tables[0] : first.name || first.fields.PATH?.replace(/\.[^/]*$/, "");
  return (text?.toLowerCase().match(/[a-z0-9]\w*/g)?.at(-1) ?? "mirror").slice(0, 40);
}

// The fields that each way of signing in to an API has.
export const SIGN_INS = {
  none: [],
  token: ["secret", "workerSecret"],
  header: ["tokenHeader", "secret", "workerSecret"],
  basic: ["user", "secret", "workerSecret"],
  oauth: ["oauthUrl", "scopes", "user", "secret", "workerSecret"],
};

const SOURCES = {
  DATABASE({ connection, database: { shard, others, tables, excluded, keys } }) {
    return {
      databases: [{ connection, shard }, ...others],
      tables,
      excluded: tables.some(isWildcard) ? excluded : "",
      keys,
    };
  },
  FILES: ({ connection, files }) => ({ connection, ...files }),
  API({ api: { signIn, ...api }, secrets: { secret, workerSecret } }) {
    const all = { ...api, secret, workerSecret };
    const unused = Object.values(SIGN_INS).flat().filter((name) => !SIGN_INS[signIn].includes(name));
    return { ...all, ...Object.fromEntries(unused.map((name) => [name, ""])) };
  },
};

export const isWildcard = (table) => /[*?]/.test(table.replace(/"[^"]*"/g, ""));
