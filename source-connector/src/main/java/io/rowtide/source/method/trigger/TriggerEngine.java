package io.rowtide.source.method.trigger;

import io.rowtide.core.jdbc.Database;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.capture.index.StreamIndexes;
import io.rowtide.source.capture.offset.Break;
import io.rowtide.source.capture.offset.LogOffset;
import io.rowtide.source.capture.offset.Whereabouts;
import io.rowtide.source.capture.task.Connections;
import io.rowtide.source.capture.task.Engine;
import io.rowtide.source.method.log.LogSource;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Trigger capture on any engine: how it connects, and what validation checks. */
public record TriggerEngine(
    Settings settings, Database database, Connections.Opening<Triggers> opening)
    implements Engine<LogSource> {
  @Override
  public void validate(Problems problems) throws SQLException {
    try (Triggers triggers = opening.open()) {
      triggers.checkLock(problems);
      Installer installer = new Installer(triggers, settings);
      Triggers.Survey survey = installer.survey(problems, true);
      StreamIndexes.validate(settings, survey.tables(), problems);
      if (problems.isEmpty()) {
        installer.ours(survey.repairs(), problems);
      }
    }
  }

  @Override
  public List<String> uninstall(Optional<LogOffset> stored) throws SQLException {
    try (Triggers triggers = opening.open()) {
      triggers.lock();
      if (stored.isPresent()) {
        Optional<Shadow.Statements> shadow = triggers.survey(new Problems(), false).shadow();
        String id =
            shadow.isEmpty()
                ? ""
                : new Shadow(triggers.control().connection(), shadow.get()).header().id();
        TriggerSource.whereabouts(settings, triggers, id)
            .breakFrom(Whereabouts.parse(stored.get().origin()))
            .ifPresent(Break::requireSameDatabase);
      }
      return new Installer(triggers, settings).uninstall();
    }
  }

  @Override
  public LogSource connect() throws SQLException {
    return new TriggerSource(settings, opening.open());
  }
}
