package io.rowtide.sink;

import io.rowtide.core.jdbc.Login;
import io.rowtide.sink.store.jdbc.dialect.Engine;
import io.rowtide.sink.store.jdbc.engine.duckdb.DuckDbTargetEngine;
import io.rowtide.sink.store.jdbc.engine.mysql.MySqlTargetEngine;
import io.rowtide.sink.store.jdbc.engine.postgres.PostgresTargetEngine;
import io.rowtide.sink.store.jdbc.engine.sqlserver.SqlServerTargetEngine;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;

/** The targets, by the start of their JDBC URLs. */
final class Engines {
  private static final Map<String, Function<Login, Engine>> BY_SCHEME =
      Map.of(
          PostgresTargetEngine.SCHEME,
          PostgresTargetEngine::new,
          MySqlTargetEngine.SCHEME,
          MySqlTargetEngine::new,
          MySqlTargetEngine.MARIADB_SCHEME,
          MySqlTargetEngine::new,
          SqlServerTargetEngine.SCHEME,
          SqlServerTargetEngine::new,
          DuckDbTargetEngine.SCHEME,
          DuckDbTargetEngine::new);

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
