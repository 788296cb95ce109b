package io.rowtide.sink.store.jdbc.engine.sqlserver;

/** SQL over flat JSON objects, for which the server has no functions. Either may be NULL. */
final class JsonObjects {
  /** The database's compatibility level from which OPENJSON is known. */
  static final int LEVEL = 130;

  /** Lengths tell apart the texts that padding makes equal. */
  private static final String MEMBERS =
      "SELECT [key] COLLATE %1$s AS k, DATALENGTH([key]) AS kl, [value] COLLATE %1$s AS v, DATALENGTH([value]) AS vl, [type] AS t FROM OPENJSON(%2$s)";

  /** Type 0 is null, and type 1 a string. */
  private static final String MERGED =
      """
      (SELECT N'{' + COALESCE(STRING_AGG(CAST(N'"' AS nvarchar(max)) + STRING_ESCAPE(j.k, 'json') + N'":' \
      + CASE j.t WHEN 1 THEN N'"' + STRING_ESCAPE(j.v, 'json') + N'"' ELSE j.v END, N','), N'') + N'}' \
      FROM (%2$s UNION ALL SELECT * FROM (%1$s) AS o \
      WHERE NOT EXISTS (SELECT 1 FROM (%2$s) AS p WHERE p.k = o.k AND p.kl = o.kl)) AS j WHERE j.t <> 0)""";

  private JsonObjects() {}

  static String merged(String object, String patch) {
    return MERGED.formatted(members(object), members(patch));
  }

  static String contains(String object, String part) {
    return "NOT EXISTS (%s EXCEPT %s)".formatted(members(part), members(object));
  }

  private static String members(String object) {
    return MEMBERS.formatted(TypeName.EXACT, object);
  }
}
