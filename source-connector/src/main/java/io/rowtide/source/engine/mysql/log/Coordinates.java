package io.rowtide.source.engine.mysql.log;

/**
 * A place in one server's binlog files. It orders moments on that server, and is not resumed from.
 */
record Coordinates(String file, long position) {
  static final Coordinates START = new Coordinates("", 0);

  /** Files share a stem, and their numbers grow in width when they must. */
  boolean isBefore(Coordinates other) {
    if (file.length() != other.file.length()) {
      return file.length() < other.file.length();
    }
    return file.equals(other.file) ? position < other.position : file.compareTo(other.file) < 0;
  }
}
