package io.rowtide.tests.benchmark.stack;

import io.rowtide.cli.server.Workspace;
import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Session;
import java.util.List;
import java.util.Map;

/** All that the benchmark knows about the engine that it captures from. */
public interface Source {
  /** The engines, as the command line names them. */
  enum Kind {
    POSTGRES("PostgreSQL", new PostgresSource()),
    MYSQL("MySQL", new MySqlSource());

    private final String title;

    @SuppressWarnings("ImmutableEnumChecker")
    private final Source source;

    Kind(String title, Source source) {
      this.title = title;
      this.source = source;
    }

    public String title() {
      return title;
    }

    public Source source() {
      return source;
    }
  }

  /** Starts a fresh server, with durability on. */
  Engine start(Workspace workspace, Map<String, String> postgresSettings);

  /** The type of a moment with microseconds. */
  String momentType();

  /** The type of a text of 100 kB. */
  String longTextType();

  /** The time of the call, not of the transaction's start. */
  String now();

  /** A number as a function takes a place in a text. */
  String integer(String number);

  /** 32 hexadecimal digits that depend on a number. */
  String digest(String number);

  /** A query of {@code values} for each {@code n} from {@code first} to {@code last}. */
  String series(String values, long first, long last);

  /** Runs writes that only prepare a measurement, without waiting for the disk at each commit. */
  void hurried(Session session, Runnable writes);

  /** Does now the upkeep that a bulk write would otherwise cause while the clock runs. */
  void settle(Database database, List<String> tables);

  /** The connector class, and the settings that only this engine's connector needs. */
  Map<String, String> debeziumSettings(Pipeline pipeline);
}
