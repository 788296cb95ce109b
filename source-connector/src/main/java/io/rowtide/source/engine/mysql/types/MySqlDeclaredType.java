package io.rowtide.source.engine.mysql.types;

import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import java.util.Optional;
import java.util.Set;

/**
 * A column's type, in as much detail as both the catalog and the binlog give.
 *
 * @param size a length in characters, bytes or bits, a precision, or a time's fractional digits. It
 *     is 1 for a tinyint(1).
 */
public record MySqlDeclaredType(String name, int size, int scale, boolean unsigned) {
  private static final Set<String> INTEGERS =
      Set.of("tinyint", "smallint", "mediumint", "int", "bigint");
  private static final Set<String> SIZED =
      Set.of(
          "char",
          "varchar",
          "binary",
          "varbinary",
          "bit",
          "vector",
          "time",
          "datetime",
          "timestamp");
  private static final ColumnType UNSIGNED_64 = ColumnType.decimal(20, 0);

  public static MySqlDeclaredType of(String name, int size) {
    return new MySqlDeclaredType(name, size, 0, false);
  }

  /** The type in events; empty if there is none. */
  public Optional<ColumnType> eventType(String engine) {
    return eventType(engine, "");
  }

  /** The same for a column whose character set is known. */
  public Optional<ColumnType> eventType(String engine, String charset) {
    ColumnType type =
        switch (name) {
          case "tinyint" -> ColumnType.of(Kind.INT16);
          case "smallint" -> ColumnType.of(unsigned ? Kind.INT32 : Kind.INT16);
          case "mediumint", "year" -> ColumnType.of(Kind.INT32);
          case "int" -> ColumnType.of(unsigned ? Kind.INT64 : Kind.INT32);
          case "bigint" -> unsigned ? UNSIGNED_64 : ColumnType.of(Kind.INT64);
          case "decimal" -> ColumnType.decimal(size, scale);
          case "float" -> ColumnType.of(Kind.FLOAT32);
          case "double" -> ColumnType.of(Kind.FLOAT64);
          case "bit" ->
              size == 64 ? UNSIGNED_64 : ColumnType.of(size == 1 ? Kind.BOOLEAN : Kind.INT64);
          case "char",
              "varchar",
              "tinytext",
              "text",
              "mediumtext",
              "longtext",
              "enum",
              "set",
              "inet4",
              "inet6" ->
              ColumnType.of(Kind.STRING);
          case "binary",
              "varbinary",
              "tinyblob",
              "blob",
              "mediumblob",
              "longblob",
              "geometry",
              "vector" ->
              ColumnType.of(Kind.BYTES);
          case "json" -> ColumnType.of(Kind.JSON);
          case "uuid" -> ColumnType.of(Kind.UUID);
          case "date" -> ColumnType.of(Kind.DATE);
          case "time" -> ColumnType.of(Kind.TIME);
          case "datetime" -> ColumnType.of(Kind.TIMESTAMP);
          case "timestamp" -> ColumnType.of(Kind.ZONED_TIMESTAMP);
          default -> null;
        };
    return Optional.ofNullable(type)
        .map(known -> known.declaredAs(new SourceType(engine, toString(), detail(charset))));
  }

  private String detail(String charset) {
    if (name.equals("tinyint") && size == 1) {
      return SourceType.TINYINT_1;
    }
    return name.endsWith("char") && !charset.equals("utf8mb4") ? charset : "";
  }

  @Override
  public String toString() {
    if (name.equals("decimal")) {
      return "decimal(" + size + "," + scale + ")";
    } else if (SIZED.contains(name)) {
      return name + "(" + size + ")";
    }
    return unsigned && INTEGERS.contains(name) ? name + " unsigned" : name;
  }
}
