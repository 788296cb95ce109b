package io.rowtide.tests;

import static io.rowtide.core.type.Kind.BOOLEAN;
import static io.rowtide.core.type.Kind.BYTES;
import static io.rowtide.core.type.Kind.DATE;
import static io.rowtide.core.type.Kind.FLOAT32;
import static io.rowtide.core.type.Kind.FLOAT64;
import static io.rowtide.core.type.Kind.INT16;
import static io.rowtide.core.type.Kind.INT32;
import static io.rowtide.core.type.Kind.INT64;
import static io.rowtide.core.type.Kind.INTERVAL;
import static io.rowtide.core.type.Kind.JSON;
import static io.rowtide.core.type.Kind.NANO_TIME;
import static io.rowtide.core.type.Kind.NANO_TIMESTAMP;
import static io.rowtide.core.type.Kind.STRING;
import static io.rowtide.core.type.Kind.TIME;
import static io.rowtide.core.type.Kind.TIMESTAMP;
import static io.rowtide.core.type.Kind.UUID;
import static io.rowtide.core.type.Kind.VARIABLE_DECIMAL;
import static io.rowtide.core.type.Kind.XML;
import static io.rowtide.core.type.Kind.ZONED_TIME;
import static io.rowtide.core.type.Kind.ZONED_TIMESTAMP;

import io.rowtide.core.jdbc.mysql.MySqlDatabase;
import io.rowtide.core.jdbc.postgres.PostgresDatabase;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import java.util.List;

/** Each source type, and the type that it has in an event. Each target's follows from that. */
public final class TypeTable {
  public static final String POSTGRES = PostgresDatabase.ENGINE;
  public static final String MYSQL = MySqlDatabase.MYSQL;
  public static final String MARIADB = MySqlDatabase.MARIADB;
  public static final String SQLSERVER = SqlServerDatabase.SQLSERVER;

  /**
   * One line of the table.
   *
   * @param note what else it stands for, and which of its values are literals
   */
  public record Entry(ColumnType type, String note) {
    public String engine() {
      return type.sourceType().engine();
    }

    public String declaration() {
      return type.sourceType().declaration();
    }
  }

  private static final String ZERO_DATES = "Literals: zero and invalid dates";
  private static final String INFINITIES = "Literals: infinities";
  private static final String SPECIAL_FLOATS = "Literals: `NaN`, infinities, `-0`";

