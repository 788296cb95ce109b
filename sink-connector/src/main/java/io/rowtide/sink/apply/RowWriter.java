package io.rowtide.sink.apply;

import static io.rowtide.sink.settings.SinkSettings.NUL_REPLACEMENT;
import static io.rowtide.sink.settings.SinkSettings.UPSERT_STRATEGY;
import static java.util.stream.Collectors.groupingBy;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.change.Unchanged;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Settings;
import io.rowtide.sink.collapse.Writes;
import io.rowtide.sink.dialect.Blocked;
import io.rowtide.sink.dialect.MirrorColumn;
import io.rowtide.sink.dialect.Session;
import io.rowtide.sink.dialect.Statements;
import io.rowtide.sink.dialect.Table;
import io.rowtide.sink.drift.Blueprint;
import io.rowtide.sink.settings.UpsertStrategy;
import io.rowtide.sink.stage.BadValue;
import io.rowtide.sink.stage.Field;
import io.rowtide.sink.stage.Fragment;
import io.rowtide.sink.stage.Loader;
import io.rowtide.sink.stage.Unfit;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Writes rows of one shape to a mirror that fits it, with set-based SQL. Nothing here commits. */
final class RowWriter {
  /** Fewer new rows than this are not worth a statement of their own. */
  private static final int FEWEST_TO_APPEND = 200;

  private final Session session;
  private final Statements sql;
  private final Table table;
  private final TableId mirror;
  private final MappedColumns mapped;
  private final Blueprint blueprint;
  private final UpsertStrategy strategy;
  private final String nulReplacement;
  private final List<Field> fields = new ArrayList<>();
  private final List<String> columns;
  private final Loader wholeRows;
  private final Loader keys;

  RowWriter(Session session, Table table, Blueprint blueprint, Settings settings) {
    this.session = session;
    this.blueprint = blueprint;
    sql = session.dialect().statements();
    this.table = table;
    mirror = table.id();
    mapped = new MappedColumns(blueprint, settings);
    strategy = settings.get(UPSERT_STRATEGY, blueprint.shape().table());
    nulReplacement = settings.get(NUL_REPLACEMENT, blueprint.shape().table());
    for (MirrorColumn column : blueprint.columns()) {
      String name = column.name();
      String stagedAs = Objects.requireNonNull(table.columns().get(name)).stagedAs();
      fields.add(new Field(name, fields.size(), column.type(), stagedAs, column.inKey()));
    }
    columns = names(fields);
    wholeRows = loader(fields);
    keys = loader(fields.stream().filter(Field::inKey).toList());
  }

  Shape shape() {
    return blueprint.shape();
  }

  /**
   * Applies the writes.
   *
   * @param trusting whether to rely on inserts being new, which is faster and fails if one is not
   * @throws BadValue if other rows might have succeeded
   */
  void write(Writes writes, boolean trusting) throws SQLException {
    if (writes.truncate()) {
      session.empty(mirror);
    }
    try {
      if (!writes.deletes().isEmpty()) {
        Fragment staged = keys.stage(mapped.convert(writes.deletes()));
        run(sql.delete(mirror, blueprint.key(), staged.sql()), staged);
      }
      if (trusting && writes.inserts().size() >= FEWEST_TO_APPEND) {
        upsert(writes.upserts());
        wholeRows.append(mapped.convert(writes.inserts()));
      } else {
        List<Row> rows = new ArrayList<>(writes.upserts());
        rows.addAll(writes.inserts());
        upsert(rows);
      }
      patch(writes.patches());
    } catch (Unfit fault) {
      throw mapped.explain(fault);
    } catch (SQLException failure) {
      if (!session.dialect().isFaultOfRows(failure)) {
        throw failure;
      }
      throw new BadValue(session.database().describe(failure) + " " + mapped.advice());
    }
  }

  Table table() {
    return table;
  }

  Blueprint blueprint() {
    return blueprint;
  }

  /** Adds whole rows to a table like the mirror. */
  void gather(TableId run, List<Row> rows) throws SQLException {
    try {
      session.dialect().loader(run, fields, nulReplacement).append(mapped.convert(rows));
    } catch (Unfit fault) {
      throw mapped.explain(fault);
    } catch (SQLException failure) {
      if (!session.dialect().isFaultOfRows(failure)) {
        throw failure;
      }
      throw new BadValue(session.database().describe(failure) + " " + mapped.advice());
    }
  }

