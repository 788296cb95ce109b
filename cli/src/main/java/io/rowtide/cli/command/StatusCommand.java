package io.rowtide.cli.command;

import io.rowtide.cli.Durations;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.run.StreamSelection;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.Waiter;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.status.AgeLimit;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.sink.ledger.ChangeCounts;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Exits 0 only if every table is known to be current. */
@Command(
    name = "status",
    description =
        "Shows each table's state, freshness and counts. It exits 0 only if every table is known to be current, and else says why.")
public final class StatusCommand extends ClusterCommand {
  private static final Duration SETTLING = Duration.ofSeconds(3);
  private static final int MOST_NAMED = 5;
  private static final List<String> HEADER =
      List.of(
          "TABLE", "MIRROR", "MODE", "STATE", "CURRENT AS OF", "INSERTED", "UPDATED", "DELETED");

  /** The settings that decide what the mirrors hold. */
  private static final Pattern OF_CONTENTS =
      Pattern.compile(
          "tables(\\.exclude)?|transforms.*|(table\\..+\\.)?(columns\\.exclude|where|query)");

  private record TableStatus(
      String table,
      String mirror,
      String mode,
      String state,
      @Nullable String currentAsOf,
      ChangeCounts counts,
      @Nullable String reason) {}

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Option(
      names = "--max-age",
      paramLabel = "TIME",
      description =
          "How old a mirror may be, such as 90s or 2h. By default, 5 minutes more than its schedule allows.")
  private Optional<String> maxAge = Optional.empty();

  @Mixin private StreamsOption streams = new StreamsOption();

  @Override
  int run(AppliedReplication applied) {
    AgeLimit limit = limit();
    List<MirroredTable> all = settled(applied, limit);
    streams.selection().requireAmong(all.stream().map(MirroredTable::table).toList());
    List<TableStatus> statuses = chosen(all).map(mirror -> status(mirror, limit)).toList();
    List<String> notes = new ArrayList<>(groupByReason(statuses));
    if (streams.selection().isAll()) {
      notes.addAll(connectorProblems(applied.file(), applied.connectors(), all));
    }
    if (json) {
      terminal()
          .printJson(
              new TreeMap<>(
                  Map.of("current", notes.isEmpty(), "tables", statuses, "problems", notes)));
    } else {
      List<List<String>> rows = new ArrayList<>(List.of(HEADER));
      statuses.forEach(status -> rows.add(cells(status)));
      terminal().printTable(rows);
      notes.forEach(note -> out().printf("%n%s%n", note));
      if (notes.isEmpty()) {
        out().printf("%nEvery table is current to within %s.%n", limit.words());
      }
    }
    return notes.isEmpty() ? OK : NOT_EQUAL;
  }

  private AgeLimit limit() {
    if (maxAge.isEmpty()) {
      return AgeLimit.USUAL;
    }
    return new AgeLimit(
        Durations.parse(maxAge.get())
            .orElseThrow(
                () -> new UserException("Write --max-age as a time such as 90s, 10m or 1h30m.")),
        false);
  }

  /** A healthy sink is behind for a moment after each change, and keeps others out of a file. */
  private List<MirroredTable> settled(AppliedReplication applied, AgeLimit limit) {
    List<MirroredTable> latest = new ArrayList<>();
    Waiter.until(
        SETTLING,
        Duration.ofMillis(500),
        () -> {
          latest.clear();
          latest.addAll(applied.mirrors());
          return chosen(latest)
              .filter(mirror -> mirror.state().compareTo(MirroredTable.State.PAUSED) > 0)
              .allMatch(mirror -> limit.whyNotCurrent(mirror, Instant.now()).isEmpty());
        });
    return latest;
  }

  private Stream<MirroredTable> chosen(List<MirroredTable> mirrors) {
    StreamSelection selection = streams.selection();
    return mirrors.stream().filter(mirror -> selection.test(mirror.table()));
  }

  /** Each reason once, after the tables that have it. */
  private static List<String> groupByReason(List<TableStatus> statuses) {
    Map<String, List<String>> tables = new LinkedHashMap<>();
    for (TableStatus status : statuses) {
      if (status.reason() != null) {
        tables.computeIfAbsent(status.reason(), unused -> new ArrayList<>()).add(status.table());
      }
    }
    List<String> notes = new ArrayList<>();
    tables.forEach((reason, names) -> notes.add(abridged(names) + ": " + reason));
    return notes;
  }

  private static String abridged(List<String> names) {
    int more = names.size() - MOST_NAMED;
    return more > 0
        ? String.join(", ", names.subList(0, MOST_NAMED)) + " and %,d more".formatted(more)
        : String.join(", ", names);
  }

  /** A connector that is missing, or has no offset yet, may stand for tables that no line shows. */
  private static List<String> connectorProblems(
      ReplicationFile file, List<DeployedConnector> connectors, List<MirroredTable> mirrors) {
    List<String> notes = new ArrayList<>();
    for (ConnectorConfig config : file.configs()) {
      Optional<ConnectorConfig> applied = DeployedConnector.configOf(config.name(), connectors);
      if (applied.isEmpty()) {
        notes.add("The cluster lacks the connector %s. Run apply.".formatted(config.name()));
      } else if (!mirrorsAlike(config, applied.get())) {
        notes.add(
            "The file gives %s other tables, columns or transforms than it has. Run apply."
                .formatted(config.name()));
      }
    }
    for (DeployedConnector connector : connectors) {
      if (mirrors.stream().flatMap(MirroredTable::connectors).noneMatch(connector::equals)) {
        notes.add(
            connector.name() + ": " + connector.failure().orElse("It has reported no table yet."));
      } else {
        connector
            .failure()
            .filter(
                why -> mirrors.stream().noneMatch(each -> each.reason().equals(Optional.of(why))))
            .ifPresent(why -> notes.add(connector.name() + ": " + why));
      }
    }
    return notes;
  }

  /** A secret is left out, since either may hold a reference to it. */
  private static boolean mirrorsAlike(ConnectorConfig written, ConnectorConfig applied) {
    return Stream.concat(written.settings().keySet().stream(), applied.settings().keySet().stream())
        .filter(OF_CONTENTS.asMatchPredicate())
        .allMatch(
            key ->
                SecretReferences.isReference(written.get(key))
                    || written.get(key).equals(applied.get(key)));
  }

  private static TableStatus status(MirroredTable mirror, AgeLimit limit) {
    return new TableStatus(
        mirror.table().toString(),
        mirror.ledger() == null ? "" : mirror.ledger().mirror().toString(),
        mirror.strategy(),
        mirror.state().word(),
        mirror
            .currentAsOf()
            .map(time -> time.truncatedTo(ChronoUnit.SECONDS).toString())
            .orElse(null),
        mirror.counts(),
        limit.whyNotCurrent(mirror, Instant.now()).orElse(null));
  }

  private static List<String> cells(TableStatus status) {
    return List.of(
        status.table(),
        status.mirror(),
        status.mode(),
        status.state(),
        Objects.requireNonNullElse(status.currentAsOf(), ""),
        "%,d".formatted(status.counts().inserted()),
        "%,d".formatted(status.counts().updated()),
        "%,d".formatted(status.counts().deleted()));
  }
}
