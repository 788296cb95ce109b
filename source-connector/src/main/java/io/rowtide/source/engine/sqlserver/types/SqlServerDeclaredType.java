package io.rowtide.source.engine.sqlserver.types;

import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import java.util.Optional;
import java.util.Set;

/**
 * A column's type, with an alias resolved.
 *
 * @param bytes its greatest length, or -1 for {@code max}
 * @param collation empty unless it is text
 */
public record SqlServerDeclaredType(
    String name, int bytes, int precision, int scale, String collation) {
  private static final Set<String> SIZED = Set.of("char", "varchar", "binary", "varbinary");
  private static final Set<String> UNICODE = Set.of("nchar", "nvarchar");
  private static final Set<String> LEGACY_LARGE = Set.of("text", "ntext", "image");
  private static final int NANO_SCALE = 7;

  /** One that takes no length, precision or collation. */
  public static SqlServerDeclaredType plain(String name) {
    return new SqlServerDeclaredType(name, 0, 0, 0, "");
  }

  public static SqlServerDeclaredType binary(int bytes) {
    return new SqlServerDeclaredType("binary", bytes, 0, 0, "");
  }

  /** Empty if Rowtide cannot read it. */
  public Optional<ColumnType> eventType() {
    return Optional.ofNullable(
            switch (name) {
              case "decimal", "numeric" -> ColumnType.decimal(precision, scale);
              case "money" -> ColumnType.decimal(19, 4);
              case "smallmoney" -> ColumnType.decimal(10, 4);
              default -> kind().map(ColumnType::of).orElse(null);
            })
        .map(type -> type.declaredAs(new SourceType(SqlServerDatabase.SQLSERVER, toString())));
  }

  private Optional<Kind> kind() {
    return Optional.ofNullable(
        switch (name) {
          case "bit" -> Kind.BOOLEAN;
          case "tinyint", "smallint" -> Kind.INT16;
          case "int" -> Kind.INT32;
          case "bigint" -> Kind.INT64;
          case "real" -> Kind.FLOAT32;
          case "float" -> Kind.FLOAT64;
          case "char", "varchar", "nchar", "nvarchar", "text", "ntext" -> Kind.STRING;
          case "binary",
              "varbinary",
              "image",
              "timestamp",
              "hierarchyid",
              "geometry",
              "geography" ->
              Kind.BYTES;
          case "uniqueidentifier" -> Kind.UUID;
          case "xml" -> Kind.XML;
          case "json" -> Kind.JSON;
          case "date" -> Kind.DATE;
          case "time" -> scale == NANO_SCALE ? Kind.NANO_TIME : Kind.TIME;
          case "smalldatetime", "datetime" -> Kind.TIMESTAMP;
          case "datetime2" -> scale == NANO_SCALE ? Kind.NANO_TIMESTAMP : Kind.TIMESTAMP;
          case "datetimeoffset" -> Kind.ZONED_TIMESTAMP;
          default -> null;
        });
  }

  /** The catalog calls a rowversion a timestamp. */
  public boolean isRowVersion() {
    return name.equals("timestamp");
  }

  public boolean isLarge() {
    return bytes < 0 || isLegacyLarge();
  }

  public boolean isLegacyLarge() {
    return LEGACY_LARGE.contains(name);
  }

  /** Whether it is text in a code page, and not in UTF-16. */
  public boolean hasCodePage() {
    return name.equals("char") || name.equals("varchar") || name.equals("text");
  }

  /** The most UTF-16 units that a value of text can need. */
  int units() {
    return isLarge() ? Integer.MAX_VALUE : UNICODE.contains(name) ? bytes / 2 : bytes;
  }

  /** The type, but for what can change with no stored value changing. */
  public String essence() {
    return (name.contains("var") ? name : toString()) + " " + collation;
  }

  /** As DDL writes it. Only the server can fill a rowversion, so a mirror has its bytes. */
  @Override
  public String toString() {
    if (SIZED.contains(name) || UNICODE.contains(name)) {
      return "%s(%s)".formatted(name, bytes < 0 ? "max" : units());
    }
    return switch (name) {
      case "decimal", "numeric" -> "%s(%s,%s)".formatted(name, precision, scale);
      case "time", "datetime2", "datetimeoffset" -> "%s(%s)".formatted(name, scale);
      case "timestamp" -> "binary(8)";
      default -> name;
    };
  }
}
