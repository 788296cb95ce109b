package io.rowtide.core.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.header.Header;

/**
 * The header that says which of an event's columns were hidden, and how. From it a sink learns that
 * its older rows hold what is now hidden. Each column has a label: {@code null}, {@code
 * fixed:<text>}, {@code last:<n>}, {@code hash:<the secret's mark>}, or one of the two below.
 */
public final class MaskHeader {
  /** The column was left out. */
  public static final String EXCLUDED = "excluded";

  /** The column was worked out from a masked one, whose labels' digest follows. */
  public static final String DERIVED = "derived:";

  private static final String NAME = "rowtide.hidden";
  private static final String COLUMN = "column.";

  private MaskHeader() {}

  /** Empty if the record has no such header. */
  public static String textOf(ConnectRecord<?> record) {
    Header header = record.headers().lastWithName(NAME);
    return header == null ? "" : ChangeHeader.textOf(header.value());
  }

  /** The labels by column. */
  public static Map<String, String> parse(String text) {
    if (text.isEmpty()) {
      return Map.of();
    }
    Map<String, String> labels = new TreeMap<>();
    new ChangeHeader(text)
        .entries()
        .forEach(
            (key, label) -> {
              if (key.startsWith(COLUMN)) {
                labels.put(URLDecoder.decode(key.substring(COLUMN.length()), UTF_8), label);
              }
            });
    return labels;
  }

  public static String format(Map<String, String> labels) {
    StringBuilder text = new StringBuilder();
    new TreeMap<>(labels)
        .forEach(
            (column, label) ->
                ChangeHeader.append(text, COLUMN + URLEncoder.encode(column, UTF_8), label));
    return text.toString();
  }

  /** Gives a record that has no such header this text, unless it is empty. */
  public static void add(ConnectRecord<?> record, String text) {
    if (!text.isEmpty()) {
      record.headers().addString(NAME, text);
    }
  }

  public static void remove(ConnectRecord<?> record) {
    record.headers().remove(NAME);
  }
}
