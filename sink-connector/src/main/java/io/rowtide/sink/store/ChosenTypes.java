package io.rowtide.sink.store;

import static io.rowtide.sink.settings.SinkSettings.COLUMN_TYPES;

import io.rowtide.core.change.Column;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.SourceType;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.type.MappedType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The types that a table's settings give its columns, in place of those that its events have. */
final class ChosenTypes {
  private static final Logger log = LoggerFactory.getLogger(ChosenTypes.class);

  private ChosenTypes() {}

  /**
   * By the source's column names.
   *
   * @param isBoolean whether the mirror has a boolean for a column. A binlog cannot tell that a
   *     column was a tinyint(1), once that has been dropped or renamed.
   */
  static Map<String, MappedType> of(Shape shape, Settings settings, Predicate<Column> isBoolean) {
    Map<String, MappedType> chosen = new HashMap<>(settings.get(COLUMN_TYPES, shape.table()));
    if (settings.get(SinkSettings.TINYINT1_AS_BOOLEAN, shape.table())) {
      for (Column column : shape.columns()) {
        if (column.type().detail().equals(SourceType.TINYINT_1)
            || (MirrorSchema.describe(column.type()).startsWith("tinyint")
                && isBoolean.test(column))) {
          chosen.putIfAbsent(column.name(), MappedType.BOOLEAN);
        }
      }
    }
    return chosen;
  }

  /**
   * Blocks if the settings name a column that the table lacks, and the mirror does not keep. An
   * entry for all tables may be meant for another, unless only its letter case is off.
   */
  static void requireColumns(MirrorSchema schema, Settings settings) {
    Shape shape = schema.shape();
    Map<String, MappedType> byName = settings.get(COLUMN_TYPES, shape.table());
    List<String> names = shape.columns().stream().map(Column::name).toList();
    List<String> unknown =
        byName.entrySet().stream()
            .filter(entry -> !entry.getValue().coversAll(entry.getKey()))
            .map(Map.Entry::getKey)
            .filter(name -> !names.contains(name))
            .filter(name -> schema.kept().stream().noneMatch(old -> old.sourceName().equals(name)))
            .sorted()
            .toList();
    if (unknown.isEmpty()) {
      return;
    }
    String key = settings.keyOf(COLUMN_TYPES, shape.table());
    if (!key.equals(COLUMN_TYPES.key())
        || names.stream().anyMatch(name -> unknown.stream().anyMatch(name::equalsIgnoreCase))) {
      throw new TableBlockedException(
          Fault.of(
              FaultKind.UNUSABLE_MIRROR,
              shape.table(),
              "Cannot mirror %s: a type is chosen for %s, and the table's columns are %s."
                  .formatted(shape.table(), String.join(", ", unknown), String.join(", ", names)),
              Remedy.of(RemedyStep.manual("correct or remove that entry of " + key))));
    }
    log.warn(
        "{} has no column {}, which {} names. To map one table's columns, use {}.",
        shape.table(),
        String.join(" or ", unknown),
        key,
        Settings.overrideKey(COLUMN_TYPES, shape.table()));
  }

  /** Blocks if a column is given a type that cannot carry its values. */
  static void requireConvertible(Shape shape, Settings settings) {
    Map<String, MappedType> byName = settings.get(COLUMN_TYPES, shape.table());
    for (Column column : shape.columns()) {
      MappedType mapping = MappedType.of(column, byName);
      if (mapping != null && !mapping.takes(column.type())) {
        String entries = entries(settings, shape.table());
        throw new TableBlockedException(
            Fault.of(
                FaultKind.UNUSABLE_MIRROR,
                shape.table(),
                "Cannot mirror %s: column %s is mapped to %s, but it is %s."
                    .formatted(
                        shape.table(),
                        column.name(),
                        mapping.target(),
                        MirrorSchema.describe(column.type())),
                Remedy.when("To keep its type", choose(entries, column.name(), MappedType.AS_IS)),
                Remedy.when("To make it text", choose(entries, column.name(), MappedType.TEXT))));
      }
    }
  }

  /** The table's {@code column.types}, as typed. */
  static String entries(Settings settings, TableId table) {
    return settings.connectSetting(settings.keyOf(COLUMN_TYPES, table));
  }

  /** The step that gives a column a type, and keeps the table's other entries. */
  static RemedyStep choose(String entries, String column, String type) {
    return RemedyStep.sinkSetting(COLUMN_TYPES, MappedType.with(entries, column, type));
  }
}
