// The address of an API, its login, and its listings.
import { field, h, set } from "../dom.js";
import { columns, dropdown, input, secretInput, textarea } from "./controls.js";
import { SIGN_INS } from "./draft.js";
import { extractTables } from "./extract-tables.js";

const WAYS = [["token", "A bearer token"], ["header", "A key in a header"], ["basic", "A user and a password"], ["oauth", "OAuth 2 client credentials"], ["none", "None"]];

export function apiFields({ api, secrets }, choices, edited) {
  const login = h("div", { class: "columns" });
  const fields = {
    tokenHeader: () => field("Header", input(api, "tokenHeader", { required: true, placeholder: "X-API-Key" })),
    oauthUrl: () => field("OAuth URL", input(api, "oauthUrl", { required: true })),
    scopes: () => field("OAuth scope", input(api, "scopes")),
    user: () => field(api.signIn === "oauth" ? "Client id" : "User", input(api, "user", { required: true })),
    secret: () => field("Secret", secretInput(secrets, "secret", { required: true }), "The token, key or password. The console uses it for these steps, and does not keep it."),
    workerSecret: () => field("Secret for workers", input(secrets, "workerSecret", { placeholder: "${env:API_KEY}" }), "A config provider's reference. With none, the connector gets the secret itself."),
  };
  const drawLogin = () => set(login, SIGN_INS[api.signIn].map((name) => fields[name]()));
  const layout = {
    fields: choices.apiFields,
    common: ["PATH", "KEY", "RECORDS", "PAGING", "PAGE_PARAMETER", "NEXT_FIELD", "MORE_FIELD"],
    required: ["PATH", "PAGING"],
    path: { placeholder: "/v1/customers?limit=100", hint: "What follows the URL." },
    name: { required: true, placeholder: "customers" },
  };
  drawLogin();
  return {
    content: [
      columns(
        field("URL", input(api, "url", { required: true, placeholder: "https://api.example.com" })),
        field("Sign in with", dropdown(api, "signIn", WAYS, { changed: drawLogin })),
      ),
      login,
      h(
        "details",
        { open: Boolean(api.headers || api.rate) },
        h("summary", {}, "Headers and rate"),
        columns(
          field("Other headers", textarea(api, "headers"), "Each on a line, as Name: value. None may hold a secret."),
          field("Most requests in a second", input(api, "rate", { inputmode: "decimal" }), "By default, as many as the API takes."),
        ),
      ),
      extractTables(api.tables, layout, edited),
    ],
  };
}
