package io.rowtide.cli.command;

import io.rowtide.cli.Durations;
import io.rowtide.cli.replication.FileSources;
import io.rowtide.cli.status.ConnectorNotes;
import io.rowtide.cli.status.SlotReport;
import io.rowtide.cli.status.StatusRows;
import io.rowtide.cli.status.TableStatus;
import io.rowtide.cli.wording.FileWording;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.Waiter;
import io.rowtide.cluster.admin.HeldStatusRefresher;
import io.rowtide.cluster.status.AgeLimit;
import io.rowtide.cluster.status.CommitWait;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.status.MirroredTables;
import io.rowtide.cluster.status.StateExplainer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
  int run(AppliedReplication applied, FileWording wording) {
    streams.selection().within(applied.file());
    AgeLimit limit = limit();

    HeldStatusRefresher refresher = new HeldStatusRefresher(applied.cluster());
    CommitWait commits = new CommitWait();
    MirroredTables reading =
        settled(applied, limit, new StateExplainer(wording), refresher, commits);
    List<MirroredTable> all = commits.see(reading.all());
    StateExplainer explainer = StateExplainer.of(wording, all);
    streams.selection().requireAmong(all.stream().map(MirroredTable::table).toList());
    refresher.refusals().forEach(terminal().err()::println);
    List<TableStatus> statuses =
        chosen(all).map(mirror -> TableStatus.of(mirror, limit, explainer)).toList();
    List<String> notes = new ArrayList<>(TableStatus.groupByReason(statuses));
    if (streams.selection().isAll()) {
      notes.addAll(ConnectorNotes.of(wording, reading));
      notes.addAll(refresher.unrecordedFaults(Duration.ZERO));
    }
    if (!streams.selection().isAll()) {
      notes.addAll(
          ConnectorNotes.unapplied(
              applied.file(), streams.selection()::hasSource, reading.connectors()));
      for (String source : streams.selection().sources()) {
        if (all.stream().noneMatch(mirror -> FileSources.nameOf(mirror.topic()).equals(source))) {
          notes.add("The source %s has reported no table yet.".formatted(source));
        }
      }
    }
    SlotReport slots =
        SlotReport.of(
            applied.file(),
            reading.connectors().stream()
                .filter(each -> streams.selection().hasSource(FileSources.nameOf(each.config())))
                .toList());
    if (json) {
      terminal()
          .printJson(
              new TreeMap<>(
                  Map.of(
                      "current",
                      notes.isEmpty(),
                      "tables",
                      statuses,
                      "problems",
                      notes,
                      "slots",
                      slots.slots())));
    } else {
      print(statuses, slots, notes, limit, wording);
    }
    return notes.isEmpty() ? OK : NOT_EQUAL;
  }

  private void print(
      List<TableStatus> statuses,
      SlotReport slots,
      List<String> notes,
      AgeLimit limit,
      FileWording wording) {
    terminal().printTable(StatusRows.of(statuses));
    Stream.of(TableStatus.snapshotLines(statuses), slots.lines())
        .filter(lines -> !lines.isEmpty())
        .forEach(lines -> out().printf("%n%s%n", String.join(System.lineSeparator(), lines)));
    statuses.stream()
        .flatMap(status -> Stream.ofNullable(status.warning()))
        .forEach(warning -> out().printf("%nWarning: %s%n", warning));
    notes.forEach(note -> out().printf("%n%s%n", note));
    List<String> held =
        statuses.stream().filter(TableStatus::held).map(TableStatus::label).toList();
    if (notes.isEmpty()) {
      out().printf("%nEvery table is current to within %s.%n", limit.words());
    } else if (!held.isEmpty()) {
      out()
          .printf(
              "%n%s %s held until the cause is gone. To carry out a remedy, run %s%n",
              TableStatus.abridged(held),
              held.size() == 1 ? "is" : "are",
              wording.command("resolve", null));
    }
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

  /**
   * A healthy sink is behind for a moment after each change, and keeps others out of a file. A
   * lake's is behind until its next commit.
   */
  private MirroredTables settled(
      AppliedReplication applied,
      AgeLimit limit,
      StateExplainer explainer,
      HeldStatusRefresher refresher,
      CommitWait commits) {
    Predicate<MirroredTable> isUnsettled =
        mirror ->
            refresher.isInDoubt()
                || (mirror.state().compareTo(MirroredTable.State.PAUSED) > 0
                    && !limit.whyNotCurrent(mirror, Instant.now(), explainer).isEmpty());
    Deque<MirroredTables> readings = new ArrayDeque<>();
    Supplier<Stream<MirroredTable>> unsettled =
        () -> chosen(commits.see(readings.getFirst().all())).filter(isUnsettled);
    BooleanSupplier readAgain =
        () -> {
          readings.clear();
          readings.add(AppliedReplication.of(applied.file(), applied.cluster()).read());
          return !refresher.refresh(readings.getFirst());
        };
    Waiter.until(
        SETTLING,
        Duration.ofMillis(500),
        () ->
            readAgain.getAsBoolean()
                && !refresher.isInDoubt()
                && unsettled.get().findAny().isEmpty());
    BooleanSupplier awaitsCommit =
        () -> unsettled.get().anyMatch(mirror -> commits.mayHelp(mirror, Instant.now()));
    if (awaitsCommit.getAsBoolean()) {
      if (!json) {
        terminal().err().println("Waiting for the sink's next commit.");
      }
      Waiter.until(
          CommitWait.LONGEST_INTERVAL.plus(CommitWait.WRITING),
          Duration.ofSeconds(2),
          () -> readAgain.getAsBoolean() && !awaitsCommit.getAsBoolean());
    }
    return readings.getFirst();
  }

  private Stream<MirroredTable> chosen(List<MirroredTable> mirrors) {
    return mirrors.stream().filter(streams.selection());
  }
}
