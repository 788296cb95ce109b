package io.rowtide.sink.store.jdbc;

import static io.rowtide.sink.store.MetadataColumns.SEQ;
import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.ColumnMappings;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorRows;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.ComparisonSql.Compared;
import io.rowtide.sink.store.jdbc.dialect.BulkLoader;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.dialect.SqlFragment;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import io.rowtide.sink.store.jdbc.write.KeyRange;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Stages rows as the sink would, and has the database compare them with the mirror's. */
final class JdbcMirrorRows implements MirrorRows {

  private static final String DATA_EXCEPTION = "22";

  private interface Taker {
    void take(ResultSet row) throws SQLException;
  }

  private final TargetSession session;
  private final SqlStatements sql;
  private final TargetTable table;
  private final MirrorSchema schema;
  private final ColumnMappings mapped;
  private final ComparisonSql comparison;
  private final BulkLoader loader;
  private final Optional<LoadField> soleKey;

  /** Whether it is an empty table that the sink has yet to give its own columns. */
  private final boolean untouched;

  /** Blocks if the mirror lacks a column. */
  JdbcMirrorRows(
      TargetSession session,
      TargetTable table,
      MirrorSchema schema,
      Settings settings,
      boolean empty) {
    untouched = empty && !table.columns().containsKey(SEQ);
    this.session = session;
    this.table = table;
    this.schema = schema;
    sql = session.sql().about(table);
    mapped = ColumnMappings.of(schema, settings);
    int size = schema.shape().columns().size();
    List<LoadField> fields = new ArrayList<>();
    List<Compared> columns = new ArrayList<>();
    for (int cell = 0; cell < size; cell++) {
      MirrorColumn wanted = schema.cells().get(cell);
      if (!schema.rescued().contains(wanted.name())) {
        TargetTable.Column column = column(wanted.name());
        fields.add(
            new LoadField(wanted.name(), cell, wanted.type(), column.stagedAs(), wanted.inKey()));
        columns.add(new Compared(cell, wanted.name(), column.type()));
      }
    }
    soleKey =
        fields.stream()
            .filter(field -> schema.sourceKey().equals(List.of(field.name())))
            .findFirst();
    comparison = new ComparisonSql(sql, table.id(), schema, columns);
    // A staged row's _seq is its place in the list.
    ColumnType place = ColumnType.of(Kind.INT64);
    fields.add(
        new LoadField(
            SEQ,
            size,
            place,
            untouched ? session.dialect().types().declare(place) : column(SEQ).stagedAs(),
            true));
    String nul = settings.get(SinkSettings.NUL_REPLACEMENT, schema.shape().table());
    loader = session.dialect().loader(sql, table.id(), fields, nul);
  }

  @Override
  public TableId mirror() {
    return table.id();
  }

  @Override
  public Set<String> rescued() {
    return schema.rescued();
  }

  @Override
  public @Nullable Found[] find(List<Row> rows, Set<Integer> skipped) {
    @Nullable Found[] found = new Found[rows.size()];
    if (untouched) {
      return found;
    }
    String select =
        "s.%1$s, m.%1$s, CASE WHEN %2$s THEN 1 ELSE 0 END, %3$s"
            .formatted(SEQ, comparison.same(skipped), comparison.name("m", skipped));
    staged(
        rows,
        select,
        "JOIN",
        row -> {
          int place = row.getInt(1);
          boolean isSame = row.getInt(3) == 1 && found[place] == null;
          found[place] = new Found(texts(row, 4), row.getLong(2), isSame);
        });
    return found;
  }

  @Override
  public Tally tallyEqual(List<Row> rows, Set<Integer> skipped) {
    Tally[] tally = {Tally.NONE};
    if (!untouched) {
      // A mirror with no unique key may have a row twice, which must not make up for another.
      String select =
          "count(%sCASE WHEN %s THEN s.%s END), %s"
              .formatted(
                  hasUniqueKey() ? "" : "DISTINCT ",
                  comparison.same(skipped),
                  SEQ,
                  ComparisonSql.SUM_OF_SEQS);
      staged(rows, select, "JOIN", row -> tally[0] = tallyIn(row));
    }
    return tally[0];
  }

  @Override
  public Tally tally() {
    Tally[] tally = {Tally.NONE};
    // One sum over a large mirror would be silent for longer than a connection waits.
    selectLive(
        "m." + SEQ,
        row -> tally[0] = tally[0].plus(new Tally(1, BigInteger.valueOf(row.getLong(1)))));
    return tally[0];
  }

  @Override
  public List<Described> describe(List<Row> rows, Set<Integer> skipped) {
    Described[] described = new Described[rows.size()];
    List<Compared> flagged = schema.key().isEmpty() ? List.of() : comparison.compared(skipped);
    String flags =
        flagged.stream()
            .map(
                column ->
                    "CASE WHEN %s THEN 1 ELSE 0 END, ".formatted(comparison.identical(column)))
            .collect(joining());
    staged(
        rows,
        "s." + SEQ + ", " + flags + comparison.name("s", skipped),
        flagged.isEmpty() ? null : "LEFT JOIN",
        row -> {
          List<String> differing = new ArrayList<>();
          for (int i = 0; i < flagged.size(); i++) {
            if (row.getInt(i + 2) == 0) {
              differing.add(flagged.get(i).column());
            }
          }
          described[row.getInt(1)] = new Described(texts(row, flagged.size() + 2), differing);
        });
    return List.of(described);
  }

