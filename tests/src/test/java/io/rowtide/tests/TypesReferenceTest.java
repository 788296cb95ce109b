package io.rowtide.tests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.type.Kind;
import io.rowtide.lake.type.LakeTypeRules;
import io.rowtide.sink.store.TypeRules;
import io.rowtide.sink.store.jdbc.engine.duckdb.DuckDbTypeRules;
import io.rowtide.sink.store.jdbc.engine.mysql.MySqlServerTraits;
import io.rowtide.sink.store.jdbc.engine.mysql.MySqlTypeRules;
import io.rowtide.sink.store.jdbc.engine.postgres.PostgresTypeRules;
import io.rowtide.sink.store.jdbc.engine.sqlserver.SqlServerTypeRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The tables of the types page are generated from the type table and the targets' own choices. */
class TypesReferenceTest {
  private static final Path PAGE = Path.of("../docs/reference/types.md");
  private static final String MARK =
      "<!-- The rest is generated from TypeTable and the dialects by TypesReferenceTest. -->\n";
  private static final String HEAD =
      """

      ## %s

      | Source | In an event | PostgreSQL | MySQL | MariaDB | DuckDB | SQL Server | Iceberg | Notes |
      |---|---|---|---|---|---|---|---|---|
      """;
  private static final List<TypeRules> TARGETS =
      List.of(
          new PostgresTypeRules(18),
          new MySqlTypeRules(new MySqlServerTraits(false, 9_00_00, 0, false)),
          new MySqlTypeRules(new MySqlServerTraits(true, 11_08_00, 0, false)),
          new DuckDbTypeRules(),
          new SqlServerTypeRules(),
          new LakeTypeRules());

  @Test
  void pageIsCurrent() throws IOException {
    String written = Files.readString(PAGE);
    String page =
        written.substring(0, written.indexOf(MARK) + MARK.length())
            + section("From PostgreSQL", TypeTable.POSTGRES)
            + section("From MySQL and MariaDB", TypeTable.MYSQL)
            + section("From MariaDB alone", TypeTable.MARIADB)
            + section("From SQL Server", TypeTable.SQLSERVER);
    if (Boolean.getBoolean("generate")) {
      Files.writeString(PAGE, page);
    }
    assertThat(PAGE).as("to rewrite the page, run: mvn package -Dgenerate").hasContent(page);
  }

  private static String section(String title, String engine) {
    return TypeTable.ALL.stream()
        .filter(entry -> entry.engine().equals(engine))
        .map(TypesReferenceTest::line)
        .collect(joining("", HEAD.formatted(title), ""));
  }

  private static String line(TypeTable.Entry entry) {
    String targets =
        TARGETS.stream()
            .map(target -> "`" + target.declare(entry.type()).replaceFirst(" COLLATE .*", "") + "`")
            .collect(joining(" | "));
    return "| `%s` | %s | %s | %s |\n"
        .formatted(entry.declaration(), inAnEvent(entry.type().kind()), targets, entry.note());
  }

  private static String inAnEvent(Kind kind) {
    return kind.logicalName() == null
        ? kind.connectType().getName()
        : "`" + kind.logicalName().replaceFirst(".*\\.", "") + "`";
  }
}
