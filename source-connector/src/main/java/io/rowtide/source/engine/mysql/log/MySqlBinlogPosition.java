package io.rowtide.source.engine.mysql.log;

/**
 * A place in one server's binlog files. It orders moments on that server, and is not resumed from.
 */
record MySqlBinlogPosition(String file, long position) {
  static final MySqlBinlogPosition START = new MySqlBinlogPosition("", 0);

  /** Files share a stem, and their numbers grow in width when they must. */
  boolean isBefore(MySqlBinlogPosition other) {
    if (file.length() != other.file.length()) {
      return file.length() < other.file.length();
    }
    return file.equals(other.file) ? position < other.position : file.compareTo(other.file) < 0;
  }
}
