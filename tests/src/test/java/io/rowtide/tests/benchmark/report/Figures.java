package io.rowtide.tests.benchmark.report;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Repeated measurements of one thing. */
public final class Figures {
  private final List<Double> values = new ArrayList<>();

  public void add(double value) {
    values.add(value);
    Collections.sort(values);
  }

  public void add(Duration time) {
    add(time.toNanos() / 1e9);
  }

  public double median() {
    return (values.get(values.size() / 2) + values.get((values.size() - 1) / 2)) / 2;
  }

  public double percentile(int percent) {
    return values.get(values.size() * percent / 100);
  }

  int count() {
    return values.size();
  }

  double least() {
    return values.get(0);
  }

  double most() {
    return values.get(values.size() - 1);
  }

  /** Prints a line for each, with its median as a ratio to the first's. */
  public static void print(String title, Map<String, Figures> all) {
    System.out.printf("%n%-44s %10s %21s %8s%n", title, "median", "range", "ratio");
    double first = all.values().iterator().next().median();
    all.forEach(
        (name, figures) ->
            System.out.printf(
                "%-44s %10.2f %9.2f to %8.2f %8.2f%n",
                name, figures.median(), figures.least(), figures.most(), figures.median() / first));
    System.out.println();
  }
}
