package io.rowtide.tests.crash;

import io.rowtide.tests.fixture.Matrix;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The short run: each kind of fault, on PostgreSQL. With exactly-once mode on it has only the kills
 * of the first load. A long run has every engine, and every fault in both modes.
 */
class CrashIT {
  private static final long SEED = Long.getLong("seed", 1);

  @AutoClose private static final Stack STACK = new Stack(Matrix.IS_WHOLE);

  @ParameterizedTest(name = "exactly once: {0}")
  @ValueSource(booleans = {false, true})
  void mirrorsAndHistoriesEqualTheirSourcesAfterFaults(boolean exactlyOnce) {
    int faults = exactlyOnce && !Matrix.IS_WHOLE ? 0 : Fault.values().length;
    new CrashSuite(STACK, SEED, new FaultLog(line -> {})).run(exactlyOnce, faults);
  }
}
