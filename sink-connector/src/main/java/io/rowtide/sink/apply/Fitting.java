package io.rowtide.sink.apply;

import static io.rowtide.sink.settings.SinkSettings.WRITE_MODE;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Shape;
import io.rowtide.core.envelope.Origin;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.admit.Batch;
import io.rowtide.sink.decode.Source;
import io.rowtide.sink.dialect.Session;
import io.rowtide.sink.dialect.Table;
import io.rowtide.sink.drift.Blueprint;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.ledger.Entry;
import io.rowtide.sink.ledger.Outdated;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.ledger.SchemaVersions;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.write.Removal;
import io.rowtide.sink.write.RowWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes a mirror fit its events, or blocks it with what a person must do. */
final class Fitting {
  /** What writes a shape, and that shape's number in the ledger. */
  record Fitted(RowWriter rows, int version) {}

  private final Session session;
  private final Source source;
  private final Settings settings;
  private final Survey survey;
  private final Claim claim;
  private final WriteMode mode;
  private final SchemaVersions versions;
  private Optional<SelfMirror> suspicion = Optional.empty();

  Fitting(Session session, Source source, Settings settings, Survey survey, Claim claim) {
    this.session = session;
    this.source = source;
    this.settings = settings;
    this.survey = survey;
    this.claim = claim;
    mode = settings.get(WRITE_MODE, source.table());
    versions = new SchemaVersions(session, survey.id());
  }

  WriteMode mode() {
    return mode;
  }

  /**
   * Whether the table may be the source itself, and is to stay untouched while both are empty. The
   * source's first row settles it: if the table then has a row too, the sink did not write it.
   */
  boolean mustLeaveAlone(Batch batch, @Nullable Origin origin) throws SQLException, Outdated {
    suspicion = SelfMirror.suspect(session, survey, source, origin, settings);
    if (suspicion.isEmpty()) {
      return false;
    }
    suspicion.get().refuseIfCaptured();
    if (survey.isOwned() || !survey.empty()) {
      return false;
    } else if (session.hasRow(survey.id())) {
      throw new Outdated();
    }
    return batch.admitted().stream().allMatch(each -> each.event().change().op() == Op.TRUNCATE);
  }

  /** Refuses what the write mode cannot do, and rows that another mode has written. */
  void checkMode(Batch batch) {
    for (Entry entry : survey.entries()) {
      String earlier = entry.contents().mode();
      if (earlier != null && !earlier.equals(mode.word()) && !survey.empty()) {
        throw new Blocked(
            "The mirror %s was written with %s=%s, which is now %s. Set %s=%s. Or, to begin anew, rename or drop that table and change snapshot.version on the source. Then restart the task."
                .formatted(
                    survey.id(), WRITE_MODE.key(), earlier, mode.word(), modeKey(), earlier));
      }
    }
    boolean needsNoKey =
        mode == WriteMode.APPEND
            || (mode == WriteMode.MIRROR && batch.scope().ending() == Scope.Ending.SWAP);
    if (batch.first().shape().key().isEmpty() && !needsNoKey && !batch.onlyTruncates()) {
      throw new Blocked(
          "Cannot mirror %s with %s=%s: its events have no key. Give the source table a key, or set %s=append, or mirror for a full refresh."
              .formatted(source.table(), WRITE_MODE.key(), mode.word(), modeKey()));
    }
  }

  /**
   * For a truncate, whose shape says nothing: a source may have only its catalog's, which is newer
   * or older. Null if the mirror must be fitted to that shape all the same.
   */
  @Nullable Removal asItIs() throws SQLException {
    Entry entry = claim.entry();
    Table table = survey.table();
    boolean known = mode == WriteMode.MIRROR || mode.word().equals(entry.contents().mode());
    if (table == null || survey.isForeign() || !known) {
      return null;
    }
    Adoption.check(session, table, entry.schemaVersion() == 0);
    List<String> key =
        versions.read(entry.schemaVersion()).stream()
            .filter(SchemaColumn::inKey)
            .map(SchemaColumn::mirrorName)
            .toList();
    return new Removal(session, table, mode, key);
  }

  /** Throws {@link Outdated} after changing the mirror, which ends this view of it. */
  Fitted fit(Shape shape) throws SQLException, Outdated {
    if (survey.isForeign()) {
      throw Ownership.foreign(survey.id(), source, session);
    }
    int version = claim.entry().schemaVersion();
    List<SchemaColumn> last = versions.read(version);
    suspicion.ifPresent(self -> self.refuseIfEchoed(last, shape));
    Fit fit = Fit.of(session, survey, shape, last, settings);
    List<String> statements = fit.statements();
    if (fit.table() == null || !statements.isEmpty()) {
      claim.define(statements);
      throw new Outdated();
    }
    Blueprint blueprint = fit.blueprint();
    RowWriter rows = new RowWriter(session, fit.table(), blueprint, settings);
    return new Fitted(
        rows,
        last.equals(blueprint.version()) ? version : versions.after(version, blueprint.version()));
  }

  private String modeKey() {
    return Settings.overrideKey(WRITE_MODE, source.table());
  }
}
