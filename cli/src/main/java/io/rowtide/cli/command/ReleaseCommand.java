package io.rowtide.cli.command;

import static java.util.stream.Collectors.joining;

import io.rowtide.cli.replication.ReachableSources;
import io.rowtide.cli.replication.RemovedShards;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.run.StreamSelection;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.status.LedgerAccess;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.ledger.LedgerStatus;
import io.rowtide.sink.ledger.LedgerSummary;
import io.rowtide.source.SourceInspector;
import io.rowtide.source.inspect.InspectedTable;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Lets orphaned mirrors go. It needs the two databases, and no cluster. */
@Command(
    name = "release",
    description =
        "Lets go of the mirrors whose tables were dropped or renamed in the source. They keep their rows.")
public final class ReleaseCommand extends FileCommand {
  private record Orphan(ConnectorPair pair, LedgerSummary entry) {}

  @Mixin private StreamsOption streams = new StreamsOption();
  @Mixin private ConfirmationOption confirmation = new ConfirmationOption();

  @Mixin private PipelineOptions options = new PipelineOptions();
  @Mixin private RemovedRowsOption removedRows = new RemovedRowsOption();

  @Override
  int run(ReplicationFile file) {
    List<Orphan> orphans = new ArrayList<>();
    StreamSelection selection = streams.selection().within(file);
    RemovedShards removed = selection.isAll() ? RemovedShards.of(file) : RemovedShards.NONE;
    if (!removed.isEmpty()) {
      requireUnread(removed, options.locate(terminal(), path, file));
      removed.release(removedRows.deletes(terminal(), removed), out());
    }
    ReachableSources reached = ReachableSources.of(file, selection::hasSource);
    reached.unreachable().values().forEach(out()::println);
    int code = reached.unreachable().isEmpty() ? OK : NOT_EQUAL;
    reached.file().resolvedPairs().forEach(pair -> orphans.addAll(orphansOf(pair)));
    orphans.removeIf(orphan -> !selection.test(orphan.entry().topic(), orphan.entry().source()));
    if (orphans.isEmpty() && !streams.selection().isAll()) {
      throw new UserException(
          "--streams matches no orphaned mirror. Name its table in the source.");
    } else if (orphans.isEmpty()) {
      out().println("No mirror is orphaned.");
      return code;
    }
    String mirrors = orphans.stream().map(each -> each.entry().place()).collect(joining(", "));
    confirmation.require(
        terminal(), "Rowtide will no longer watch or show %s. The rows stay.".formatted(mirrors));
    for (Orphan orphan : orphans) {
      LedgerAccess.release(orphan.pair().sink(), orphan.entry());
      out().printf("Released %s.%n", orphan.entry().place());
    }
    return code;
  }

  /** A sink that still reads a shard's topic would write some of its rows again. */
  private static void requireUnread(RemovedShards removed, FilePipeline pipeline) {
    if (pipeline.cluster().isEmpty()) {
      pipeline.requireState("source's removal");
    } else if (pipeline.applied().connectors().stream()
        .anyMatch(each -> each.isSink() && removed.isReadBy(each.config()))) {
      throw new UserException(
          "The sink still reads %s, which the file no longer has. Run apply, or start the run again."
              .formatted(removed.names()));
    }
  }

  /**
   * A table that the source refuses is not listed either, so then only the ledger's word counts.
   */
  private List<Orphan> orphansOf(ConnectorPair pair) {
    try (SourceInspector source = pair.inspectSource();
        SinkInspector target = new SinkInspector(pair.sink().settings())) {
      for (LedgerSummary entry : pair.stopWatchingUnchosen(target)) {
        out()
            .printf(
                "The file no longer has %s, so %s is no longer watched.%n",
                entry.source(), entry.place());
      }
      Problems problems = new Problems();
      List<TableId> present = source.tables(problems).stream().map(InspectedTable::id).toList();
      return pair.ledger(target, present).stream()
          .filter(
              entry ->
                  entry.status().is(LedgerStatus.ORPHANED)
                      || (problems.isEmpty() && pair.hasLost(entry, present)))
          .map(entry -> new Orphan(pair, entry))
          .toList();
    }
  }
}
