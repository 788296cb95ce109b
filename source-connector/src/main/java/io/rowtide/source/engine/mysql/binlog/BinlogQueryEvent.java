package io.rowtide.source.engine.mysql.binlog;

/**
 * A logged statement.
 *
 * @param database the session's default
 * @param collation that of the client, whose bytes the text is
 * @param strict whether the session refused to cut values to fit
 */
public record BinlogQueryEvent(String database, int collation, boolean strict, BinlogBuffer text) {
  private static final int LOAD_DATA = 18;
  private static final int UTF8MB4 = 45;
  private static final long STRICT_MODES = 3L << 21;

  public static BinlogQueryEvent of(BinlogEvent event) {
    BinlogBuffer body = event.body();
    body.skip(8);
    int databaseLength = body.u8();
    body.skip(2);
    int statusLength = (int) body.little(2);
    body.skip(event.code() == LOAD_DATA ? 13 : 0);
    BinlogBuffer status = body.slice(statusLength);
    String database = body.utf8(databaseLength);
    body.skip(1);
    int collation = UTF8MB4;
    boolean strict = false;
    // Status variables have no lengths, but those up to the character set are few and known.
    while (status.remaining() > 0) {
      switch (status.u8()) {
        case 0, 3 -> status.skip(4);
        case 1 -> strict = (status.little(8) & STRICT_MODES) != 0;
        case 6 -> status.skip(status.u8());
        case 4 -> collation = (int) status.slice(6).little(2);
        default -> status.skip(status.remaining());
      }
    }
    return new BinlogQueryEvent(database, collation, strict, event.tail(body));
  }
}
