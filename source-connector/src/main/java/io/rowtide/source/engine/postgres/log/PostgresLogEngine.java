package io.rowtide.source.engine.postgres.log;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.ResumeFailure;
import io.rowtide.source.capture.task.SourceEngine;
import io.rowtide.source.catalog.CaptureKind;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.postgres.catalog.PostgresLogCatalog;
import io.rowtide.source.engine.postgres.read.PostgresSourceDialect;
import io.rowtide.source.engine.postgres.types.PostgresTypeResolver;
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

  private final PostgresDatabase database;
  private final PostgresReplicationNames names;
  private final TableSelection selection;

  public PostgresLogEngine(Settings settings) {
    database = PostgresSourceDialect.databaseOf(settings);
    names = PostgresReplicationNames.of(settings);
    selection = new TableSelection(settings, CaptureKind.LOG);
  }

  @Override
  public Database database() {
    return database;
  }

  @Override
  public void validate(Problems problems) throws SQLException {
    try (PostgresSourceDialect sessions = PostgresSourceDialect.dedicated(database)) {
      Connection control = sessions.control();
      PostgresServerChecks server = new PostgresServerChecks(sessions, control, names);
      server.checkServer(problems);
      server.checkReplication(problems);
      new PostgresLogCatalog(database, control, selection, names, new PostgresTypeResolver(control))
          .validate(problems);
    }
  }

  @Override
  public List<String> uninstall(Optional<LogOffset> stored)
      throws SQLException, InterruptedException {
    try (PostgresSourceDialect sessions = PostgresSourceDialect.dedicated(database)) {
      Connection control = sessions.control();
      if (stored.isPresent()) {
        PostgresWalIdentity.read(sessions.replication(), control, 0)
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
      if (new PostgresLogCatalog(
              database, control, selection, names, new PostgresTypeResolver(control))
          .dropOwnPublication()) {
        removed.add("the publication " + names.publication());
      }
      return removed;
    }
  }

  @Override
  public LogSource connect() throws SQLException {
    PostgresSourceDialect sessions = PostgresSourceDialect.dedicated(database);
    return sessions.lend(() -> new PostgresLogSource(sessions, names, selection));
  }
}
