package io.rowtide.sink.store.jdbc.engine.sqlserver;

import static io.rowtide.sink.store.jdbc.engine.sqlserver.SqlServerTypeRules.EXACT;

import io.rowtide.core.fault.Fault;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.jdbc.Database;
import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import io.rowtide.sink.store.NamingRules;
import io.rowtide.sink.store.jdbc.dialect.SqlFeature;
import io.rowtide.sink.store.jdbc.dialect.SqlSyntax;
import io.rowtide.sink.store.jdbc.dialect.SqlTemplate;
import java.util.List;
import java.util.Set;

/**
 * How T-SQL differs from the usual. The server takes strings for equal that differ in trailing
 * spaces or zero bytes, so keys match only if their lengths do too. Two such keys then clash in the
 * mirror's index, and neither overwrites the other.
 */
final class SqlServerSyntax {
  private static final int LONGEST_NAME = 128;

  /** The database's compatibility level from which OPENJSON is known. */
  private static final int FIRST_WITH_JSON = 130;

  // Patterns of types.
  private static final String TEXT = "n(var)?char\\b.*";
  private static final String BINARY = "(var)?binary\\b.*";
  private static final String ZONED = "datetimeoffset\\b.*";
  private static final String CONVERTS_IMPLICITLY = "(?!\\w*binary|image|geo|hier|xml|n?text).*";

  private static final String SAME = "%1$s = %2$s";
  private static final String SAME_LENGTH = SAME + " AND DATALENGTH(%1$s) = DATALENGTH(%2$s)";
  private static final String SAME_OFFSET =
      SAME + " AND DATEPART(tzoffset, %1$s) = DATEPART(tzoffset, %2$s)";

  /** It allows NULL unless it is told again not to, and converts only implicitly. */
  private static final String ALTER_COLUMN = "ALTER TABLE {table} ALTER COLUMN {column} {type} ";

  /** The members of a flat JSON object. Lengths tell apart the texts that padding makes equal. */
  private static final String MEMBERS =
      "SELECT [key] COLLATE %1$s AS k, DATALENGTH([key]) AS kl, [value] COLLATE %1$s AS v, DATALENGTH([value]) AS vl, [type] AS t FROM OPENJSON(%2$s)";

  /** Two such lists as one object. Type 0 is null, and type 1 a string. */
  private static final String MERGED =
      """
      (SELECT N'{' + COALESCE(STRING_AGG(CAST(N'"' AS nvarchar(max)) + STRING_ESCAPE(j.k, 'json') + N'":' \
      + CASE j.t WHEN 1 THEN N'"' + STRING_ESCAPE(j.v, 'json') + N'"' ELSE j.v END, N','), N'') + N'}' \
      FROM (%2$s UNION ALL SELECT * FROM (%1$s) AS o \
      WHERE NOT EXISTS (SELECT 1 FROM (%2$s) AS p WHERE p.k = o.k AND p.kl = o.kl)) AS j WHERE j.t <> 0)""";

  private static final String CASCADING_KEYS =
      """
      SELECT OBJECT_SCHEMA_NAME(parent_object_id), OBJECT_NAME(parent_object_id), name
      FROM sys.foreign_keys
      WHERE OBJECT_ID(?) IN (parent_object_id, referenced_object_id) AND is_disabled = 0
        AND (delete_referential_action <> 0 OR update_referential_action <> 0)""";

  /** A view or a procedure goes by names, and only a schema-bound one stops a rename. */
  private static final String VIEWS =
      """
      SELECT DISTINCT CONCAT(N'the view ', OBJECT_SCHEMA_NAME(v.object_id), N'.', v.name)
      FROM sys.sql_expression_dependencies AS d JOIN sys.views AS v ON v.object_id = d.referencing_id
      WHERE d.referenced_id = OBJECT_ID(CONCAT(QUOTENAME(?), N'.', QUOTENAME(?)))
        AND CHARINDEX(?, OBJECT_DEFINITION(v.object_id)) > 0""";

  /** Indexes, foreign keys and defaults, which let a column's length change but not its type. */
  private static final String DEPENDENTS =
      """
      SELECT found.words FROM sys.columns AS c CROSS APPLY (
        SELECT CONCAT(N'the index ', i.name) AS words FROM sys.index_columns AS k
          JOIN sys.indexes AS i ON i.object_id = k.object_id AND i.index_id = k.index_id
        WHERE k.object_id = c.object_id AND k.column_id = c.column_id AND i.is_primary_key = 0
        UNION SELECT CONCAT(N'the foreign key ', OBJECT_NAME(f.constraint_object_id))
        FROM sys.foreign_key_columns AS f
        WHERE (f.parent_object_id = c.object_id AND f.parent_column_id = c.column_id)
          OR (f.referenced_object_id = c.object_id AND f.referenced_column_id = c.column_id)
        UNION SELECT CONCAT(N'the default ', OBJECT_NAME(c.default_object_id))
        WHERE c.default_object_id <> 0) AS found
      WHERE c.object_id = OBJECT_ID(CONCAT(QUOTENAME(?), N'.', QUOTENAME(?))) AND c.name = ?""";

