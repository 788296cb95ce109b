package io.rowtide.source.trigger;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Problems;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the repairs that an engine asks for, or hands their SQL to the user. */
record Installer(Triggers triggers, TriggerSettings.Care care) {
  private static final Logger log = LoggerFactory.getLogger(Installer.class);

  Triggers.Survey survey(Problems problems, boolean validating) throws SQLException {
    return care == TriggerSettings.Care.REMOVE
        ? new Triggers.Survey(List.of(), Optional.empty(), triggers.removal())
        : triggers.survey(problems, validating);
  }

  /** The repairs that are ours to run. If any that is needed is not, the problems have them all. */
  List<Repair> ours(List<Repair> repairs, Problems problems) {
    boolean manual = care == TriggerSettings.Care.MANUAL;
    List<Repair> others = repairs.stream().filter(repair -> manual || !repair.permitted()).toList();
    if (others.stream()
        .anyMatch(repair -> repair.needed() || care == TriggerSettings.Care.REMOVE)) {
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

  private String request(List<Repair> repairs) {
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

  /** A table that is in use is tried again at the next check, and not waited for. */
  void run(List<Repair> repairs) throws SQLException {
    boolean behind = false;
    for (Repair repair : repairs) {
      // Removals go in order, since a trigger may still need what comes later.
      if (repair.needed() || !behind) {
        behind |= !run(repair);
      }
    }
  }

  private boolean run(Repair repair) throws SQLException {
    try {
      for (String statement : repair.statements()) {
        Sql.execute(triggers.control(), statement);
      }
      log.info("Ran the SQL to {}.", repair.purpose());
      return true;
    } catch (SQLException failure) {
      if (triggers.isLockTimeout(failure)) {
        Sql.execute(triggers.control(), "ROLLBACK");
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
