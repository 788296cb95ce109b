package io.rowtide.tests.crash;

import io.rowtide.cli.server.KafkaBroker;
import io.rowtide.tests.fixture.Servers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The servers that outlast a cluster of workers. */
final class Stack implements AutoCloseable {
  final KafkaBroker broker = Servers.privateBroker();
  final List<Site> sources = new ArrayList<>();
  final List<Site> targets = new ArrayList<>();

  /** With every engine, or with PostgreSQL alone. */
  Stack(boolean everyEngine) {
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

  List<Site> sites() {
    return Stream.concat(sources.stream(), targets.stream()).toList();
  }

  @Override
  public void close() {
    sites().forEach(Site::close);
    broker.close();
  }
}
