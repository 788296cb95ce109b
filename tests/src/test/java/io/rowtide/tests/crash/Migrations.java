package io.rowtide.tests.crash;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Changes to a capture's shifting table, each of which {@code drift.policy=evolve} must follow. */
final class Migrations {
  static final int DICE = 12;
  static final int FIRST_LABEL_LENGTH = 8;

  private final Capture capture;

  /** The added columns that the source still has. */
  private final List<String> added = new ArrayList<>();

  private int labelLength = FIRST_LABEL_LENGTH;

  Migrations(Capture capture) {
    this.capture = capture;
  }

  /** Makes the change that a throw of the dice calls for, if any. */
  void run(int dice, boolean beforeFailover, FaultLog log) {
    if (dice == 0 || dice == 1 || (added.isEmpty() && (dice == 6 || dice == 7))) {
      String column = "added_" + capture.stamp();
      alter(log, "adds a column", "ADD " + column + (dice == 0 ? " int DEFAULT 7" : " int"));
      added.add(column);
    } else if (dice == 2 || dice == 3) {
      log.migrate(capture.shifting, "truncates");
      Patience.insist("truncate", capture::truncateAndFill);
    } else if (dice == 4) {
      alter(log, "widens a column", retype("label", "varchar(" + ++labelLength + ")"));
      set("label", "repeat('x', " + labelLength + ")");
    } else if (dice == 5) {
      alter(log, "widens the key", retype("id", "bigint"));
    } else if (dice == 6 && provesRenames()) {
      String old = added.remove(0);
      String column = "added_" + capture.stamp();
      set(old, "11");
      alter(log, "renames a column", "RENAME COLUMN " + old + " TO " + column);
      added.add(column);
      if (beforeFailover) {
        // A failover can take the proof with it, and the table would rightly be held.
        set(column, "11");
        Instant now = Instant.now();
        Patience.until("the rename to be sent", () -> capture.isSettledSince(now));
      }
    } else if (dice == 6 || dice == 7) {
      alter(log, "drops a column", "DROP COLUMN " + added.remove(0));
    }
  }

  /** MySQL's catalog has no ids for columns, so only its binlog tells of a rename. */
  private boolean provesRenames() {
    return capture.site.kind() == Site.Kind.POSTGRES || capture.method == Capture.Method.LOG;
  }

  private String retype(String column, String type) {
    return (capture.site.kind() == Site.Kind.POSTGRES ? "ALTER %s TYPE %s" : "MODIFY %s %s")
        .formatted(column, type);
  }

  private void alter(FaultLog log, String kind, String clause) {
    log.migrate(capture.shifting, kind);
    Patience.insist(
        clause, () -> capture.database.execute("ALTER TABLE " + capture.shifting + " " + clause));
  }

  private void set(String column, String value) {
    String assignment = ", " + column + " = " + value;
    Patience.insist(
        "fill " + column,
        () ->
            capture.database.execute(
                Statements.update(capture, capture.shifting, assignment, 0, 40)));
  }
}