  private SqlServerSyntax() {}

  static SqlSyntax of(Database database, SqlServerTraits server) {
    Set<NamingRules.Rule> rules =
        server.caseless()
            ? Set.of(NamingRules.Rule.CASELESS_COLUMNS, NamingRules.Rule.CASELESS_TABLES)
            : Set.of();
    SqlSyntax syntax =
        new SqlSyntax(
                new NamingRules(LONGEST_NAME, rules, Set.of()),
                SqlFeature.NO_BOOLEANS,
                SqlFeature.KEEPS_OFFSETS,
                SqlFeature.KEY_HINDERS_RETYPE)
            .sourceNames(SqlServerDatabase.SQLSERVER)
            .set(SqlTemplate.CURRENT_SCHEMA, "SELECT SCHEMA_NAME()")
            .set(SqlTemplate.HAS_SCHEMA, "SELECT SCHEMA_ID(?)")
            .set(SqlTemplate.CASCADES, CASCADING_KEYS);
    describeRows(syntax);
    describeValues(syntax);
    describeTables(syntax, server);
    if (server.level() < FIRST_WITH_JSON) {
      String raise =
          "ALTER DATABASE %s SET COMPATIBILITY_LEVEL = %s"
              .formatted(database.quote(server.database()), FIRST_WITH_JSON);
      Fault fault =
          Fault.of(
              FaultKind.UNUSABLE_MIRROR,
              null,
              "Cannot read the column _rescued, since the database's compatibility level has no OPENJSON.",
              Remedy.of(RemedyStep.targetSql(List.of(raise))));
      syntax.refuse(SqlTemplate.MERGE_JSON, fault).refuse(SqlTemplate.CONTAINS_JSON, fault);
    }
    return syntax;
  }

  private static void describeRows(SqlSyntax syntax) {
    syntax
        .set(SqlTemplate.INSERT, "INSERT INTO {table} ({columns}) SELECT {values} FROM {rows};")
        .set(
            SqlTemplate.UPDATE,
            "UPDATE m SET {set} FROM {table} AS m JOIN {rows} AS s ON {match} WHERE {condition}")
        .set(SqlTemplate.DELETE, "DELETE m FROM {table} AS m JOIN {rows} AS s ON {match}")
        .set(
            SqlTemplate.MERGE,
            "MERGE INTO {table} WITH (HOLDLOCK) AS m USING {rows} AS s ON {match} WHEN MATCHED THEN UPDATE SET {set} WHEN NOT MATCHED THEN INSERT ({columns}) VALUES ({values});")
        // The option ends with the prepared statement that sets it, even if that fails.
        .set(SqlTemplate.WITH_IDENTITIES, "SET IDENTITY_INSERT {table} ON; {statement}")
        .set(SqlTemplate.FIRST_ROW, "SELECT TOP (1) 1 FROM {table} WHERE {condition}")
        .set(SqlTemplate.IS_LATEST, SqlSyntax.NONE_LATER);
  }

  private static void describeValues(SqlSyntax syntax) {
    String left = MEMBERS.formatted(EXACT, "{left}");
    String right = MEMBERS.formatted(EXACT, "{right}");
    syntax
        .when(
            SqlTemplate.KEY_EQUALS, TEXT + "|" + BINARY, SAME_LENGTH.formatted("{left}", "{right}"))
        .when(SqlTemplate.KEY_EQUALS, ZONED, SAME_OFFSET.formatted("{left}", "{right}"))
        // Outside the key, a user's column may ignore case. Some types have no equality at all.
        .when(SqlTemplate.IDENTICAL, TEXT, identical(SAME_LENGTH, "%s COLLATE " + EXACT))
        .when(
            SqlTemplate.IDENTICAL,
            SqlServerTypeRules.SERIALIZED + "|xml",
            identical(SAME_LENGTH, "CAST(%s AS varbinary(max))"))
        .when(SqlTemplate.IDENTICAL, BINARY, identical(SAME_LENGTH, "%s"))
        .when(SqlTemplate.IDENTICAL, ZONED, identical(SAME_OFFSET, "%s"))
        .set(SqlTemplate.IDENTICAL, identical(SAME, "%s"))
        // The styles keep every digit and byte.
        .when(SqlTemplate.AS_TEXT, "float.*|real", "CONVERT(nvarchar(max), {value}, 3)")
        .when(SqlTemplate.AS_TEXT, ".*binary.*", "CONVERT(nvarchar(max), {value}, 1)")
        .when(SqlTemplate.AS_TEXT, ".*money.*", "CONVERT(nvarchar(max), {value}, 2)")
        .when(SqlTemplate.AS_TEXT, ".*(date|time).*", "CONVERT(nvarchar(max), {value}, 121)")
        .set(SqlTemplate.AS_TEXT, "CONVERT(nvarchar(max), {value}, 0)")
        .set(SqlTemplate.MERGE_JSON, MERGED.formatted(left, right))
        .set(SqlTemplate.CONTAINS_JSON, "NOT EXISTS (%s EXCEPT %s)".formatted(right, left))
        .set(SqlTemplate.LITERAL, "N'{value}'")
        // A backslash before a line break would continue the line, and both would vanish.
        .escape("\\\\(\r?\n)", "\\\\\\\\\n$1")
        // CURRENT_TIMESTAMP is the server's local time, and would be taken for UTC.
        .set(SqlTemplate.NOW, "SYSDATETIMEOFFSET()");
  }

