package io.rowtide.source.method.trigger;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.client.SourceConnections;
import io.rowtide.source.capture.client.SourceEngine;
import io.rowtide.source.capture.index.LogCaptureIndexes;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.ResumeFailure;
import io.rowtide.source.method.log.LogSource;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Trigger capture on any engine: how it connects, and what validation checks. */
public record TriggerEngine(
    Settings settings, Database database, SourceConnections.Opening<TriggerDialect> opening)
    implements SourceEngine<LogSource> {
  @Override
  public void validate(Problems problems) throws SQLException {
    try (TriggerDialect triggers = opening.open()) {
      triggers.checkLock(problems);
      TriggerInstaller installer = new TriggerInstaller(triggers, settings);
      TriggerDialect.Installation installation = installer.inspect(problems, true);
      LogCaptureIndexes.validate(settings, installation.tables(), problems);
      if (problems.isEmpty()) {
        installer.ours(installation, problems);
      }
    }
  }

  @Override
  public String installScript() throws SQLException {
    try (TriggerDialect triggers = opening.open()) {
      TriggerInstaller installer = new TriggerInstaller(triggers, settings);
      Problems problems = new Problems();
      List<String> statements =
          installer.ours(installer.inspect(problems, false), problems).stream()
              .flatMap(repair -> repair.statements().stream())
              .toList();
      return statements.isEmpty() ? "" : triggers.script(statements);
    }
  }

  @Override
  public List<String> uninstall(Optional<LogOffset> stored) throws SQLException {
    try (TriggerDialect triggers = opening.open()) {
      triggers.lock();
      if (stored.isPresent()) {
        Optional<ShadowTable.Statements> shadow = triggers.inspect(new Problems(), false).shadow();
        String id =
            shadow.isEmpty()
                ? ""
                : new ShadowTable(triggers.control().connection(), shadow.get()).header().id();
        TriggerSource.offsetOrigin(settings, triggers, id)
            .checkResume(stored.get())
            .ifPresent(ResumeFailure::requireSameDatabase);
      }
      return new TriggerInstaller(triggers, settings).uninstall();
    }
  }

  @Override
  public LogSource connect() throws SQLException {
    return new TriggerSource(settings, opening.open());
  }
}
