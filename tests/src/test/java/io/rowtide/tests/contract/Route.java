package io.rowtide.tests.contract;

import io.rowtide.tests.fixture.Engine;
import io.rowtide.tests.fixture.Pipeline;
import io.rowtide.tests.fixture.Servers;
import java.util.List;
import java.util.function.Supplier;

/** A source engine with a capture method, and a target engine. Each contract runs over them all. */
record Route(String name, Supplier<Engine> source, Supplier<Engine> target) {
  static final String ALL = "io.rowtide.tests.contract.Route#all";

  static List<Route> all() {
    return List.of(new Route("PostgreSQL log to PostgreSQL", Servers::postgres, Servers::postgres));
  }

  Pipeline pipeline() {
    return new Pipeline(source.get(), target.get());
  }

  @Override
  public String toString() {
    return name;
  }
}
