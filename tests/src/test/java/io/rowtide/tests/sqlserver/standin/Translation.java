package io.rowtide.tests.sqlserver.standin;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites T-SQL's own spellings into H2's, and leaves each statement's logic as it is. */
final class Translation {
  private static final Pattern QUOTED =
      Pattern.compile("(?s)N?'(?:[^']++|'')*+'|\\[(?:[^]]++|]])*+]|--[^\n]*+");
  private static final Pattern CAST = Pattern.compile("(?i) AS (\\w+)(?:\\(([\\w,]+)\\))?\\)");
  private static final List<String> REWRITES =
      List.of(
          "SET (DEADLOCK_PRIORITY|LOCK_TIMEOUT|TRANSACTION ISOLATION LEVEL) \\w+;?", "",
          " OPTION \\(RECOMPILE\\)| COLLATE \\w+| WITH \\(READPAST, READCOMMITTEDLOCK\\)", "",
          "CAST\\(CAST\\(([^ ]+) AS nvarchar\\((\\w+)\\)\\) AS varbinary\\(\\w+\\)\\)",
              "UTF16($1, '$2')",
          "CONVERT\\(n?varchar\\(\\w+\\), ", "AS_TEXT(",
          "DATEDIFF_BIG\\(", "DATEDIFF(",
          "DATEPART\\(tzoffset, SYSDATETIMEOFFSET\\(\\)\\)", "120",
          "@@DBTS", "LAST_ROWVERSION()",
          "DATALENGTH\\(", "LENGTH(",
          "GETDATE\\(\\)", "LOCAL_NOW()",
          "TOP \\(0\\) (?s)(.*)", "$1 FETCH FIRST 0 ROWS ONLY",
          "\\(SELECT [^\n]*\\) absent\\s+CROSS APPLY ", "");

  private Translation() {}

  static String of(String tsql) {
    List<String> quoted = new ArrayList<>();
    String sql =
        QUOTED
            .matcher(tsql)
            .replaceAll(
                found -> {
                  String text = found.group();
                  quoted.add(text.startsWith("[") ? quote(unquote(text)) : text);
                  return "@" + (quoted.size() - 1) + "@";
                });
    for (int i = 0; i < REWRITES.size(); i += 2) {
      sql = sql.replaceAll(REWRITES.get(i), REWRITES.get(i + 1));
    }
    sql = CAST.matcher(sql).replaceAll(cast -> " AS " + type(cast.group(1), cast.group(2)) + ")");
    return Pattern.compile("@(\\d+)@")
        .matcher(sql)
        .replaceAll(found -> Matcher.quoteReplacement(quoted.get(Integer.parseInt(found.group(1)))))
        .strip();
  }

  static String type(String name, String size) {
    return switch (name) {
      case "bit" -> "BOOLEAN";
      case "tinyint" -> "SMALLINT";
      case "float" -> "DOUBLE PRECISION";
      case "money", "smallmoney" -> "DECIMAL(19,4)";
      case "char", "nchar", "varchar", "nvarchar", "text", "ntext", "xml", "sql_variant" ->
          "VARCHAR";
      case "binary", "varbinary", "image", "timestamp", "hierarchyid" -> "VARBINARY";
      case "uniqueidentifier" -> "UUID";
      case "datetime", "smalldatetime" -> "TIMESTAMP(3)";
      case "datetime2" -> "TIMESTAMP(%s)".formatted(size == null ? "7" : size);
      case "datetimeoffset" -> "TIMESTAMP(%s) WITH TIME ZONE".formatted(size);
      default -> size == null ? name : name + "(" + size + ")";
    };
  }

  static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** A name in brackets, or a string constant. */
  static String unquote(String text) {
    String inner = text.substring(text.startsWith("N") ? 2 : 1, text.length() - 1);
    return text.endsWith("]") ? inner.replace("]]", "]") : inner.replace("''", "'");
  }
}
