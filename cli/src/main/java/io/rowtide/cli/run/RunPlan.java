package io.rowtide.cli.run;

import static java.util.stream.Collectors.joining;

import io.rowtide.cli.replication.FileSources;
import io.rowtide.cli.replication.ReachableSources;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.wording.FileWording;
import io.rowtide.cli.worker.RunStateFolder;
import io.rowtide.cluster.Parallel;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.SourceRequest;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.preview.LocalValidation;
import io.rowtide.cluster.preview.SelfMirroringCheck;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Fault;
import io.rowtide.sink.SinkInspector;
import io.rowtide.source.SourceInspector;
import io.rowtide.source.capture.emit.Topics;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.common.KafkaException;

/** Works out the connectors of one run, from the file's and from what earlier runs have left. */
final class RunPlan {
  /**
   * A table as it is found at the start. It is unmirrored if its mirror or ledger entry is missing.
   */
  record Table(
      TableId id,
      TableId mirror,
      String quotedMirror,
      String topic,
      ConnectorConfig source,
      boolean unmirrored) {}

  private final ReplicationFile whole;
  private final Map<String, String> unreachable;

  /** Why each source that has answered cannot be run, by its name. */
  private final Map<String, String> refused = new LinkedHashMap<>();

  private final LocalRun.Options options;
  private final List<Table> tables = new ArrayList<>();

  /** The faults of tables that their sources are to hold from the start. */
  private final Map<String, List<Fault>> held = new HashMap<>();

  /** With only the sources that are chosen, answer, and are not refused. */
  private ReplicationFile file;

  /**
   * Refuses what a worker would, before one is started. Of several sources, one that is refused is
   * passed over, unless it is the last.
   */
  RunPlan(FileWording wording, LocalRun.Options options) {
    whole = wording.file();
    ReachableSources reached =
        ReachableSources.of(whole, options.streams().within(whole)::hasSource);
    file = reached.file();
    unreachable = reached.unreachable();
    this.options = options;
    SelfMirroringCheck.refuse(file.resolvedPairs());
    Map<String, Set<TableId>> found = checkSources(wording.checking());
    for (ConnectorPair pair : file.pairs()) {
      addTables(pair, Objects.requireNonNull(found.get(pair.source().name())));
    }
    // A source that is passed over may have a table that no other has.
    if (refused.isEmpty()) {
      options.streams().requireAmong(tables.stream().map(Table::id).toList());
    }
  }

