package io.rowtide.cli.replication;

import static java.util.stream.Collectors.joining;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.config.NamedSources;
import io.rowtide.cluster.config.PipelineName;
import io.rowtide.cluster.config.SourceConnectorType;
import io.rowtide.cluster.config.TableRemoval;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.core.Digest;
import io.rowtide.core.batch.SourceRecordFormat;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.TablePattern;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Shares the streams out among pairs of connectors: one pair for each way of capturing. A
 * wildcard's settings are its pair's own, so that a table which joins later has them too; so one
 * whose settings differ from an earlier wildcard's gets a further pair.
 */
record ConnectorCompiler(
    ReplicationFile file, Optional<Subset> subset, List<DeployedConnector> present) {
  private static final String TOPICS = "topics.regex";

  /** Some of the tables that there are. */
  record Subset(Set<TableId> kept, Set<TableId> leftOut) {}

  private record Group(
      String prefix, SourceConnectorType capture, List<StreamDefinition> streams) {}

  List<ConnectorPair> compile() {
    List<ConnectorPair> pairs = new ArrayList<>();
    for (Group group : groups()) {
      List<StreamDefinition> used = group.streams().stream().filter(this::isUsed).toList();
      if (!used.isEmpty()) {
        List<ConnectorPair> own =
            file.sources().names().stream().map(name -> pair(group, used, name)).toList();
        // A running source keeps its format, for which its own sink might be tuned otherwise.
        own.forEach(pair -> pairs.add(new ConnectorPair(pair.source(), own.get(0).sink())));
      }
    }
    return pairs;
  }

  private boolean isUsed(StreamDefinition stream) {
    return subset.isEmpty()
        || subset.get().kept().stream()
            .anyMatch(table -> file.streamOf(table).equals(Optional.of(stream)));
  }

  private Collection<Group> groups() {
    Map<String, Group> groups = new LinkedHashMap<>();
    for (StreamDefinition stream : file.streams()) {
      if (stream.disabled()) {
        continue;
      }
      String prefix = new PipelineName(file.name()).prefix(stream.capture());
      Optional<StreamDefinition> first =
          Optional.ofNullable(groups.get(prefix)).flatMap(group -> firstWildcard(group.streams()));
      if (stream.tables().isGlob()
          && first.filter(other -> !writeAlike(other, stream)).isPresent()) {
        prefix += "-" + Digest.hex(6, stream.tables().toString().toLowerCase(Locale.ROOT));
      }
      groups
          .computeIfAbsent(prefix, name -> new Group(name, stream.capture(), new ArrayList<>()))
          .streams()
          .add(stream);
    }
    return groups.values();
  }

  private static Optional<StreamDefinition> firstWildcard(List<StreamDefinition> streams) {
    return streams.stream().filter(stream -> stream.tables().isGlob()).findFirst();
  }

  private static boolean writeAlike(StreamDefinition one, StreamDefinition other) {
    return one.source().equals(other.source()) && one.sink().equals(other.sink());
  }

  private ConnectorPair pair(Group group, List<StreamDefinition> used, String name) {
    Set<TableId> leftOut = subset.map(Subset::leftOut).orElse(Set.of());
    Map<String, String> source =
        new LinkedHashMap<>(Objects.requireNonNull(file.sources().byName().get(name)).connection());
    source.put(
        ConnectorConfig.TABLES,
        used.stream().map(stream -> stream.tables().toString()).collect(joining(", ")));
    String excluded =
        Stream.concat(
                file.streams().stream()
                    .filter(other -> !group.streams().contains(other) && takesFrom(other, used))
                    .map(other -> other.tables().toString()),
                leftOut.stream()
                    .filter(
                        table -> used.stream().anyMatch(stream -> stream.tables().matches(table)))
                    .map(TablePattern::naming))
            .distinct()
            .collect(joining(", "));
    if (!excluded.isEmpty()) {
      source.put(ConnectorConfig.EXCLUDE, excluded);
    }
    Set<String> own = group.capture().connector().config().names();
    file.sourceSettings()
        .forEach(
            (key, value) -> {
              if (own.contains(key)
                  || Stream.of(SourceConnectorType.values())
                      .filter(SourceConnectorType::hasDatabase)
                      .noneMatch(each -> each.connector().config().names().contains(key))) {
                source.put(key, value);
              }
            });
    Map<String, String> sink = new LinkedHashMap<>(file.target().connection());
    sink.putAll(file.sinkSettings());
    Map<String, String> common = Map.copyOf(source);
    source.putAll(spread(used, this::sourceSettings, common));
    // A wildcard's exclusions add to those of the whole file.
    String ofFile = common.get(StreamColumnRules.EXCLUDE);
    if (ofFile != null && !ofFile.equals(source.get(StreamColumnRules.EXCLUDE))) {
      source.merge(StreamColumnRules.EXCLUDE, ofFile, (more, all) -> more + "," + all);
    }
    sink.putAll(spread(used, StreamDefinition::sink, sink));
    file.soleSource().ifPresent(sole -> FileTargetOptions.nameSource(sink, sole.name()));
    new SourceConnectorRules(file, group.capture(), used, subset.map(Subset::kept)).addTo(source);
    String prefix = NamedSources.prefix(group.prefix(), name);
    SourceRecordFormat format =
        FormatChoice.of(
            source,
            sink,
            DeployedConnector.configOf(prefix + ConnectorPair.SOURCE_ENDING, present));
    ConnectorConfig reader =
        ConnectorPair.of(group.prefix(), group.capture(), format).sink().with(sink);
    return new ConnectorPair(
        ConnectorPair.of(prefix, group.capture(), format).source().with(source),
        name.isEmpty() ? withoutDisabled(reader, prefix) : ofEverySource(reader, group.prefix()));
  }

  /** The sources are listed, so that the sink stops reading one that is removed. */
  private ConnectorConfig ofEverySource(ConnectorConfig sink, String prefix) {
    String tables = withoutDisabled(sink.with(TOPICS, "\\..*"), "").get(TOPICS);
    return sink.with(
        TOPICS, NamedSources.prefixes(prefix, file.sources().byName().keySet()) + tables);
  }

  /** A sink would go on holding a disabled table for the events that are in its topic already. */
  private ConnectorConfig withoutDisabled(ConnectorConfig sink, String prefix) {
    ConnectorConfig reading = sink;
    for (StreamDefinition stream : file.streams()) {
      if (stream.disabled() && !stream.tables().isGlob()) {
        reading = TableRemoval.unsubscribed(reading, prefix, stream.tables());
      }
    }
    return reading;
  }

  /** Whether a stream that is not of this pair takes tables from its wildcards. */
  private static boolean takesFrom(StreamDefinition stream, List<StreamDefinition> used) {
    List<StreamDefinition> losing =
        used.stream()
            .filter(
                own ->
                    own.tables().isGlob()
                        && own.tables().overlaps(stream.tables())
                        && !stream.covers(own))
            .toList();
    Optional<StreamDefinition> rival =
        losing.stream().filter(own -> !stream.disabled() && !own.covers(stream)).findAny();
    // An exclusion always wins, so it cannot leave room for a table of this pair.
    Optional<StreamDefinition> inner = used.stream().filter(stream::covers).findAny();
    if (rival.isPresent()) {
      throw new UserException(
          "A table could match both %s and %s, which differ in their mode or settings. Narrow one of them."
              .formatted(rival.get().tables(), stream.tables()));
    } else if (!losing.isEmpty() && inner.isPresent()) {
      throw new UserException(
          "%s lies within %s, which lies within a wildcard of its own mode. Replace a wildcard with names."
              .formatted(inner.get().tables(), stream.tables()));
    }
    return !losing.isEmpty();
  }

  /** A stream's settings, with the condition of each wildcard that takes it in. */
  private Map<String, String> sourceSettings(StreamDefinition stream) {
    Map<String, String> settings = new LinkedHashMap<>(stream.source());
    for (StreamDefinition wildcard : file.streams()) {
      String where = wildcard.where().filter(unused -> wildcard.covers(stream)).orElse(null);
      if (where != null && stream.capture() != SourceConnectorType.QUERY) {
        throw new UserException(
            "%s has a where, which cannot hold for %s in a mode that does not poll. Write the condition as a filter, which holds in every mode."
                .formatted(wildcard.tables(), stream.tables()));
      } else if (where != null) {
        settings.merge(
            "where",
            where,
            (own, more) -> own.equals(more) ? own : "(%s) AND (%s)".formatted(more, own));
      }
    }
    return settings;
  }

  /** An empty override sets a table back to the default. */
  private static Map<String, String> spread(
      List<StreamDefinition> streams,
      Function<StreamDefinition, Map<String, String>> side,
      Map<String, String> common) {
    Map<String, String> base = firstWildcard(streams).map(side).orElse(Map.of());
    Map<String, String> settings = new LinkedHashMap<>(base);
    for (StreamDefinition stream : streams) {
      if (!stream.tables().isGlob()) {
        Map<String, String> wanted = new LinkedHashMap<>(side.apply(stream));
        base.keySet().forEach(key -> wanted.putIfAbsent(key, common.getOrDefault(key, "")));
        wanted.entrySet().removeAll(base.entrySet());
        wanted.forEach(
            (key, value) ->
                settings.put(ConnectorConfig.overrideKey(key, stream.tables().spelled()), value));
      }
    }
    return settings;
  }
}
