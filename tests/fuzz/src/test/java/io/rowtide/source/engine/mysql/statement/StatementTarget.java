package io.rowtide.source.engine.mysql.statement;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.fuzz.Choices;
import io.rowtide.fuzz.Target;
import io.rowtide.source.engine.mysql.statement.MySqlLoggedStatement.Effect;
import java.util.List;
import java.util.Map;

/**
 * A statement that changes a table must be seen to, however the name is spelled and whatever
 * comments lie between its words. Any other text must be sorted into some effect.
 */
public final class StatementTarget implements Target {
  private static final List<Map.Entry<String, Effect>> STATEMENTS =
      List.of(
          Map.entry("TRUNCATE TABLE @", Effect.TRUNCATES),
          Map.entry("/*!50001 truncate @ */", Effect.TRUNCATES),
          Map.entry("DROP TABLE IF EXISTS other , @", Effect.REWRITES),
          Map.entry("RENAME TABLE other TO @", Effect.REWRITES),
          Map.entry("ALTER TABLE @ COMMENT 'a,''b' , DROP COLUMN c", Effect.REWRITES),
          Map.entry(
              "ALTER TABLE other EXCHANGE PARTITION p WITH TABLE @", Effect.ALTERS_PARTITIONS),
          Map.entry("ALTER TABLE @ ADD c decimal(5,2) , ADD INDEX (c,d)", Effect.REDEFINES),
          Map.entry("SET STATEMENT a=1 FOR INSERT IGNORE INTO @ VALUES (1)", Effect.WRITES),
          Map.entry("UPDATE other JOIN @ SET a = 1", Effect.WRITES));

  @Override
  public void accept(byte[] input) {
    Choices choices = new Choices(input);
    Map.Entry<String, Effect> form = STATEMENTS.get(choices.below(STATEMENTS.size()));
    String name =
        choices.spelled(5, "a", "é", "\u3000", "_", "$", "`", " ", ".", "\\", "'", "#", "/*", "1")
            + "x";
    boolean bare = name.matches("[a-z_$1\\x{80}-\\x{ffff}]+") && choices.flag();
    boolean qualified = choices.flag();
    String spelled =
        (qualified ? "`s`." : "") + (bare ? name : '`' + name.replace("`", "``") + '`');
    StringBuilder sql = new StringBuilder();
    for (String word : form.getKey().split(" ", -1)) {
      sql.append(word.equals("@") ? spelled : word);
      sql.append(choices.among(" ", "\r\n\t", "/* it's ` */", " -- drop '\n", " #`\n"));
    }

    MySqlLoggedStatement statement = MySqlLoggedStatement.of(sql.toString(), "d", true);

    assertThat(statement.effect()).as("%s", sql).isEqualTo(form.getValue());
    assertThat(statement.tables()).as("%s", sql).contains(new TableId(qualified ? "s" : "d", name));
    sql.insert(choices.below(sql.length()), choices.text(40));
    assertThat(MySqlLoggedStatement.of(sql.toString(), "d", choices.flag()).effect()).isNotNull();
    assertThat(MySqlLoggedStatement.of(choices.restAsText(), "d", true).effect()).isNotNull();
  }
}
