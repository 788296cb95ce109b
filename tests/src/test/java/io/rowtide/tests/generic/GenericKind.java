package io.rowtide.tests.generic;

import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.tests.fixture.DuckDbEngine;
import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.Servers;
import java.util.List;

/** The databases over which the generic engine is tested. */
@SuppressWarnings("ImmutableEnumChecker") // An engine holds no state of its own.
enum GenericKind {
  SQLITE(new DriverEngine.Sqlite()),
  DUCKDB(new DuckDbEngine(Servers.inbox())),
  H2(new DriverEngine.H2()),
  FIREBIRD(new DriverEngine.Firebird());

  private static ConnectWorker withDrivers;

  final Engine engine;

  GenericKind(Engine engine) {
    this.engine = engine;
  }

  /** Those that need a server, and a driver added to the worker, are left to a long run. */
  static List<GenericKind> tested() {
    return Matrix.of(List.of(values()), GenericKind::isShipped);
  }

  boolean isShipped() {
    return this == SQLITE || this == DUCKDB;
  }

  ConnectWorker worker() {
    if (!isShipped() && withDrivers == null) {
      withDrivers =
          Servers.privateWorker(
              options -> options.withDrivers("org.h2.Driver", "org.firebirdsql.jdbc.FBDriver"));
    }
    return isShipped() ? Servers.worker() : withDrivers;
  }
}
