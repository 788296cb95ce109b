package io.rowtide.smt.event;

import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.RecordFormat;
import io.rowtide.core.rule.ColumnSelector;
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
  private static final Pattern SOURCE_TABLE = Pattern.compile("(.*)source(.)table");

  private PlainRows() {}

  /**
   * The table at the end of the record's topic, or of its schema's name, which a router leaves
   * alone. Empty if that may not be the table's own spelling.
   */
  static Optional<TableId> table(ConnectRecord<?> record, List<ColumnSelector> selectors) {
    String name = record instanceof SinkRecord sunk ? sunk.originalTopic() : record.topic();
    Schema schema =
        record.key() != null && record.keySchema() != null
            ? record.keySchema()
            : record.valueSchema();
    Matcher named = OF_TABLE.matcher(schema == null ? "" : String.valueOf(schema.name()));
    if (named.matches() && !letters(named.group(1)).equals(letters(name))) {
      requireAgreement(name, RecordFormat.Plain.tableOf(named.group(1)), selectors);
      name = named.group(1);
    }
    return HASHED.matcher(name).matches()
        ? Optional.empty()
        : Optional.of(RecordFormat.Plain.tableOf(name));
  }

  /** Any producer may name a schema so, and a rule for its topic's table must not lie idle. */
  private static void requireAgreement(
      String topic, TableId named, List<ColumnSelector> selectors) {
    for (ColumnSelector selector : selectors) {
      if (selector.matches(RecordFormat.Plain.tableOf(topic)) && !selector.matches(named)) {
        throw new FatalTransformError(
            "The rule for %s fits topic %s, but a plain row there has the schema of table %s. Name that table in the rule, or write * as the table."
                .formatted(selector, topic, named));
      }
    }
  }

  /** Kafka's {@code Flatten} gives an envelope's columns names that no rule would match. */
  static void requireColumns(String topic, Schema row) {
    List<String> names = row.fields().stream().map(Field::name).toList();
    for (String name : names) {
      Matcher table = SOURCE_TABLE.matcher(name);
      String after = table.matches() ? table.group(1) + "after" + table.group(2) : null;
      if (after != null && names.stream().anyMatch(other -> other.startsWith(after))) {
        throw new FatalTransformError(
            "A record of topic %s is a change event whose fields have been flattened. Put this transform before the one that does that."
                .formatted(topic));
      }
    }
  }

  private static String letters(String name) {
    return name.replace("-", "").replace("_", "");
  }
}
