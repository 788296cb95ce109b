package io.rowtide.source.method.query.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.fuzz.Choices;
import io.rowtide.fuzz.Refusal;
import io.rowtide.fuzz.Target;
import io.rowtide.source.read.CursorType;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** A schedule that is accepted goes on giving later times, also across changes of the clocks. */
public final class ScheduleTarget implements Target {
  private static final Instant[] STARTS = {
    Instant.parse("2024-03-31T00:59:59.5Z"),
    Instant.parse("2024-10-27T00:30:00Z"),
    Instant.parse("2024-09-08T03:59:00Z"),
    Instant.parse("2024-12-31T23:59:59Z")
  };

  @Override
  public List<byte[]> seeds() {
    List<byte[]> seeds = new ArrayList<>();
    for (String schedule :
        List.of(
            "manual",
            "30 2 * * *",
            "*/15 1-3,7 29 2 MON-FRI",
            "*/5 * * L * ?",
            "0 0 0 ? JAN/2 FRI#3",
            "0 0 12 15W * *",
            "@daily")) {
      seeds.add(Choices.seed(schedule, seeds.size(), seeds.size() / 2));
    }
    return seeds;
  }

  @Override
  public void accept(byte[] input) throws Exception {
    Choices choices = new Choices(input);
    ZoneId zone = ZoneId.of(choices.among("UTC", "Europe/Berlin", "America/Santiago"));
    long at = CursorType.ticks(choices.among(STARTS));
    String text = choices.restAsText();
    Schedule schedule =
        Refusal.or(() -> Schedule.parse(text), IllegalArgumentException.class).orElse(null);
    for (int run = 0; schedule != null && run < 3 && at != Schedule.NEVER; run++) {
      long next = schedule.next(at, zone);
      assertThat(next).as("%s in %s", text, zone).isGreaterThan(at);
      at = next;
    }
  }
}
