package io.rowtide.tests.crash;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The short run: each kind of fault, with exactly-once mode off and on. */
class CrashIT {
  private static final long SEED = Long.getLong("seed", 1);

  @AutoClose private static final Stack STACK = new Stack();

  @ParameterizedTest(name = "exactly once: {0}")
  @ValueSource(booleans = {false, true})
  void mirrorsAndHistoriesEqualTheirSourcesAfterEveryKindOfFault(boolean exactlyOnce) {
    new CrashSuite(STACK, SEED, new FaultLog(line -> {})).run(exactlyOnce, Fault.values().length);
  }
}
