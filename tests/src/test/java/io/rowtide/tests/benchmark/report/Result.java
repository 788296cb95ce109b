package io.rowtide.tests.benchmark.report;

import io.rowtide.tests.benchmark.contender.Contender;
import io.rowtide.tests.benchmark.stack.Source;
import io.rowtide.tests.benchmark.stack.Target;
import io.rowtide.tests.benchmark.workload.Phase;
import io.rowtide.tests.benchmark.workload.Workload;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One contender's figures in one phase of one trial: a line of the results file.
 *
 * @param figures empty if the contender failed, or its mirror differed
 */
public record Result(Instant at, Course course, Contender contender, Map<Measure, Double> figures) {
  static final String HEADER =
      Stream.concat(
              Stream.of(
                  "at", "source", "target", "workload", "rows", "conditions", "phase", "contender"),
              Arrays.stream(Measure.values()).map(Result::word))
          .collect(Collectors.joining("\t"));

  /** All that must be alike for two results to be compared. */
  public record Course(
      Source.Kind source,
      Target target,
      Workload workload,
      int rows,
      String conditions,
      Phase phase) {}

  /** A constant as the command line spells it. */
  public static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  String line() {
    List<String> fields =
        new ArrayList<>(
            List.of(
                at.truncatedTo(ChronoUnit.SECONDS).toString(),
                word(course.source()),
                word(course.target()),
                word(course.workload()),
                Integer.toString(course.rows()),
                course.conditions(),
                word(course.phase()),
                word(contender)));
    for (Measure measure : Measure.values()) {
      Double figure = figures.get(measure);
      fields.add(figure == null ? "-" : String.format(Locale.ROOT, "%.3f", figure));
    }
    return String.join("\t", fields);
  }

  static Result parse(String line) {
    Iterator<String> fields = List.of(line.split("\t", -1)).iterator();
    Instant at = Instant.parse(fields.next());
    Course course =
        new Course(
            constant(Source.Kind.class, fields.next()),
            constant(Target.class, fields.next()),
            constant(Workload.class, fields.next()),
            Integer.parseInt(fields.next()),
            fields.next(),
            constant(Phase.class, fields.next()));
    Contender contender = constant(Contender.class, fields.next());
    Map<Measure, Double> figures = new EnumMap<>(Measure.class);
    for (Measure measure : Measure.values()) {
      String figure = fields.next();
      if (!figure.equals("-")) {
        figures.put(measure, Double.valueOf(figure));
      }
    }
    return new Result(at, course, contender, figures);
  }

  private static <E extends Enum<E>> E constant(Class<E> type, String word) {
    return Enum.valueOf(type, word.toUpperCase(Locale.ROOT));
  }
}
