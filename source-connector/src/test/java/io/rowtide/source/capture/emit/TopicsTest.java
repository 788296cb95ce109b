package io.rowtide.source.capture.emit;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.settings.SourceSettings;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TopicsTest {
  private final Topics topics =
      new Topics(new Settings(SourceSettings.ALL, Map.of("topic.prefix", "shop")));

  @Test
  void plainNameIsKept() {
    assertThat(topics.of(new TableId("public", "Line-Item_2")))
        .isEqualTo("shop.public.Line-Item_2");
    assertThat(topics.heartbeat()).doesNotMatch("shop\\..*");
  }

  @Test
  void otherNamesBecomeLegalAndStayApart() {
    assertThat(Stream.of("a b", "a.b", "a_b", "aéb", "x".repeat(300), "x".repeat(301)))
        .map(name -> topics.of(new TableId("s", name)))
        .doesNotHaveDuplicates()
        .allMatch(topic -> topic.matches("[\\w.-]{1,249}"));
  }
}