  @Override
  public void scan(Set<Integer> skipped, ObjLongConsumer<List<String>> consumer) {
    selectLive(
        "m." + SEQ + ", " + comparison.name("m", skipped),
        row -> consumer.accept(texts(row, 2), row.getLong(1)));
  }

  private void selectLive(String select, Taker taker) {
    if (untouched) {
      return;
    }
    SqlFragment live = live();
    String query = "SELECT %s FROM %s AS m WHERE %s".formatted(select, sql.quote(table.id()), live);
    try (PreparedStatement statement = session.connection().prepareStatement(query)) {
      Sql.bind(statement, live.values().toArray());
      statement.setFetchSize(session.dialect().streamingFetchSize());
      take(statement, taker);
    } catch (SQLException failure) {
      throw JdbcMirrorStore.translate(session.database(), failure).unchecked();
    }
  }

  private void staged(List<Row> rows, String select, @Nullable String join, Taker taker) {
    if (rows.isEmpty()) {
      return;
    }
    try {
      Rows numbered = numbered(rows.stream().map(mapped::convert).toList());
      SqlFragment staged = loader.stage(numbered);
      List<Object> values = new ArrayList<>(staged.values());
      String query = "SELECT %s FROM %s AS s".formatted(select, staged.sql());
      if (join != null) {
        SqlFragment live = live();
        values.addAll(live.values());
        Optional<KeyRange> range = denseRange(numbered);
        session.dialect().preferJoins(range.isEmpty());
        query +=
            " %s %s AS m ON %s AND %s"
                .formatted(join, sql.quote(table.id()), sql.match("m", schema.sourceKey()), live);
        if (range.isPresent()) {
          query += " AND m.%s BETWEEN ? AND ?".formatted(sql.quote(range.get().column()));
          Collections.addAll(values, range.get().lowest(), range.get().highest());
        }
      }
      try (PreparedStatement statement = session.connection().prepareStatement(query)) {
        Sql.bind(statement, values.toArray());
        take(statement, taker);
      }
    } catch (SQLException failure) {
      StoreException worded = JdbcMirrorStore.translate(session.database(), failure);
      boolean isOfValue = String.valueOf(failure.getSQLState()).startsWith(DATA_EXCEPTION);
      throw isOfValue ? unfit(worded) : worded.unchecked();
    } catch (BadValueException fault) {
      throw unfit(fault);
    }
  }

  /** Leaves the session ready for the next mirror. */
  private RuntimeException unfit(Exception refusal) {
    try {
      session.connection().rollback();
    } catch (SQLException failure) {
      return JdbcMirrorStore.translate(session.database(), failure).unchecked();
    }
    return new TableBlockedException(
        FaultKind.REJECTED_ROW,
        schema.shape().table(),
        "The mirror %s cannot hold a row of the source's: %s"
            .formatted(table.id(), refusal.getMessage()),
        Remedy.of(RemedyStep.manual("let the sink reach that row, and it names the column")));
  }

  /**
   * Keys that lie close together are cheaper to read as a range than to look up. In append mode,
   * each row takes a look-up all the same, to show that it is its key's last.
   */
  private Optional<KeyRange> denseRange(Rows rows) {
    return soleKey
        .filter(field -> schema.mode() != WriteMode.APPEND)
        .flatMap(field -> KeyRange.of(field, rows))
        .filter(range -> range.width() <= 4.0 * rows.size());
  }

  private void take(PreparedStatement statement, Taker taker) throws SQLException {
    try (ResultSet rows = statement.executeQuery()) {
      while (rows.next()) {
        taker.take(rows);
      }
    }
    session.connection().commit();
  }

  private boolean hasUniqueKey() {
    return table.keys().stream().anyMatch(key -> key.columns().equals(Set.copyOf(schema.key())));
  }

  private SqlFragment live() {
    return untouched ? new SqlFragment(SqlStatements.ALWAYS, List.of()) : comparison.live();
  }

  /** The rows, with each one's place in the list as a last cell. */
  private static Rows numbered(List<Row> rows) {
    return new Rows() {
      @Override
      public int size() {
        return rows.size();
      }

      @Override
      public @Nullable Object cell(int place, int column) {
        Row row = rows.get(place);
        return column < row.size() ? row.cell(column) : (Object) (long) place;
      }
    };
  }

  private static Tally tallyIn(ResultSet row) throws SQLException {
    BigDecimal seqs = Objects.requireNonNullElse(row.getBigDecimal(2), BigDecimal.ZERO);
    return new Tally(row.getLong(1), seqs.toBigInteger());
  }

  /** NULL is the one name that ends in a NUL. */
  private static List<String> texts(ResultSet row, int first) throws SQLException {
    String[] texts = new String[row.getMetaData().getColumnCount() - first + 1];
    for (int i = 0; i < texts.length; i++) {
      texts[i] = Objects.requireNonNullElse(row.getString(first + i), "NULL\0");
    }
    return List.of(texts);
  }

  private TargetTable.Column column(String name) {
    TargetTable.Column column = table.columns().get(name);
    if (column == null) {
      throw new TableBlockedException(
          FaultKind.DRIFT,
          null,
          "The mirror %s has no column %s.".formatted(table.id(), name),
          Remedy.of(RemedyStep.manual("run the sink, which adds it or gives the SQL that does")));
    }
    return column;
  }
}
