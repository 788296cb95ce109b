package io.rowtide.core.fault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.RemedyStep.Action;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A fault as ledgers and offsets store it: lines of URL-encoded fields, with commas between. The
 * first line has the kind, the cause and any table. A line that begins with {@code REMEDY} opens a
 * remedy, and each other line is a step of it.
 */
public final class FaultFormat {
  private static final String REMEDY = "REMEDY";

  private FaultFormat() {}

  public static String write(Fault fault) {
    TableId table = fault.table();
    List<String> lines = new ArrayList<>();
    lines.add(
        line(
            fault.kind().name(),
            table == null
                ? List.of(fault.cause())
                : List.of(fault.cause(), table.schema(), table.name())));
    for (Remedy remedy : fault.remedies()) {
      lines.add(line(REMEDY, List.of(remedy.condition())));
      remedy.steps().forEach(step -> lines.add(line(step.action().name(), step.arguments())));
    }
    return String.join("\n", lines);
  }

  /**
   * A kind that this release does not know is read as {@code OTHER}, and such a step as manual.
   *
   * @throws IllegalArgumentException if the text is not a fault
   */
  public static Fault read(String text) {
    List<List<String>> lines = text.lines().map(FaultFormat::fields).toList();
    if (lines.isEmpty() || lines.get(0).size() < 2) {
      throw new IllegalArgumentException("it has no kind and cause");
    }
    List<Remedy> remedies = new ArrayList<>();
    for (List<String> line : lines.subList(1, lines.size())) {
      if (line.get(0).equals(REMEDY) && line.size() == 2) {
        remedies.add(new Remedy(line.get(1), new ArrayList<>()));
      } else if (remedies.isEmpty()) {
        throw new IllegalArgumentException("it has a step outside any remedy");
      } else {
        remedies.get(remedies.size() - 1).steps().add(step(line));
      }
    }
    List<String> head = lines.get(0);
    return new Fault(
        named(FaultKind.values(), head.get(0)).orElse(FaultKind.OTHER),
        head.size() < 4 ? null : new TableId(head.get(2), head.get(3)),
        head.get(1),
        remedies);
  }

  private static RemedyStep step(List<String> line) {
    Action action = named(Action.values(), line.get(0)).orElse(null);
    if ((action == Action.SOURCE_SETTING || action == Action.SINK_SETTING) && line.size() < 4) {
      throw new IllegalArgumentException("it has a setting with no value");
    }
    return action == null
        ? RemedyStep.manual("follow the message in Connect's status")
        : new RemedyStep(action, line.subList(1, line.size()));
  }

  private static <E extends Enum<E>> Optional<E> named(E[] constants, String name) {
    return Arrays.stream(constants).filter(constant -> constant.name().equals(name)).findFirst();
  }

  private static String line(String first, List<String> rest) {
    return Stream.concat(Stream.of(first), rest.stream())
        .map(field -> URLEncoder.encode(field, UTF_8))
        .collect(joining(","));
  }

  private static List<String> fields(String line) {
    return Arrays.stream(line.split(",", -1)).map(f -> URLDecoder.decode(f, UTF_8)).toList();
  }
}
