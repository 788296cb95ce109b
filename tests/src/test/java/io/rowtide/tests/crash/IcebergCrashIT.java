package io.rowtide.tests.crash;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kind of fault once, from PostgreSQL into Iceberg. The two modes swap the formats. */
@Tag("long")
class IcebergCrashIT {
  @AutoClose private static final Stack STACK = new Stack(Stack.Scope.ICEBERG);

  @ParameterizedTest(name = "exactly once: {0}")
  @ValueSource(booleans = {false, true})
  void lakesEqualTheirSourcesAfterFaults(boolean exactlyOnce) {
    new CrashSuite(STACK, Long.getLong("seed", 1), new FaultLog(line -> {}))
        .run(exactlyOnce, Fault.kinds(true).size());
  }
}
