package io.rowtide.source.http;

import io.rowtide.core.settings.Setting;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The settings that only the HTTP source has. */
final class HttpSettings {
  enum Paging {
    NONE,
    CURSOR,
    OFFSET,
    LINK
  }

  static final String HEADER_PREFIX = "request.header.";

  static final Setting<URI> URL =
      Setting.parsed("connection.url", ApiAddress::parse)
          .doc(
              "The API's address, such as https://api.stripe.com. No request goes to any other host.");
  static final Setting<String> TOKEN =
      Setting.secret("connection.token")
          .orElse("")
          .doc("A bearer token, or with connection.token.header an API key.");
  static final Setting<String> TOKEN_HEADER =
      Setting.text("connection.token.header")
          .orElse("")
          .doc("The header whose whole value is connection.token, such as X-API-Key.");
  static final Setting<String> USER =
      Setting.text("connection.user")
          .orElse("")
          .doc("The user of a basic login, or the client id of OAuth 2.");
  static final Setting<String> PASSWORD =
      Setting.secret("connection.password")
          .orElse("")
          .doc("The password of a basic login, or the client secret of OAuth 2.");
  static final Setting<Optional<URI>> OAUTH_URL =
      Setting.<Optional<URI>>parsed(
              "connection.oauth.url",
              text -> text.isEmpty() ? Optional.empty() : Optional.of(ApiAddress.parse(text)))
          .orElse("")
          .doc("Where OAuth 2 client credentials are exchanged for a token. They go nowhere else.");
  static final Setting<String> OAUTH_SCOPE =
      Setting.text("connection.oauth.scope")
          .orElse("")
          .doc("The scopes to ask for, with spaces between.");
  static final Setting<String> HEADERS =
      Setting.text(HEADER_PREFIX + "*")
          .orElse("")
          .doc(
              "A header for every request, as in request.header.Stripe-Version. Its value is no secret.");
  static final Setting<Long> RATE =
      Setting.number("request.rate", 0, 100_000)
          .orElse(0)
          .doc(
              "The most requests in a second, over all tables. With 0, they slow down only when the API says so.");
  static final Setting<Duration> TIMEOUT =
      Setting.millis("request.timeout.ms", 1)
          .orElse(60_000)
          .doc("How long one response may take, to its last byte.");
  static final Setting<String> PATH =
      Setting.text("source.path")
          .orElse("")
          .perTable()
          .doc(
              "What follows connection.url in the address of a table's listing, such as /v1/customers?limit=100.");
  static final Setting<Optional<Paging>> PAGING =
      Setting.<Optional<Paging>>parsed(
              "pagination",
              text ->
                  text.isEmpty()
                      ? Optional.empty()
                      : Optional.of(Setting.choice("", Paging.class).parser().apply(text)))
          .orElse("")
          .perTable()
          .doc(
              "How the listing goes on: cursor, offset, link, or none if it has one page. Every table needs one.");
  static final Setting<String> PARAMETER =
      Setting.text("pagination.parameter")
          .orElse("")
          .perTable()
          .doc("The query parameter that takes the cursor or the offset, such as starting_after.");
  static final Setting<String> NEXT =
      Setting.text("pagination.next")
          .orElse("")
          .perTable()
          .doc(
              "Where a response has its next cursor or link, such as meta.next_cursor. If it is empty, the cursor is the key of the last record, and the link is in the Link header.");
  static final Setting<String> MORE =
      Setting.text("pagination.more")
          .orElse("")
          .perTable()
          .doc("Where a response says whether more pages follow, such as has_more.");
  static final Setting<String> CURSOR_COLUMN =
      Setting.text("cursor.column")
          .orElse("")
          .perTable()
          .doc(
              "In incremental mode, the field that rises when a record changes: a number, or a time in ISO order.");
  static final Setting<String> CURSOR_PARAMETER =
      Setting.text("cursor.parameter")
          .orElse("")
          .perTable()
          .doc(
              "In incremental mode, the query parameter that asks for records with at least that value, such as updated_since.");

  static final List<Setting<?>> ALL =
      List.of(
          URL,
          TOKEN,
          TOKEN_HEADER,
          USER,
          PASSWORD,
          OAUTH_URL,
          OAUTH_SCOPE,
          HEADERS,
          RATE,
          TIMEOUT,
          PATH,
          PAGING,
          PARAMETER,
          NEXT,
          MORE,
          CURSOR_COLUMN,
          CURSOR_PARAMETER);

  private HttpSettings() {}
}