  /** Puts a run's rows in the place of those in a range. */
  void swap(TableId run, Fragment range) throws SQLException {
    String delete = "DELETE FROM " + sql.quote(mirror) + " WHERE " + range.sql();
    try {
      if (blueprint.key().isEmpty()) {
        run(delete, range);
        Sql.execute(
            session.connection(),
            "INSERT INTO %1$s (%2$s) SELECT %2$s FROM %3$s"
                .formatted(sql.quote(mirror), sql.quote(columns), sql.quote(run)));
      } else {
        run(
            delete
                + " AND NOT EXISTS (SELECT 1 FROM %s AS s WHERE %s)"
                    .formatted(sql.quote(run), sql.match(sql.quote(mirror), blueprint.key())),
            range);
        upsert(new Fragment(sql.quote(run), List.of()));
      }
    } catch (SQLException failure) {
      if (!session.dialect().isFaultOfRows(failure)) {
        throw failure;
      }
      throw new Blocked(
          "Cannot swap the full refresh of %s into %s: %s Change that constraint, or set upsert.strategy=delete_insert if rows only trade unique values. Then restart the task; nothing is lost."
              .formatted(shape().table(), mirror, session.database().describe(failure)));
    }
  }

  /** Whether a sweep would remove anything. */
  boolean hasRowsBelow(long seq) throws SQLException {
    return session.hasRow(mirror, below(), seq);
  }

  void sweep(long seq) throws SQLException {
    Sql.update(session.connection(), "DELETE FROM " + sql.quote(mirror) + " WHERE " + below(), seq);
  }

  /** A row that someone else wrote has no {@code _seq}. */
  private String below() {
    return "%1$s < ? OR %1$s IS NULL".formatted(sql.quote(Blueprint.SEQ));
  }

  private void upsert(List<Row> rows) throws SQLException {
    if (!rows.isEmpty()) {
      upsert(wholeRows.stage(mapped.convert(rows)));
    }
  }

  private void upsert(Fragment staged) throws SQLException {
    List<String> key = blueprint.key();
    List<String> statements =
        switch (strategy) {
          case AUTO -> sql.upsert(table, columns, key, staged.sql());
          case MERGE -> sql.merge(table, columns, key, staged.sql());
          case DELETE_INSERT ->
              List.of(
                  sql.delete(mirror, key, staged.sql()),
                  "INSERT INTO %1$s (%2$s) SELECT %2$s FROM %3$s AS s"
                      .formatted(sql.quote(mirror), sql.quote(columns), staged.sql()));
        };
    for (String statement : statements) {
      run(statement, staged);
    }
    if (strategy != UpsertStrategy.DELETE_INSERT) {
      rewriteEquals(columns, staged);
    }
  }

  /** One statement for each set of known cells. */
  private void patch(List<Row> rows) throws SQLException {
    Map<BitSet, List<Row>> groups = rows.stream().collect(groupingBy(RowWriter::knownCells));
    for (Map.Entry<BitSet, List<Row>> group : groups.entrySet()) {
      List<Field> known = group.getKey().stream().mapToObj(fields::get).toList();
      Fragment staged = loader(known).stage(mapped.convert(group.getValue()));
      run(sql.update(mirror, names(known), blueprint.key(), staged.sql()), staged);
      rewriteEquals(names(known), staged);
    }
  }

  private void rewriteEquals(List<String> written, Fragment staged) throws SQLException {
    Optional<String> statement = sql.rewriteEquals(table, written, blueprint.key(), staged.sql());
    if (statement.isPresent()) {
      run(statement.get(), staged);
    }
  }

  private static BitSet knownCells(Row row) {
    BitSet known = new BitSet();
    for (int i = 0; i < row.size(); i++) {
      known.set(i, row.cell(i) != Unchanged.CELL);
    }
    return known;
  }

  private Loader loader(List<Field> loaded) {
    return session.dialect().loader(mirror, loaded, nulReplacement);
  }

  private void run(String statement, Fragment staged) throws SQLException {
    Sql.update(session.connection(), statement, staged.values().toArray());
  }

  private static List<String> names(List<Field> fields) {
    return fields.stream().map(Field::name).toList();
  }
}
