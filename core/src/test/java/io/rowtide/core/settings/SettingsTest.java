package io.rowtide.core.settings;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsTest {
  private enum Mode {
    MERGE,
    DELETE_INSERT
  }

  private static final Setting<Mode> MODE =
      Setting.choice("write.mode", Mode.class).orElse("merge").perTable();
  private static final Setting<String> NAME = Setting.text("topic.prefix").doc("Names the topics.");
  private static final Setting<String> SECRET = Setting.secret("secret").orElse("");

  private static Settings settings(Map<String, String> config) {
    return new Settings(List.of(MODE, NAME, SECRET), config);
  }

  @Test
  void overrideHoldsForItsTableAloneInAnyCase() {
    Settings settings =
        settings(Map.of("topic.prefix", "p", "table.Public.a.b.write.mode", " Delete-Insert\r\n"));

    assertThat(settings.check().isEmpty()).isTrue();
    assertThat(settings.get(MODE, new TableId("public", "a.b"))).isEqualTo(Mode.DELETE_INSERT);
    assertThat(settings.get(MODE, new TableId("public", "a"))).isEqualTo(Mode.MERGE);
  }

  @Test
  void onlyASecretKeepsItsSpaces() {
    Settings settings = settings(Map.of("topic.prefix", " p ", "secret", " s "));
    assertThat(List.of(settings.get(NAME), settings.get(SECRET))).containsExactly("p", " s ");
  }

  @Test
  void everyProblemIsReportedAtOnceAndNoValueIsEchoed() {
    Problems problems =
        settings(
                Map.of(
                    "write.mode",
                    "marker",
                    "secert",
                    "marker",
                    "zzz",
                    "1",
                    "transforms.a.type",
                    "x"))
            .check();

    assertThat(problems.toString().lines())
        .containsExactlyInAnyOrder(
            "write.mode is not valid. Write one of: merge, delete_insert.",
            "topic.prefix is required. Names the topics.",
            "'secert' is not a setting. Did you mean 'secret'?",
            "'zzz' is not a setting. Remove it. This connector's own are: write.mode, topic.prefix, secret.");
  }
}
