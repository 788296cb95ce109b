package io.rowtide.cli.run;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.wording.FileWording;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.preview.LocalValidation;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.settings.Problems;
import io.rowtide.source.SourceInspector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.KafkaException;

/**
 * One of a file's sources as a run finds it at the start.
 *
 * @param tables by the name of their connector
 * @param held the faults of tables that are to be held from the start, by the same name
 * @param refusal why one of several sources cannot be run
 */
record CheckedSource(
    Map<String, Set<TableId>> tables, Map<String, List<Fault>> held, Optional<String> refusal) {
  /**
   * Refuses what a worker would. After the first run, a table that cannot be captured is held
   * instead, as it would be by a run that had never stopped.
   *
   * @param file skips every other source
   * @param others problems that are to be reported with this source's
   */
  static CheckedSource of(
      ReplicationFile file, boolean hasRunBefore, FileWording wording, List<String> others) {
    try {
      Map<String, List<Fault>> held = new HashMap<>();
      List<String> problems = new ArrayList<>();
      for (ConnectorPair pair : file.pairs()) {
        ConnectorConfig source = file.secrets().resolveAll(pair.source());
        LocalValidation validation = LocalValidation.of(source);
        if (hasRunBefore && !validation.faults().isEmpty()) {
          held.put(source.name(), validation.faults());
          validation = LocalValidation.of(holding(source, held));
        }
        problems.addAll(validation.problems(wording));
      }
      problems.addAll(others);
      file.requireValid(
          problems,
          source -> LocalValidation.of(file.resolve(holding(source, held))).problemsByKey());
      return new CheckedSource(tables(file, held), held, Optional.empty());
    } catch (UserException | KafkaException refused) {
      if (!file.sources().areNamed()) {
        throw refused;
      }
      return new CheckedSource(Map.of(), Map.of(), Optional.of(UserException.describe(refused)));
    }
  }

  /** A source connector's config, by which it holds its tables that have these faults. */
  static ConnectorConfig holding(ConnectorConfig source, Map<String, List<Fault>> held) {
    return source.holding(heldBy(source, held));
  }

  private static List<Fault> heldBy(ConnectorConfig source, Map<String, List<Fault>> held) {
    return held.getOrDefault(source.name(), List.of()).stream()
        .filter(fault -> fault.table() != null && source.captures(fault.table()))
        .toList();
  }

  private static Map<String, Set<TableId>> tables(
      ReplicationFile file, Map<String, List<Fault>> held) {
    Map<String, Set<TableId>> tables = new HashMap<>();
    for (ConnectorPair pair : file.pairs()) {
      Set<TableId> found = new LinkedHashSet<>();
      try (SourceInspector source = pair.map(file.secrets()::resolveAll).inspectSource()) {
        source.tables(new Problems()).forEach(table -> found.add(table.id()));
      }
      heldBy(pair.source(), held)
          .forEach(fault -> found.add(Objects.requireNonNull(fault.table())));
      tables.put(pair.source().name(), found);
    }
    return tables;
  }
}
