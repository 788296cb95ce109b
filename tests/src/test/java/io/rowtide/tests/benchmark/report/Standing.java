package io.rowtide.tests.benchmark.report;

import io.rowtide.tests.benchmark.contender.Contender;
import io.rowtide.tests.benchmark.report.Result.Course;
import io.rowtide.tests.benchmark.workload.Phase;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** Each contender's runs on one course. */
public record Standing(Course course, Map<Contender, List<Result>> runs) {
  /**
   * Sorts results, oldest first, into standings. Of a workload that was run at several sizes or
   * under several conditions, only the latest counts; and of each contender, its last runs.
   */
  public static List<Standing> of(List<Result> results, int mostRuns) {
    Map<Course, Course> latest =
        new TreeMap<>(
            Comparator.comparing(Course::target)
                .thenComparing(Course::source)
                .thenComparing(Course::workload)
                .thenComparing(Course::phase));
    results.forEach(result -> latest.put(result.course(), result.course()));
    List<Standing> standings = new ArrayList<>();
    for (Course course : latest.values()) {
      Map<Contender, List<Result>> runs = new EnumMap<>(Contender.class);
      for (Result result : results) {
        if (result.course().equals(course)) {
          List<Result> own = runs.computeIfAbsent(result.contender(), unused -> new ArrayList<>());
          own.add(result);
          if (own.size() > mostRuns) {
            own.remove(0);
          }
        }
      }
      standings.add(new Standing(course, runs));
    }
    return standings;
  }

  /** What the phase is judged by. */
  List<Measure> times() {
    return course.phase() == Phase.LATENCY
        ? List.of(Measure.P50_MS, Measure.P99_MS)
        : List.of(Measure.SECONDS);
  }

  String route() {
    return course.source().title() + " to " + course.target().title();
  }

  String title(Measure time) {
    String title = course.workload().title() + ", " + course.phase().title();
    return time == Measure.SECONDS ? title : title + (time == Measure.P50_MS ? " p50" : " p99");
  }

  /** Empty if no run has this figure. */
  Optional<Figures> figures(Contender contender, Measure measure) {
    Figures figures = new Figures();
    runs.getOrDefault(contender, List.of()).stream()
        .map(result -> result.figures().get(measure))
        .filter(Objects::nonNull)
        .forEach(figures::add);
    return figures.count() == 0 ? Optional.empty() : Optional.of(figures);
  }

  long failures(Contender contender) {
    return runs.getOrDefault(contender, List.of()).stream()
        .filter(result -> result.figures().isEmpty())
        .count();
  }

  /** How many times as fast as tuned Debezium, by the medians. */
  Optional<Double> speed(Contender contender, Measure time) {
    return figures(Contender.DEBEZIUM, time)
        .flatMap(peer -> figures(contender, time).map(own -> peer.median() / own.median()));
  }
}
