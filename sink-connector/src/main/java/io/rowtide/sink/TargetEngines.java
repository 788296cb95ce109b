package io.rowtide.sink;

import io.rowtide.core.jdbc.Login;
import io.rowtide.sink.store.jdbc.dialect.TargetEngine;
import io.rowtide.sink.store.jdbc.engine.duckdb.DuckDbTargetEngine;
import io.rowtide.sink.store.jdbc.engine.mysql.MySqlTargetEngine;
import io.rowtide.sink.store.jdbc.engine.postgres.PostgresTargetEngine;
import io.rowtide.sink.store.jdbc.engine.sqlserver.SqlServerTargetEngine;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.kafka.connect.errors.ConnectException;

/** The SQL targets, by the start of their JDBC URLs. A new one is registered by a line here. */
final class TargetEngines {
  private static final Map<String, Function<Login, TargetEngine>> BY_SCHEME =
      Map.ofEntries(
          Map.entry(PostgresTargetEngine.SCHEME, PostgresTargetEngine::new),
          Map.entry(MySqlTargetEngine.SCHEME, MySqlTargetEngine::new),
          Map.entry(MySqlTargetEngine.MARIADB_SCHEME, MySqlTargetEngine::new),
          Map.entry(SqlServerTargetEngine.SCHEME, SqlServerTargetEngine::new),
          Map.entry(DuckDbTargetEngine.SCHEME, DuckDbTargetEngine::new));

  private TargetEngines() {}

  static Optional<TargetEngine> find(Login login) {
    return BY_SCHEME.entrySet().stream()
        .filter(engine -> login.url().startsWith(engine.getKey()))
        .findAny()
        .map(engine -> engine.getValue().apply(login));
  }

  static TargetEngine of(Login login) {
    return find(login).orElseThrow(() -> new ConnectException("Begin the URL with " + schemes()));
  }

  static boolean hasScheme(String url) {
    return BY_SCHEME.keySet().stream()
        .anyMatch(scheme -> url.startsWith(scheme) && !url.equals(scheme));
  }

  static String schemes() {
    return String.join(" or ", new TreeSet<>(BY_SCHEME.keySet()));
  }
}
