package io.rowtide.tests.contract;

import io.rowtide.cli.server.ConnectWorker;
import io.rowtide.core.batch.SourceRecordFormat;
import io.rowtide.tests.fixture.LakeTarget;
import io.rowtide.tests.fixture.Matrix;
import io.rowtide.tests.fixture.MirrorTarget;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A source, a way to capture it, a format and a target. What concerns them all runs on every route.
 */
record Route(Source source, MirrorTarget target, Method method, SourceRecordFormat format) {

  /** From each kind of log to PostgreSQL, and in a long run to the lakes. */
  static final String LOGS = "io.rowtide.tests.contract.Route#logs";

  /** For tests that alter a captured table's columns. */
  static final String ALTERING = "io.rowtide.tests.contract.Route#altering";

  Route(Source source, MirrorTarget target) {
    this(source, target, Method.LOG);
  }

  /** The formats take turns. */
  Route(Source source, MirrorTarget target, Method method) {
    this(
        source,
        target,
        method,
        formatInTurn(place(source) + place((Enum<?>) target) + place(method) / 2));
  }

  private static SourceRecordFormat formatInTurn(int turn) {
    return Matrix.FORMAT.orElse(
        turn % 2 == 0 ? SourceRecordFormat.BATCH : SourceRecordFormat.EVENT);
  }

  /** From each source's log to each SQL target. */
  static List<Route> all() {
    return every().filter(route -> route.method == Method.LOG).toList();
  }

  /** Each source by each method. The SQL target goes round, unless the run is long. */
  static List<Route> methods() {
    return Matrix.of(every().toList(), Route::isTargetsTurn);
  }

  /** Adds a route into each lake, in a long run. */
  static List<Route> withLakes(List<Route> routes) {
    return Matrix.withLakes(routes, intoLakes(routes));
  }

  /** The lakes share out the sources and methods of some routes, which they meet only as events. */
  static List<Route> intoLakes(List<Route> routes) {
    List<Route> captures =
        routes.stream()
            .filter(route -> route.source != Source.SQLSERVER)
            .map(route -> new Route(route.source, Target.POSTGRES, route.method))
            .distinct()
            .toList();
    int lakes = LakeTarget.values().length;
    List<Route> added = new ArrayList<>();
    for (LakeTarget lake : LakeTarget.values()) {
      int turn = place(lake);
      Route capture =
          captures.get(
              captures.size() < lakes
                  ? turn % captures.size()
                  : turn * (captures.size() - 1) / (lakes - 1));
      added.add(new Route(capture.source, lake, capture.method, formatInTurn(turn + turn / 2)));
    }
    return added;
  }

  static List<Route> logs() {
    return withLakes(
        List.of(
            new Route(Source.POSTGRES, Target.POSTGRES), new Route(Source.MYSQL, Target.POSTGRES)));
  }

  /** Each source by each method, into PostgreSQL. */
  static List<Route> captures() {
    return every().filter(route -> route.target == Target.POSTGRES).toList();
  }

  /** SQL Server's change tables forbid a rename, and need a second instance for a new column. */
  static List<Route> altering() {
    return Matrix.of(
        captures().stream().filter(route -> !route.readsChangeTables()).toList(),
        route -> route.method != Method.FULL_REFRESH && route.isCapturesTurn());
  }

  static Stream<Route> every() {
    return Stream.of(Method.values())
        .flatMap(
            method ->
                Stream.of(Source.values())
                    .flatMap(
                        source ->
                            Stream.of(Target.values())
                                .map(target -> new Route(source, target, method))));
  }

  /**
   * Picks one target for each source and method, each about as often. A run that asks for a
   * target's server is for its sake, so that target is picked besides.
   */
  boolean isTargetsTurn() {
    List<Target> usual = Stream.of(Target.values()).filter(t -> !t.runsOnlyOnRequest()).toList();
    return (target instanceof Target sql && sql.runsOnlyOnRequest())
        || usual.get((place(source) + place(method)) % usual.size()) == target;
  }

  /** Picks one source for each method, and SQL Server besides. */
  boolean isSourcesTurn() {
    return source == Source.SQLSERVER || place(method) % Source.local().size() == place(source);
  }

  /** The same, but with each kind of log. MariaDB's is much like MySQL's. */
  boolean isCapturesTurn() {
    return method == Method.LOG ? source != Source.MARIADB : isSourcesTurn();
  }

  /** SQL Server's log comes late, keeps a table's first columns, and forbids some DDL. */
  boolean readsChangeTables() {
    return source == Source.SQLSERVER && method == Method.LOG;
  }

  /** A truncate, where the source allows one. */
  String empty(String table) {
    return (readsChangeTables() ? "DELETE FROM " : "TRUNCATE TABLE ") + table;
  }

  @SuppressWarnings("EnumOrdinal") // Any numbering will do for taking turns.
  private static int place(Enum<?> value) {
    return value.ordinal();
  }

  Pipeline pipeline() {
    return pipeline(Servers.worker());
  }

  Pipeline pipeline(ConnectWorker worker) {
    return method.configure(new Pipeline(worker, source.shared(), target.engine()).format(format));
  }

  @Override
  public String toString() {
    return source + " by " + method + " to " + target + " as " + format;
  }
}
