package io.rowtide.console.setup;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ExtractSources;
import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.TablePattern;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One table of files, or one listing of an API.
 *
 * @param name empty for files that are named after their path
 */
record ExtractTableForm(String name, Map<ExtractField, String> fields) {
  static Map<String, String> settings(SourceConnectorType type, List<ExtractTableForm> tables) {
    List<String> names = new ArrayList<>();
    Map<String, String> settings = new LinkedHashMap<>();
    for (ExtractTableForm table : tables) {
      TableId id = table.id(type);
      String name = TablePattern.naming(id);
      if (names.stream().anyMatch(name::equalsIgnoreCase)) {
        throw new UserException(
            "Two tables would be named %s. Give each a name of its own.".formatted(id));
      }
      names.add(name);
      table.fields.forEach(
          (field, value) -> settings.put(ConnectorConfig.overrideKey(field.setting, id), value));
    }
    settings.put(ConnectorConfig.TABLES, String.join(", ", names));
    return settings;
  }

  /** With no key, the connector would run a full refresh in place of a comparison. */
  static Optional<String> lack(CaptureStrategy strategy, List<ExtractTableForm> tables) {
    boolean keyless = tables.stream().anyMatch(table -> table.get(ExtractField.KEY).isEmpty());
    return strategy == CaptureStrategy.COMPARE && keyless
        ? Optional.of("It needs “Key columns” for every table, in the first step.")
        : Optional.empty();
  }

  String get(ExtractField field) {
    return fields.getOrDefault(field, "").strip();
  }

  private TableId id(SourceConnectorType type) {
    return TypedNames.table(
        name.isBlank() && type == SourceConnectorType.FILE
            ? ExtractSources.namedAfter(get(ExtractField.PATH))
            : ExtractSources.qualified(type, name.strip()));
  }
}
