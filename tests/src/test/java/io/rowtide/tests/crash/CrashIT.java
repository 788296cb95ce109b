package io.rowtide.tests.crash;

import io.rowtide.tests.fixture.Matrix;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each kind of fault once, on PostgreSQL. A long run has every engine, and exactly-once mode. */
class CrashIT {
  private static final long SEED = Long.getLong("seed", 1);

  @AutoClose
  private static final Stack STACK =
      new Stack(Matrix.IS_WHOLE ? Stack.Scope.EVERY_ENGINE : Stack.Scope.POSTGRES);

  static List<Boolean> modes() {
    return Matrix.of(List.of(false, true), exactlyOnce -> !exactlyOnce);
  }

  @ParameterizedTest(name = "exactly once: {0}")
  @MethodSource("modes")
  void mirrorsAndHistoriesEqualTheirSourcesAfterFaults(boolean exactlyOnce) {
    new CrashSuite(STACK, SEED, new FaultLog(line -> {}))
        .run(exactlyOnce, Fault.kinds(false).size());
  }
}
