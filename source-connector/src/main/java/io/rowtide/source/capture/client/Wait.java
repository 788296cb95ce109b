package io.rowtide.source.capture.client;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Something that capture waits for in a database that is up.
 *
 * @param table null if it is no one table's wait
 * @param cause a full sentence that says what waits, and for what
 * @param remedies those that end nobody's transaction
 * @param transactions the engine's ids of those that are waited for, if they are known
 */
public record Wait(
    Subject subject,
    @Nullable TableId table,
    String cause,
    List<Remedy> remedies,
    Set<String> transactions) {

  /** What is waited for, which tells an engine where to look for the sessions at fault. */
  public enum Subject {
    /** The sessions that have locked the table, or are writing to it. */
    TABLE,
    /** Every transaction that has written anything. */
    WRITERS,
    /** Commits that are in the log, and that queries do not see until a replica has them. */
    COMMITS
  }

  public static Wait forTable(TableId table) {
    return new Wait(
        Subject.TABLE,
        table,
        "Reading %s waits for a lock on it, or for a transaction that has written to it."
            .formatted(table),
        List.of(),
        Set.of());
  }

  public static Wait forWriters(String cause) {
    return new Wait(Subject.WRITERS, null, cause, List.of(), Set.of());
  }

  public static Wait forCommits(Set<String> transactions) {
    return new Wait(
        Subject.COMMITS,
        null,
        "Capture waits for commits that are in the log, but that no query sees until a synchronous replica has confirmed them.",
        List.of(Remedy.of(RemedyStep.manual("bring the synchronous replica back"))),
        transactions);
  }

  public TableId requireTable() {
    return Objects.requireNonNull(table, "the wait is no one table's");
  }
}
