package io.rowtide.source.method.trigger;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.retry.Retry;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.catalog.TableRefusal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the repairs that an engine asks for, or hands their SQL to the user. */
final class TriggerInstaller {
  private static final Logger log = LoggerFactory.getLogger(TriggerInstaller.class);

  private final TriggerDialect triggers;
  private final TriggerSettings.Management management;
  private final long patienceMicros;

  /** For each repair that found its table in use, when it first did. */
  private final Map<String, Long> waitingSince = new HashMap<>();

  TriggerInstaller(TriggerDialect triggers, Settings settings) {
    this.triggers = triggers;
    management = settings.get(TriggerSettings.TRIGGERS);
    patienceMicros = settings.get(Retry.TIMEOUT).toMillis() * 1000;
  }

  boolean isRemoving() {
    return management == TriggerSettings.Management.REMOVE;
  }

  TriggerDialect.Installation inspect(Problems problems, boolean validating) throws SQLException {
    return isRemoving()
        ? new TriggerDialect.Installation(List.of(), Optional.empty(), triggers.removal())
        : triggers.inspect(problems, validating);
  }

  /**
   * The repairs that are ours to run. The problems have those that are needed and are not: all in
   * one if the shadow table is among them, and else as each table's fault.
   */
  List<TriggerRepair> ours(TriggerDialect.Installation installation, Problems problems) {
    boolean manual = management == TriggerSettings.Management.MANUAL;
    String why =
        manual
            ? "With triggers=manual, the connector runs no DDL."
            : "The connector's user may not do this itself.";
    Set<TableId> tables = tablesOf(installation);
    // A held table keeps its triggers, which this user may be able to remove and not to put back.
    boolean anyHeld = !problems.faults().isEmpty();
    List<TriggerRepair> repairs =
        installation.repairs().stream()
            .filter(repair -> repair.needed() || !anyHeld || tables.contains(repair.table()))
            .toList();
    List<TriggerRepair> others =
        repairs.stream().filter(repair -> manual || !repair.permitted()).toList();
    if (others.stream()
        .anyMatch(
            repair -> isRemoving() || (repair.needed() && !tables.contains(repair.table())))) {
      problems.add(TriggerSettings.TRIGGERS, why + " " + request(repairs));
      return List.of();
    }
    others.stream().filter(TriggerRepair::needed).forEach(repair -> refuse(repair, why, problems));
    List<TriggerRepair> tidying = others.stream().filter(repair -> !repair.needed()).toList();
    if (!tidying.isEmpty()) {
      problems.advise(TriggerSettings.TRIGGERS, request(tidying));
    }
    return repairs.stream().filter(repair -> !manual && repair.permitted()).toList();
  }

  private static Set<TableId> tablesOf(TriggerDialect.Installation installation) {
    return installation.tables().stream()
        .map(table -> table.shape().table())
        .collect(Collectors.toSet());
  }

  /** A trigger's body can hold what ends a statement in the engine's own client. */
  private void refuse(TriggerRepair repair, String why, Problems problems) {
    List<String> statements = statementsOf(List.of(repair));
    String script = triggers.script(statements);
    boolean plain = script.equals(String.join(";\n", statements) + ";");
    List<Remedy> remedies =
        new ArrayList<>(List.of(Remedy.when("As a DBA", RemedyStep.sourceSql(statements))));
    if (!plain) {
      remedies.add(
          Remedy.when(
              "In the database's own client",
              RemedyStep.manual("run it in this form:\n" + script + "\nThat is all")));
    }
    new TableRefusal(FaultKind.NOT_CAPTURABLE, "its triggers are not installed. " + why, remedies)
        .addTo(problems, TriggerSettings.TRIGGERS.key(), repair.table());
  }

  private static List<String> statementsOf(List<TriggerRepair> repairs) {
    return repairs.stream()
        .flatMap(repair -> Stream.concat(repair.statements().stream(), repair.grants().stream()))
        .toList();
  }

  private String request(List<TriggerRepair> repairs) {
    return "In order to %s%s, have a DBA run:\n%s\n"
        .formatted(
            repairs.get(0).purpose(),
            repairs.size() > 1 ? ", and for what goes with that" : "",
            triggers.script(statementsOf(repairs)));
  }

  /** Removes everything now, or fails with the SQL for what is left. */
  List<String> uninstall() throws SQLException {
    List<TriggerRepair> removal = triggers.removal();
    if (management != TriggerSettings.Management.MANUAL
        && removal.stream().allMatch(TriggerRepair::permitted)) {
      Problems refused = new Problems();
      run(removal, Set.of(), refused);
      refused.throwIfAny();
    }
    List<TriggerRepair> left = triggers.removal();
    if (!left.isEmpty()) {
      throw new ConnectException(
          "Some of trigger capture is left: a table is in use, or it is not this user's to remove. Try again, or else: "
              + request(left));
    }
    return removal.stream().map(repair -> repair.purpose().replaceFirst("^remove ", "")).toList();
  }

  /** A table that is in use is tried again at the next check, and not waited for. */
  void run(List<TriggerRepair> repairs, TriggerDialect.Installation of, Problems problems)
      throws SQLException {
    run(repairs, tablesOf(of), problems);
  }

  private void run(List<TriggerRepair> repairs, Set<TableId> tables, Problems problems)
      throws SQLException {
    boolean behind = false;
    for (TriggerRepair repair : repairs) {
      // Removals go in order, since a trigger may still need what comes later.
      if (repair.needed() || !behind) {
        behind |=
            !run(
                repair,
                why -> {
                  if (repair.needed() && tables.contains(repair.table())) {
                    refuse(repair, why, problems);
                  } else if (repair.needed() || tables.isEmpty()) {
                    problems.add(TriggerSettings.TRIGGERS, why + " " + request(List.of(repair)));
                  } else {
                    problems.advise(TriggerSettings.TRIGGERS, why + " " + request(List.of(repair)));
                  }
                });
      }
    }
  }

  /** The consumer is told why a repair needs a person. */
  private boolean run(TriggerRepair repair, Consumer<String> refusal) throws SQLException {
    try {
      for (String statement : repair.statements()) {
        triggers.execute(statement, repair.table());
      }
      waitingSince.remove(repair.purpose());
      log.info("Ran the SQL to {}.", repair.purpose());
      return true;
    } catch (SQLException failure) {
      if (triggers.database().isLockTimeout(failure)) {
        triggers.control().all().rollBack(triggers.control().connection());
        long now = triggers.clockMicros();
        if (repair.needed()
            && now - waitingSince.computeIfAbsent(repair.purpose(), purpose -> now)
                > patienceMicros) {
          refusal.accept(
              "%s has been in use by open transactions for all of retry.timeout.ms, which must end first."
                  .formatted(repair.table()));
        }
        log.warn(
            "Cannot {} yet: an open transaction is using it. Trying again at the next heartbeat.",
            repair.purpose());
        return false;
      } else if (triggers.database().isTransient(failure)) {
        throw failure;
      }
      triggers.control().all().rollBack(triggers.control().connection());
      refusal.accept("The server refused: " + triggers.database().describe(failure));
      return false;
    }
  }
}
