package io.rowtide.cli.cluster;

import io.rowtide.cli.Refusal;
import io.rowtide.cli.connect.ConnectClient;
import io.rowtide.cli.connect.ConnectorOffset;
import io.rowtide.cli.pipeline.Config;
import io.rowtide.cli.pipeline.Logins;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.TablePattern;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.ledger.Summary;
import io.rowtide.source.emit.Topics;
import io.rowtide.source.offset.OffsetFormat;
import io.rowtide.source.offset.Seal;
import io.rowtide.source.offset.TableState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Finds the mirrors of some connectors, from their offsets and their ledgers. */
public final class Mirrors {
  private record Captured(TableId table, Connector source, @Nullable TableState offset) {}

  private final ConnectClient connect;
  private final Logins logins;

  public Mirrors(ConnectClient connect, Logins logins) {
    this.connect = connect;
    this.logins = logins;
  }

  /** Trouble comes first. An offset is read before the ledger, which so is never the older. */
  public List<Mirror> of(List<Connector> connectors) {
    List<Connector> sources =
        connectors.stream().filter(each -> each.config().capture().isPresent()).toList();
    Map<String, Captured> byTopic = new LinkedHashMap<>();
    sources.forEach(source -> captured(source).forEach(each -> byTopic.put(topic(each), each)));
    List<Mirror> mirrors = new ArrayList<>();
    for (Connector sink : connectors) {
      if (sink.config().isSink()) {
        mirrors.addAll(into(sink, byTopic, sources));
      }
    }
    mirrors.forEach(mirror -> byTopic.remove(mirror.topic()));
    byTopic.forEach(
        (topic, unread) ->
            mirrors.add(
                new Mirror(
                    unread.table(), topic, unread.source(), null, unread.offset(), null, null)));
    mirrors.sort(
        Comparator.comparing(
                (Mirror mirror) ->
                    mirror.state().isTrouble() ? mirror.state() : Mirror.State.CURRENT)
            .thenComparing(mirror -> mirror.table().toString())
            .thenComparing(Mirror::topic));
    return mirrors;
  }

  private List<Mirror> into(
      Connector sink, Map<String, Captured> byTopic, List<Connector> sources) {
    Predicate<String> reads = sink.config().subscription();
    Map<String, Captured> read = new LinkedHashMap<>(byTopic);
    read.keySet().removeIf(reads.negate());
    Map<String, Summary> entries = new LinkedHashMap<>();
    String problem = null;
    try (SinkInspector target = new SinkInspector(logins.resolve(sink.config()).settings())) {
      target.ledger(read.values().stream().map(Captured::table).toList()).stream()
          .filter(entry -> reads.test(entry.topic()))
          .forEach(entry -> entries.put(entry.topic(), entry));
    } catch (Refusal | KafkaException unreadable) {
      problem = unreadable.getMessage();
    }
    List<Mirror> mirrors = new ArrayList<>();
    for (var each : read.entrySet()) {
      Captured table = each.getValue();
      Summary entry = entries.remove(each.getKey());
      mirrors.add(
          new Mirror(
              table.table(), each.getKey(), table.source(), sink, table.offset(), entry, problem));
    }
    // Those that no offset has yet, and those of other producers. One that has left is no mirror.
    for (Summary entry : entries.values()) {
      Optional<Connector> source = producer(entry.topic(), sources);
      if (source.isEmpty() || source.get().config().captures(entry.source())) {
        mirrors.removeIf(
            named -> named.offset() == null && named.topic().equalsIgnoreCase(entry.topic()));
        byTopic
            .keySet()
            .removeIf(
                topic ->
                    !topic.equals(entry.topic())
                        && topic.equalsIgnoreCase(entry.topic())
                        && isOnlyNamed(byTopic.get(topic)));
        mirrors.add(
            new Mirror(
                entry.source(), entry.topic(), source.orElse(null), sink, null, entry, null));
      }
    }
    if (problem != null) {
      for (String topic : connect.topics(sink.name())) {
        if (reads.test(topic) && producer(topic, sources).isEmpty()) {
          mirrors.add(new Mirror(tableOf(topic), topic, null, sink, null, null, problem));
        }
      }
    }
    return mirrors;
  }

  /** Until Connect has stored an offset, only the tables that are named outright are known. */
  private List<Captured> captured(Connector source) {
    Config config = source.config();
    List<Captured> tables = new ArrayList<>();
    for (ConnectorOffset stored : connect.offsets(source.name())) {
      if (stored.offset() != null
          && stored.partition().equals(OffsetFormat.partition(config.get(Config.PREFIX)))) {
        OffsetFormat.read(stored.offset(), Seal.NONE)
            .tables()
            .forEach(state -> tables.add(new Captured(state.table(), source, state)));
      }
    }
    List<TablePattern> included = config.patterns(Config.TABLES);
    List<TablePattern> excluded = config.patterns(Config.EXCLUDE);
    for (TablePattern named : included) {
      if (!named.isGlob() && tables.stream().noneMatch(known -> named.matches(known.table()))) {
        tables.add(new Captured(named.spelled(), source, null));
      }
    }
    tables.removeIf(
        each ->
            !TablePattern.anyMatches(included, each.table())
                || TablePattern.anyMatches(excluded, each.table()));
    return tables;
  }

  private static boolean isOnlyNamed(@Nullable Captured table) {
    return table != null && table.offset() == null;
  }

  private static Optional<Connector> producer(String topic, List<Connector> sources) {
    return sources.stream()
        .filter(source -> topic.startsWith(source.config().get(Config.PREFIX) + "."))
        .max(Comparator.comparingInt(source -> source.config().get(Config.PREFIX).length()));
  }

  private static String topic(Captured table) {
    return Topics.of(table.source().config().get(Config.PREFIX), table.table());
  }

  private static TableId tableOf(String topic) {
    String[] parts = topic.split("\\.", -1);
    return new TableId(parts.length > 1 ? parts[parts.length - 2] : "", parts[parts.length - 1]);
  }
}
