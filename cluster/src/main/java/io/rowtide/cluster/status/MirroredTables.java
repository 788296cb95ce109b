package io.rowtide.cluster.status;

import static java.util.stream.Collectors.joining;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.rest.ConnectClient;
import io.rowtide.cluster.rest.ConnectRestException;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultWording;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.LedgerSummary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;

/** The mirrors of some connectors, from their offsets and their ledgers. */
public final class MirroredTables {
  private final ConnectClient connect;
  private final List<DeployedConnector> connectors;
  private final LedgerAccess ledgers;
  private final List<SourceConnectorTables> sources = new ArrayList<>();
  private final Map<String, MirroredTable> byTopic = new LinkedHashMap<>();
  private final Set<String> subscribed = new HashSet<>();
  private final List<MirroredTable> mirrors = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();
  private final Map<String, List<Fault>> storedFaults = new HashMap<>();

  private MirroredTables(
      ConnectClient connect, List<DeployedConnector> connectors, LedgerAccess ledgers) {
    this.connectors = connectors;
    this.connect = connect;
    this.ledgers = ledgers;
  }

  public static MirroredTables read(
      ConnectClient connect, List<DeployedConnector> connectors, LedgerAccess ledgers) {
    MirroredTables reading = new MirroredTables(connect, connectors, ledgers);
    // Offsets come before ledgers, which so are never the older.
    connectors.stream()
        .filter(DeployedConnector::isSource)
        .forEach(each -> reading.guarded(each, reading::readSource));
    connectors.stream()
        .filter(DeployedConnector::isSink)
        .forEach(each -> reading.guarded(each, reading::readSink));
    return reading;
  }

  /** As they were listed, before any offset or ledger was read. */
  public List<DeployedConnector> connectors() {
    return connectors;
  }

  /** The connectors that could not be made out, and why. */
  public List<String> problems() {
    return problems;
  }

  /** The faults that a connector's tasks have stored; empty if they could not be read. */
  public Optional<List<Fault>> faultsOf(DeployedConnector connector) {
    return Optional.ofNullable(storedFaults.get(connector.name()));
  }

  /** A connector's trouble, if the states of its tables do not tell of it. */
  public Optional<String> unshownTrouble(DeployedConnector connector, FaultWording wording) {
    List<MirroredTable> own =
        Stream.concat(mirrors.stream(), byTopic.values().stream())
            .filter(mirror -> mirror.connectors().anyMatch(connector::equals))
            .toList();
    Optional<String> failure = connector.failure();
    if (failure.isPresent()) {
      boolean shown =
          own.stream()
              .anyMatch(
                  each ->
                      each.state() == MirroredTable.State.FAILED && each.failure().equals(failure));
      return failure
          .filter(unused -> !shown)
          .map(why -> wording.reword(why, faultsOf(connector).orElse(List.of())));
    } else if (own.stream().anyMatch(MirroredTable::isHeld)) {
      return Optional.empty();
    }
    Optional<List<Fault>> faults = faultsOf(connector);
    if (faults.isEmpty()) {
      return connector
          .heldTablesTrace()
          .map("Its ledger cannot be read, and Connect last showed this. "::concat);
    }
    return faults
        .filter(all -> own.isEmpty() && connector.isSource() && !all.isEmpty())
        .map(all -> all.stream().map(wording::message).collect(joining("\n")));
  }

  private void guarded(DeployedConnector connector, Consumer<DeployedConnector> reading) {
    try {
      reading.accept(connector);
    } catch (ConnectRestException | KafkaException | IllegalArgumentException odd) {
      problems.add(
          "Cannot make out the tables of %s: %s".formatted(connector.name(), odd.getMessage()));
    }
  }

  private void readSource(DeployedConnector connector) {
    SourceConnectorTables source =
        new SourceConnectorTables(connector, connect.offsets(connector.name()));
    sources.add(source);
    storedFaults.put(connector.name(), source.faults());
    byTopic.putAll(source.tables());
  }

