package io.rowtide.core.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.fuzz.Choices;
import io.rowtide.fuzz.Refusal;
import io.rowtide.fuzz.Target;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Table patterns, against regular expressions of the same meaning. */
public final class PatternTarget implements Target {
  @Override
  public void accept(byte[] input) throws Exception {
    Choices choices = new Choices(input);
    String glob = choices.among("*", "a", "?") + choices.spelled(5, "*", "?", "a", "B", "é", "😀");
    String name = choices.spelled(6, "a", "A", "b", "É", "😀", "?");
    Pattern same =
        Pattern.compile(
            glob.replace('?', '.').replace("*", ".*"),
            Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    assertThat(
            TablePattern.anyMatches(
                TablePattern.parseList("x.y,\r\n s." + glob), new TableId("S", name)))
        .as("%s on %s", glob, name)
        .isEqualTo(same.matcher(name).matches());

    TableId table = new TableId(choices.text(6) + "s", choices.text(6) + "t");
    List<TablePattern> named = TablePattern.parseList(TablePattern.naming(table));
    assertThat(named).singleElement().matches(only -> only.matches(table) && !only.isGlob());

    String typed =
        choices.spelled(9, "a", ".", ",", "\"", " ", "\n", "*", choices.text(3)) + choices.text(9);
    Optional<List<TablePattern>> read =
        Refusal.or(() -> TablePattern.parseList(typed), IllegalArgumentException.class);
    for (TablePattern pattern : read.orElse(List.of())) {
      assertThat(TablePattern.parseList(pattern.toString()))
          .singleElement()
          .hasToString(pattern.toString());
      pattern.matches(table);
    }
  }
}
