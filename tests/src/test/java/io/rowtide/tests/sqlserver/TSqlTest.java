package io.rowtide.tests.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.jdbc.sqlserver.SqlServerDatabase;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TSqlTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        SqlServerDatabase.SESSION,
        "SELECT TOP (?) [a]]?'--], N'?''é' FROM [order].[größe 😀] WHERE [b] > ? ORDER BY 1",
        "MERGE t WITH (HOLDLOCK) AS m USING #s AS s ON m.a = s.a WHEN MATCHED THEN DELETE;",
        "EXEC (N'CREATE SCHEMA ' + N'[it''s]')",
        "EXEC sys.sp_executesql @stmt = N'SELECT @a', @params = N'@a int', @a = ?",
        "SELECT [__$operation], __$seqval FROM cdc.[t_CT] WHERE __$start_lsn > 0x00"
      })
  void takesTSql(String sql) {
    TSql.assertParses(sql);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT [a]b] FROM t",
        "SELECT 'it's' FROM t",
        "SELECT a FROM order",
        "SELECT `a` FROM t",
        "SELECT a FROM t WHERE b = 1 LIMIT 1",
        "SELECT a FROM t WHERE b",
        "SELECT a FROM t WHERE (a, b) > (1, 2)",
        "SELECT a = 1 AND b FROM t",
        "UPDATE t SET a = TRUE",
        "UPDATE t AS m SET a = 1",
        "CREATE TABLE IF NOT EXISTS t (a int)",
        "ALTER TABLE t ADD COLUMN a int",
        "MERGE t AS m USING s ON m.a = s.a WHEN MATCHED THEN DELETE",
        "SELECT 1\nGO\nSELECT 2",
        "EXEC (N'SELECT FROM')",
        "EXEC sp_executesql N'EXEC (N''SELECT FROM'')'"
      })
  void rejectsWhatTheServerWould(String sql) {
    assertThat(TSql.parses(sql)).isFalse();
  }
}
