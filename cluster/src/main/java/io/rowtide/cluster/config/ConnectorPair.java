package io.rowtide.cluster.config;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.rowtide.core.batch.SourceRecordFormat;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.source.SourceInspector;
import io.rowtide.source.capture.emit.Topics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** A source connector, and a sink that reads its topics. */
public record ConnectorPair(ConnectorConfig source, ConnectorConfig sink) {
  public static final String SOURCE_ENDING = "-source";
  public static final String SINK_ENDING = "-sink";

  private static final String CONVERTER = "io.rowtide.converter.FastJsonConverter";

  /** A pair that is fast in a record format, and has yet to be given its databases and tables. */
  public static ConnectorPair of(
      String prefix, SourceConnectorType capture, SourceRecordFormat format) {
    ConnectorConfig source =
        new ConnectorConfig(prefix + SOURCE_ENDING, Map.of())
            .with(ConnectorConfig.CLASS, capture.className())
            .with(ConnectorConfig.PREFIX, prefix)
            .with("key.converter", CONVERTER)
            .with("value.converter", CONVERTER);
    ConnectorConfig sink =
        new ConnectorConfig(prefix + SINK_ENDING, Map.of())
            .with(ConnectorConfig.CLASS, SinkConnectorType.JDBC.className())
            .with("topics.regex", prefix + "\\..*")
            .with("key.converter", CONVERTER)
            .with("value.converter", CONVERTER)
            .with("consumer.override.metadata.max.age.ms", "1000")
            .with(
                "consumer.override.partition.assignment.strategy",
                "org.apache.kafka.clients.consumer.RoundRobinAssignor");
    return format == SourceRecordFormat.BATCH
        ? new ConnectorPair(source.with(SourceRecordFormat.SETTING.key(), "batch"), sink)
        : new ConnectorPair(
            source
                .with("producer.override.batch.size", "524288")
                .with("producer.override.linger.ms", "5")
                .with("producer.override.compression.type", "lz4"),
            sink.with("consumer.override.max.poll.records", "10000")
                .with("consumer.override.max.partition.fetch.bytes", "8388608"));
  }

  public List<ConnectorConfig> both() {
    return List.of(source, sink);
  }

  public ConnectorPair map(UnaryOperator<ConnectorConfig> change) {
    return new ConnectorPair(change.apply(source), change.apply(sink));
  }

  /** The ledger's entries for its topics, given the tables that its source has now. */
  public List<LedgerSummary> ledger(SinkInspector target, List<TableId> present) {
    Predicate<String> reads = sink.subscription();
    // The sink of a shared mirror may read other sources too.
    String own = source.get(ConnectorConfig.PREFIX) + ".";
    return entries(target, present).stream()
        .filter(entry -> reads.test(entry.topic()))
        .filter(entry -> entry.shard().isEmpty() || entry.topic().startsWith(own))
        .toList();
  }

  /** The same, whatever their topics. */
  public List<LedgerSummary> entries(SinkInspector target, List<TableId> present) {
    List<TableId> names = new ArrayList<>(present);
    // A schema that has lost every table may have a ledger of its own.
    source.patterns(ConnectorConfig.TABLES).forEach(pattern -> names.add(pattern.spelled()));
    return target.ledger(names);
  }

  /** Whether its source would capture an entry's table, which is not among all that there are. */
  public boolean hasLost(LedgerSummary entry, List<TableId> present) {
    return source.captures(entry.source()) && !present.contains(entry.source());
  }

  /**
   * Lets the user drop the mirrors of tables that its source no longer chooses, and returns those.
   */
  public List<LedgerSummary> stopWatchingUnchosen(SinkInspector target) {
    String prefix = source.get(ConnectorConfig.PREFIX);
    List<LedgerSummary> unchosen =
        entries(target, List.of()).stream()
            .filter(entry -> entry.topic().equals(Topics.of(prefix, entry.source())))
            .filter(entry -> !source.captures(entry.source()))
            .toList();
    unchosen.forEach(target::stopWatching);
    return unchosen;
  }

  /** Its secrets must be resolved. */
  public SourceInspector inspectSource() {
    return new SourceInspector(
        source.capture().orElseThrow().connector(), source.settings(), table -> Map.of());
  }

  /**
   * The same, where a file's or an API's columns have at least the types that their mirrors have
   * had.
   */
  public SourceInspector inspectSource(SinkInspector target) {
    return new SourceInspector(
        source.capture().orElseThrow().connector(),
        source.settings(),
        table -> sentKinds(target, table));
  }

  /** A column that a transform names may have come to its mirror with another type. */
  private Map<String, String> sentKinds(SinkInspector target, TableId table) {
    String rules =
        both().stream()
            .flatMap(config -> config.settings().entrySet().stream())
            .filter(setting -> setting.getKey().matches("transforms\\..*(?<!\\.type|\\.secret)"))
            .map(Map.Entry::getValue)
            .collect(joining(" "));
    return ledger(target, List.of(table)).stream()
        .filter(entry -> entry.source().equals(table) && entry.schemaVersion() > 0)
        .flatMap(entry -> target.versions(entry).get(entry.schemaVersion() - 1).stream())
        .filter(
            column ->
                !Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(column.sourceName()) + "(?!\\w)")
                    .matcher(rules)
                    .find())
        .collect(toMap(SchemaColumn::sourceName, SchemaColumn::sourceType, (one, other) -> one));
  }
}