  public static final List<Entry> ALL =
      List.of(
          entry(POSTGRES, "boolean", BOOLEAN, ""),
          entry(POSTGRES, "smallint", INT16, ""),
          entry(POSTGRES, "integer", INT32, ""),
          entry(POSTGRES, "bigint", INT64, ""),
          entry(POSTGRES, "oid", INT64, ""),
          entry(POSTGRES, "real", FLOAT32, SPECIAL_FLOATS),
          entry(POSTGRES, "double precision", FLOAT64, SPECIAL_FLOATS),
          entry(POSTGRES, "numeric(12,2)", ColumnType.decimal(12, 2), "Literal: `NaN`"),
          entry(
              POSTGRES,
              "numeric(80,40)",
              ColumnType.decimal(80, 40),
              "More digits than a target has"),
          entry(POSTGRES, "numeric", VARIABLE_DECIMAL, "Literals: `NaN`, infinities"),
          entry(POSTGRES, "character(20)", STRING, ""),
          entry(POSTGRES, "character varying(20)", STRING, ""),
          entry(
              POSTGRES,
              "text",
              STRING,
              "Also enums, composites and the types of extensions that the target lacks"),
          entry(POSTGRES, "bytea", BYTES, ""),
          entry(POSTGRES, "json", JSON, ""),
          entry(POSTGRES, "jsonb", JSON, ""),
          entry(POSTGRES, "uuid", UUID, ""),
          entry(POSTGRES, "xml", XML, ""),
          entry(POSTGRES, "date", DATE, INFINITIES),
          entry(POSTGRES, "time without time zone", TIME, "Literal: `24:00:00`"),
          entry(POSTGRES, "time with time zone", ZONED_TIME, "Literal: `24:00:00`"),
          entry(
              POSTGRES,
              "timestamp without time zone",
              TIMESTAMP,
              INFINITIES + ", years past 294247"),
          entry(POSTGRES, "timestamp with time zone", ZONED_TIMESTAMP, INFINITIES),
          entry(POSTGRES, "interval", INTERVAL, INFINITIES),
          entry(
              POSTGRES,
              "integer[]",
              ColumnType.arrayOf(ColumnType.of(INT32)),
              "Any array. Literals: nested, not counted from 1, or holding a literal"),
          entry(POSTGRES, "inet", STRING, "Any other built-in type, as its text"),
          entry(MYSQL, "tinyint", INT16, "Also `boolean`"),
          entry(MYSQL, "tinyint unsigned", INT16, ""),
          entry(MYSQL, "smallint", INT16, ""),
          entry(MYSQL, "smallint unsigned", INT32, ""),
          entry(MYSQL, "mediumint", INT32, ""),
          entry(MYSQL, "mediumint unsigned", INT32, ""),
          entry(MYSQL, "int", INT32, ""),
          entry(MYSQL, "int unsigned", INT64, ""),
          entry(MYSQL, "bigint", INT64, ""),
          entry(MYSQL, "bigint unsigned", ColumnType.decimal(20, 0), ""),
          entry(MYSQL, "decimal(12,2)", ColumnType.decimal(12, 2), ""),
          entry(MYSQL, "decimal(65,30)", ColumnType.decimal(65, 30), "More digits than DuckDB has"),
          entry(MYSQL, "float", FLOAT32, "Literal: `-0`"),
          entry(MYSQL, "double", FLOAT64, "Literal: `-0`"),
          entry(MYSQL, "bit(1)", BOOLEAN, ""),
          entry(MYSQL, "bit(63)", INT64, "From 2 bits to 63"),
          entry(MYSQL, "bit(64)", ColumnType.decimal(20, 0), ""),
          entry(MYSQL, "char(20)", STRING, ""),
          entry(MYSQL, "varchar(20)", STRING, ""),
          entry(MYSQL, "text", STRING, "Each size becomes the next"),
          entry(MYSQL, "enum", STRING, "The label"),
          entry(MYSQL, "set", STRING, "The labels, with commas between"),
          entry(MYSQL, "binary(20)", BYTES, ""),
          entry(MYSQL, "varbinary(20)", BYTES, ""),
          entry(MYSQL, "blob", BYTES, "Each size keeps its name"),
          entry(MYSQL, "geometry", BYTES, "A 4-byte SRID, then WKB"),
          entry(MYSQL, "vector(3)", BYTES, "A blob before MySQL 9 and MariaDB 11.7"),
          entry(MYSQL, "json", JSON, "MariaDB's is `longtext`"),
          entry(MYSQL, "year", INT32, "`0000` is 0"),
          entry(MYSQL, "date", DATE, ZERO_DATES),
          entry(MYSQL, "time(3)", TIME, "Signed, up to 838 hours"),
          entry(MYSQL, "datetime(3)", TIMESTAMP, ZERO_DATES),
          entry(MYSQL, "timestamp(3)", ZONED_TIMESTAMP, "Literal: the zero date"),
          entry(MARIADB, "uuid", UUID, ""),
          entry(MARIADB, "inet4", STRING, ""),
          entry(MARIADB, "inet6", STRING, ""),
          entry(SQLSERVER, "bit", BOOLEAN, ""),
          entry(SQLSERVER, "tinyint", INT16, ""),
          entry(SQLSERVER, "smallint", INT16, ""),
          entry(SQLSERVER, "int", INT32, ""),
          entry(SQLSERVER, "bigint", INT64, ""),
          entry(SQLSERVER, "real", FLOAT32, ""),
          entry(SQLSERVER, "float", FLOAT64, ""),
          entry(SQLSERVER, "decimal(12,2)", ColumnType.decimal(12, 2), "Also `numeric`"),
          entry(SQLSERVER, "money", ColumnType.decimal(19, 4), ""),
          entry(SQLSERVER, "smallmoney", ColumnType.decimal(10, 4), ""),
          entry(SQLSERVER, "char(20)", STRING, "With its padding"),
          entry(SQLSERVER, "varchar(20)", STRING, ""),
          entry(SQLSERVER, "nchar(20)", STRING, "With its padding"),
          entry(SQLSERVER, "nvarchar(20)", STRING, ""),
          entry(SQLSERVER, "nvarchar(max)", STRING, "Also `varchar(max)`, `text` and `ntext`"),
          entry(SQLSERVER, "binary(8)", BYTES, "Also `rowversion`"),
          entry(SQLSERVER, "varbinary(20)", BYTES, ""),
          entry(SQLSERVER, "varbinary(max)", BYTES, "Also `image`"),
          entry(SQLSERVER, "uniqueidentifier", UUID, "In lower case"),
          entry(SQLSERVER, "xml", XML, ""),
          entry(SQLSERVER, "json", JSON, ""),
          entry(SQLSERVER, "date", DATE, ""),
          entry(SQLSERVER, "time(3)", TIME, "Up to 6 digits"),
          entry(SQLSERVER, "time(7)", NANO_TIME, ""),
          entry(SQLSERVER, "smalldatetime", TIMESTAMP, ""),
          entry(SQLSERVER, "datetime", TIMESTAMP, "In milliseconds, as the server prints it"),
          entry(SQLSERVER, "datetime2(3)", TIMESTAMP, "Up to 6 digits"),
          entry(
              SQLSERVER,
              "datetime2(7)",
              NANO_TIMESTAMP,
              "Literals: years before 1678 or after 2261, roughly"),
          entry(SQLSERVER, "datetimeoffset(7)", ZONED_TIMESTAMP, "Any digits; with its own offset"),
          entry(SQLSERVER, "hierarchyid", BYTES, "The server's serialization"),
          entry(SQLSERVER, "geometry", BYTES, "The server's serialization; also `geography`"));

  private TypeTable() {}

  private static Entry entry(String engine, String declaration, Kind kind, String note) {
    return entry(engine, declaration, ColumnType.of(kind), note);
  }

  private static Entry entry(String engine, String declaration, ColumnType type, String note) {
    return new Entry(type.declaredAs(new SourceType(engine, declaration)), note);
  }
}
