package io.rowtide.source.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.settings.SourceSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RuleValidationTest {
  private static final TableId USERS = new TableId("public", "users");
  private static final String RENAME = "RenameColumns rules users.ssn:\"Tax Id\"";

  private final Map<String, String> config =
      new HashMap<>(Map.of("tables", "public.*", "topic.prefix", "p"));

  @Test
  void refusesARuleForATableThatIsNotCaptured() {
    for (String transform :
        List.of(
            "Mask rules usres.ssn:null",
            "io.rowtide.smt.Mask rules pubic.*.ssn:null",
            "SelectColumns columns.exclude usres.ssn",
            "ComputeColumns rules usres.ssn: ''",
            "FilterRows rules usres: id > 1")) {
      assertThat(problems(transform)).contains("matches no captured table", "public.users");
    }
    assertThat(problems("Mask rules USERS.Ssn:null,\r\n*.ID:hash")).isEmpty();
  }

  @Test
  void refusesARuleThatHidesNothingUnlessItsColumnIsYetToCome() {
    List<String> transforms =
        List.of(
            "Mask rules *.snn:hash",
            "Mask rules public.*.snn*:null",
            "SelectColumns columns.exclude *.snn");
    transforms.forEach(
        transform ->
            assertThat(problems(transform)).contains("nearest column is ssn", "columns.future"));
    assertThat(problems(RENAME, "Mask rules *.ssn:null")).contains("would hide nothing");
    assertThat(problems("Mask rules *.snn:keep, *.*:hash")).isEmpty();
    config.put("columns.exclude", "snn");
    assertThat(problems()).contains("nearest column is ssn");

    config.put("columns.future", " SNN ");
    transforms.forEach(transform -> assertThat(problems(transform)).isEmpty());
  }

  @Test
  void refusesAColumnThatDoesNotReachTheTransform() {
    assertThat(problems("Mask rules users.snn:null")).contains("users.snn", "[id, ssn]");
    assertThat(problems(RENAME, "Mask rules users.ssn:null")).contains("[id, Tax Id]");
    config.put("columns.exclude", "ssn");
    assertThat(problems("Mask rules users.ssn:null")).contains("[id]");
  }

  @Test
  void acceptsAColumnThatAnEarlierTransformMayMake() {
    assertThat(problems(RENAME, "Mask rules users.\"Tax Id\":null")).isEmpty();
    assertThat(problems("ComputeColumns rules *.x: ssn", "Mask rules users.x:null")).isEmpty();
    assertThat(problems("com.example.Other a b", "Mask rules users.x:null")).isEmpty();
  }

  @Test
  void refusesToLogRecordsBesideAMask() {
    config.putAll(Map.of("errors.log.enable", "true", "errors.log.include.messages", " True"));
    assertThat(problems(RENAME)).isEmpty();
    assertThat(problems("Mask rules *.ssn:null")).contains("errors.log.include.messages");
  }

  /** Each transform is its type, a setting and that one's value, with spaces between. */
  private String problems(String... transforms) {
    Map<String, String> all = new HashMap<>(config);
    for (int i = 0; i < transforms.length; i++) {
      String[] words = transforms[i].split(" ", 3);
      all.merge("transforms", "t" + i, (earlier, next) -> earlier + ", " + next);
      all.put("transforms.t" + i + ".type", words[0]);
      all.put("transforms.t" + i + "." + words[1], words[2]);
    }
    Problems problems = new Problems();
    new TableSelection(new Settings(SourceSettings.ALL, all), CaptureKind.LOG)
        .checkNames(List.of(USERS), Map.of(USERS, List.of("id", "ssn")), problems);
    return problems.toString();
  }
}
