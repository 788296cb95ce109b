package io.rowtide.tests.contract;

import static java.util.stream.Collectors.joining;

import io.rowtide.tests.fixture.Capability;
import io.rowtide.tests.fixture.MirrorTarget;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Every type of a source. Each line is a type, then its values as SQL, with a bar before each.
 *
 * @param setup statements for the session that creates and fills the tables
 * @param fitting what every target must hold without a setting
 * @param beyond what some target has no type for
 */
record TypeSamples(String setup, String fitting, String beyond) {
  /** The lines of {@link #fitting} that have a value which takes a capability. */
  private static final Map<Capability, Pattern> NEEDING =
      Map.of(
          Capability.SUBNORMAL_FLOATS,
          Pattern.compile("^(real|float|double)[ a-z]*\\|.*e-(45|324)"),
          Capability.TIMES_BEYOND_A_DAY,
          Pattern.compile("^time(\\(\\d\\))? \\|.*'(-|24|\\d{3})"));

  /** Moves what a target has opted out of to {@link #beyond}. */
  TypeSamples into(MirrorTarget target) {
    Map<Boolean, String> lines =
        fitting
            .lines()
            .map(line -> line + "\n")
            .collect(Collectors.partitioningBy(line -> isBeyond(target, line), joining()));
    return new TypeSamples(setup, lines.get(false), beyond + lines.get(true));
  }

  private static boolean isBeyond(MirrorTarget target, String line) {
    return NEEDING.entrySet().stream()
        .anyMatch(need -> !target.has(need.getKey()) && need.getValue().matcher(line).find());
  }
}