  /** Returns the tables of each source connector, by its name. */
  private Map<String, Set<TableId>> checkSources(FileWording wording) {
    List<String> ofSinks =
        file.configs().stream()
            .filter(ConnectorConfig::isSink)
            .map(sink -> LocalValidation.of(whole.secrets().resolveAll(sink)))
            .flatMap(validation -> validation.problems(wording).stream())
            .toList();
    if (whole.sources().areNamed()) {
      UserException.throwIfAny(ofSinks);
    }
    boolean hasRunBefore = RunStateFolder.exists(options.state());
    List<String> names = file.sources().names();
    List<CheckedSource> checked =
        Parallel.map(
            names,
            name ->
                CheckedSource.of(
                    whole.skipping(other -> !other.equals(name)), hasRunBefore, wording, ofSinks));
    Map<String, Set<TableId>> found = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      checked.get(i).refusal().ifPresent(cause -> refuse(name, cause));
      found.putAll(checked.get(i).tables());
      held.putAll(checked.get(i).held());
    }
    return found;
  }

  private void refuse(String name, String cause) {
    refused.put(
        name,
        "Cannot run the source %s: %s"
            .formatted(name, cause.replaceAll("(?m)^" + name + ": ", "")));
    Set<String> skipped = file.sources().skipped();
    file = whole.skipping(other -> other.equals(name) || skipped.contains(other));
    tables.removeIf(table -> FileSources.nameOf(table.source()).equals(name));
    if (file.sources().names().isEmpty()) {
      UserException.throwIfAny(List.copyOf(passedOver().values()));
    }
  }

  private void addTables(ConnectorPair written, Set<TableId> found) {
    ConnectorPair pair = written.map(whole.secrets()::resolveAll);
    try (SinkInspector sink = new SinkInspector(pair.sink().settings())) {
      pair.stopWatchingUnchosen(sink);
      for (TableId table : found) {
        String topic = Topics.of(written.source().get(ConnectorConfig.PREFIX), table);
        TableId mirror = sink.mirrorOf(table, topic);
        boolean unmirrored = !sink.exists(mirror) || sink.lastSeq(mirror, table, topic) == 0;
        tables.add(
            new Table(table, mirror, sink.quote(mirror), topic, written.source(), unmirrored));
      }
    }
  }

  List<Table> chosen() {
    return tables.stream().filter(this::isChosen).toList();
  }

  /** Why each source that does not answer, or is refused, is passed over, by its name. */
  Map<String, String> passedOver() {
    Map<String, String> causes = new LinkedHashMap<>(unreachable);
    causes.putAll(refused);
    return causes;
  }

  /** The names of the sources that this run will not start. */
  Set<String> refused() {
    return refused.keySet();
  }

  private boolean isChosen(Table table) {
    return options.streams().test(table.topic(), table.id());
  }

  /**
   * Each source connector's clock now. A run has caught up once it has all that was committed by
   * then. One of several sources that has dropped out since it was checked is refused.
   */
  Map<String, Long> markStart() {
    Map<String, Long> bySource = new HashMap<>();
    Map<String, Long> byConnector = new HashMap<>();
    for (ConnectorPair pair : file.pairs()) {
      String name = FileSources.nameOf(pair.source());
      try {
        byConnector.put(
            pair.source().name(), bySource.computeIfAbsent(name, unused -> clockOf(pair)));
      } catch (KafkaException failure) {
        if (name.isEmpty()) {
          throw failure;
        }
        refuse(name, UserException.describe(failure));
      }
    }
    return byConnector;
  }

  private long clockOf(ConnectorPair pair) {
    try (SourceInspector source = pair.map(file::resolve).inspectSource()) {
      return source.clockMicros();
    }
  }

  /**
   * A table that was not chosen stays in its source if it has been there, or it would need a new
   * snapshot. Its changes then wait in the state folder, or it is not polled.
   */
  List<ConnectorConfig> configs(List<DeployedConnector> present, Set<String> capturedTopics) {
    Set<TableId> kept = new HashSet<>();
    Set<TableId> leftOut = new HashSet<>();
    for (Table table : tables) {
      boolean stays = isChosen(table) || capturedTopics.contains(table.topic());
      (stays ? kept : leftOut).add(table.id());
    }
    // Another source's table of that name may stay.
    leftOut.removeAll(kept);
    List<ConnectorConfig> configs = new ArrayList<>();
    Map<ConnectorConfig, List<Table>> bySink = new LinkedHashMap<>();
    for (ConnectorPair pair :
        options.streams().hasEveryTable() ? file.pairs() : file.pairsFor(kept, leftOut)) {
      List<Table> own =
          tables.stream()
              .filter(table -> table.source().name().equals(pair.source().name()))
              .filter(table -> kept.contains(table.id()))
              .toList();
      List<Table> chosen = own.stream().filter(this::isChosen).toList();
      if (!chosen.isEmpty()) {
        configs.add(
            source(SourceRequest.carryOver(pair.source(), present), own, chosen, capturedTopics));
        bySink.computeIfAbsent(pair.sink(), unused -> new ArrayList<>()).addAll(chosen);
      }
    }
    bySink.forEach(
        (sink, chosen) -> {
          String topics =
              chosen.stream().map(table -> Pattern.quote(table.topic())).collect(joining("|"));
          configs.add(options.streams().isAll() ? sink : sink.with("topics.regex", topics));
        });
    return configs;
  }

  /**
   * The connectors of the sources that do not answer, which a run that goes on starts all the same,
   * unless it would have to check their masks.
   */
  List<ConnectorConfig> lateConfigs(List<DeployedConnector> present) {
    return options.once() || !options.streams().isAll() || whole.hasSharedHidingRules()
        ? List.of()
        : whole.skipping(name -> !unreachable.containsKey(name)).pairs().stream()
            .map(pair -> SourceRequest.carryOver(pair.source(), present))
            .toList();
  }

  private ConnectorConfig source(
      ConnectorConfig written, List<Table> own, List<Table> chosen, Set<String> capturedTopics) {
    ConnectorConfig source = CheckedSource.holding(written, held);
    List<TableId> ids = chosen.stream().map(Table::id).toList();
    // An idle table would send nothing by which the sink could notice that its mirror is gone.
    List<TableId> again =
        chosen.stream()
            .filter(
                table ->
                    options.resnapshot()
                        || (options.mendsLosses()
                            && table.unmirrored()
                            && capturedTopics.contains(table.topic())))
            .map(Table::id)
            .toList();
    if (options.resnapshot() && options.streams().hasEveryTable()) {
      // Only a snapshot of the whole source lets it start afresh from a log that it has lost.
      source = SourceRequest.SNAPSHOT.addTo(source, List.of());
    } else if (!again.isEmpty()) {
      source = SourceRequest.SNAPSHOT.addTo(source, again);
    }
    if (!source.isPolled()) {
      // Tables whose changes can be missed are then read at the start, and not an hour later.
      return options.once() ? SourceRequest.RUN.addTo(source, List.of()) : source;
    }
    for (Table other : own) {
      if (!ids.contains(other.id())) {
        source =
            source.with("schedule", other.id(), "manual").with("poll.interval.ms", other.id(), "");
      }
    }
    List<TableId> readWhole =
        ids.stream().filter(table -> !needsOnlyAPoll(written, table)).toList();
    return options.once() && !readWhole.isEmpty()
        ? SourceRequest.RUN.addTo(source, readWhole)
        : source;
  }

  /** Only a whole reading finds deleted rows, and only a request overrides a schedule. */
  private static boolean needsOnlyAPoll(ConnectorConfig source, TableId table) {
    return source.get("mode", table).equals("incremental")
        && source.get("deletes", table).equalsIgnoreCase("ignore")
        && source.get("schedule", table).isEmpty()
        && source.get("poll.interval.ms", table).isEmpty();
  }
}
