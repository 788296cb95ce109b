package io.rowtide.cli.command;

import io.rowtide.cli.replication.FileSources;
import io.rowtide.cli.replication.ReachableSources;
import io.rowtide.cli.replication.ReplicationFile;
import io.rowtide.cli.run.StreamSelection;
import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.rest.ConnectRestException;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.cluster.status.StateExplainer;
import io.rowtide.cluster.verify.DifferenceJudge;
import io.rowtide.cluster.verify.MirrorVerifier;
import io.rowtide.cluster.verify.VerificationResult;
import io.rowtide.cluster.verify.VerificationResult.Verdict;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.store.Shard;
import io.rowtide.source.capture.emit.Topics;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.KafkaException;

/** Compares a file's mirrors with their sources. Of several sources, none holds up another. */
final class FileVerification {
  /** One table's comparison. Its shard is empty if its mirror is its own. */
  record Compared(String topic, String shard, VerificationResult result) {
    Verdict verdict() {
      return result.verdict();
    }
  }

  private final FilePipeline pipeline;
  private final ReplicationFile file;
  private final Duration wait;
  private final PrintWriter out;
  private final Map<String, Compared> byTopic = new LinkedHashMap<>();
  private final Map<String, String> uncompared;

  FileVerification(
      FilePipeline pipeline, ReachableSources reached, Duration wait, PrintWriter out) {
    this.pipeline = pipeline;
    this.wait = wait;
    this.out = out;
    file = reached.file();
    uncompared = new LinkedHashMap<>(reached.unreachable());
  }

  /** The latest comparison of each table. */
  List<Compared> tables() {
    return List.copyOf(byTopic.values());
  }

  /** Why each source that has not answered, or has dropped out, was not compared, by its name. */
  Map<String, String> uncompared() {
    return uncompared;
  }

  /** Compares some tables, perhaps again. */
  void compare(StreamSelection selection) {
    Instant began = Instant.now();
    Map<String, Compared> found = new LinkedHashMap<>();
    for (ConnectorPair pair : file.resolvedPairs()) {
      if (!uncompared.containsKey(FileSources.nameOf(pair.source()))) {
        compare(pair, selection).forEach(table -> found.put(table.topic(), table));
      }
    }
    if (byTopic.isEmpty() && found.isEmpty()) {
      UserException.throwIfAny(List.copyOf(uncompared.values()));
    }
    DifferenceJudge judge =
        new DifferenceJudge(began, Instant.now(), new StateExplainer(pipeline.wording()));
    for (MirroredTable mirror : mirrors()) {
      found.computeIfPresent(
          mirror.topic(),
          (topic, table) ->
              new Compared(
                  topic,
                  table.shard(),
                  judge.judge(table.result(), mirror, () -> statusOf(topic))));
    }
    byTopic.putAll(found);
  }

  private List<Compared> compare(ConnectorPair pair, StreamSelection selection) {
    String prefix = pair.source().get(ConnectorConfig.PREFIX);
    String source = FileSources.nameOf(pair.source());
    try {
      return MirrorVerifier.verify(
              // Between runs, there is no commit to wait for.
              pipeline.isBetweenRuns() ? pair.map(ConnectorConfig::committingAtOnce) : pair,
              table -> selection.test(Topics.of(prefix, table), table),
              wait,
              pipeline.wording())
          .stream()
          .map(result -> compared(pair, Topics.of(prefix, result.table()), result))
          .toList();
    } catch (UserException | KafkaException failure) {
      if (source.isEmpty()) {
        throw failure;
      }
      // If it is the target that has gone, this ends the command.
      new SinkInspector(pair.sink().settings()).close();
      uncompared.put(
          source, "Cannot verify the source %s. %s".formatted(source, failure.getMessage()));
      return List.of();
    }
  }

  private static Compared compared(ConnectorPair pair, String topic, VerificationResult result) {
    Settings sink =
        new Settings(
            List.of(SinkSettings.SHARD_COLUMN, SinkSettings.SHARD_VALUE), pair.sink().settings());
    return new Compared(
        topic, Shard.of(sink, result.table(), topic).map(Shard::value).orElse(""), result);
  }

  private Optional<MirroredTable> statusOf(String topic) {
    return mirrors().stream().filter(mirror -> mirror.topic().equals(topic)).findAny();
  }

  /** The comparison itself needs no cluster, so one that is down does not undo it. */
  private List<MirroredTable> mirrors() {
    try {
      return pipeline.cluster().isPresent() ? pipeline.applied().mirrors() : List.of();
    } catch (UserException | ConnectRestException | UncheckedIOException unknown) {
      out.println("Cannot tell whether changes are waiting. " + unknown.getMessage());
      return List.of();
    }
  }
}
