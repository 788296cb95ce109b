package io.rowtide.sink.store.jdbc.write;

import static io.rowtide.sink.store.MetadataColumns.CURRENT;
import static io.rowtide.sink.store.MetadataColumns.DELETED;
import static io.rowtide.sink.store.MetadataColumns.PARTIAL;
import static io.rowtide.sink.store.MetadataColumns.RESCUED;
import static io.rowtide.sink.store.MetadataColumns.SEEN_SEQ;
import static io.rowtide.sink.store.MetadataColumns.SEQ;
import static io.rowtide.sink.store.MetadataColumns.VALID_FROM;
import static io.rowtide.sink.store.MetadataColumns.VALID_TO;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.settings.UpsertStrategy;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.SqlFragment;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** The statements that join staged rows, {@code s}, to a mirror, {@code m}, in each write mode. */
final class RowStatements {
  /** The staged rows, each beside its key's previous row unless that is a delete. */
  private static final String WITH_PREVIOUS =
      "(SELECT s.*, (SELECT max(p._seq) FROM %2$s AS p WHERE %3$s AND p._seq < s._seq) AS _rowtide_row FROM %1$s AS s) AS s LEFT JOIN %2$s AS m ON %4$s AND m._seq = s._rowtide_row AND m._op <> 'D'";

  private final SqlStatements sql;
  private final TargetTable table;
  private final TableId mirror;
  private final MirrorSchema schema;
  private final List<String> key;
  private final BulkLoads loads;
  private final UpsertStrategy strategy;
  private final String isCurrent;

  /** Not one of the versions that the staged row, or a later one of its batch, has opened. */
  private final String wasCurrent;

  // By their staged relation, of which a loader has one or two. Writing a statement costs a lone
  // change more than loading its row does.
  private final Map<String, List<String>> upserts = new HashMap<>();
  private final Map<String, String> deletes = new HashMap<>();

  RowStatements(
      SqlStatements sql,
      TargetTable table,
      MirrorSchema schema,
      BulkLoads loads,
      UpsertStrategy strategy) {
    this.sql = sql;
    this.table = table;
    this.schema = schema;
    this.loads = loads;
    this.strategy = strategy;
    mirror = table.id();
    key = schema.key();
    isCurrent = "m." + CURRENT + " = " + sql.flag(true);
    wasCurrent = isCurrent + " AND m.%1$s < s.%1$s".formatted(SEQ);
  }

  /** Applies whole rows, of which no two have one key. */
  void merge(SqlFragment staged) throws SQLException {
    List<String> columns = loads.columns();
    if (schema.mode() == WriteMode.HISTORY) {
      mergeVersions(staged);
    } else if (schema.mode() == WriteMode.APPEND || key.isEmpty()) {
      insert(staged);
    } else if (strategy == UpsertStrategy.DELETE_INSERT && schema.kept().isEmpty()) {
      // A kept column's values would go with the old rows.
      loads.run(sql.delete(mirror, key, staged.sql()), staged);
      insert(staged);
    } else {
      clearKeptCellsOfDeleted(staged);
      for (String statement : upserts.computeIfAbsent(staged.sql(), this::upsertFrom)) {
        loads.run(statement, staged);
      }
      rewriteEquals(columns, staged);
    }
  }

  /** A row that comes under the key of a deleted one is another row. */
  private void clearKeptCellsOfDeleted(SqlFragment staged) throws SQLException {
    if (schema.mode() != WriteMode.SOFT_DELETE) {
      return;
    }
    Map<String, String> nulls = new LinkedHashMap<>();
    schema.kept().forEach(column -> nulls.put(column.mirrorName(), "NULL"));
    nulls.keySet().retainAll(table.columns().keySet());
    if (!nulls.isEmpty()) {
      loads.run(sql.update(mirror, nulls, key, staged.sql(), sql.is("m." + DELETED, true)), staged);
    }
  }

  private List<String> upsertFrom(String staged) {
    return strategy == UpsertStrategy.MERGE
        ? sql.merge(table, loads.columns(), key, staged)
        : sql.upsert(table, loads.columns(), key, staged);
  }

  void delete(Rows rows) throws SQLException {
    Optional<SqlFragment> listed =
        loads.among(schema.sourceKey(), rows).map(keys -> sql.within(schema.shard(), keys));
    if (listed.isPresent()) {
      loads.run("DELETE FROM " + sql.quote(mirror) + " WHERE " + listed.get().sql(), listed.get());
      return;
    }
    SqlFragment staged = loads.stage(key, rows);
    loads.run(deletes.computeIfAbsent(staged.sql(), from -> sql.delete(mirror, key, from)), staged);
  }

