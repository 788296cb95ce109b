package io.rowtide.console.mirror;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.admin.ConnectCluster;
import io.rowtide.cluster.config.ConnectorConfig;
import io.rowtide.cluster.config.SecretResolver;
import io.rowtide.cluster.rewrite.MirrorRewriter;
import io.rowtide.cluster.status.DeployedConnector;
import io.rowtide.cluster.status.MirroredTable;
import io.rowtide.console.change.SettingLabels;
import io.rowtide.core.rule.TransformType;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites mirrors one after another on a thread of its own. The ledger has a rewrite's progress,
 * so one that a restart of the console ends is offered again, and goes on.
 */
final class BackgroundRewriter implements AutoCloseable {
  /**
   * What the user has chosen.
   *
   * @param secret that of the masks, if only a worker can look it up; else empty
   */
  record Options(String secret, boolean erase, boolean keepVersions) {
    @Override
    public String toString() {
      return "Options of a rewrite";
    }
  }

  /**
   * How far one has come.
   *
   * @param endedMs zero while it is under way
   */
  record Rewrite(long beganMs, long endedMs, String said, @Nullable String problem) {}

  private record Job(long beganMs, long endedMs, StringWriter said, @Nullable String problem) {}

  /** The page then has the mirror's state to go by. */
  private static final long SHOWN_MS = 120_000;

  private final ConnectCluster cluster;
  private final SecretResolver connections;
  private final Map<String, Job> jobs = new ConcurrentHashMap<>();
  private final ExecutorService thread = Executors.newSingleThreadExecutor();

  BackgroundRewriter(ConnectCluster cluster, SecretResolver connections) {
    this.cluster = cluster;
    this.connections = connections;
  }

  synchronized void start(String id, MirroredTable mirror, Options options) {
    Job last = jobs.get(id);
    if (last == null || last.endedMs() != 0) {
      Job job = new Job(System.currentTimeMillis(), 0, new StringWriter(), null);
      jobs.put(id, job);
      thread.execute(
          () -> {
            String problem = run(mirror, options, new PrintWriter(job.said()));
            jobs.put(id, new Job(job.beganMs(), System.currentTimeMillis(), job.said(), problem));
          });
    }
  }

  /** Null if there is none to show. One that has failed stays while its mirror is in trouble. */
  @Nullable Rewrite rewrite(String id, MirroredTable mirror) {
    Job job = jobs.get(id);
    if (job == null) {
      return null;
    }
    boolean isOld = job.endedMs() != 0 && System.currentTimeMillis() - job.endedMs() > SHOWN_MS;
    if (isOld && (job.problem() == null || !mirror.state().isTrouble())) {
      jobs.remove(id, job);
      return null;
    }
    return new Rewrite(job.beganMs(), job.endedMs(), job.said().toString().strip(), job.problem());
  }

  private @Nullable String run(MirroredTable mirror, Options options, PrintWriter out) {
    List<String> names = mirror.connectors().map(DeployedConnector::name).toList();
    MirrorRewriter.Request request =
        new MirrorRewriter.Request(
            names::contains,
            each -> each.topic().equals(mirror.topic()),
            List.of(maskingWith(options.secret())),
            options.erase(),
            options.keepVersions());
    // A config with no connection is resolved only for its masks, which the console cannot do.
    SecretResolver resolver =
        config ->
            config.settings().keySet().stream().anyMatch(ConnectorConfig::isOfConnection)
                ? connections.resolve(config)
                : config;
    try {
      new MirrorRewriter(cluster, resolver, request, new ConsoleWording(), out).run();
      return null;
    } catch (RuntimeException failure) {
      return SettingLabels.reword(UserException.describe(failure));
    }
  }

  private static ConnectorConfig maskingWith(String secret) {
    return new ConnectorConfig("typed", Map.of("transforms", "mask"))
        .with("transforms.mask.type", TransformType.MASK.className())
        .with("transforms.mask." + TransformType.SECRET, secret);
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
