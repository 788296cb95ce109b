package io.rowtide.source.capture.client;

import org.jspecify.annotations.Nullable;

/**
 * A session or a prepared transaction that capture waits for. Nothing here comes from the text of
 * its queries, which may hold values.
 *
 * @param id tells it from the session's other transactions
 * @param name such as "process 7 of the user app in the database shop"
 * @param ending how a person ends it: an order in lower case, with no full stop
 */
public record Blocker(String id, String name, String ending) {
  /** A name that leaves out what the server has not told. */
  public static String name(String what, @Nullable String user, @Nullable String database) {
    return what
        + (user == null || user.isEmpty() ? "" : " of the user " + user)
        + (database == null || database.isEmpty() ? "" : " in the database " + database);
  }
}
