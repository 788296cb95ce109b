package io.rowtide.source;

import io.rowtide.core.jdbc.Login;
import io.rowtide.core.mysql.MySqlDatabase;
import io.rowtide.core.postgres.PostgresDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.log.LogEngine;
import io.rowtide.source.mysql.MySqlEngine;
import io.rowtide.source.postgres.PostgresEngine;
import io.rowtide.source.settings.SourceSettings;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The engines whose logs can be read. A new one is a package and a line here. */
final class LogEngines {
  private record Entry(
      List<String> schemes, List<Setting<?>> settings, Function<Settings, LogEngine> create) {}

  private static final List<Entry> ENGINES =
      List.of(
          new Entry(List.of(PostgresDatabase.SCHEME), PostgresEngine.SETTINGS, PostgresEngine::new),
          new Entry(MySqlDatabase.SCHEMES, MySqlEngine.SETTINGS, MySqlEngine::new));

  static final List<Setting<?>> SETTINGS =
      Stream.concat(
              SourceSettings.ALL.stream(), ENGINES.stream().flatMap(e -> e.settings().stream()))
          .toList();

  private LogEngines() {}

  /** The engine for a config, unless the config has problems, which are then reported. */
  static Optional<LogEngine> of(Settings settings, Problems problems) {
    problems.addAll(SourceSettings.check(settings));
    if (!problems.isEmpty()) {
      return Optional.empty();
    }
    String url = settings.get(Login.URL);
    for (Entry engine : ENGINES) {
      if (engine.schemes().stream().anyMatch(url::startsWith)) {
        return Optional.of(engine.create().apply(settings));
      }
    }
    problems.add(
        Login.URL,
        "connection.url is for a database whose log Rowtide cannot read. It must begin with one of: %s"
            .formatted(ENGINES.stream().flatMap(engine -> engine.schemes().stream()).toList()));
    return Optional.empty();
  }
}
