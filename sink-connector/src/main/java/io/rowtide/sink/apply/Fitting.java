package io.rowtide.sink.apply;

import static io.rowtide.sink.settings.SinkSettings.WRITE_MODE;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Shape;
import io.rowtide.core.envelope.SourceInfo;
import io.rowtide.core.rule.ColumnSelector;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.admit.Batch;
import io.rowtide.sink.apply.drift.Blueprint;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.hide.Exposure;
import io.rowtide.sink.hide.RenameGuard;
import io.rowtide.sink.hide.SinkRules;
import io.rowtide.sink.intake.Source;
import io.rowtide.sink.ledger.Counts;
import io.rowtide.sink.ledger.Entry;
import io.rowtide.sink.ledger.HiddenColumn;
import io.rowtide.sink.ledger.Outdated;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.ledger.SchemaVersions;
import io.rowtide.sink.ledger.TransformState;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.Session;
import io.rowtide.sink.store.jdbc.write.Removal;
import io.rowtide.sink.store.jdbc.write.RowWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes a mirror fit its events, or blocks it with what a person must do. */
final class Fitting {
  /** What writes a shape, and that shape's number in the ledger. */
  record Fitted(RowWriter rows, int version, Map<String, String> hidden) {
    boolean takes(Batch batch) {
      return rows.blueprint().shape().equals(batch.first().shape())
          && hidden.equals(batch.hidden());
    }
  }

  private final Session session;
  private final Source source;
  private final Settings settings;
  private final SinkRules rules;
  private final Survey survey;
  private final Claim claim;
  private final WriteMode mode;
  private final SchemaVersions versions;
  private Optional<SelfMirror> suspicion = Optional.empty();

  Fitting(
      Session session,
      Source source,
      Settings settings,
      SinkRules rules,
      Survey survey,
      Claim claim) {
    this.rules = rules;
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
  boolean mustLeaveAlone(Batch batch, @Nullable SourceInfo origin) throws SQLException, Outdated {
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
    TargetTable table = survey.table();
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
  Fitted fit(Batch batch, boolean shared) throws SQLException, Outdated {
    Shape shape = batch.first().shape();
    if (survey.isForeign()) {
      throw Ownership.foreign(survey.id(), source, session);
    }
    int version = claim.entry().schemaVersion();
    List<SchemaColumn> last = versions.read(version);
    suspicion.ifPresent(self -> self.refuseIfEchoed(last, shape));
    RenameGuard.check(rules, last, claim.entry().transforms(), shape, batch.hidden());
    Fit fit = Fit.of(session, survey, shape, last, settings);
    record(
        new Exposure(
                session, rules, batch, fit.table(), claim.entry(), last, fit.blueprint(), shared)
            .after());
    List<HiddenColumn> pending = claim.entry().transforms().pending();
    List<String> statements = fit.statements(pending);
    if (fit.table() == null || !statements.isEmpty()) {
      claim.define(statements);
      throw new Outdated();
    }
    Blueprint blueprint = fit.blueprint();
    refuseOldKeys(pending, blueprint);
    RowWriter rows = new RowWriter(session, fit.table(), blueprint, settings);
    return new Fitted(
        rows,
        last.equals(blueprint.version()) ? version : versions.after(version, blueprint.version()),
        batch.hidden());
  }

  /**
   * Records the sink's rules, and that the mirror's rows are stale if those have changed for one of
   * its columns. A ledger that has none is taken to have had these all along.
   */
  void followRules() throws SQLException, Outdated {
    Entry entry = claim.entry();
    TransformState state = entry.transforms();
    String recorded = state.rules();
    if (entry.progress().isNone() || rules().equals(recorded)) {
      return;
    }
    List<String> columns =
        Stream.concat(
                versions.read(entry.schemaVersion()).stream().map(SchemaColumn::sourceName),
                state.columns().stream().map(HiddenColumn::name))
            .toList();
    // With no labels yet, the table may have had columns that were excluded.
    Predicate<ColumnSelector> matches =
        selector ->
            columns.stream().anyMatch(selector::matchesColumn)
                || (entry.transforms().hidden() == null && selector.namesTable());
    boolean stale =
        recorded != null
            && entry.contents().owned()
            && rules.differFrom(recorded, source.table(), source.topic(), matches);
    if (stale
        && recorded != null
        && mode != WriteMode.MIRROR
        && rules.addForeign(recorded, source.topic())) {
      state = state.staleForGood();
    }
    record((stale ? state.staleAt(entry.progress().seq()) : state).withRules(rules()));
  }

  /** The sink's present rules for the table. */
  String rules() {
    return rules.describe(source.table(), source.topic());
  }

  private void record(TransformState state) throws SQLException, Outdated {
    if (!state.equals(claim.entry().transforms())) {
      claim.commit(claim.entry().next(state), Counts.NONE);
    }
  }

  /** The snapshot would make each row a new one, and its past could then not be told from it. */
  private void refuseOldKeys(List<HiddenColumn> pending, Blueprint blueprint) {
    for (HiddenColumn column : pending) {
      if (mode != WriteMode.MIRROR && blueprint.key().contains(column.mirrorName())) {
        throw new Blocked(
            "A mask now hashes the key column %s of %s, and the mirror %s keeps rows under their clear keys. Run rowtide rewrite, which hashes those too; nothing is lost."
                .formatted(column.name(), source.table(), survey.id()));
      }
    }
  }

  private String modeKey() {
    return Settings.overrideKey(WRITE_MODE, source.table());
  }
}
