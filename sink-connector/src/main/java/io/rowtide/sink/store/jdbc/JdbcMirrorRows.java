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
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorRows;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.BulkLoader;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import io.rowtide.sink.store.jdbc.dialect.SqlFragment;
import io.rowtide.sink.store.jdbc.dialect.SqlStatements;
import io.rowtide.sink.store.jdbc.dialect.TargetSession;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Stages rows as the sink would, and has the database compare them with the mirror's. */
final class JdbcMirrorRows implements MirrorRows {
  private record Compared(int cell, String column, String type) {}

  private interface Taker {
    void take(ResultSet row) throws SQLException;
  }

  private final TargetSession session;
  private final SqlStatements sql;
  private final TargetTable table;
  private final MirrorSchema schema;
  private final ColumnMappings mapped;
  private final List<Compared> columns = new ArrayList<>();
  private final BulkLoader loader;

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
    for (int cell = 0; cell < size; cell++) {
      MirrorColumn wanted = schema.cells().get(cell);
      if (!schema.rescued().contains(wanted.name())) {
        TargetTable.Column column = column(wanted.name());
        fields.add(
            new LoadField(wanted.name(), cell, wanted.type(), column.stagedAs(), wanted.inKey()));
        columns.add(new Compared(cell, wanted.name(), column.type()));
      }
    }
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
    String same =
        compared(skipped).stream().map(this::identical).collect(joining(" AND ", "(", ")"));
    if (schema.mode() == WriteMode.APPEND) {
      // Such a row lacks the cells that the log left out.
      same += " OR " + sql.is("m." + MetadataColumns.PARTIAL, true);
    }
    String select =
        "m.%s, CASE WHEN %s THEN 1 ELSE 0 END, %s".formatted(SEQ, same, name("m", skipped));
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
  public List<Described> describe(List<Row> rows, Set<Integer> skipped) {
    Described[] described = new Described[rows.size()];
    List<Compared> flagged = schema.key().isEmpty() ? List.of() : compared(skipped);
    String flags =
        flagged.stream()
            .map(column -> "CASE WHEN %s THEN 1 ELSE 0 END, ".formatted(identical(column)))
            .collect(joining());
    staged(
        rows,
        flags + name("s", skipped),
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
    if (untouched) {
      return;
    }
    String query =
        "SELECT m.%s, %s FROM %s AS m WHERE %s"
            .formatted(SEQ, name("m", skipped), sql.quote(table.id()), live());
    try (PreparedStatement statement = session.connection().prepareStatement(query)) {
      statement.setFetchSize(session.dialect().streamingFetchSize());
      take(statement, row -> consumer.accept(texts(row, 2), row.getLong(1)));
    } catch (SQLException failure) {
      throw JdbcMirrorStore.translate(session.database(), failure).unchecked();
    }
  }

  /** Selects each staged row's place, and then more. */
  private void staged(List<Row> rows, String select, @Nullable String join, Taker taker) {
    if (rows.isEmpty()) {
      return;
    }
    try {
      List<Row> numbered = new ArrayList<>(rows.size());
      for (Row row : rows) {
        @Nullable Object[] cells = new Object[row.size() + 1];
        Arrays.setAll(cells, i -> i < row.size() ? row.cell(i) : (Object) (long) numbered.size());
        numbered.add(mapped.convert(new Row(cells)));
      }
      SqlFragment staged = loader.stage(Rows.of(numbered));
      String query = "SELECT s.%s, %s FROM %s AS s".formatted(SEQ, select, staged.sql());
      if (join != null) {
        session.dialect().preferLookups();
        query +=
            " %s %s AS m ON %s AND %s"
                .formatted(join, sql.quote(table.id()), sql.match("m", schema.key()), live());
      }
      try (PreparedStatement statement = session.connection().prepareStatement(query)) {
        Sql.bind(statement, staged.values().toArray());
        take(statement, taker);
      }
    } catch (SQLException failure) {
      throw JdbcMirrorStore.translate(session.database(), failure).unchecked();
    } catch (BadValueException fault) {
      throw new ConnectException(
          "The mirror %s cannot hold a row of the source's: %s"
              .formatted(table.id(), fault.getMessage()));
    }
  }

  private void take(PreparedStatement statement, Taker taker) throws SQLException {
    try (ResultSet rows = statement.executeQuery()) {
      while (rows.next()) {
        taker.take(rows);
      }
    }
    session.connection().commit();
  }

  private String live() {
    if (untouched) {
      return SqlStatements.ALWAYS;
    }
    return switch (schema.mode()) {
      case MIRROR -> SqlStatements.ALWAYS;
      case SOFT_DELETE -> sql.is("m." + MetadataColumns.DELETED, false);
      case HISTORY -> "m." + MetadataColumns.CURRENT + " = " + sql.flag(true);
      case APPEND ->
          schema.key().isEmpty()
              ? "m._op NOT IN ('D', 'T') AND m._seq >= (SELECT coalesce(max(_seq), 0) FROM %s WHERE _op = 'T')"
                  .formatted(sql.quote(table.id()))
              : "m._op <> 'D' AND NOT EXISTS (SELECT 1 FROM %s AS later WHERE %s AND later._seq > m._seq)"
                  .formatted(sql.quote(table.id()), sql.match("m", "later", schema.key()));
    };
  }

  private String name(String alias, Set<Integer> skipped) {
    Stream<Compared> naming =
        schema.key().isEmpty()
            ? compared(skipped).stream()
            : schema.key().stream()
                .flatMap(key -> columns.stream().filter(column -> column.column().equals(key)));
    return naming
        .map(column -> sql.text(alias + "." + sql.quote(column.column()), column.type()))
        .collect(joining(", "));
  }

  private List<Compared> compared(Set<Integer> skipped) {
    return columns.stream().filter(column -> !skipped.contains(column.cell())).toList();
  }

  private String identical(Compared column) {
    return sql.identical(column.column(), column.type());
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
