package io.rowtide.source.method.query.plan;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.rowtide.source.read.CursorType;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * When a table runs.
 *
 * @param cron null unless it runs at set times
 */
public record Schedule(boolean isInterval, @Nullable ExecutionTime cron) {
  public static final long NEVER = Long.MAX_VALUE;

  private static final int LONGEST = 500;

  /** The library takes these, and throws when it comes to a shorter month. */
  private static final Pattern LATE_WEEKDAY = Pattern.compile("(?i)(29|3[01])W");

  public static Schedule parse(String text) {
    if (text.equalsIgnoreCase("interval") || text.equalsIgnoreCase("manual")) {
      return new Schedule(text.equalsIgnoreCase("interval"), null);
    }
    String advice =
        "Write interval, manual, or a cron expression: minute, hour, day, month and weekday, such as 30 2 * * *. A sixth field, for seconds, goes first.";
    if (text.length() > LONGEST) {
      throw new IllegalArgumentException("It is over %s characters. %s".formatted(LONGEST, advice));
    }
    if (LATE_WEEKDAY.matcher(text).find()) {
      throw new IllegalArgumentException(
          "Some months have no day after the 28th to find the nearest weekday of. For a month's last weekday, write LW.");
    }
    String[] fields = text.split("\\s+", -1);
    CronType type = fields.length == 5 ? CronType.UNIX : CronType.SPRING53;
    Schedule schedule;
    try {
      schedule =
          new Schedule(
              false,
              ExecutionTime.forCron(
                  new CronParser(CronDefinitionBuilder.instanceDefinitionFor(type))
                      .parse(String.join(" ", fields))));
    } catch (RuntimeException malformed) {
      // The library also throws others, as at a "#" that no number follows.
      throw new IllegalArgumentException(advice);
    }
    if (schedule.next(CursorType.ticks(Instant.now()), ZoneOffset.UTC) == NEVER) {
      throw new IllegalArgumentException(
          "It names a day that never comes. Correct it, or write manual.");
    }
    return schedule;
  }

  /** The first set time after this one, in microseconds. */
  public long next(long afterMicros, ZoneId zone) {
    return cron == null
        ? NEVER
        : cron.nextExecution(CursorType.instant(afterMicros).atZone(zone))
            .map(time -> CursorType.ticks(time.toInstant().truncatedTo(ChronoUnit.SECONDS)))
            .orElse(NEVER);
  }
}