  private static void describeTables(SqlSyntax syntax, SqlServerTraits server) {
    String inUtf8 = server.hasUtf8() ? " COLLATE " + EXACT + "_UTF8" : "";
    syntax
        .keyBytes(SqlServerTypeRules.CLUSTERED_KEY_BYTES)
        .set(SqlTemplate.LONG_PRIMARY_KEY, "PRIMARY KEY NONCLUSTERED ({key})")
        // With the database's collation, the ledger tells mirrors apart just as the catalog does.
        .when(SqlTemplate.LEDGER_TYPE, "boolean", "bit")
        .when(SqlTemplate.LEDGER_TYPE, "text", "nvarchar(max)")
        .set(SqlTemplate.LEDGER_TYPE, "n{type}")
        .set(SqlTemplate.LOCK_DEFINITION, "SELECT TOP (1) 1 FROM {table} WITH (TABLOCKX, HOLDLOCK)")
        .set(SqlTemplate.ADD_COLUMN, "ALTER TABLE {table} ADD {definition}")
        // The new name is taken as it is, brackets and all.
        .set(
            SqlTemplate.RENAME_COLUMN,
            "EXEC sys.sp_rename N'{table}.{column}', N'{name}', 'COLUMN'")
        .when(SqlTemplate.OBSTACLES, "RENAME_COLUMN", VIEWS)
        .set(SqlTemplate.DEPENDENTS, DEPENDENTS)
        .set(SqlTemplate.ALLOW_NULL, ALTER_COLUMN + "NULL")
        .set(SqlTemplate.FORBID_NULL, ALTER_COLUMN + "NOT NULL")
        // A batch is compiled whole, at which time the columns would still allow NULL.
        .set(SqlTemplate.ADD_KEY, "EXEC (N'ALTER TABLE {table} ADD {definition}')")
        .when(
            SqlTemplate.RETYPE,
            "%1$s -> %1$s|%2$s -> %2$s".formatted(BINARY, CONVERTS_IMPLICITLY),
            ALTER_COLUMN + "{nullability}")
        .when(
            SqlTemplate.RETYPE,
            ".* COLLATE \\w+ -> " + BINARY,
            copying("CAST({column}" + inUtf8 + " AS varchar(max))"))
        .when(
            SqlTemplate.RETYPE,
            BINARY + " -> " + TEXT,
            copying("N''\\x'' + LOWER(CONVERT(nvarchar(max), {column}, 2))"))
        .set(SqlTemplate.RETYPE, copying("{column}"));
  }

  private static String identical(String comparison, String form) {
    String same = comparison.formatted(form.formatted("{left}"), form.formatted("{right}"));
    return "(" + same + " OR {left} IS NULL AND {right} IS NULL)";
  }

  /** Retypes by way of a spare column. If the values do not convert, the old column must stay. */
  private static String copying(String value) {
    return String.join(
        "; ",
        "SET XACT_ABORT ON",
        "BEGIN TRANSACTION",
        "ALTER TABLE {table} ADD [_rowtide_retyped] {type}",
        "EXEC (N'UPDATE {table} SET [_rowtide_retyped] = CAST(" + value + " AS {uncollatedType})')",
        "ALTER TABLE {table} DROP COLUMN {column}",
        "EXEC sys.sp_rename N'{table}.[_rowtide_retyped]', N'{name}', 'COLUMN'",
        ALTER_COLUMN + "{nullability}",
        "COMMIT");
  }
}
