package io.rowtide.sink.store.jdbc.engine.sqlserver;

import io.rowtide.sink.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps the definition of each table, and of a mirror's rows only a count. */
final class Answers {
  static final String NAME = "\\[(?:[^]]++|]])*+]";

  private static final Pattern TABLE = Pattern.compile(NAME + "\\." + NAME);
  private static final Pattern COLUMN =
      Pattern.compile(
          "(%s) ([a-z]\\w*)(?:\\(\\w+(?:,\\d+)?\\))?(?: COLLATE \\w+)?(?= IDENTITY|,|\\)|$)( IDENTITY)?"
              .formatted(NAME));

  private record Stored(List<MatchResult> columns, List<String> key, AtomicLong rows) {}

  private final Map<String, Stored> tables = new HashMap<>();
  private final Map<String, Object[]> overrides = new HashMap<>();
  private int staged;

  void staged(int rows) {
    staged = rows;
  }

  void override(String words, Object[] row) {
    overrides.put(words, row);
  }

  long rowsOf(String table) {
    return tables.get(table).rows().get();
  }

  /** Gives a table another definition, or with none drops it. */
  void redefine(String table, Optional<String> definition) {
    tables.remove(table);
    definition.ifPresent(columns -> define(table, columns));
  }

  /** Adds to {@code undo} what a rollback must do to take back the rows that it counts. */
  List<Map<String, Object>> to(String sql, List<Object> values, List<Runnable> undo) {
    Matcher named = TABLE.matcher(sql);
    String table = named.find() ? named.group() : "";
    for (String words : overrides.keySet()) {
      if (sql.contains(words)) {
        return List.of(row(overrides.get(words)));
      }
    }
    if (sql.startsWith("CREATE TABLE") || sql.startsWith("ALTER TABLE")) {
      define(table, sql.substring(named.end()));
    } else if (sql.startsWith("DROP TABLE")) {
      tables.remove(table);
    } else if (sql.contains("OBJECT_ID(?)")) {
      return tables.containsKey(values.get(0))
          ? catalog(sql, tables.get(values.get(0)))
          : List.of();
    } else if (sql.matches("(?s)(SET IDENTITY_INSERT|MERGE|INSERT).*")) {
      AtomicLong rows = tables.get(table).rows();
      int written = staged;
      rows.addAndGet(written);
      undo.add(() -> rows.addAndGet(-written));
    } else if (sql.startsWith("SELECT TOP")) {
      return tables.get(table).rows().get() > 0 ? List.of(row(1)) : List.of();
    } else if (sql.startsWith("SELECT count")) {
      return List.of(row(tables.get(table).rows().get()));
    } else if (sql.contains("SERVERPROPERTY")) {
      return List.of(row(3, "data]base", 160, true));
    } else if (sql.startsWith("SELECT")) {
      return List.of(row((Object) (sql.contains("_NAME()") ? "d]b'o" : null)));
    }
    return List.of();
  }

  private void define(String table, String definition) {
    Stored stored =
        tables.computeIfAbsent(
            table, unused -> new Stored(new ArrayList<>(), new ArrayList<>(), new AtomicLong()));
    String[] parts = definition.split(", PRIMARY KEY ", 2);
    COLUMN.matcher(parts[0]).results().forEach(stored.columns()::add);
    if (parts.length > 1) {
      Pattern.compile(NAME)
          .matcher(parts[1])
          .results()
          .forEach(name -> stored.key().add(bare(name.group())));
    }
  }

  private static List<Map<String, Object>> catalog(String sql, Stored table) {
    if (sql.contains("fingerprint")) {
      return List.of(row("U " + table.columns().size()));
    } else if (sql.contains("COL_NAME(k.object_id, k.column_id), i.is_disabled")) {
      return table.key().stream().map(name -> row("p]k", name, false, false)).toList();
    } else if (sql.contains("sys.indexes")) {
      return table.key().stream().map(name -> row("p]k", true, false, false, name)).toList();
    }
    return sql.contains("sys.foreign_keys")
        ? List.of()
        : table.columns().stream().map(column -> column(column, table.key())).toList();
  }

  private static Map<String, Object> column(MatchResult column, List<String> key) {
    SqlType type =
        SqlType.parse(
            column.group().substring(column.group(1).length() + 1).replace(" IDENTITY", ""));
    Map<String, Object> row = new HashMap<>();
    row.put("name", bare(column.group(1)));
    row.put("base", type.base().replace("rowversion", "timestamp"));
    row.put(
        "max_length",
        type.size() == SqlType.MAX ? -1 : type.size() * (type.isNationalText() ? 2 : 1));
    row.put("precision", type.size());
    row.put("scale", type.isDecimal() ? type.scale() : type.size());
    row.put("collation_name", type.collation().isEmpty() ? null : type.collation());
    row.put("is_nullable", !key.contains(bare(column.group(1))));
    row.put("is_identity", column.group(3) != null);
    return row;
  }

  private static Map<String, Object> row(Object... values) {
    Map<String, Object> row = new LinkedHashMap<>();
    Arrays.stream(values).forEach(value -> row.put("c" + row.size(), value));
    return row;
  }

  private static String bare(String name) {
    return name.substring(1, name.length() - 1).replace("]]", "]");
  }
}
