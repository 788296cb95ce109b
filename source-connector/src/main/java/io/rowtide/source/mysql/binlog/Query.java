package io.rowtide.source.mysql.binlog;

/**
 * A logged statement.
 *
 * @param database the session's default
 * @param collation that of the client, whose bytes the text is
 */
public record Query(String database, int collation, Bytes text) {
  private static final int LOAD_DATA = 18;
  private static final int UTF8MB4 = 45;

  public static Query of(Event event) {
    Bytes body = event.body();
    body.skip(8);
    int databaseLength = body.u8();
    body.skip(2);
    int statusLength = (int) body.little(2);
    body.skip(event.code() == LOAD_DATA ? 13 : 0);
    int collation = collation(body.slice(statusLength));
    String database = body.utf8(databaseLength);
    body.skip(1);
    return new Query(database, collation, event.tail(body));
  }

  /** Status variables have no lengths, but those before the character set are few and known. */
  private static int collation(Bytes status) {
    while (status.remaining() > 0) {
      switch (status.u8()) {
        case 0, 3 -> status.skip(4);
        case 1 -> status.skip(8);
        case 6 -> status.skip(status.u8());
        case 4 -> {
          return (int) status.little(2);
        }
        default -> status.skip(status.remaining());
      }
    }
    return UTF8MB4;
  }
}
