package io.rowtide.sink.apply;

import static io.rowtide.sink.settings.SinkSettings.COLUMN_TYPES;
import static io.rowtide.sink.settings.SinkSettings.DRIFT_POLICY;
import static io.rowtide.sink.settings.SinkSettings.WRITE_MODE;

import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.apply.drift.Blueprint;
import io.rowtide.sink.apply.drift.Drift;
import io.rowtide.sink.apply.drift.Rescue;
import io.rowtide.sink.ledger.HiddenColumn;
import io.rowtide.sink.ledger.SchemaColumn;
import io.rowtide.sink.settings.DriftPolicy;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.Dialect;
import io.rowtide.sink.store.jdbc.dialect.Session;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A mirror beside the one that a shape calls for.
 *
 * @param table null if it is yet to be made
 * @param last the shape last applied; empty if there is none
 */
record Fit(
    Session session,
    TableId id,
    @Nullable TargetTable table,
    Blueprint blueprint,
    List<SchemaColumn> last,
    DriftPolicy policy) {

  static Fit of(
      Session session, Survey survey, Shape shape, List<SchemaColumn> last, Settings settings) {
    Dialect dialect = session.dialect();
    TableId source = shape.table();
    Blueprint plain =
        Blueprint.of(
            shape,
            settings.get(WRITE_MODE, source),
            settings.get(COLUMN_TYPES, source),
            dialect.names(),
            dialect.types());
    DriftPolicy policy = settings.get(DRIFT_POLICY, source);
    TargetTable found = survey.table();
    TargetTable table = found == null ? null : plain.respell(found, dialect.names());
    Blueprint blueprint = Rescue.plan(plain, table, last, policy, dialect.types());
    return new Fit(session, survey.id(), table, blueprint, last, policy);
  }

  /** The DDL for the sink to run; none if the mirror fits. It blocks if a person must act. */
  List<String> statements(List<HiddenColumn> pending) throws SQLException {
    Dialect dialect = session.dialect();
    Drift drift = new Drift(blueprint, dialect.types(), dialect.statements(), pending);
    if (table == null) {
      return drift.create(id);
    }
    Adoption.check(session, table, last.isEmpty());
    Adoption.checkWritable(dialect.statements(), table, blueprint);
    List<String> statements = drift.plan(table, last, policy);
    Adoption.checkUniqueIndexes(table, blueprint);
    return statements;
  }
}