  private void readSink(DeployedConnector sink) {
    ConnectorConfig config = sink.config();
    Predicate<String> reads =
        SecretReferences.isReference(config.get("topics") + config.get("topics.regex"))
            ? Set.copyOf(connect.topics(sink.name()))::contains
            : config.subscription();
    Map<String, MirroredTable> tables = new LinkedHashMap<>(byTopic);
    tables.keySet().removeIf(reads.negate());
    subscribed.addAll(tables.keySet());
    Map<String, LedgerSummary> entries = new LinkedHashMap<>();
    RuntimeException failure = null;
    try {
      List<TableId> names = new ArrayList<>();
      tables.values().forEach(table -> names.add(table.table()));
      sources.forEach(source -> names.addAll(source.wildcards()));
      ledgers.read(config, names).stream()
          .filter(entry -> reads.test(entry.topic()))
          .forEach(entry -> entries.put(entry.topic(), entry));
      storedFaults.put(
          sink.name(), entries.values().stream().flatMap(each -> each.fault().stream()).toList());
    } catch (UserException | KafkaException unreadable) {
      failure = unreadable;
    }
    int first = mirrors.size();
    Set<String> recorded = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    recorded.addAll(entries.keySet());
    for (MirroredTable table : tables.values()) {
      LedgerSummary entry = entries.remove(table.topic());
      // A name that was typed in another letter case than the table's gives way to the ledger's.
      if (entry != null || table.offset() != null || !recorded.contains(table.topic())) {
        mirrors.add(table.toward(sink, entry, failure));
      }
    }
    entries.values().forEach(entry -> addUnforeseen(entry, sink));
    if (failure != null) {
      addForeignTopics(sink, reads, failure);
    }
    List<MirroredTable> own = mirrors.subList(first, mirrors.size());
    List<Fault> ofAll = MirrorFaults.ofWholeSink(sink, own);
    own.replaceAll(mirror -> mirror.withSinkFaults(ofAll));
  }

  /** One that no offset has yet or any more, or one of another producer's. */
  private void addUnforeseen(LedgerSummary entry, DeployedConnector sink) {
    Optional<SourceConnectorTables> source = producer(entry.topic());
    // A sink goes on holding the events of a table that its source has since given up.
    if (source.isEmpty()
        || source.get().chooses(entry.source())
        || entry.status().is(LedgerStatus.BLOCKED)) {
      mirrors.add(
          new MirroredTable(
              entry.source(),
              entry.topic(),
              source.map(SourceConnectorTables::connector).orElse(null),
              sink,
              null,
              source.map(each -> each.faultsOf(entry.source())).orElse(List.of()),
              entry,
              List.of(),
              null,
              source.filter(each -> each.hasLost(entry)).isPresent()));
    }
  }

  private void addForeignTopics(
      DeployedConnector sink, Predicate<String> reads, RuntimeException failure) {
    for (String topic : connect.topics(sink.name())) {
      if (reads.test(topic) && producer(topic).isEmpty()) {
        String[] parts = topic.split("\\.", -1);
        TableId table =
            new TableId(parts.length > 1 ? parts[parts.length - 2] : "", parts[parts.length - 1]);
        mirrors.add(
            new MirroredTable(
                table, topic, null, sink, null, List.of(), null, List.of(), failure, false));
      }
    }
  }

  private Optional<SourceConnectorTables> producer(String topic) {
    return sources.stream()
        .filter(source -> topic.startsWith(source.prefix() + "."))
        .max(Comparator.comparingInt(source -> source.prefix().length()));
  }

  /** With trouble first. */
  public List<MirroredTable> all() {
    List<MirroredTable> all = new ArrayList<>(mirrors);
    byTopic.values().stream().filter(each -> !subscribed.contains(each.topic())).forEach(all::add);
    all.sort(
        Comparator.comparing((MirroredTable mirror) -> mirror.table().toString())
            .thenComparing(MirroredTable::topic));
    // A state can change with the clock, so each is worked out once.
    Map<MirroredTable.State, List<MirroredTable>> byTrouble =
        all.stream()
            .collect(
                Collectors.groupingBy(MirroredTables::rank, TreeMap::new, Collectors.toList()));
    return byTrouble.values().stream().flatMap(List::stream).toList();
  }

  private static MirroredTable.State rank(MirroredTable mirror) {
    MirroredTable.State state = mirror.state();
    return state.isTrouble() ? state : MirroredTable.State.CURRENT;
  }
}
