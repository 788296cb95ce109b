package io.rowtide.sink;

import static io.rowtide.sink.settings.SinkSettings.HOOKS;
import static io.rowtide.sink.settings.SinkSettings.TARGET_TABLE;

import io.rowtide.core.change.TableId;
import io.rowtide.core.envelope.LossyConverters;
import io.rowtide.core.jdbc.Login;
import io.rowtide.core.rule.TransformConfig;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.Hooks;
import io.rowtide.sink.apply.Ownership;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.ledger.LedgerTables;
import io.rowtide.sink.settings.Hook;
import io.rowtide.sink.settings.TargetName;
import io.rowtide.sink.store.jdbc.dialect.Engine;
import io.rowtide.sink.store.jdbc.dialect.Requirements;
import io.rowtide.sink.store.jdbc.dialect.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** All that can be known to be wrong before a record arrives. */
final class Preflight {
  private Preflight() {}

  /** The problems that need no database to tell. */
  static Problems ofSettings(Settings settings) {
    Problems problems = settings.check();
    if (problems.isEmpty() && Engines.find(Login.of(settings)).isEmpty()) {
      problems.add(
          Login.URL,
          "%s names an engine that the sink cannot write to. Begin it with %s"
              .formatted(Login.URL.key(), Engines.schemes()));
    }
    LossyConverters.check(settings, problems);
    for (String converter : List.of("key.converter", "value.converter")) {
      String key = converter + ".schemas.enable";
      if (settings.connectSetting(key).equalsIgnoreCase("false")) {
        problems.add(
            key,
            "%s=false leaves records without their types. Set it to true, here and on the source."
                .formatted(key));
      }
    }
    String deadLetters = "errors.deadletterqueue.topic.name";
    if (!settings.connectSetting(deadLetters).isEmpty()
        && !TransformConfig.masksOf(settings).isEmpty()) {
      problems.add(
          deadLetters,
          "Connect writes a dead letter as it lay in the topic, with the values that this sink's Mask hides. Remove %s, or mask on the source."
              .formatted(deadLetters));
    }
    return problems;
  }

  static Problems ofSettingsAndTarget(Settings settings) {
    Problems problems = ofSettings(settings);
    if (!problems.isEmpty()) {
      return problems;
    }
    Engine engine = Engines.find(Login.of(settings)).orElseThrow();
    try (Session session = Session.open(engine)) {
      session.dialect().requirements().ofServer().forEach(lack -> problems.add(Login.URL, lack));
      checkTarget(session, TARGET_TABLE.key(), settings.get(TARGET_TABLE), problems);
      for (Setting<Hook> hook : HOOKS) {
        Hooks.refusal(hook.key(), settings.get(hook), session)
            .ifPresent(why -> problems.add(hook, why));
      }
      for (var override : settings.overriddenTables().entrySet()) {
        String[] parts = override.getValue().split("\\.", 2);
        TableId table = new TableId(parts[0], parts[1]);
        if (settings.keyOf(TARGET_TABLE, table).equals(override.getKey())) {
          checkTarget(session, override.getKey(), settings.get(TARGET_TABLE, table), problems);
        }
        for (Setting<Hook> hook : HOOKS) {
          String key = settings.keyOf(hook, table);
          Hooks.refusal(key, settings.get(hook, table), session)
              .ifPresent(why -> problems.add(key, why));
        }
      }
    } catch (SQLException failure) {
      if (engine.isInUse(failure)) {
        // The task will wait for its turn.
        return problems;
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
    return problems;
  }

  private static void checkTarget(Session session, String key, TargetName name, Problems problems)
      throws SQLException {
    if (!name.hasFixedSchema()) {
      return;
    }
    Optional<String> schema = session.dialect().schemaOf(name.schema());
    if (schema.isEmpty()) {
      problems.add(key, Ownership.NO_SCHEMA);
      return;
    }
    Requirements requirements = session.dialect().requirements();
    LedgerTables ledger = new LedgerTables(schema.get());
    List<String> lacking = new ArrayList<>(requirements.ofSchema(schema.get()));
    for (TableId table : ledger.all()) {
      lacking.addAll(requirements.ofLedger(table));
    }
    lacking.forEach(lack -> problems.add(Login.USER, lack));
    if (lacking.isEmpty() && session.exists(ledger.entries())) {
      try {
        ledger.check(session);
      } catch (Blocked unusable) {
        problems.add(Login.URL, String.valueOf(unusable.getMessage()));
      }
    }
  }
}
