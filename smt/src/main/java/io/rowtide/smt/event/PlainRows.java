package io.rowtide.smt.event;

import io.rowtide.core.change.TableId;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.sink.SinkRecord;

/** What can be told of a record that is no event: a plain row, or a tombstone. */
final class PlainRows {
  /** How a Rowtide source ends a topic whose name is not exactly its table's. */
  private static final Pattern HASHED = Pattern.compile(".*_[0-9a-f]{8}");

  private static final Pattern OF_TABLE = Pattern.compile("(.+\\..+\\..+)\\.(Key|Value)");
  private static final Pattern OF_ENVELOPE = Pattern.compile("(before|after)\\W.+|source.table");

  private PlainRows() {}

  /**
   * The table at the end of the record's topic, or of its schema's name, which a router leaves
   * alone. Empty if that may not be the table's own spelling.
   */
  static Optional<TableId> table(ConnectRecord<?> record) {
    String name = record instanceof SinkRecord sunk ? sunk.originalTopic() : record.topic();
    Schema schema = record.keySchema() != null ? record.keySchema() : record.valueSchema();
    Matcher named = OF_TABLE.matcher(schema == null ? "" : String.valueOf(schema.name()));
    if (named.matches() && !letters(named.group(1)).equals(letters(name))) {
      name = named.group(1);
    }
    List<String> parts = List.of(name.split("\\.", -1));
    int last = parts.size() - 1;
    return HASHED.matcher(name).matches()
        ? Optional.empty()
        : Optional.of(new TableId(last == 0 ? "" : parts.get(last - 1), parts.get(last)));
  }

  /** An envelope that was nested, cut or flattened would hide its columns from every rule. */
  static void requireColumns(String topic, Schema row) {
    boolean hasOp = row.field("op") != null;
    for (Field field : row.fields()) {
      if (isNested(field.schema()) || (hasOp && OF_ENVELOPE.matcher(field.name()).matches())) {
        throw new Stop(
            "A record of topic %s is neither a change event nor a plain row: its field '%s' may hold columns. Put this transform before the one that reshapes the event."
                .formatted(topic, field.name()));
      }
    }
  }

  private static boolean isNested(Schema schema) {
    return switch (schema.type()) {
      case STRUCT -> schema.name() == null || !schema.name().startsWith("io.debezium.data.");
      case MAP -> true;
      case ARRAY -> isNested(schema.valueSchema());
      default -> false;
    };
  }

  private static String letters(String name) {
    return name.replace("-", "").replace("_", "");
  }
}
