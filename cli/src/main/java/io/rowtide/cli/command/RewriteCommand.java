package io.rowtide.cli.command;

import io.rowtide.cli.RowtideCommand;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.rewrite.MirrorRewriter;
import io.rowtide.cli.rewrite.MirrorRewriter.Request;
import io.rowtide.cli.run.LocalRun;
import io.rowtide.cli.run.RunStateFolder;
import io.rowtide.cli.run.TableSelection;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretReferences;
import io.rowtide.cluster.config.SecretResolver;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** Brings mirrors' older rows into line with masks and other transforms that have changed. */
@Command(
    name = "rewrite",
    description =
        "Puts every row of a mirror through the present transforms, old versions and deleted rows included. Run it after adding a mask or an exclusion, or changing a sink's transforms.")
public final class RewriteCommand implements Callable<Integer> {
  @ParentCommand private @Nullable RowtideCommand parent;
  @Mixin private ConnectOptions connect = new ConnectOptions();
  @Mixin private StreamsOption streams = new StreamsOption();
  @Mixin private ConfirmationOption consent = new ConfirmationOption();

  @Parameters(paramLabel = "FILE", arity = "0..1", description = "The replication file.")
  private Optional<Path> path = Optional.empty();

  @Option(
      names = "--sink",
      paramLabel = "NAME",
      description = "A sink connector that no file made, in place of FILE.")
  private Optional<String> sink = Optional.empty();

  @Option(
      names = "--erase",
      description = "Set old values to NULL if their mask's secret is not known here.")
  private boolean erase;

  @Option(
      names = "--keep-versions",
      description = "Leave old rows as they are under a new transform that is not Rowtide's.")
  private boolean keepVersions;

  @Option(names = "--state", paramLabel = "FOLDER", description = RunCommand.STATE)
  private Optional<Path> state = Optional.empty();

  @Override
  public Integer call() {
    Terminal terminal = Objects.requireNonNull(parent).terminal();
    if (path.isPresent() == sink.isPresent()) {
      throw new UserException("Name either a replication file, or a sink connector with --sink.");
    }
    consent.require(
        terminal,
        "Where transforms have changed, this reads tables again, masks the older values of hidden columns for good, and drops excluded columns. It stops the sink for part of that, and leaves it running.");
    return path.isPresent() ? rewrite(path.get(), terminal) : rewrite(sink.orElseThrow(), terminal);
  }

  private int rewrite(String name, Terminal terminal) {
    ConnectCluster cluster = connect.require(terminal);
    if (cluster.connectors(name::equals).stream().noneMatch(each -> each.config().isSink())) {
      throw new UserException("The cluster has no Rowtide sink named %s.".formatted(name));
    }
    Set<String> sources =
        cluster.connectors(any -> true).stream()
            .filter(each -> !each.config().isSink())
            .map(DeployedConnector::name)
            .collect(Collectors.toSet());
    rewrite(
        cluster,
        new SecretReferences(terminal.environment()),
        each -> each.equals(name) || sources.contains(each),
        List.of(),
        terminal);
    return FileCommand.OK;
  }

  private int rewrite(Path named, Terminal terminal) {
    ReplicationFile file = ReplicationFile.read(named, terminal.environment());
    List<ConnectorConfig> written =
        file.pairs().stream().flatMap(pair -> pair.both().stream()).toList();
    Optional<ConnectCluster> cluster = connect.find(terminal).filter(unused -> state.isEmpty());
    if (cluster.isPresent()) {
      ClusterCommand.connectorsOf(file, cluster.get());
      rewrite(cluster.get(), file, file::owns, written, terminal);
      return FileCommand.OK;
    }
    Path folder = FileCommand.stateOf(named, file, state);
    if (!RunStateFolder.exists(folder)) {
      throw new UserException(
          "A rewrite goes through the pipeline. Name the cluster with --connect, or the folder of run with --state.");
    }
    LocalRun run =
        new LocalRun(
            file, new LocalRun.Options(folder, streams.choice(), true, false), terminal.out());
    return run.run(local -> rewrite(local, file, file::owns, written, terminal))
        ? FileCommand.OK
        : FileCommand.NOT_EQUAL;
  }

  private void rewrite(
      ConnectCluster cluster,
      SecretResolver logins,
      Predicate<String> connectors,
      List<ConnectorConfig> written,
      Terminal terminal) {
    TableSelection choice = streams.choice();
    if (!choice.isAll()) {
      choice.requireAmong(
          cluster.mirrors(cluster.connectors(connectors), logins).stream()
              .map(MirroredTable::table)
              .toList());
    }
    new MirrorRewriter(
            cluster,
            logins,
            new Request(connectors, choice, written, erase, keepVersions),
            terminal.out())
        .run();
  }
}
