package io.rowtide.source.engine.postgres.log;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.LogRetention;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.ResumeFailure;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.engine.SourceSessions;
import io.rowtide.source.engine.postgres.PostgresLogCatalog;
import io.rowtide.source.engine.postgres.PostgresReplicationNames;
import io.rowtide.source.engine.postgres.PostgresSourceDialect;
import io.rowtide.source.method.log.LogSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** PostgreSQL 14 and later, through logical decoding with pgoutput. */
public final class PostgresLogEngine implements SourceEngine<LogSource> {
  public static final List<Setting<?>> SETTINGS =
      List.of(PostgresReplicationNames.SLOT, PostgresReplicationNames.PUBLICATION);

  private final PostgresSourceDialect dialect;
  private final PostgresReplicationNames names;

  public PostgresLogEngine(Settings settings) {
    dialect = new PostgresSourceDialect(settings, CaptureKind.LOG);
    names = PostgresReplicationNames.of(settings);
  }

  @Override
  public Database database() {
    return dialect.database();
  }

  @Override
  public void validate(Problems problems) throws SQLException {
    try (SourceSessions sessions = new SourceSessions(dialect)) {
      PostgresServerChecks server = new PostgresServerChecks(dialect, sessions, names);
      server.checkServer(problems);
      server.checkReplication(problems);
      new PostgresLogCatalog(sessions, dialect.settings()).validate(problems);
    }
  }

  @Override
  public String installScript() throws SQLException {
    try (SourceSessions sessions = new SourceSessions(dialect)) {
      List<String> statements =
          new ArrayList<>(new PostgresLogCatalog(sessions, dialect.settings()).publishing());
      statements.add(new PostgresSlot(sessions.connection(), names.slot()).creation());
      return String.join(";\n", statements) + ";";
    }
  }

  @Override
  public List<String> uninstall(Optional<LogOffset> stored)
      throws SQLException, InterruptedException {
    try (SourceSessions sessions = new SourceSessions(dialect)) {
      Connection control = sessions.connection();
      if (stored.isPresent()) {
        PostgresWalIdentity.read(dialect.connectForReplication(sessions), control, 0)
            .otherDatabase(stored.get())
            .ifPresent(ResumeFailure::requireSameDatabase);
      }
      List<String> removed = new ArrayList<>();
      PostgresSlot slot = new PostgresSlot(control, names.slot());
      slot.awaitIdle();
      if (slot.state().filter(state -> !state.foreign()).isPresent()) {
        slot.drop();
        removed.add("the slot " + names.slot());
      }
      if (new PostgresLogCatalog(sessions, dialect.settings()).dropOwnPublication()) {
        removed.add("the publication " + names.publication());
      }
      return removed;
    }
  }

  @Override
  public Optional<LogRetention> retention() throws SQLException {
    try (SourceSessions sessions = new SourceSessions(dialect)) {
      return Optional.of(new PostgresSlot(sessions.connection(), names.slot()).retention());
    }
  }

  @Override
  public LogSource connect() throws SQLException {
    return SourceSessions.open(dialect, PostgresLogSource::new);
  }
}
