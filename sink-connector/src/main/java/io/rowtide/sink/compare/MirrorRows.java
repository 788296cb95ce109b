package io.rowtide.sink.compare;

import static io.rowtide.sink.apply.drift.OwnColumns.SEQ;
import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.Sql;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.sink.apply.drift.Blueprint;
import io.rowtide.sink.apply.drift.OwnColumns;
import io.rowtide.sink.fault.BadValue;
import io.rowtide.sink.fault.Blocked;
import io.rowtide.sink.settings.SinkSettings;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.TargetTable;
import io.rowtide.sink.store.jdbc.dialect.Session;
import io.rowtide.sink.store.jdbc.dialect.Statements;
import io.rowtide.sink.store.jdbc.stage.Field;
import io.rowtide.sink.store.jdbc.stage.Fragment;
import io.rowtide.sink.store.jdbc.stage.Loader;
import io.rowtide.sink.store.jdbc.write.MappedColumns;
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

/**
 * Compares rows with those of a mirror that stand for the source's. They are staged as the sink
 * would stage them, so the target itself judges two values of one type.
 *
 * <p>A row's name is its key as the target prints it; with no key, all its cells.
 */
public final class MirrorRows {
  /** The mirror's row of some key. A row that someone else wrote may have a {@code _seq} of 0. */
  public record Found(List<String> name, long seq, boolean same) {}

  /** A row's name, and the columns in which the mirror differs. */
  public record Described(List<String> name, List<String> columns) {}

  private record Compared(int cell, String column, String type) {}

  private interface Taker {
    void take(ResultSet row) throws SQLException;
  }

  private final Session session;
  private final Statements sql;
  private final TargetTable table;
  private final Blueprint blueprint;
  private final MappedColumns mapped;
  private final List<Compared> columns = new ArrayList<>();
  private final Loader loader;

  /** Whether it is an empty table that the sink has yet to give its own columns. */
  private final boolean untouched;

  /** Blocks if the mirror lacks a column. */
  public MirrorRows(
      Session session, TargetTable table, Blueprint blueprint, Settings settings, boolean empty) {
    untouched = empty && !table.columns().containsKey(SEQ);
    this.session = session;
    this.table = table;
    this.blueprint = blueprint;
    sql = session.dialect().statements().about(table);
    mapped = new MappedColumns(blueprint, settings);
    int size = blueprint.shape().columns().size();
    List<Field> fields = new ArrayList<>();
    for (int cell = 0; cell < size; cell++) {
      MirrorColumn wanted = blueprint.cells().get(cell);
      if (!blueprint.rescued().contains(wanted.name())) {
        TargetTable.Column column = column(wanted.name());
        fields.add(
            new Field(wanted.name(), cell, wanted.type(), column.stagedAs(), wanted.inKey()));
        columns.add(new Compared(cell, wanted.name(), column.type()));
      }
    }
    // A staged row's _seq is its place in the list.
    ColumnType place = ColumnType.of(Kind.INT64);
    fields.add(
        new Field(
            SEQ,
            size,
            place,
            untouched ? session.dialect().types().declare(place) : column(SEQ).stagedAs(),
            true));
    String nul = settings.get(SinkSettings.NUL_REPLACEMENT, blueprint.shape().table());
    loader = session.dialect().loader(sql, table.id(), fields, nul);
  }

  public TableId mirror() {
    return table.id();
  }

  /** The columns that are only in {@code _rescued}, and are not compared. */
  public Set<String> rescued() {
    return blueprint.rescued();
  }

  /** For each row, the mirror's of its key, or null. The skipped cells are not compared. */
  public @Nullable Found[] find(List<Row> rows, Set<Integer> skipped) {
    @Nullable Found[] found = new Found[rows.size()];
    if (untouched) {
      return found;
    }
    String same =
        compared(skipped).stream().map(this::identical).collect(joining(" AND ", "(", ")"));
    if (blueprint.mode() == WriteMode.APPEND) {
      // Such a row lacks the cells that the log left out.
      same += " OR " + sql.is("m." + OwnColumns.PARTIAL, true);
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

  /** The same rows in words. With no key, nothing is said of columns. */
  public List<Described> describe(List<Row> rows, Set<Integer> skipped) {
    Described[] described = new Described[rows.size()];
    List<Compared> flagged = blueprint.key().isEmpty() ? List.of() : compared(skipped);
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

  /** Gives the name and {@code _seq} of each of the mirror's rows. */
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
      throw failed(session.database(), failure);
    }
  }

  public static ConnectException failed(Database database, SQLException failure) {
    return new ConnectException("Cannot read the target: " + database.describe(failure));
  }

  /** Selects each staged row's place, and then more. */
  private void staged(List<Row> rows, String select, @Nullable String join, Taker taker) {
    if (rows.isEmpty()) {
      return;
    }
    List<Row> numbered = new ArrayList<>(rows.size());
    for (Row row : rows) {
      @Nullable Object[] cells = new Object[row.size() + 1];
      Arrays.setAll(cells, i -> i < row.size() ? row.cell(i) : (Object) (long) numbered.size());
      numbered.add(new Row(cells));
    }
    try {
      Fragment staged = loader.stage(mapped.convert(numbered));
      String query = "SELECT s.%s, %s FROM %s AS s".formatted(SEQ, select, staged.sql());
      if (join != null) {
        session.dialect().preferLookups();
        query +=
            " %s %s AS m ON %s AND %s"
                .formatted(join, sql.quote(table.id()), sql.match("m", blueprint.key()), live());
      }
      try (PreparedStatement statement = session.connection().prepareStatement(query)) {
        Sql.bind(statement, staged.values().toArray());
        take(statement, taker);
      }
    } catch (SQLException failure) {
      throw failed(session.database(), failure);
    } catch (BadValue fault) {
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
      return Statements.ALWAYS;
    }
    return switch (blueprint.mode()) {
      case MIRROR -> Statements.ALWAYS;
      case SOFT_DELETE -> sql.is("m." + OwnColumns.DELETED, false);
      case HISTORY -> "m." + OwnColumns.CURRENT + " = " + sql.flag(true);
      case APPEND ->
          blueprint.key().isEmpty()
              ? "m._op NOT IN ('D', 'T') AND m._seq >= (SELECT coalesce(max(_seq), 0) FROM %s WHERE _op = 'T')"
                  .formatted(sql.quote(table.id()))
              : "m._op <> 'D' AND NOT EXISTS (SELECT 1 FROM %s AS later WHERE %s AND later._seq > m._seq)"
                  .formatted(sql.quote(table.id()), sql.match("m", "later", blueprint.key()));
    };
  }

  private String name(String alias, Set<Integer> skipped) {
    Stream<Compared> naming =
        blueprint.key().isEmpty()
            ? compared(skipped).stream()
            : blueprint.key().stream()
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
      throw new Blocked(
          "The mirror %s has no column %s. Run the sink, which adds it or gives the SQL that does."
              .formatted(table.id(), name));
    }
    return column;
  }
}
