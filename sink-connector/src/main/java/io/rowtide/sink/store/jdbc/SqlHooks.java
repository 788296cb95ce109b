package io.rowtide.sink.store.jdbc;

import static io.rowtide.sink.settings.SinkSettings.AFTER_MERGE;
import static io.rowtide.sink.settings.SinkSettings.AFTER_SNAPSHOT;
import static io.rowtide.sink.settings.SinkSettings.BEFORE_MERGE;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.settings.SqlHook;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the user's SQL for one mirror, in the transaction of the batch that it surrounds. */
final class SqlHooks {
  private record Script(String key, SqlHook hook) {}

  private final TargetSession session;
  private final TableId mirror;
  private final Script beforeMerge;
  private final Script afterMerge;
  private final Script afterSnapshot;

  SqlHooks(TargetSession session, TableId mirror, TableId source, Settings settings) {
    this.session = session;
    this.mirror = mirror;
    beforeMerge = script(BEFORE_MERGE, source, settings);
    afterMerge = script(AFTER_MERGE, source, settings);
    afterSnapshot = script(AFTER_SNAPSHOT, source, settings);
  }

  /** Why the target cannot run a hook within a transaction, if it cannot. */
  static Optional<String> refusal(String key, SqlHook hook, TargetSession session) {
    return hook.firstWords().stream().anyMatch(session.sql()::mayCommit)
        ? Optional.of(
            "%s has a statement that would commit the sink's transaction on this target. Begin each with INSERT, UPDATE, DELETE, REPLACE, SELECT, WITH, CALL, DO or SET."
                .formatted(key))
        : Optional.empty();
  }

  boolean exist() {
    return Stream.of(beforeMerge, afterMerge, afterSnapshot)
        .anyMatch(script -> !script.hook().statements().isEmpty());
  }

  void beforeMerge() throws SQLException {
    run(beforeMerge);
  }

  void afterMerge(boolean endsSnapshot) throws SQLException {
    run(afterMerge);
    if (endsSnapshot) {
      run(afterSnapshot);
    }
  }

  /** A hook's failure is never a record's fault. */
  private void run(Script script) throws SQLException {
    if (script.hook().statements().isEmpty()) {
      return;
    }
    Optional<String> refusal = refusal(script.key(), script.hook(), session);
    if (refusal.isPresent()) {
      throw new TableBlockedException(FaultKind.UNUSABLE_MIRROR, null, refusal.get());
    }
    SqlStatements sql = session.sql();
    List<String> statements = script.hook().fill(sql.quote(mirror), sql.literal(mirror.name()));
    for (int i = 0; i < statements.size(); i++) {
      try {
        session.dialect().runHook(session.connection(), statements.get(i));
      } catch (SQLException failure) {
        if (session.database().isTransient(failure)) {
          throw failure;
        }
        throw new TableBlockedException(
            FaultKind.UNUSABLE_MIRROR,
            null,
            "Statement %s of %s failed for the mirror %s: %s Its batch was rolled back."
                .formatted(i + 1, script.key(), mirror, session.database().describe(failure)),
            Remedy.of(RemedyStep.manual("give the target what the statement needs")),
            Remedy.of(RemedyStep.manual("correct the statement")));
      }
    }
  }

  private static Script script(Setting<SqlHook> setting, TableId source, Settings settings) {
    return new Script(settings.keyOf(setting, source), settings.get(setting, source));
  }
}
