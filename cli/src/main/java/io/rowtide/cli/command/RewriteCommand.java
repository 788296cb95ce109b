package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.run.StreamSelection;
import io.rowtide.cli.status.ConnectorNotes;
import io.rowtide.cluster.PipelineWording;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretResolver;
import io.rowtide.cluster.rewrite.MirrorRewriter;
import io.rowtide.cluster.rewrite.MirrorRewriter.Request;
import io.rowtide.cluster.status.MirroredTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Brings mirrors' older rows into line with masks and other transforms that have changed. */
@Command(
    name = "rewrite",
    description =
        "Puts every row of a mirror through the present transforms, old versions and deleted rows included. Run it after adding a mask or an exclusion, or changing a sink's transforms.")
public final class RewriteCommand extends Subcommand {

  @Mixin private PipelineOptions options = new PipelineOptions();
  @Mixin private StreamsOption streams = new StreamsOption();
  @Mixin private ConfirmationOption confirmation = new ConfirmationOption();
  @Mixin private FileOrSinkOption subject = new FileOrSinkOption();

  @Option(
      names = "--erase",
      description = "Set old values to NULL if their mask's secret is not known here.")
  private boolean erase;

  @Option(
      names = "--keep-versions",
      description = "Leave old rows as they are under a new transform that is not Rowtide's.")
  private boolean keepVersions;

  @Override
  public Integer call() {
    Optional<Path> path = subject.path();

    if (path.isPresent() == subject.sink().isPresent()) {
      throw new UserException("Name either a replication file, or a sink connector with --sink.");
    }
    confirmation.require(
        terminal(),
        "Where transforms have changed, this reads tables again, masks the older values of hidden columns for good, and drops excluded columns. It stops the sink for part of that, and leaves it running.");
    return path.isPresent() ? rewrite(path.get()) : rewrite(subject.sink().orElseThrow());
  }

  private int rewrite(String name) {
    NamedConnector named = NamedConnector.sink(name, options.connect(), terminal());
    rewrite(named.cluster(), named.resolver(), named.connectors(), List.of(), named.wording());
    return OK;
  }

  private int rewrite(Path named) {
    ReplicationFile file = ReplicationFile.read(named, terminal().environment());
    streams.selection().within(file);
    List<ConnectorConfig> written = file.configs();
    FilePipeline pipeline = options.locate(terminal(), named, file);
    Consumer<ConnectCluster> rewriting =
        cluster -> rewrite(cluster, file, file::owns, written, pipeline.wording());
    if (pipeline.cluster().isPresent()) {
      AppliedReplication applied = pipeline.applied();
      // A source that has yet to be given a mask would seem to need no rewrite.
      UserException.throwIfAny(
          ConnectorNotes.unapplied(file, streams.selection()::hasSource, applied.connectors()));
      rewriting.accept(applied.cluster());
      return OK;
    }
    pipeline.requireState("rewrite");
    return pipeline.localRun(streams.selection(), true, false, out()).run(rewriting)
        ? OK
        : NOT_EQUAL;
  }

  private void rewrite(
      ConnectCluster cluster,
      SecretResolver resolver,
      Predicate<String> connectors,
      List<ConnectorConfig> written,
      PipelineWording wording) {
    StreamSelection selection = streams.selection();
    if (!selection.isAll()) {
      selection.requireAmong(
          cluster.mirrors(cluster.connectors(connectors), resolver).stream()
              .map(MirroredTable::table)
              .toList());
    }
    Request request = new Request(connectors, selection, written, erase, keepVersions);
    new MirrorRewriter(cluster, resolver, request, wording, out()).run();
  }
}
