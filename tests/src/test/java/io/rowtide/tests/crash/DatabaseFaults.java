package io.rowtide.tests.crash;

import io.rowtide.cli.server.LocalServer;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;

/**
 * Failovers, and changes that hold a table. They take turns by a site's lock, since a failover that
 * loses commits could bring back the cause of a hold.
 */
final class DatabaseFaults {
  private final Stage stage;
  private final Cluster cluster;
  private final Oracle oracle;

  DatabaseFaults(Stage stage, Oracle oracle) {
    this.stage = stage;
    this.oracle = oracle;
    cluster = stage.cluster;
  }

  void failOver(Fault fault, Site site) {
    List<Capture> captures = stage.capturesOf(site);
    LocalServer server = site.engine().server();
    synchronized (site) {
      synchronized (server) {
        stage.log.inject(fault, site);
        captures.forEach(oracle::allowSnapshot);
        // A binlog's positions are one server's, so a snapshot stands in for what was unread.
        if (fault == Fault.LOSSY_SOURCE_FAILOVER || site.kind() != Site.Kind.POSTGRES) {
          captures.forEach(oracle::allowLostVersions);
        } else {
          captures.stream()
              .filter(capture -> capture.method == Capture.Method.LOG)
              .forEach(oracle::allowLostVersionsIfAfresh);
        }
        if (fault == Fault.LOSSY_SOURCE_FAILOVER) {
          Failover.losing(server, () -> awaitMirroredWrite(captures.get(0)));
        } else if (fault == Fault.LOSSY_TARGET_FAILOVER) {
          Sink sink = stage.sinks.stream().filter(each -> each.site.equals(site)).findFirst().get();
          Failover.losing(server, () -> awaitGrowth("a commit of " + sink, sink::commits));
        } else {
          Failover.whole(server);
        }
      }
    }
  }

  /** Renames an excluded column, which must hold the table until it has its name again. */
  void holdAtSource(Capture capture, Random random) {
    synchronized (capture.site) {
      stage.log.inject(Fault.HOLD_AT_SOURCE, capture.shifting);
      Patience.insist("expose a column", () -> capture.rename(Capture.SECRET, Capture.EXPOSED));
      cluster.await(
          capture.shifting + " to be held", () -> cluster.holds(capture.name, capture.shifting));
      awaitMirroredWrite(capture);
      Patience.linger(random, 2000);
      Patience.insist("hide a column", () -> capture.rename(Capture.EXPOSED, Capture.SECRET));
    }
  }

  /** Gives a copy a constraint that refuses a capture's later writes, and then drops it. */
  void holdAtSink(Sink sink, Capture capture, Random random) {
    String alter = "ALTER TABLE " + sink.mirror(capture, capture.shifting);
    String drop = alter + " DROP CONSTRAINT IF EXISTS refuses";
    synchronized (sink.site) {
      stage.log.inject(Fault.HOLD_AT_SINK, capture.shifting + " in " + sink);
      Patience.insist(
          "add a constraint",
          () ->
              sink.database.execute(
                  drop,
                  "%s ADD CONSTRAINT refuses CHECK (NOT (%s) OR stamp < %d)"
                      .formatted(alter, sink.isOf(capture), capture.stamp())));
      cluster.await(capture.shifting + " to be held", () -> sink.holds(capture, capture.shifting));
      awaitMirroredWrite(sink, capture);
      Patience.linger(random, 2000);
      Patience.insist("drop a constraint", () -> sink.database.execute(drop));
    }
  }

  private void awaitMirroredWrite(Capture capture) {
    awaitMirroredWrite(
        stage.sinks.stream().filter(sink -> sink.captures.contains(capture)).findFirst().get(),
        capture);
  }

  /** Waits until the steady table's copy has a write that is made after this call. */
  private void awaitMirroredWrite(Sink sink, Capture capture) {
    long now = capture.stamp();
    String newest =
        "SELECT max(stamp) FROM %s WHERE %s"
            .formatted(sink.mirror(capture, capture.steady), sink.isOf(capture));
    cluster.await(
        capture.steady + " to go on",
        () -> Patience.answer("read " + sink, () -> sink.database.number(newest)) > now);
  }

  private void awaitGrowth(String what, LongSupplier count) {
    long before = count.getAsLong();
    cluster.await(what, () -> count.getAsLong() > before);
    Patience.linger(Duration.ofSeconds(2));
  }
}
