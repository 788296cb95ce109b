package io.rowtide.source.engine.mysql.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An offset's origin: what resumes the binlog, and what tells that it is the same binlog.
 *
 * @param server its identity and then, unless the first release stored it, {@code @} and a digest
 *     of the URL that led to it
 * @param file the file being read
 * @param fileCreated when that was begun, which tells it from another server's of the same name
 * @param lastBegun where the latest transaction that was read, even in part, begins
 * @param gtids the transactions that have been read whole
 */
record MySqlResumePoint(
    String server, String file, long fileCreated, MySqlBinlogPosition lastBegun, String gtids) {

  /** Empty if the text is another engine's. */
  static Optional<MySqlResumePoint> parse(String text) {
    List<String> parts =
        Stream.of(text.split("/", -1)).map(part -> URLDecoder.decode(part, UTF_8)).toList();
    if (parts.size() != 6 || !(parts.get(2) + " " + parts.get(4)).matches("\\d{1,18} \\d{1,18}")) {
      return Optional.empty();
    }
    MySqlBinlogPosition lastBegun =
        new MySqlBinlogPosition(parts.get(3), Long.parseLong(parts.get(4)));
    return Optional.of(
        new MySqlResumePoint(
            parts.get(0), parts.get(1), Long.parseLong(parts.get(2)), lastBegun, parts.get(5)));
  }

  static String serverAt(String identity, String url) {
    return identity + "@" + url;
  }

  String identity() {
    return server.split("@", -1)[0];
  }

  boolean wasReachedAt(String url) {
    return server.equals(serverAt(identity(), url));
  }

  @Override
  public String toString() {
    return String.join(
        "/",
        server,
        URLEncoder.encode(file, UTF_8),
        Long.toString(fileCreated),
        URLEncoder.encode(lastBegun.file(), UTF_8),
        Long.toString(lastBegun.position()),
        gtids);
  }
}
