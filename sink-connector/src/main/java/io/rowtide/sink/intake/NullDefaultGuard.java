package io.rowtide.sink.intake;

import io.rowtide.core.change.Change;
import io.rowtide.core.envelope.ConverterFault;
import io.rowtide.core.settings.Settings;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * Unless told not to, converters put a field's default in place of NULL. Debezium's fields have
 * their columns' defaults, so a value that equals one may have been either.
 */
final class NullDefaultGuard {
  private static final String JSON = "value.converter.replace.null.with.default";
  private static final String AVRO = "value.converter.ignore.default.for.nullables";

  private final boolean nullsAreKept;
  private @Nullable Schema lastSchema;
  private List<Field> doubtful = List.of();

  /** A connector's converter settings count only if it also names the converter. */
  NullDefaultGuard(Settings settings) {
    nullsAreKept =
        !settings.connectSetting("value.converter").isEmpty()
            && (settings.connectSetting(JSON).equalsIgnoreCase("false")
                || settings.connectSetting(AVRO).equalsIgnoreCase("true"));
  }

  /** Takes the struct that a change's new row was read from. */
  void check(Struct row, Change change) {
    if (nullsAreKept) {
      return;
    }
    if (!row.schema().equals(lastSchema)) {
      lastSchema = row.schema();
      doubtful =
          row.schema().fields().stream()
              .filter(field -> field.schema().isOptional() && field.schema().defaultValue() != null)
              .toList();
    }
    for (Field field : doubtful) {
      if (Objects.deepEquals(row.getWithoutDefault(field.name()), field.schema().defaultValue())) {
        throw new ConverterFault(
            "Column %s.%s holds its default, which the converter also puts in place of NULL. On both the source and the sink connector, set value.converter and %s=false (for Avro, %s=true). If the source lacked that, snapshot the table again."
                .formatted(change.shape().table(), field.name(), JSON, AVRO));
      }
    }
  }
}
