package io.rowtide.cluster.preview;

import io.rowtide.cluster.Parallel;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import io.rowtide.sink.SinkInspector;
import io.rowtide.source.SourceInspector;
import io.rowtide.source.inspect.InspectedTable;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.KafkaException;

/** Finds the mirrors that would be tables of their own source, where the sink must never write. */
public final class SelfMirroringCheck {
  private SelfMirroringCheck() {}

  /**
   * The pairs have one target, and their secrets must be resolved. Nothing is found if a database
   * cannot be reached: other checks report that, and the sink has its own.
   */
  public static List<String> problems(List<ConnectorPair> pairs) {
    Map<String, List<ConnectorPair>> bySource = new LinkedHashMap<>();
    for (ConnectorPair pair : pairs) {
      bySource
          .computeIfAbsent(pair.source().get(ConnectorConfig.URL), unused -> new ArrayList<>())
          .add(pair);
    }
    return Parallel.map(List.copyOf(bySource.values()), SelfMirroringCheck::ofOneSource).stream()
        .flatMap(List::stream)
        .toList();
  }

  private static List<String> ofOneSource(List<ConnectorPair> pairs) {
    List<String> problems = new ArrayList<>();
    Optional<Path> file = pairs.get(0).source().file();
    if (file.isPresent() && file.equals(pairs.get(0).sink().file())) {
      problems.add(
          "The source and the target are one file, which DuckDB cannot read and write apart. Choose another file as the target.");
    } else if (!pairs.get(0).sink().isLake()
        && !pairs.get(0).source().isExtracted()
        && sharesDatabase(pairs.get(0))) {
      pairs.forEach(pair -> check(pair, pairs, problems));
    }
    return problems;
  }

  public static void refuse(List<ConnectorPair> pairs) {
    UserException.throwIfAny(problems(pairs));
  }

  private static void check(ConnectorPair pair, List<ConnectorPair> all, List<String> problems) {
    try (SourceInspector source = pair.inspectSource();
        SinkInspector sink = new SinkInspector(pair.sink().settings())) {
      for (InspectedTable table : source.tables(new Problems())) {
        TableId mirror = sink.mirrorOf(table.id(), table.topic());
        if (mirror.equals(table.id())) {
          problems.add(
              "%s would be its own mirror: the source and the target are one database. Choose another target, or name a mirror in another schema."
                  .formatted(mirror));
        } else if (all.stream().anyMatch(each -> each.source().captures(mirror))) {
          problems.add(
              "%s would be mirrored into %s, which is itself chosen as a source table: the source and the target are one database. Name a mirror in another schema, or leave %s out of the source's tables."
                  .formatted(table.id(), mirror, mirror));
        }
      }
    }
  }

  private static boolean sharesDatabase(ConnectorPair pair) {
    try {
      Database source = pair.source().database();
      Database target = pair.sink().database();
      if (!source.getClass().equals(target.getClass())) {
        return false;
      }
      try (Connection one = source.connect();
          Connection other = target.connect()) {
        return source.isShared(one, other);
      }
    } catch (SQLException | KafkaException unknown) {
      return false;
    }
  }
}
