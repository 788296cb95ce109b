package io.rowtide.sink.store.jdbc.engine.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.sink.store.MirrorColumn;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresTypeRulesTest {
  private final PostgresTypeRules types = new PostgresTypeRules(18);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "character varying(20)",
        "character varying",
        "character(3)[]",
        "numeric(12,-2)",
        "\"char\"",
        "timestamp(3) with time zone",
        "time without time zone",
        "interval day to second(2)",
        "interval(0)",
        "interval year to month",
        "bit varying(5)",
        "\"bit\"",
        "int4range",
        "inet[]"
      })
  void builtInTypesAreKept(String declaration) {
    assertThat(types.declare(declared(declaration))).isEqualTo(declaration);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mood",
        "regclass",
        "citext",
        "character",
        "numeric(5000,2)",
        "integer[][]",
        "integer\n",
        "integer); DROP TABLE t; --",
        "text DEFAULT now()"
      })
  void anythingElseFallsBackOnItsKind(String declaration) {
    assertThat(types.declare(declared(declaration))).isEqualTo("text");
  }

  @Test
  void anotherEnginesDeclarationIsNotUsed() {
    ColumnType foreign = ColumnType.of(Kind.INT64).declaredAs(new SourceType("other", "integer"));

    assertThat(types.declare(foreign)).isEqualTo("bigint");
    assertThat(types.declare(ColumnType.arrayOf(foreign))).isEqualTo("bigint[]");
  }

  @Test
  void version14HasNoScaleOutsideThePrecision() {
    ColumnType hundreds =
        ColumnType.decimal(5, -2).declaredAs(new SourceType("postgresql", "numeric(5,-2)"));

    assertThat(new PostgresTypeRules(14).declare(hundreds)).isEqualTo("numeric");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          bigint                      | integer
          numeric(10,0)               | integer
          numeric(12,5)               | numeric(8,2)
          numeric                     | numeric(8,2)
          double precision            | real
          text                        | character varying(5)
          character varying(6)[]      | character varying(5)[]
          timestamp with time zone    | timestamp(3) with time zone
          interval                    | interval day
          bit varying                 | bit varying(5)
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
          numeric(8,2)             | numeric(8,3)
          character(5)             | character(6)
          jsonb                    | json
          timestamp with time zone | timestamp without time zone
          text                     | integer
          integer[]                | integer
          """)
  void neitherHoldsTheOther(String one, String other) {
    assertThat(holds(one, other)).isFalse();
    assertThat(holds(other, one)).isFalse();
  }

  @Test
  void longNamesAreCutBetweenCharactersAndStayDistinct() {
    String stem = "a" + "😀".repeat(20);
    String fitted = PostgresSyntax.NAMES.fit(stem + "x");

    assertThat(fitted).startsWith("a" + "😀".repeat(13) + "_");
    assertThat(fitted.getBytes(UTF_8)).hasSizeLessThanOrEqualTo(63);
    assertThat(fitted).isNotEqualTo(PostgresSyntax.NAMES.fit(stem + "y"));
  }

  private boolean holds(String existing, String declaration) {
    ColumnType type = declared(declaration);
    return types.holds(existing, new MirrorColumn("c", type, types.declare(type), false));
  }

  private static ColumnType declared(String declaration) {
    return ColumnType.of(Kind.STRING).declaredAs(new SourceType("postgresql", declaration));
  }
}