  /** Takes whether a patch has just opened versions, which must stay open. */
  void close(Rows rows, boolean afterPatch) throws SQLException {
    SqlFragment staged =
        loads.stage(Stream.concat(key.stream(), Stream.of(SEQ, VALID_FROM)).toList(), rows);
    Map<String, String> closing = new LinkedHashMap<>();
    closing.put(CURRENT, sql.flag(false));
    closing.put(VALID_TO, "s." + VALID_FROM);
    loads.run(
        sql.update(mirror, closing, key, staged.sql(), afterPatch ? wasCurrent : isCurrent),
        staged);
  }

  /** Returns how many rows it wrote. */
  int patch(Rows rows) throws SQLException {
    List<String> given = loads.changedColumns(rows);
    SqlFragment staged = loads.stageOnce(given, rows);
    Map<String, String> values = sql.staged(given);
    if (schema.hasRescuedColumn()) {
      // It may have members of columns that the shape no longer has.
      String column = sql.quote(RESCUED);
      values.put(RESCUED, sql.mergeJson("m." + column, "s." + column));
    }
    if (!schema.mode().keepsVersions()) {
      // A deleted row has no cells to lend.
      String live =
          schema.mode() == WriteMode.SOFT_DELETE
              ? sql.is("m." + DELETED, false)
              : SqlStatements.ALWAYS;
      int written = loads.run(sql.update(mirror, values, key, staged.sql(), live), staged);
      rewriteEquals(given.stream().filter(name -> !name.equals(RESCUED)).toList(), staged);
      return written;
    }
    loads.columns().forEach(column -> values.putIfAbsent(column, "m." + sql.quote(column)));
    String from;
    if (schema.mode() == WriteMode.HISTORY) {
      // An inner join could start from the mirror, and read all of it.
      from =
          "%s AS s LEFT JOIN %s AS m ON %s AND %s WHERE %s"
              .formatted(
                  staged.sql(),
                  sql.quote(mirror),
                  sql.match("m", key),
                  wasCurrent,
                  sql.is("m." + CURRENT, true));
    } else {
      values.put(PARTIAL, sql.flagOf("m." + SEQ + " IS NULL OR " + sql.is("m." + PARTIAL, true)));
      from =
          WITH_PREVIOUS.formatted(
              staged.sql(), sql.quote(mirror), sql.match("p", key), sql.match("m", key));
    }
    return loads.run(sql.insert(mirror, values, from), staged);
  }

  /** Closes the versions that differ, and then opens one wherever none is current. */
  private void mergeVersions(SqlFragment staged) throws SQLException {
    String same = sameValues();
    Map<String, String> comparing = new LinkedHashMap<>();
    comparing.put(CURRENT, sql.flagOf(same));
    comparing.put(VALID_TO, "CASE WHEN %s THEN NULL ELSE s.%s END".formatted(same, VALID_FROM));
    comparing.put(SEEN_SEQ, "CASE WHEN %1$s THEN s.%2$s ELSE m.%2$s END".formatted(same, SEEN_SEQ));
    int found = loads.run(sql.update(mirror, comparing, key, staged.sql(), isCurrent), staged);
    insert(
        staged,
        found > 0
            ? " LEFT JOIN %s AS m ON %s AND %s WHERE m.%s IS NULL"
                .formatted(sql.quote(mirror), sql.match("m", key), isCurrent, SEQ)
            : "");
  }

  /** Adds whole rows, whose keys the mirror lacks. */
  void insert(SqlFragment staged) throws SQLException {
    insert(staged, "");
  }

  private void insert(SqlFragment staged, String join) throws SQLException {
    loads.run(
        sql.insert(mirror, sql.staged(loads.columns()), staged.sql() + " AS s" + join), staged);
  }

  private void rewriteEquals(List<String> columns, SqlFragment staged) throws SQLException {
    Optional<String> statement =
        sql.rewriteEquals(table, columns, key, staged.sql(), "m.%1$s = s.%1$s".formatted(SEQ));
    if (statement.isPresent()) {
      loads.run(statement.get(), staged);
    }
  }

  private String sameValues() {
    StringJoiner same = new StringJoiner(" AND ");
    for (String name : loads.columns()) {
      if (name.equals(RESCUED)) {
        same.add(sql.containsJson("m." + name, "s." + name))
            .add(sql.containsJson("s." + name, "m." + name));
      } else if (!schema.isOwn(name)) {
        same.add(sql.identical(name, Objects.requireNonNull(table.columns().get(name)).type()));
      }
    }
    return same.toString();
  }
}
