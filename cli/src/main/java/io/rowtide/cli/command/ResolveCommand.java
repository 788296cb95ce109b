package io.rowtide.cli.command;

import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.run.LocalRun;
import io.rowtide.cli.run.StreamSelection;
import io.rowtide.cli.wording.CommandWording;
import io.rowtide.cli.worker.LocalWorker;
import io.rowtide.cli.worker.RunStateFolder;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.remedy.FaultReader;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.status.MirroredTables;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Exits 0 only if no chosen table is left with a fault. */
@Command(
    name = "resolve",
    description =
        "Shows why each table is held, and carries out the remedy that you confirm. It exits 0 if every table then goes on, 1 if one does not, and 2 on an error.")
public final class ResolveCommand extends Subcommand {
  @Mixin private PipelineOptions options = new PipelineOptions();
  @Mixin private StreamsOption streams = new StreamsOption();
  @Mixin private ConfirmationOption confirmation = new ConfirmationOption();
  @Mixin private FileOrSinkOption subject = new FileOrSinkOption();

  @Option(
      names = "--source",
      paramLabel = "NAME",
      description = "A source connector that no file made, in place of FILE.")
  private Optional<String> source = Optional.empty();

  @Option(
      names = "--remedy",
      paramLabel = "NUMBER",
      description =
          "Which of a fault's remedies to carry out. Without it, --yes takes only one that needs no decision.")
  private Optional<Integer> remedy = Optional.empty();

  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      description =
          "How long to wait for a table to go on (${DEFAULT-VALUE}). A snapshot that moves gets longer.")
  private int waitSeconds = 180;

  @Override
  public Integer call() {
    Optional<Path> path = subject.path();
    if (Stream.of(path, subject.sink(), source).filter(Optional::isPresent).count() != 1) {
      throw new UserException(
          "Name a replication file, or else one connector with --sink or --source.");
    }
    Resolution resolution = path.isPresent() ? resolveFile(path.get()) : resolveConnector();
    return resolution.conclude() ? OK : NOT_EQUAL;
  }

  private Resolution resolveConnector() {
    String name = subject.sink().or(() -> source).orElseThrow();
    NamedConnector named =
        subject.sink().isPresent()
            ? NamedConnector.sink(name, options.connect(), terminal())
            : NamedConnector.source(name, options.connect(), terminal());
    Resolution resolution = resolution(named.wording(), List.of());
    FaultReader reader = new FaultReader(named.cluster(), named.resolver(), named.connectors());
    choose(resolution, reader, name::equals, named.wording());
    finish(resolution, reader);
    return resolution;
  }

  private Resolution resolveFile(Path named) {
    ReplicationFile file = ReplicationFile.read(named, terminal().environment());
    streams.selection().within(file);
    FilePipeline pipeline = options.locate(terminal(), named, file);
    Resolution resolution = resolution(pipeline.wording(), file.configs());
    Function<ConnectCluster, FaultReader> readerOf =
        cluster -> new FaultReader(cluster, file, file::owns);
    if (pipeline.cluster().isPresent()) {
      FaultReader reader = readerOf.apply(pipeline.applied().cluster());
      choose(resolution, reader, file::owns, pipeline.wording());
      finish(resolution, reader);
      return resolution;
    }
    pipeline.requireState("remedy");
    // No connector and no hook runs until the user has agreed to something.
    try (RunStateFolder state = new RunStateFolder(pipeline.folder());
        LocalWorker worker = new LocalWorker(state, file)) {
      FaultReader reader = readerOf.apply(worker.cluster());
      choose(resolution, reader, file::owns, pipeline.wording());
      resolution.carryOut(reader, false);
    }
    if (resolution.needsPipeline()) {
      LocalRun run = pipeline.remedyRun(streams.selection(), out());
      run.run(cluster -> finish(resolution, readerOf.apply(cluster)));
      resolution.noteTroubled(run.troubled());
    }
    return resolution;
  }

  private Resolution resolution(CommandWording wording, List<ConnectorConfig> written) {
    return new Resolution(
        new RemedyChooser(terminal(), wording, remedy, confirmation.isGiven()), written);
  }

  private void choose(
      Resolution resolution, FaultReader reader, Predicate<String> named, CommandWording wording) {
    MirroredTables reading = reader.read();
    List<MirroredTable> own =
        reading.all().stream()
            .filter(mirror -> mirror.connectors().map(DeployedConnector::name).anyMatch(named))
            .toList();
    StreamSelection selection = streams.selection();
    selection.requireAmong(own.stream().map(MirroredTable::table).toList());
    selection.requireEachSourceIn(own);
    List<MirroredTable> chosen = own.stream().filter(selection).toList();
    resolution.choose(chosen);
    for (DeployedConnector connector : reading.connectors()) {
      List<MirroredTable> served =
          chosen.stream().filter(each -> each.connectors().anyMatch(connector::equals)).toList();
      if (served.isEmpty() && selection.isAll() && named.test(connector.name())) {
        reading
            .unshownTrouble(connector, wording)
            .ifPresent(why -> resolution.note(connector, why));
      } else if (!served.isEmpty() && served.stream().noneMatch(MirroredTable::isBlocked)) {
        // A task that a table's fault has failed is restarted after the remedy.
        connector
            .failure()
            .ifPresent(why -> resolution.note(connector, why + "\n" + wording.resume()));
      }
    }
  }

  private void finish(Resolution resolution, FaultReader reader) {
    resolution.carryOut(reader, true);
    resolution.await(reader, Duration.ofSeconds(Math.max(0, waitSeconds)));
    reader.refreshStatus().forEach(out()::println);
  }
}
