package io.rowtide.source.engine.mysql.statement;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.source.engine.mysql.statement.MySqlLoggedStatement.Effect;
import org.junit.jupiter.api.Test;

class OddStatementsTest {
  @Test
  void aBareNameMayBeginWithWhatUnicodeCallsASpace() {
    assertThat(MySqlLoggedStatement.of("TRUNCATE \u3000t", "d", true).tables())
        .containsExactly(new TableId("d", "\u3000t"));
  }

  @Test
  void pastTheLimitOnlyAStatementThatItsFirstWordsExplainIsRead() {
    String list = "(" + "1,".repeat(MySqlLoggedStatement.MOST_WORDS / 2) + "1)";

    assertThat(MySqlLoggedStatement.of("DELETE FROM t WHERE a IN " + list, "d", true).effect())
        .isEqualTo(Effect.TOO_LONG);
    assertThat(MySqlLoggedStatement.of("INSERT INTO t VALUES " + list, "d", true).tables())
        .containsExactly(new TableId("d", "t"));
  }
}
