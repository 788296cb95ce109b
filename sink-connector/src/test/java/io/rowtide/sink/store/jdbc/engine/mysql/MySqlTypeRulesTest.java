package io.rowtide.sink.store.jdbc.engine.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.sink.fault.UnsupportedValueException;
import io.rowtide.sink.store.jdbc.dialect.LoadField;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MySqlTypeRulesTest {
  private static final MySqlServerTraits SERVER = new MySqlServerTraits(false, 8_04_00, 0, false);
  private static final String EXACT = " COLLATE utf8mb4_0900_bin";

  private final MySqlTypeRules types = new MySqlTypeRules(SERVER);

  @ParameterizedTest
  @ValueSource(strings = {"text); DROP TABLE t; --", "char(1)\n", "int", "varchar(20000)", "set"})
  void aDeclarationThatIsNotSafeFallsBackOnItsKind(String declaration) {
    assertThat(types.declare(declared(Kind.STRING, declaration))).isEqualTo("longtext" + EXACT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          bigint(20)                      | int unsigned
          int unsigned                    | mediumint unsigned
          decimal(20,0)                   | bigint unsigned
          decimal(12,5)                   | decimal(8,2)
          double                          | float
          datetime(6)                     | datetime
          varchar(6) COLLATE utf8mb4_bin  | char(6) COLLATE utf8mb4_bin
          text COLLATE utf8mb4_general_ci | varchar(300) COLLATE utf8mb4_bin
          varbinary(4)                    | binary(4)
          """)
  void aWiderTypeHoldsANarrowerAndNotTheReverse(String wide, String narrow) {
    assertThat(holds(wide, narrow)).isTrue();
    assertThat(holds(narrow, wide)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int unsigned                 | tinyint
          int                          | int unsigned
          double(10,2)                 | double
          decimal(8,2) unsigned        | decimal(8,2)
          binary(5)                    | binary(4)
          timestamp(6)                 | datetime(6)
          json                         | longtext COLLATE utf8mb4_bin
          longtext COLLATE latin1_bin  | char(1) COLLATE utf8mb4_bin
          """)
  void aTypeThatWouldChangeValuesHoldsNone(String existing, String wanted) {
    assertThat(holds(existing, wanted)).isFalse();
  }

  @Test
  void aKeysStringsShareWhatItsOtherColumnsLeave() {
    List<String> wanted = List.of("longtext", "int", "varchar(10)", "longblob", "longtext");

    assertThat(MySqlRowLimits.fit(wanted, Collections.nCopies(5, ""), List.of(0, 1, 2, 3)))
        .containsExactly("varchar(378)", "int", "varchar(10)", "varbinary(1516)", "longtext");
  }

  @Test
  void whatTheServerWouldRoundOrCutIsRefused() {
    assertThat(encode(Kind.VARIABLE_DECIMAL, "decimal(4,2)", new BigDecimal("1.500")))
        .hasToString("1.50");
    assertThatThrownBy(() -> encode(Kind.VARIABLE_DECIMAL, "decimal(4,2)", new BigDecimal("1.501")))
        .isInstanceOf(UnsupportedValueException.class);
    assertThatThrownBy(() -> encode(Kind.TIMESTAMP, "datetime(3)", 1L))
        .isInstanceOf(UnsupportedValueException.class);
    assertThatThrownBy(() -> encode(Kind.STRING, "varchar(2)", "ab "))
        .isInstanceOf(UnsupportedValueException.class);
    assertThatThrownBy(() -> encode(Kind.TIME, "time(6)", 3_020_399_000_001L))
        .isInstanceOf(UnsupportedValueException.class);
  }

  private static Object encode(Kind kind, String column, Object cell) {
    return MySqlEncoders.of(new LoadField("c", 0, ColumnType.of(kind), column, false), SERVER)
        .apply(cell);
  }

  private static ColumnType declared(Kind kind, String declaration) {
    return ColumnType.of(kind).declaredAs(new SourceType("mysql", declaration));
  }

  private static boolean holds(String type, String other) {
    return MySqlTypeLimits.holds(MySqlTypeLimits.parse(type), MySqlTypeLimits.parse(other));
  }
}
