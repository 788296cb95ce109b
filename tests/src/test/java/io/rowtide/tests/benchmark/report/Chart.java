package io.rowtide.tests.benchmark.report;

import io.rowtide.tests.benchmark.contender.Contender;
import io.rowtide.tests.benchmark.workload.Phase;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The median times of one route's first workload, as a small SVG picture. It brings its own
 * background, so that it reads the same on a light page and a dark one.
 */
final class Chart {
  private static final int WIDTH = 620;
  private static final int LABEL = 150;
  private static final int LONGEST_BAR = 390;
  private static final int LINE = 20;
  private static final int MARGIN = 16;

  private final StringBuilder shapes = new StringBuilder();

  /** Every panel has the same scale, on which this time takes the longest bar. */
  private final double longestSeconds;

  private int top = MARGIN + 14;

  private Chart(double longestSeconds) {
    this.longestSeconds = longestSeconds;
  }

  /** Takes the standings of one route, of which there is at least one. */
  static String of(List<Standing> route) {
    Standing first = route.get(0);
    List<Standing> shown =
        route.stream()
            .filter(standing -> standing.course().workload() == first.course().workload())
            .filter(standing -> standing.course().phase() != Phase.LATENCY)
            .toList();
    Chart chart = new Chart(shown.stream().mapToDouble(Chart::slowest).max().orElse(0));
    String title = first.route() + ": median times (shorter is better)";
    chart.text(MARGIN, title, " font-size=\"16\" font-weight=\"bold\"");
    shown.forEach(chart::panel);
    return """
           <svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" viewBox="0 0 %1$s %2$s" \
           font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#1f2328" role="img">
           <title>%3$s</title>
           <rect width="%1$s" height="%2$s" rx="8" fill="#f6f8fa"/>
           %4$s</svg>
           """
        .formatted(WIDTH, chart.top + MARGIN, title, chart.shapes);
  }

  private static double slowest(Standing standing) {
    return standing.runs().keySet().stream()
        .flatMap(contender -> seconds(standing, contender).stream())
        .reduce(0.0, Math::max);
  }

  /** Empty if every run failed. */
  private static Optional<Double> seconds(Standing standing, Contender contender) {
    return standing.figures(contender, Measure.SECONDS).map(Figures::median);
  }

  private void panel(Standing standing) {
    top += LINE * 3 / 2;
    String title =
        String.format(
            Locale.ROOT,
            "%s of %,d rows",
            standing.title(Measure.SECONDS),
            standing.course().rows());
    text(MARGIN, title, " font-weight=\"bold\"");
    standing.runs().keySet().forEach(contender -> bar(contender, seconds(standing, contender)));
  }

  private void bar(Contender contender, Optional<Double> seconds) {
    top += LINE;
    int width = seconds.map(time -> (int) Math.ceil(LONGEST_BAR * time / longestSeconds)).orElse(0);
    text(MARGIN + LABEL - 8, contender.title(), " text-anchor=\"end\"");
    shapes.append(
        "<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"14\" fill=\"%s\"/>\n"
            .formatted(MARGIN + LABEL, top - 11, width, colour(contender)));
    String figure = seconds.map(time -> Tables.number(time) + " s").orElse("failed");
    text(MARGIN + LABEL + width + 6, figure, "");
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
