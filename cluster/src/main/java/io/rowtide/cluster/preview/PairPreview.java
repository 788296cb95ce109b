package io.rowtide.cluster.preview;

import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultWording;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.ledger.StreamPartition;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a pair would do if it were started now. Finding that out changes nothing.
 *
 * @param problems those for which a worker would refuse it
 * @param ledgerDdl what the sink would run before it makes any mirror
 */
public record PairPreview(
    List<String> problems, List<String> advice, List<String> ledgerDdl, List<Table> tables) {
  /**
   * One table.
   *
   * @param location its mirror's name, or the path of its files
   * @param shard its value in a shared mirror; else empty
   * @param ddl what the sink would run; nothing if the mirror fits
   * @param problem why the sink would stop at it instead
   */
  public record Table(
      TableId source,
      TableId mirror,
      String location,
      String shard,
      List<String> key,
      List<String> ddl,
      @Nullable String problem) {
    /** Where its rows go, in words. No two tables may have one place. */
    public String place() {
      return StreamPartition.placeOf(shard, mirror);
    }
  }

  /** The pair's secrets must be resolved. */
  public static PairPreview of(ConnectorPair pair, FaultWording wording) {
    return ScratchTarget.ask(
        pair.sink(), sink -> find(new ConnectorPair(pair.source(), sink), wording));
  }

  /**
   * Finds only where the tables would go, and whether those places are free. Neither depends on how
   * they are captured or written. The pair must be valid.
   */
  public static List<Table> places(ConnectorPair pair, FaultWording wording) {
    return ScratchTarget.ask(
        pair.sink(),
        config -> {
          try (SinkInspector sink = new SinkInspector(config.settings())) {
            return new TablePreviews(pair, sink, wording).places();
          }
        });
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
    if (!problems.isEmpty()) {
      return new PairPreview(problems, advice, List.of(), List.of());
    }
    try (SinkInspector sink = new SinkInspector(pair.sink().settings())) {
      List<Table> tables = new TablePreviews(pair, sink, wording).mirrors(id -> true);
      if (!tables.isEmpty() && tables.stream().allMatch(table -> table.problem() == null)) {
        advice.addAll(IndexAdvice.on(pair));
      }
      List<String> ledgerDdl =
          tables.stream()
              .map(table -> table.mirror().schema())
              .distinct()
              .flatMap(schema -> sink.ledgerDdl(schema).stream())
              .toList();
      return new PairPreview(problems, advice, ledgerDdl, tables);
    }
  }

  /** Holds the source's present definitions against their mirrors. */
  public static List<Table> tables(
      ConnectorPair pair, Predicate<TableId> chosen, FaultWording wording) {
    try (SinkInspector sink = new SinkInspector(pair.sink().settings())) {
      return new TablePreviews(pair, sink, wording).mirrors(chosen);
    }
  }
}
