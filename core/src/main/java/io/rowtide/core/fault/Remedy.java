package io.rowtide.core.fault;

import java.util.List;

/**
 * One way to end a fault: steps to take in order.
 *
 * @param condition when it is the right one, such as "If tier was renamed to level"; or empty
 */
public record Remedy(String condition, List<RemedyStep> steps) {
  public static Remedy of(RemedyStep... steps) {
    return when("", steps);
  }

  public static Remedy when(String condition, RemedyStep... steps) {
    return new Remedy(condition, List.of(steps));
  }
}
