package io.rowtide.source.capture.hold;

import io.rowtide.core.Digest;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.BlockAction;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.settings.SourceSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a running connector's config be changed while it has problems, though not in a way that adds
 * one. Connect validates each change, on any worker, and shows validation neither the old config
 * nor the offsets. So a task with a fault takes a lock in the database for each problem of its own
 * config, and validation tolerates the problems whose locks are taken.
 */
public final class KnownProblems {
  private static final Logger log = LoggerFactory.getLogger(KnownProblems.class);

  /** PostgreSQL keeps these locks in the same bounded table as the application's. */
  private static final int MOST_LOCKS = 200;

  private final Settings settings;
  private final SourceEngine<?> engine;
  private final @Nullable SessionLocks locks;

  /** A source with no locks tolerates only what a table's own setting accepts. */
  public KnownProblems(Settings settings, SourceEngine<?> engine, @Nullable SessionLocks locks) {
    this.settings = settings;
    this.engine = engine;
    this.locks = locks;
  }

  /** Validates the config as a candidate. */
  public Problems validate() throws SQLException, InterruptedException {
    Problems problems = check(this::isAccepted);
    if (problems.isEmpty() || !hasLocks()) {
      return problems;
    }
    try (Connection connection = engine.database().connect()) {
      // Some checks are made only where the others find nothing, so all are made again.
      return isTaken(connection, keyOfAny())
          ? check(problem -> isAccepted(problem) || isKnown(problem, connection))
          : problems;
    }
  }

  private Problems check(Predicate<Problems.Problem> tolerated)
      throws SQLException, InterruptedException {
    Problems problems = new Problems(tolerated);
    engine.validate(problems);
    return problems;
  }

  /** A table's own {@code block.action=pause} says that it may be held from the start. */
  private boolean isAccepted(Problems.Problem problem) {
    TableId table = tableOf(problem);
    return table != null
        && pauses(table)
        && !settings.keyOf(BlockAction.SETTING, table).equals(BlockAction.SETTING.key());
  }

  private boolean isKnown(Problems.Problem problem, Connection connection) {
    TableId table = tableOf(problem);
    return (table == null || pauses(table)) && isTaken(connection, keyOf(problem));
  }

  private boolean pauses(TableId table) {
    return settings.get(BlockAction.SETTING, table) == BlockAction.PAUSE;
  }

  private boolean isTaken(Connection connection, long key) {
    try {
      return locks().isTaken(connection, key);
    } catch (SQLException failure) {
      log.debug("Cannot look for a lock: {}", engine.database().describe(failure));
      return false;
    }
  }

  /** The locks for a task to take, which runs this config and has faults in these tables. */
  Set<Long> keys(Set<TableId> troubled) throws SQLException, InterruptedException {
    Set<Long> keys = new LinkedHashSet<>(Set.of(keyOfAny()));
    troubled.forEach(table -> keys.add(keyOf(table)));
    check(
        problem -> {
          keys.add(keyOf(problem));
          return true;
        });
    return keys.stream().limit(MOST_LOCKS).collect(Collectors.toSet());
  }

  /** A message's first sentence says what is wrong. The rest can vary with the other settings. */
  private long keyOf(Problems.Problem problem) {
    TableId table = tableOf(problem);
    return table != null
        ? keyOf(table)
        : key(problem.key() + " " + problem.message().split("\\.\\s", 2)[0]);
  }

  private long keyOf(TableId table) {
    return key(table.toString().toLowerCase(Locale.ROOT));
  }

  private long keyOfAny() {
    return key("");
  }

  private long key(String subject) {
    String prefix = settings.get(SourceSettings.TOPIC_PREFIX);
    return Long.parseLong(Digest.hex(15, settings.connectSetting("name"), prefix, subject), 16);
  }

  private static @Nullable TableId tableOf(Problems.Problem problem) {
    return problem.fault() == null ? null : problem.fault().table();
  }

  Database database() {
    return engine.database();
  }

  boolean hasLocks() {
    return locks != null;
  }

  SessionLocks locks() {
    return Objects.requireNonNull(locks);
  }
}
