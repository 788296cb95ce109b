package io.rowtide.source.method.trigger;

import io.rowtide.core.retry.Retry;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  /** The repairs that are ours to run. If any that is needed is not, the problems have them all. */
  List<TriggerRepair> ours(List<TriggerRepair> repairs, Problems problems) {
    boolean manual = management == TriggerSettings.Management.MANUAL;
    List<TriggerRepair> others =
        repairs.stream().filter(repair -> manual || !repair.permitted()).toList();
    if (others.stream().anyMatch(repair -> repair.needed() || isRemoving())) {
      problems.add(
          TriggerSettings.TRIGGERS,
          "%s %s Then post the config, or restart the task."
              .formatted(
                  manual
                      ? "With triggers=manual, the connector runs no DDL."
                      : "The connector's user may not do this itself.",
                  request(repairs)));
      return List.of();
    } else if (!others.isEmpty()) {
      problems.advise(TriggerSettings.TRIGGERS, request(others));
    }
    return repairs.stream().filter(repair -> !manual && repair.permitted()).toList();
  }

  private String request(List<TriggerRepair> repairs) {
    return "In order to %s%s, have a DBA run:\n%s\n"
        .formatted(
            repairs.get(0).purpose(),
            repairs.size() > 1 ? ", and for what goes with that" : "",
            triggers.script(
                repairs.stream()
                    .flatMap(
                        repair ->
                            Stream.concat(repair.statements().stream(), repair.grants().stream()))
                    .toList()));
  }

  /** Removes everything now, or fails with the SQL for what is left. */
  List<String> uninstall() throws SQLException {
    List<TriggerRepair> removal = triggers.removal();
    if (management != TriggerSettings.Management.MANUAL
        && removal.stream().allMatch(TriggerRepair::permitted)) {
      run(removal);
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
  void run(List<TriggerRepair> repairs) throws SQLException {
    boolean behind = false;
    for (TriggerRepair repair : repairs) {
      // Removals go in order, since a trigger may still need what comes later.
      if (repair.needed() || !behind) {
        behind |= !run(repair);
      }
    }
  }

  private boolean run(TriggerRepair repair) throws SQLException {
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
          throw new ConnectException(
              "%s has been in use by open transactions for all of retry.timeout.ms. End those, and restart the task. Or pick a quiet moment: %s"
                  .formatted(repair.table(), request(List.of(repair))));
        }
        log.warn(
            "Cannot {} yet: an open transaction is using it. Trying again at the next heartbeat.",
            repair.purpose());
        return false;
      } else if (triggers.database().isTransient(failure)) {
        throw failure;
      }
      throw new ConnectException(
          "The server refused: %s %s Then restart the task."
              .formatted(triggers.database().describe(failure), request(List.of(repair))));
    }
  }
}
