package io.rowtide.tests.contract;

import io.rowtide.tests.fixture.Pipeline;
import java.util.Arrays;
import java.util.List;

/** A source and a target. What concerns both runs on every route. */
record Route(Source source, Target target) {
  static final String ALL = "io.rowtide.tests.contract.Route#all";

  static List<Route> all() {
    return Arrays.stream(Source.values())
        .flatMap(source -> Arrays.stream(Target.values()).map(target -> new Route(source, target)))
        .toList();
  }

  Pipeline pipeline() {
    return new Pipeline(source.shared(), target.shared());
  }

  @Override
  public String toString() {
    return source + " to " + target;
  }
}
