package io.rowtide.cli.command;

import io.rowtide.cli.cluster.Cluster;
import io.rowtide.cli.cluster.Connector;
import io.rowtide.cli.cluster.Mirror;
import io.rowtide.cli.replication.Replication;
import io.rowtide.sink.ledger.Counts;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Exits 1 if a table is in trouble. */
@Command(
    name = "status",
    description =
        "Shows each table's state, freshness and counts. It exits 1 if any is in trouble.")
public final class StatusCommand extends ClusterCommand {
  private record Line(
      String table,
      String mirror,
      String mode,
      String state,
      @Nullable String currentAsOf,
      Counts counts,
      @Nullable String reason) {}

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  int run(Replication file, Cluster cluster, List<Connector> connectors, Terminal terminal) {
    List<Mirror> mirrors = cluster.mirrors(connectors, file);
    List<Line> lines = mirrors.stream().map(StatusCommand::line).toList();
    Set<String> notes = new LinkedHashSet<>();
    mirrors.forEach(mirror -> mirror.reason().ifPresent(notes::add));
    connectors.forEach(connector -> connector.failure().ifPresent(notes::add));
    boolean trouble = !notes.isEmpty();
    mirrors.stream()
        .map(Mirror::ledgerProblem)
        .filter(Objects::nonNull)
        .map("The ledger was not read. "::concat)
        .forEach(notes::add);
    if (json) {
      terminal.printJson(new TreeMap<>(Map.of("tables", lines, "problems", notes)));
    } else {
      List<List<String>> rows = new ArrayList<>();
      rows.add(
          List.of(
              "TABLE",
              "MIRROR",
              "MODE",
              "STATE",
              "CURRENT AS OF",
              "INSERTED",
              "UPDATED",
              "DELETED"));
      lines.forEach(line -> rows.add(cells(line)));
      terminal.printTable(rows);
      notes.forEach(note -> terminal.out().printf("%n%s%n", note));
    }
    return trouble ? NOT_EQUAL : OK;
  }

  private static Line line(Mirror mirror) {
    return new Line(
        mirror.table().toString(),
        mirror.ledger() == null ? "" : mirror.ledger().mirror().toString(),
        mirror.strategy(),
        mirror.state().word(),
        mirror
            .currentAsOf()
            .map(time -> time.truncatedTo(ChronoUnit.SECONDS).toString())
            .orElse(null),
        mirror.counts(),
        mirror.reason().orElse(null));
  }

  private static List<String> cells(Line line) {
    return List.of(
        line.table(),
        line.mirror(),
        line.mode(),
        line.state(),
        Objects.requireNonNullElse(line.currentAsOf(), ""),
        "%,d".formatted(line.counts().inserted()),
        "%,d".formatted(line.counts().updated()),
        "%,d".formatted(line.counts().deleted()));
  }
}
