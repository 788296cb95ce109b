package io.rowtide.tests.contract;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.stream.Collectors;

/**
 * Every type of a source. Each line is a type, then its values as SQL, with a bar before each.
 *
 * @param setup statements for the session that creates and fills the tables
 * @param fitting what every target must hold without a setting
 * @param beyond what some target has no type for
 */
record TypeSamples(String setup, String fitting, String beyond) {
  /** SQL Server has no subnormal floats, and no times of 24 hours or more. */
  TypeSamples into(Target target) {
    if (target != Target.SQLSERVER) {
      return this;
    }
    Map<Boolean, String> lines =
        fitting
            .lines()
            .map(line -> line + "\n")
            .collect(
                Collectors.partitioningBy(
                    line ->
                        line.matches(
                            "(?s)((real|float|double)[ a-z]*\\|.*e-(45|324)|time(\\(\\d\\))? \\|.*'(-|24|\\d{3})).*"),
                    joining()));
    return new TypeSamples(setup, lines.get(false), beyond + lines.get(true));
  }
}
