package io.rowtide.sink.type;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.type.ColumnSchemas;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.core.type.SourceType;
import io.rowtide.fuzz.Choices;
import io.rowtide.fuzz.Refusal;
import io.rowtide.fuzz.Target;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.store.jdbc.engine.duckdb.DuckDbTypeRules;
import io.rowtide.sink.store.jdbc.engine.mysql.MySqlServerTraits;
import io.rowtide.sink.store.jdbc.engine.mysql.MySqlTypeRules;
import io.rowtide.sink.store.jdbc.engine.postgres.PostgresTypeRules;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.errors.DataException;

/**
 * Whatever type a topic declares, each target's DDL gets a type's name and nothing else, and a
 * column of that type is then found to hold the topic's values.
 */
public final class TypeNameTarget implements Target {
  private static final Pattern TYPE_ALONE =
      Pattern.compile(
          "(?i)(\"char\"|\"bit\"|[a-z_0-9]+)(\\(\\d+(,-?\\d+)?\\)| (precision|varying|with|without|time|zone"
              + "|year|month|day|hour|minute|second|to|unsigned|collate \\w+))*(\\[])?");
  private static final List<TypeRules> TARGETS =
      List.of(
          new PostgresTypeRules(14),
          new PostgresTypeRules(18),
          new MySqlTypeRules(new MySqlServerTraits(false, 9_00_00, 1 << 26, false)),
          new MySqlTypeRules(new MySqlServerTraits(true, 10_11_00, 1 << 24, false)),
          new DuckDbTypeRules());

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (String declared :
        List.of(
            "numeric(12,-2)",
            "character varying(20)[]",
            "interval day to second(2)",
            "\"char\"",
            "bigint unsigned",
            "decimal(65,30)",
            "varbinary(9)",
            "timestamp(3)",
            "vector(3)",
            "varchar(7)")) {
      for (Kind kind : Kind.values()) {
        seeds.add(
            Choices.seed(
                declared, List.of(Kind.values()).indexOf(kind), seeds.size() % 3, 3, 1, 0, 0));
      }
    }
    return seeds;
  }

  @Override
  public void accept(byte[] input) throws Exception {
    Choices choices = new Choices(input);
    Kind kind = choices.among(Kind.values());
    String engine = choices.among("postgresql", "mysql", "mariadb");
    Integer[] numbers = {0, 2, -2, 12, 38, 66, 1001, Integer.MAX_VALUE, Integer.MIN_VALUE};
    ColumnType decimal = ColumnType.decimal(choices.among(numbers), choices.among(numbers));
    ColumnType element =
        choices.among(decimal, ColumnType.of(Kind.STRING), ColumnType.arrayOf(decimal));
    boolean inKey = choices.flag();
    ColumnType written =
        (kind == Kind.DECIMAL
                ? decimal
                : kind == Kind.ARRAY ? ColumnType.arrayOf(element) : ColumnType.of(kind))
            .declaredAs(new SourceType(engine, choices.restAsText()));
    Schema schema = ColumnSchemas.toSchema(written, true);
    ColumnType type =
        Refusal.or(() -> ColumnSchemas.fromSchema(schema, engine, "c"), DataException.class)
            .orElse(null);
    for (TypeRules target : type == null ? List.<TypeRules>of() : TARGETS) {
      String declared = target.declare(List.of(type), inKey ? List.of(0) : List.of()).get(0);
      assertThat(declared).as("%s", type).matches(TYPE_ALONE);
      assertThat(target.holds(declared, new MirrorColumn("c", type, declared, inKey)))
          .as("%s as %s", type, declared)
          .isTrue();
    }
  }
}
