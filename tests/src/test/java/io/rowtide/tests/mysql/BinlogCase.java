package io.rowtide.tests.mysql;

import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Session;
import io.rowtide.tests.fixture.SourceCase;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A pipeline from MySQL or MariaDB into PostgreSQL. */
abstract class BinlogCase extends SourceCase {

  final Flavor flavor;

  BinlogCase(Flavor flavor, Engine server) {
    super(server);
    this.flavor = flavor;
  }

  /**
   * Waits until the stored offset has the server's latest transaction, and no snapshot under way.
   */
  @Override
  protected void awaitSettled() {
    String latest = source.value(flavor.pick("SELECT @@gtid_executed", "SELECT @@gtid_binlog_pos"));
    pipeline.await(
        "an offset past " + latest,
        () -> {
          String offset = capture.offsets().toString();
          Matcher gtids = Pattern.compile("origin=\\S*/(\\S+), ").matcher(offset);
          return gtids.find() && covers(gtids.group(1), latest) && !offset.contains(" reading");
        });
  }

  private boolean covers(String stored, String latest) {
    return flavor == Flavor.MYSQL
        ? source.number("SELECT GTID_SUBSET(?, ?)", latest, stored) == 1
        : sequence(stored) >= sequence(latest);
  }

  private static long sequence(String gtid) {
    return Long.parseLong(gtid.substring(gtid.lastIndexOf('-') + 1));
  }

  /** Runs statements in a session of their own, so that its settings end with them. */
  void inSession(String... statements) {
    try (Session session = source.open()) {
      session.execute(statements);
    }
  }

  /** Makes the connector log in as a new user, and returns its account. */
  String loginAsNewUser(String options) {
    String user = pipeline.prefix() + "_user";
    source.execute("CREATE USER %s IDENTIFIED BY 'user-secret' %s".formatted(user, options));
    capture.set("connection.user", user).set("connection.password", "user-secret");
    return user;
  }

  /** Repeats a write that cannot be carried until Connect shows that, and returns the trace. */
  String recur(String... statements) {
    capture.expectHeldTables();
    pipeline.await(
        "the fault to recur",
        () -> {
          inSession(statements);
          return capture.failure().isPresent();
        });
    return capture.awaitHeldTables();
  }

  /** What a stop's message ends in: a snapshot makes the mirror whole. */
  void recoverBySnapshot(String... tables) {
    capture.set("snapshot.version", 2).start();
    pipeline.awaitMirrored(tables);
  }
}
