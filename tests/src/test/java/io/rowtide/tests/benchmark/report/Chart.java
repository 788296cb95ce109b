package io.rowtide.tests.benchmark.report;

import io.rowtide.tests.benchmark.contender.Contender;
import io.rowtide.tests.benchmark.workload.Phase;
import io.rowtide.tests.benchmark.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Standings as an SVG picture, with a column for each route. It brings its own background, so that
 * it reads the same on a light page and a dark one.
 */
final class Chart {
  private static final int COLUMN = 450;
  private static final int LABEL = 200;
  private static final int LONGEST_BAR = 175;
  private static final int LINE = 20;
  private static final int MARGIN = 16;

  private record Bar(String label, Contender contender, double length, String figure) {}

  private final StringBuilder shapes = new StringBuilder();
  private int left = MARGIN;
  private int top;
  private int bottom;

  private Chart() {}

  static String of(List<Standing> all) {
    Chart chart = new Chart();
    Tables.byRoute(all).forEach(chart::column);
    return """
           <svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" viewBox="0 0 %1$s %2$s" \
           font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#1f2328" role="img">
           <title>Median times of each contender, and Rowtide's speed against tuned Debezium's</title>
           <rect width="%1$s" height="%2$s" rx="8" fill="#f6f8fa"/>
           %3$s</svg>
           """
        .formatted(chart.left, chart.bottom + MARGIN, chart.shapes);
  }

  private void column(String route, List<Standing> standings) {
    top = MARGIN + 14;
    text(left, route, " font-size=\"16\" font-weight=\"bold\"");
    List<Bar> speeds = new ArrayList<>();
    for (Standing standing : standings) {
      if (standing.course().workload() == Workload.ORDERS
          && standing.course().phase() != Phase.LATENCY) {
        panel(
            String.format(
                Locale.ROOT,
                "%s of %,d rows (shorter is better)",
                standing.title(Measure.SECONDS),
                standing.course().rows()),
            times(standing));
      }
      for (Measure time : standing.times()) {
        standing
            .speed(Contender.ROWTIDE, time)
            .map(
                speed ->
                    new Bar(
                        standing.title(time), Contender.ROWTIDE, speed, Tables.number(speed) + "×"))
            .ifPresent(speeds::add);
      }
    }
    if (!speeds.isEmpty()) {
      speeds.add(new Bar("Debezium", Contender.DEBEZIUM, 1, "1×"));
      panel("Rowtide's speed against tuned Debezium's (longer is better)", speeds);
    }
    left += COLUMN;
  }

  private static List<Bar> times(Standing standing) {
    return standing.runs().keySet().stream()
        .map(
            contender ->
                standing
                    .figures(contender, Measure.SECONDS)
                    .map(Figures::median)
                    .map(
                        median ->
                            new Bar(
                                contender.title(), contender, median, Tables.number(median) + " s"))
                    .orElse(new Bar(contender.title(), contender, 0, "failed")))
        .toList();
  }

  private void panel(String title, List<Bar> bars) {
    top += LINE * 3 / 2;
    text(left, title, " font-weight=\"bold\"");
    double longest = bars.stream().mapToDouble(Bar::length).max().orElseThrow();
    for (Bar bar : bars) {
      top += LINE;
      int width = (int) Math.ceil(LONGEST_BAR * bar.length() / longest);
      text(left + LABEL - 8, bar.label(), " text-anchor=\"end\"");
      shapes.append(
          "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"14\" fill=\"%s\"/>\n"
              .formatted(left + LABEL, top - 11, width, colour(bar.contender())));
      text(left + LABEL + width + 6, bar.figure(), "");
    }
    bottom = Math.max(bottom, top);
  }

  private void text(int x, String content, String attributes) {
    shapes.append("<text x=\"%s\" y=\"%s\"%s>%s</text>\n".formatted(x, top, attributes, content));
  }

  private static String colour(Contender contender) {
    return switch (contender) {
      case ROWTIDE -> "#0b62c4";
      case ROWTIDE_EVENT, ROWTIDE_EVENT_DEFAULTS -> "#7db1ea";
      case DEBEZIUM -> "#c2570c";
      case LOGICAL, BULK_LOAD -> "#8c959f";
    };
  }
}
