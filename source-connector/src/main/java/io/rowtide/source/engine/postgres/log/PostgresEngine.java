package io.rowtide.source.engine.postgres.log;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.ResumeFailure;
import io.rowtide.source.capture.task.SourceEngine;
import io.rowtide.source.catalog.Purpose;
import io.rowtide.source.catalog.TableSelection;
import io.rowtide.source.engine.postgres.catalog.Catalogs;
import io.rowtide.source.engine.postgres.read.Sessions;
import io.rowtide.source.engine.postgres.types.PostgresTypes;
import io.rowtide.source.method.log.LogSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** PostgreSQL 14 and later, through logical decoding with pgoutput. */
public final class PostgresEngine implements SourceEngine<LogSource> {
  public static final List<Setting<?>> SETTINGS =
      List.of(PostgresNames.SLOT, PostgresNames.PUBLICATION);

  private final PostgresDatabase database;
  private final PostgresNames names;
  private final TableSelection selection;

  public PostgresEngine(Settings settings) {
    database = Sessions.databaseOf(settings);
    names = PostgresNames.of(settings);
    selection = new TableSelection(settings, Purpose.LOG);
  }

  @Override
  public Database database() {
    return database;
  }

  @Override
  public void validate(Problems problems) throws SQLException {
    try (Sessions sessions = Sessions.dedicated(database)) {
      Connection control = sessions.control();
      ServerChecks server = new ServerChecks(sessions, control, names);
      server.checkServer(problems);
      server.checkReplication(problems);
      new Catalogs(database, control, selection, names, new PostgresTypes(control))
          .validate(problems);
    }
  }

  @Override
  public List<String> uninstall(Optional<LogOffset> stored)
      throws SQLException, InterruptedException {
    try (Sessions sessions = Sessions.dedicated(database)) {
      Connection control = sessions.control();
      if (stored.isPresent()) {
        History.read(sessions.replication(), control, 0)
            .otherDatabase(stored.get())
            .ifPresent(ResumeFailure::requireSameDatabase);
      }
      List<String> removed = new ArrayList<>();
      Slot slot = new Slot(control, names.slot());
      slot.awaitIdle();
      if (slot.state().filter(state -> !state.foreign()).isPresent()) {
        slot.drop();
        removed.add("the slot " + names.slot());
      }
      if (new Catalogs(database, control, selection, names, new PostgresTypes(control))
          .dropOwnPublication()) {
        removed.add("the publication " + names.publication());
      }
      return removed;
    }
  }

  @Override
  public LogSource connect() throws SQLException {
    Sessions sessions = Sessions.dedicated(database);
    return sessions.lend(() -> new PostgresSource(sessions, names, selection));
  }
}
