package io.rowtide.core.rule;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TransformRulesTest {
  private static final TableId USERS = new TableId("public", "users");
  private static final List<String> EMAIL = List.of("email");

  @Test
  void theMostExactMaskWinsAndThenTheOneThatRevealsLeast() {
    assertThat(maskOfEmail("*.*:null, users.email:KEEP")).isEqualTo("keep");
    assertThat(maskOfEmail("*.email:keep, *.email:LAST (2)")).isEqualTo("LAST (2)");
    assertThat(maskOfEmail("*.email:last(2), *.email:hash")).isEqualTo("hash");
    assertThat(maskOfEmail("*.email:hash, *.email:fixed(x), *.email:null")).isEqualTo("null");
  }

  @Test
  void anExclusionBeatsAMoreExactEntryInTheListToKeep() {
    TransformRules rules =
        rules(
            TransformType.SELECT,
            Map.of("columns", "users.email, users.name", "columns.exclude", "*.e*"));

    assertThat(rules.drops(USERS, EMAIL, false)).isTrue();
    assertThat(rules.drops(USERS, List.of("name"), false)).isFalse();
  }

  @Test
  void aListToKeepDropsTheRestOfItsTableButForTheKey() {
    TransformRules rules = rules(TransformType.SELECT, Map.of("columns", "users.name"));

    assertThat(rules.drops(USERS, EMAIL, false)).isTrue();
    assertThat(rules.drops(USERS, EMAIL, true)).isFalse();
    assertThat(rules.drops(new TableId("public", "orders"), EMAIL, false)).isFalse();
  }

  @Test
  void anExpressionReplacesAColumnOfAnotherLetterCase() {
    TransformRules rules =
        rules(TransformType.COMPUTE, Map.of("rules", "users.EMAIL: 1; users.age: 2"));

    assertThat(rules.additions(USERS, EMAIL)).extracting(Rule::action).containsExactly("2");
    assertThat(rules.missingColumns(USERS, EMAIL)).isEmpty();
  }

  @Test
  void eachSyntaxWritesWhatItReads() {
    Map.of(
            TransformType.SELECT, "users.a, *.\"b c\"",
            TransformType.MASK, "users.a:fixed(x, y), *.b:HASH",
            TransformType.FILTER, "users:a != ';'; *:b > 1")
        .forEach(
            (type, text) ->
                assertThat(type.syntax().format(type.syntax().parse(text))).isEqualTo(text));
  }

  private static String maskOfEmail(String text) {
    return rules(TransformType.MASK, Map.of("rules", text))
        .ruleFor(USERS, EMAIL)
        .orElseThrow()
        .action();
  }

  private static TransformRules rules(TransformType type, Map<String, String> settings) {
    return TransformRules.parse(type, key -> settings.getOrDefault(key, ""));
  }
}
