package io.rowtide.sink.store.jdbc.engine.sqlserver;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.type.SqlType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlServerTypeRulesTest {
  private final SqlServerTypeRules types = new SqlServerTypeRules();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sqlserver  | STRING | varchar(4000)            | nvarchar(4000) | nvarchar(850)
          sqlserver  | STRING | varchar(4001)            | nvarchar(max)  | nvarchar(450)
          sqlserver  | STRING | nchar(4001)              | nvarchar(max)  | nvarchar(450)
          sqlserver  | STRING | nchar(9)); DROP TABLE t  | nvarchar(max)  | nvarchar(450)
          postgresql | STRING | character varying(255)   | nvarchar(510)  | nvarchar(510)
          mysql      | BYTES  | binary(16)               | varbinary(16)  | varbinary(16)
          mysql      | BYTES  | geometry                 | varbinary(max) | varbinary(900)
          """)
  void aStringHasRoomForItsValuesAndFitsAKey(
      String engine, Kind kind, String declared, String plain, String inKey) {
    ColumnType type = ColumnType.of(kind).declaredAs(new SourceType(engine, declared));

    assertThat(types.declare(List.of(type, type), List.of(1)))
        .map(SqlType::uncollated)
        .containsExactly(plain, inKey);
  }

  @Test
  void fixedLengthsThatCouldOverfillARowBecomeVariable() {
    assertThat(types.declare(List.of(own(Kind.STRING, "nchar(4000)")), List.of()))
        .map(SqlType::uncollated)
        .containsExactly("nvarchar(4000)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          INT16     | tinyint      | int                                       | true  | true
          INT32     | int          | numeric(10,0)                             | true  | true
          INT64     | bigint       | float                                     | false | false
          INT16     | smallint     | tinyint                                   | false | false
          STRING    | varchar(9)   | varchar(9) COLLATE Latin1_General_BIN2    | false | false
          STRING    | nvarchar(9)  | nvarchar(20) COLLATE Latin1_General_CI_AS | true  | false
          STRING    | nvarchar(9)  | nvarchar(max) COLLATE Latin1_General_BIN2 | true  | false
          STRING    | nvarchar(9)  | nchar(9) COLLATE Latin1_General_BIN2      | false | false
          STRING    | nchar(9)     | nchar(10) COLLATE Latin1_General_BIN2     | false | false
          TIMESTAMP | datetime     | datetime2(3)                              | true  | true
          TIMESTAMP | datetime2(3) | datetime                                  | false | false
          TIMESTAMP | datetime2(6) | datetime2(5)                              | false | false
          """)
  void anExistingColumnMustKeepEveryValue(
      Kind kind, String declared, String existing, boolean holds, boolean holdsKey) {
    ColumnType type = own(kind, declared);
    String wanted = types.declare(type);

    assertThat(types.holds(existing, new MirrorColumn("c", type, wanted, false))).isEqualTo(holds);
    assertThat(types.holds(existing, new MirrorColumn("c", type, wanted, true)))
        .isEqualTo(holdsKey);
  }

  private static ColumnType own(Kind kind, String declaration) {
    return ColumnType.of(kind).declaredAs(new SourceType("sqlserver", declaration));
  }
}
