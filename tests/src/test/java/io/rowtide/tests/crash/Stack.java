package io.rowtide.tests.crash;

import io.rowtide.cli.server.KafkaBroker;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.IcebergEngine;
import io.rowtide.tests.fixture.Lake;
import io.rowtide.tests.fixture.S3Server;
import io.rowtide.tests.fixture.Servers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The servers that outlast a cluster of workers. */
final class Stack implements AutoCloseable {
  enum Scope {
    POSTGRES,
    EVERY_ENGINE,
    /** From PostgreSQL to lakes on S3. The one target's server has their catalogs. */
    ICEBERG
  }

  final KafkaBroker broker = Servers.privateBroker();
  final List<Site> sources = new ArrayList<>();
  final List<Site> targets = new ArrayList<>();

  /** Stands before S3; null unless the targets are lakes. */
  final Proxy store;

  Stack(Scope scope) {
    store = scope == Scope.ICEBERG ? new Proxy(S3Server.shared().port()) : null;
    boolean everyEngine = scope == Scope.EVERY_ENGINE;
    try {
      for (Site.Kind kind :
          everyEngine ? List.of(Site.Kind.values()) : List.of(Site.Kind.POSTGRES)) {
        sources.add(Site.start(kind, "source"));
      }
      targets.add(Site.start(Site.Kind.POSTGRES, "target"));
      if (everyEngine) {
        targets.add(Site.start(Site.Kind.MARIADB, "target"));
      }
    } catch (RuntimeException missing) {
      close();
      throw missing;
    }
  }

  boolean hasLakes() {
    return store != null;
  }

  /** A database at a target's site; or a lake of that format, whose catalog is there. */
  Database newTarget(Site site, String name, int format) {
    return new Database(
        hasLakes()
            ? new IcebergEngine(
                Lake.Storage.S3, format, IcebergEngine.Remedies.BY_SPARK, site.engine())
            : site.engine(),
        name);
  }

  /** The settings with which a sink reaches such a target through the proxies. */
  Map<String, String> sinkConfig(Site site, Database target) {
    Map<String, String> config = new HashMap<>(target.engine().sinkConfig(target));
    config.replaceAll((key, value) -> site.proxy().leadThrough(value));
    if (hasLakes()) {
      config.replaceAll((key, value) -> store.leadThrough(value));
      config.put("commit.interval.ms", "1000");
      // Snapshots then expire, and their files are deleted, amid the faults.
      config.put("snapshot.retention.ms", "30000");
    }
    return config;
  }

  List<Site> sites() {
    return Stream.concat(sources.stream(), targets.stream()).toList();
  }

  @Override
  public void close() {
    sites().forEach(Site::close);
    Optional.ofNullable(store).ifPresent(Proxy::close);
    broker.close();
  }
}
