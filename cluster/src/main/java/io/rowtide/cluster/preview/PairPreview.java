package io.rowtide.cluster.preview;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultWording;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.smt.event.FatalTransformError;
import io.rowtide.source.SourceInspector;
import io.rowtide.source.inspect.InspectedTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * What a pair would do if it were started now. Finding that out changes nothing.
 *
 * @param problems those for which a worker would refuse it
 */
public record PairPreview(List<String> problems, List<String> advice, List<Table> tables) {
  /**
   * One table.
   *
   * @param shard its value in a shared mirror; else empty
   * @param ddl what the sink would run; nothing if the mirror fits
   * @param problem why the sink would stop at it instead
   */
  public record Table(
      TableId source, TableId mirror, String shard, List<String> ddl, @Nullable String problem) {
    /** Where its rows go, in words. No two tables may have one place. */
    public String place() {
      return StreamPartition.placeOf(shard, mirror);
    }
  }

  /** The pair's secrets must be resolved. */
  public static PairPreview of(ConnectorPair pair, FaultWording wording) {
    Path file = pair.sink().file().orElse(null);
    if (file == null || Files.exists(file) || !Files.isDirectory(file.resolveSibling("."))) {
      return find(pair, wording);
    }
    // Connecting would make the file.
    Path scratch = Uncheck.get(() -> Files.createTempDirectory("rowtide-"));
    try {
      String standIn = ConnectorConfig.DUCKDB + scratch.resolve(file.getFileName());
      return find(
          new ConnectorPair(pair.source(), pair.sink().with(ConnectorConfig.URL, standIn)),
          wording);
    } finally {
      Uncheck.run(() -> FileUtils.deleteDirectory(scratch.toFile()));
    }
  }

  /** Those of the pair and of its tables. */
  public List<String> allProblems() {
    return Stream.concat(
            problems.stream(), tables.stream().map(Table::problem).filter(Objects::nonNull))
        .toList();
  }

  private static PairPreview find(ConnectorPair pair, FaultWording wording) {
    List<String> problems = new ArrayList<>();
    List<String> advice = new ArrayList<>();
    if (pair.both().stream()
        .anyMatch(config -> config.get(ConnectorConfig.URL).startsWith(SqlServerDatabase.SCHEME))) {
      advice.add(
          "Rowtide's support for SQL Server is experimental: it has yet to be tested on a real server.");
    }
    for (ConnectorConfig config : pair.both()) {
      LocalValidation validation = LocalValidation.of(config);
      problems.addAll(validation.problems(wording));
      advice.addAll(validation.advice(wording));
    }
    List<Table> tables = problems.isEmpty() ? tables(pair, id -> true, wording) : List.of();
    if (!tables.isEmpty() && tables.stream().allMatch(table -> table.problem() == null)) {
      advice.addAll(IndexAdvice.on(pair));
    }
    return new PairPreview(problems, advice, tables);
  }

  /** Holds the source's present definitions against their mirrors. */
  public static List<Table> tables(
      ConnectorPair pair, Predicate<TableId> chosen, FaultWording wording) {
    try (SinkInspector sink = new SinkInspector(pair.sink().settings());
        SourceInspector source = pair.inspectSource(sink)) {
      List<Table> tables = new ArrayList<>();
      Map<String, TableId> owners = new HashMap<>();
      for (InspectedTable table : source.tables(new Problems())) {
        if (chosen.test(table.id())) {
          tables.add(table(pair, table, sink, owners, wording));
        }
      }
      return tables;
    }
  }

  private static Table table(
      ConnectorPair pair,
      InspectedTable table,
      SinkInspector sink,
      Map<String, TableId> owners,
      FaultWording wording) {
    TableId mirror = sink.mirrorOf(table.id(), table.topic());
    String shard = sink.shardOf(table.id(), table.topic());
    TableId rival = owners.putIfAbsent(StreamPartition.placeOf(shard, mirror), table.id());
    try {
      if (rival != null) {
        throw new UserException(
            "%s and %s would both be mirrored into %s. %s"
                .formatted(
                    rival,
                    table.id(),
                    StreamPartition.placeOf(shard, mirror),
                    shard.isEmpty()
                        ? "Put the schema in the mirror's name, or have them share it with shard.column, which is shard_column in a file."
                        : "Give each shard a value of its own."));
      }
      Shape shape = new LocalTransforms(pair, table, table.eventShape()).shape();
      return new Table(table.id(), mirror, shard, sink.ddl(shape, table.topic()), null);
    } catch (TableBlockedException blocked) {
      return new Table(
          table.id(), mirror, shard, List.of(), wording.message(blocked.faultOf(table.id())));
    } catch (FatalTransformError | UserException obstacle) {
      return new Table(table.id(), mirror, shard, List.of(), obstacle.getMessage());
    }
  }
}
