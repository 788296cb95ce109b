package io.rowtide.core.envelope;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.change.ColumnId;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.header.Header;

/**
 * The header that says which of an event's columns were hidden, and how. From it a sink learns that
 * its older rows hold what is now hidden. Each column has a label: {@code null}, {@code
 * fixed:<text>}, {@code last:<n>}, {@code hash:<the secret's mark>}, or one of the two below.
 *
 * <p>A name does not show that a column was renamed into an exclusion. So each excluded column that
 * the table has is also labelled by its {@link ColumnId}, under a key that no name can be. Such a
 * key also has a source's rules for columns that the table lacks, which a mirror may have kept.
 */
public final class MaskHeader {
  /** The column was left out. */
  public static final String EXCLUDED = "excluded";

  /** The column was worked out from a masked one, whose labels' digest follows. */
  public static final String DERIVED = "derived:";

  private static final String NAME = "rowtide.hidden";
  private static final String COLUMN = "column.";
  private static final String ID = "id.";
  private static final String ID_KEY = "\0";
  private static final String MASKS_KEY = ID_KEY + "masks:";

  private MaskHeader() {}

  /** Empty if the record has no such header. */
  public static String textOf(ConnectRecord<?> record) {
    Header header = record.headers().lastWithName(NAME);
    return header == null ? "" : ChangeHeader.textOf(header.value());
  }

  /** The key under which labels have a column's id. */
  public static String keyOf(String id) {
    return ID_KEY + id;
  }

  /** The key that has rules for absent columns, in the syntax of a mask's. */
  public static String keyOfMasks(String rules) {
    return MASKS_KEY + rules;
  }

  /** The reverse of {@link #keyOfMasks}; empty for any other key. */
  public static Optional<String> masksIn(String key) {
    return key.startsWith(MASKS_KEY)
        ? Optional.of(key.substring(MASKS_KEY.length()))
        : Optional.empty();
  }

  public static boolean isId(String key) {
    return key.startsWith(ID_KEY);
  }

  /** Whether labels exclude an earlier column, given its name and its id, under any name. */
  public static boolean excludesById(Map<String, String> labels, String name, String id) {
    return labels.keySet().stream()
        .anyMatch(key -> isId(key) && ColumnId.isOf(key.substring(ID_KEY.length()), name, id));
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
              } else if (key.startsWith(ID)) {
                labels.put(keyOf(URLDecoder.decode(key.substring(ID.length()), UTF_8)), label);
              }
            });
    return labels;
  }

  public static String format(Map<String, String> labels) {
    StringBuilder text = new StringBuilder();
    new TreeMap<>(labels)
        .forEach((column, label) -> ChangeHeader.append(text, entryOf(column), label));
    return text.toString();
  }

  private static String entryOf(String key) {
    return isId(key)
        ? ID + URLEncoder.encode(key.substring(ID_KEY.length()), UTF_8)
        : COLUMN + URLEncoder.encode(key, UTF_8);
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
