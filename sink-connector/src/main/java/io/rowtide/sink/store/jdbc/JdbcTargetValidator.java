package io.rowtide.sink.store.jdbc;

import static io.rowtide.sink.settings.SinkSettings.HOOKS;
import static io.rowtide.sink.settings.SinkSettings.TARGET_TABLE;

import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.settings.SqlHook;
import io.rowtide.sink.settings.TargetName;
import io.rowtide.sink.store.jdbc.dialect.TargetEngine;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import io.rowtide.sink.store.jdbc.ledger.LedgerTables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds what a SQL database lacks for a sink: a connection, settings and privileges. */
public final class JdbcTargetValidator {
  private JdbcTargetValidator() {}

  public static void check(TargetEngine engine, Settings settings, Problems problems) {
    try (TargetSession session = TargetSession.open(engine)) {
      session.dialect().serverProblems().forEach(lack -> problems.add(Login.URL, lack));
      checkTarget(session, TARGET_TABLE.key(), settings.get(TARGET_TABLE), problems);
      for (Setting<SqlHook> hook : HOOKS) {
        SqlHooks.refusal(hook.key(), settings.get(hook), session)
            .ifPresent(why -> problems.add(hook, why));
      }
      for (var override : settings.overriddenTables().entrySet()) {
        String[] parts = override.getValue().split("\\.", 2);
        TableId table = new TableId(parts[0], parts[1]);
        if (settings.keyOf(TARGET_TABLE, table).equals(override.getKey())) {
          checkTarget(session, override.getKey(), settings.get(TARGET_TABLE, table), problems);
        }
        for (Setting<SqlHook> hook : HOOKS) {
          String key = settings.keyOf(hook, table);
          SqlHooks.refusal(key, settings.get(hook, table), session)
              .ifPresent(why -> problems.add(key, why));
        }
      }
    } catch (SQLException failure) {
      if (engine.isInUse(failure)) {
        // The task will wait for its turn.
        return;
      }
      problems.add(
          Login.keyAtFault(failure),
          "Cannot use the target: %s Check %s, %s and %s."
              .formatted(
                  engine.database().describe(failure),
                  Login.URL.key(),
                  Login.USER.key(),
                  Login.PASSWORD.key()));
    }
  }

  private static void checkTarget(
      TargetSession session, String key, TargetName name, Problems problems) throws SQLException {
    if (!name.hasFixedSchema()) {
      return;
    }
    Optional<String> schema = session.dialect().schemaOf(name.schema());
    if (schema.isEmpty()) {
      problems.add(key, TargetName.NO_SCHEMA);
      return;
    }
    LedgerTables ledger = new LedgerTables(schema.get());
    List<String> lacking = new ArrayList<>(session.dialect().missingPrivileges(schema.get()));
    for (TableId table : ledger.all()) {
      lacking.addAll(session.dialect().privileges().missingOnLedger(table));
    }
    lacking.forEach(lack -> problems.add(Login.USER, lack));
    if (lacking.isEmpty() && session.exists(ledger.entries())) {
      try {
        ledger.check(session);
      } catch (TableBlockedException unusable) {
        problems.add(Login.URL, String.valueOf(unusable.getMessage()));
      }
    }
  }
}
