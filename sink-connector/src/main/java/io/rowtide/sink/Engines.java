package io.rowtide.sink;

import io.rowtide.core.jdbc.Login;
import io.rowtide.sink.store.jdbc.dialect.Engine;
import io.rowtide.sink.store.jdbc.engine.duckdb.DuckDbEngine;
import io.rowtide.sink.store.jdbc.engine.mysql.MySqlEngine;
import io.rowtide.sink.store.jdbc.engine.postgres.PostgresEngine;
import io.rowtide.sink.store.jdbc.engine.sqlserver.SqlServerEngine;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;

/** The targets, by the start of their JDBC URLs. */
final class Engines {
  private static final Map<String, Function<Login, Engine>> BY_SCHEME =
      Map.of(
          PostgresEngine.SCHEME,
          PostgresEngine::new,
          MySqlEngine.SCHEME,
          MySqlEngine::new,
          MySqlEngine.MARIADB_SCHEME,
          MySqlEngine::new,
          SqlServerEngine.SCHEME,
          SqlServerEngine::new,
          DuckDbEngine.SCHEME,
          DuckDbEngine::new);

  private Engines() {}

  static Optional<Engine> find(Login login) {
    return BY_SCHEME.entrySet().stream()
        .filter(engine -> login.url().startsWith(engine.getKey()))
        .findAny()
        .map(engine -> engine.getValue().apply(login));
  }

  static String schemes() {
    return String.join(" or ", new TreeSet<>(BY_SCHEME.keySet()));
  }
}
