package io.rowtide.source.engine.mysql.statement;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MySqlColumnEditsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          a>b           | RENAME COLUMN a TO b
          a>b;b>a       | CHANGE a b int, CHANGE COLUMN `b` `a` decimal(4,2) AFTER c, ALGORITHM=COPY
          a b>key       | RENAME COLUMN `a b` TO `key`
          a>;>a         | DROP a, ADD COLUMN a int DEFAULT 4
          >a;>b         | ADD (a decimal(4,2), b int, INDEX (a))
          >vector       | ADD COLUMN vector int
          ~~            | CHANGE a a bigint, MODIFY b int, RENAME INDEX i TO j, RENAME TO u
          ~~            | ADD INDEX a (b), ADD PRIMARY KEY (a), DROP FOREIGN KEY f, ADD VECTOR INDEX (v)
          ~~            | ADD COLUMN IF NOT EXISTS a int, CHANGE IF EXISTS b c int
          ~~            | ADD PARTITION (PARTITION p VALUES LESS THAN (9))
          """)
  void areFound(String edits, String clauses) {
    MySqlLoggedStatement statement = MySqlLoggedStatement.of("ALTER TABLE t " + clauses, "d", true);

    assertThat(
            statement.columns().stream()
                .map(edit -> edit.from() + ">" + edit.to())
                .collect(joining(";")))
        .isEqualTo(edits);
  }
}
