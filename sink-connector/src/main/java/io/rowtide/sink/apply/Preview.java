package io.rowtide.sink.apply;

import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.compare.MirrorRows;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.intake.Source;
import io.rowtide.sink.ledger.Entry;
import io.rowtide.sink.ledger.Ledger;
import io.rowtide.sink.ledger.LedgerTables;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.ledger.SchemaVersions;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.Session;
import java.sql.SQLException;
import java.util.List;

/** What the sink would make of a mirror, found without claiming or changing it. */
public final class Preview {
  private final Session session;
  private final Source source;
  private final Settings settings;
  private final TableId mirror;

  public Preview(Session session, Source source, Settings settings) throws SQLException {
    this.session = session;
    this.source = source;
    this.settings = settings;
    mirror = Ownership.mirrorOf(source, settings, session.dialect());
  }

  public TableId mirror() {
    return mirror;
  }

  public List<String> ddl(Shape shape) throws SQLException {
    Survey survey = survey();
    Ownership.refuseRivals(survey.entries(), mirror, source, session);
    if (survey.isForeign()) {
      throw Ownership.foreign(mirror, source, session);
    }
    return fit(shape, survey).statements(List.of());
  }

  public MirrorRows rows(Shape shape) throws SQLException {
    Survey survey = survey();
    Fit fit = fit(shape, survey);
    if (fit.table() == null) {
      throw new Blocked(
          "The mirror %s does not exist. Run the sink until it has made it, or correct its name."
              .formatted(mirror));
    }
    return new MirrorRows(session, fit.table(), fit.blueprint(), settings, survey.empty());
  }

  private Fit fit(Shape shape, Survey survey) throws SQLException {
    int version = survey.entries().stream().mapToInt(Entry::schemaVersion).max().orElse(0);
    List<SchemaColumn> last =
        version == 0 ? List.of() : new SchemaVersions(session, mirror).read(version);
    return Fit.of(session, survey, shape, last, settings);
  }

  private Survey survey() throws SQLException {
    boolean hasLedger = session.exists(new LedgerTables(mirror.schema()).entries());
    TargetTable table = session.dialect().catalog().inspect(mirror).orElse(null);
    return new Survey(
        mirror,
        table,
        "",
        table == null || !session.hasRow(mirror),
        hasLedger ? new Ledger(session, mirror).read() : List.of());
  }
}
