package io.rowtide.tests.benchmark.report;

import io.rowtide.tests.benchmark.contender.Contender;
import io.rowtide.tests.benchmark.workload.Phase;
import io.rowtide.tests.benchmark.workload.Workload;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Standings as Markdown. */
public final class Tables {
  private Tables() {}

  /** For each route, every contender's median time, and its speed against tuned Debezium's. */
  static String summary(List<Standing> all) {
    StringBuilder text = new StringBuilder();
    byRoute(all)
        .forEach(
            (route, standings) -> {
              Set<Contender> contenders = EnumSet.noneOf(Contender.class);
              standings.forEach(standing -> contenders.addAll(standing.runs().keySet()));
              header(text, route, contenders.stream().map(Contender::title).toList());
              for (Standing standing : standings) {
                for (Measure time : standing.times()) {
                  row(
                      text,
                      standing.title(time),
                      contenders.stream().map(each -> brief(standing, each, time)).toList());
                }
              }
              standings.forEach(standing -> storage(text, standing, contenders));
              text.append('\n');
            });
    return text.toString();
  }

  /** For each route, the range of each time, and what the run cost. */
  public static String details(List<Standing> all) {
    StringBuilder text = new StringBuilder();
    byRoute(all)
        .forEach(
            (route, standings) -> {
              header(
                  text,
                  route,
                  List.of(
                      "Runs",
                      "Median (range)",
                      "Speed",
                      "CPU s",
                      "Worker",
                      "Broker",
                      "Source",
                      "Target",
                      "Resident MB",
                      "Heap MB",
                      "GC s",
                      "Kafka bytes a row"));
              standings.forEach(standing -> details(text, standing));
              text.append('\n');
            });
    return text.toString();
  }

  static Map<String, List<Standing>> byRoute(List<Standing> all) {
    return all.stream()
        .collect(Collectors.groupingBy(Standing::route, LinkedHashMap::new, Collectors.toList()));
  }

  static String number(double value) {
    return String.format(Locale.ROOT, value < 100 ? "%.1f" : "%,.0f", value);
  }

  private static void storage(StringBuilder text, Standing standing, Set<Contender> contenders) {
    if (standing.course().workload() == Workload.ORDERS
        && standing.course().phase() != Phase.LATENCY) {
      row(
          text,
          standing.title(Measure.SECONDS) + ": a row in Kafka",
          contenders.stream()
              .map(each -> standing.figures(each, Measure.KAFKA_BYTES))
              .map(bytes -> bytes.map(figures -> number(figures.median()) + " B").orElse(""))
              .toList());
    }
  }

  private static void details(StringBuilder text, Standing standing) {
    Result.Course course = standing.course();
    String size =
        course.phase() == Phase.LATENCY
            ? "p50 / p99"
            : String.format(Locale.ROOT, "%,d rows", course.rows());
    String conditions = course.conditions().isEmpty() ? "" : ", " + course.conditions();
    text.append("| **%s**: %s%s |\n".formatted(standing.title(Measure.SECONDS), size, conditions));
    standing
        .runs()
        .forEach(
            (contender, runs) -> {
              List<String> cells = new ArrayList<>();
              long failures = standing.failures(contender);
              cells.add(runs.size() + (failures == 0 ? "" : ", " + failures + " failed"));
              cells.add(
                  perTime(
                      standing,
                      time ->
                          standing.figures(contender, time).map(figures -> range(figures, time))));
              cells.add(
                  perTime(
                      standing,
                      time -> standing.speed(contender, time).map(speed -> number(speed) + "×")));
              for (Measure measure : EnumSet.range(Measure.CPU, Measure.KAFKA_BYTES)) {
                cells.add(
                    standing
                        .figures(contender, measure)
                        .map(figures -> number(figures.median()))
                        .orElse(""));
              }
              row(text, contender.title(), cells);
            });
  }

  private static String perTime(Standing standing, Function<Measure, Optional<String>> cell) {
    return standing.times().stream()
        .flatMap(time -> cell.apply(time).stream())
        .collect(Collectors.joining(" / "));
  }

  private static String brief(Standing standing, Contender contender, Measure time) {
    String speed =
        standing
            .speed(contender, time)
            .filter(unused -> contender != Contender.DEBEZIUM)
            .map(
                ratio ->
                    (contender == Contender.ROWTIDE ? ", **%s×**" : ", %s×")
                        .formatted(number(ratio)))
            .orElse("");
    Optional<String> median =
        standing.figures(contender, time).map(figures -> median(figures, time) + speed);
    return standing.failures(contender) == 0
        ? median.orElse("")
        : median.map(text -> text + "; some runs failed").orElse("failed");
  }

  private static String median(Figures figures, Measure time) {
    return number(figures.median()) + (time == Measure.SECONDS ? " s" : " ms");
  }

  private static String range(Figures figures, Measure time) {
    return figures.count() == 1
        ? median(figures, time)
        : "%s (%s to %s)"
            .formatted(median(figures, time), number(figures.least()), number(figures.most()));
  }

  private static void header(StringBuilder text, String first, List<String> others) {
    row(text, first, others);
    text.append("|---").append("|--:".repeat(others.size())).append("|\n");
  }

  private static void row(StringBuilder text, String first, List<String> others) {
    text.append("| ").append(first).append(" | ").append(String.join(" | ", others)).append(" |\n");
  }
}
