package io.rowtide.sink.store.jdbc.write;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.store.CellRewrite;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.BulkLoader;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.dialect.SqlFragment;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Changes the text in one column of a mirror, a range of {@code _seq} at a time. Nothing here
 * commits.
 */
public final class CellUpdates {
  private static final int PAGE = 20_000;
  private static final String NEW = "_rowtide_new";

  private final TargetSession session;
  private final SqlStatements sql;
  private final TargetTable table;
  private final Optional<Shard> shard;

  private CellUpdates(TargetSession session, TargetTable table, Optional<Shard> shard) {
    this.session = session;
    this.shard = shard;
    this.table = table;
    sql = session.sql().about(table);
  }

  /** Passes over the columns that the mirror lacks. */
  public static void apply(
      TargetSession session, TableId mirror, Optional<Shard> shard, List<CellRewrite> rewrites)
      throws SQLException {
    Optional<TargetTable> table =
        rewrites.isEmpty() ? Optional.empty() : session.catalog().inspect(mirror);
    if (table.isEmpty()) {
      return;
    }
    CellUpdates cells = new CellUpdates(session, table.get(), shard);
    NamingRules names = session.dialect().names();
    for (CellRewrite rewrite : rewrites) {
      for (String column : table.get().columns().keySet()) {
        if (!names.columnIdentity(column).equals(names.columnIdentity(rewrite.column()))) {
          continue;
        }
        if (rewrite instanceof CellRewrite.Replace replace) {
          cells.replace(column, replace.kind(), replace.replacement());
        } else if (rewrite instanceof CellRewrite.Erase erase) {
          cells.erase(
              column,
              "_seq IS NULL OR _seq < ? OR (_op = 'D' AND _seq <= ?)",
              erase.below(),
              erase.deletedUpTo());
        }
      }
    }
  }

  /** Sets the column to NULL in the rows that meet a condition. */
  private void erase(String column, String condition, Object... values) throws SQLException {
    SqlFragment rows = within(condition, values);
    Sql.update(
        session.connection(),
        "UPDATE %1$s SET %2$s = NULL WHERE %2$s IS NOT NULL AND (%3$s)"
            .formatted(sql.quote(table.id()), sql.quote(column), rows),
        rows.values().toArray());
  }

  private void replace(String column, Kind kind, CellRewrite.Replacement change)
      throws SQLException {
    TargetTable.Column stored = Objects.requireNonNull(table.columns().get(column));
    String seqType = Objects.requireNonNull(table.columns().get(MetadataColumns.SEQ)).stagedAs();
    BulkLoader loader =
        session
            .dialect()
            .loader(
                sql,
                table.id(),
                List.of(
                    new LoadField(MetadataColumns.SEQ, 0, ColumnType.of(Kind.INT64), seqType, true),
                    new LoadField(column, 1, ColumnType.of(kind), stored.stagedAs(), false),
                    new LoadField(NEW, 2, ColumnType.of(kind), stored.stagedAs(), false)),
                "");
    String query =
        "SELECT _seq, %1$s, _op FROM %2$s WHERE %1$s IS NOT NULL AND "
            .formatted(sql.quote(column), sql.quote(table.id()));
    // Whoever wrote a row with no _seq, nothing tells what its cell went through.
    erase(column, "_seq IS NULL");
    boolean softDeletes = table.columns().containsKey(MetadataColumns.DELETED);
    long from = Long.MIN_VALUE;
    for (long to = endOfPage(from); to > from; from = to, to = endOfPage(from)) {
      // The rows that one sweep marked share their _seq, so the old text is part of the match.
      Set<Row> changed = new LinkedHashSet<>();
      SqlFragment page = within("_seq > ? AND _seq <= ?", from, to);
      Sql.list(
          session.connection(),
          query + page,
          row -> {
            String text = row.getString(2);
            String next =
                change.apply(text, row.getLong(1), softDeletes && "D".equals(row.getString(3)));
            return !text.equals(next)
                && changed.add(new Row(new Object[] {row.getLong(1), text, next}));
          },
          page.values().toArray());
      if (!changed.isEmpty()) {
        SqlFragment staged = loader.stage(Rows.of(List.copyOf(changed)));
        SqlFragment same =
            sql.within(
                shard, "m.", new SqlFragment(sql.identical(column, stored.type()), List.of()));
        String update =
            sql.update(
                table.id(),
                Map.of(column, "s." + sql.quote(NEW)),
                List.of(MetadataColumns.SEQ),
                staged.sql(),
                same.sql());
        Sql.update(session.connection(), update, staged.and(same).values().toArray());
      }
    }
  }

  private long endOfPage(long after) throws SQLException {
    SqlFragment later = within("_seq > ?", after);
    String query =
        "SELECT max(_seq) FROM (SELECT _seq, row_number() OVER (ORDER BY _seq) AS place FROM %s WHERE %s) AS numbered WHERE place <= %s"
            .formatted(sql.quote(table.id()), later, PAGE);
    return Sql.one(
        session.connection(),
        query,
        row -> row.getObject(1) == null ? after : row.getLong(1),
        later.values().toArray());
  }

  /** Each shard has its own run of {@code _seq}. */
  private SqlFragment within(String condition, Object... values) {
    return sql.within(shard, new SqlFragment(condition, List.of(values)));
  }
}
