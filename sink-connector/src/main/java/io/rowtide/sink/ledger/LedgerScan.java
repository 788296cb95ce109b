package io.rowtide.sink.ledger;

import static io.rowtide.sink.settings.SinkSettings.TARGET_TABLE;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.settings.TargetName;
import io.rowtide.sink.store.jdbc.dialect.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.TopicPartition;

/** Reads every ledger that a sink's config can lead to, with one query for each. */
public final class LedgerScan {
  /** An entry, with the mirror's name as the ledger has it. */
  public record Found(TableId mirror, Entry entry) {}

  private LedgerScan() {}

  public static Map<TopicPartition, List<Found>> byPartition(Session session, Settings settings)
      throws SQLException {
    Map<TopicPartition, List<Found>> found = new HashMap<>();
    Set<String> named = new TreeSet<>();
    Set<String> all = new TreeSet<>();
    for (TargetName name : targets(settings)) {
      if (name.hasFixedSchema()) {
        session.dialect().schemaOf(name.schema()).ifPresent(named::add);
      } else {
        all.addAll(LedgerTables.schemas(session));
      }
    }
    all.addAll(named);
    for (String schema : all) {
      try {
        Ledger.readAll(session, schema)
            .forEach(
                (mirror, entries) ->
                    entries.forEach(
                        entry ->
                            found
                                .computeIfAbsent(
                                    new TopicPartition(entry.topic(), entry.partition()),
                                    unused -> new ArrayList<>())
                                .add(new Found(mirror, entry))));
      } catch (SQLException failure) {
        if (named.contains(schema) || session.database().isTransient(failure)) {
          throw failure;
        }
        // A ledger that the user cannot read is another sink's.
        session.connection().rollback();
      }
    }
    return found;
  }

  private static Set<TargetName> targets(Settings settings) {
    Set<TargetName> names = new HashSet<>(List.of(settings.get(TARGET_TABLE)));
    for (String table : settings.overriddenTables().values()) {
      String[] parts = table.split("\\.", 2);
      names.add(settings.get(TARGET_TABLE, new TableId(parts[0], parts[1])));
    }
    return names;
  }
}
