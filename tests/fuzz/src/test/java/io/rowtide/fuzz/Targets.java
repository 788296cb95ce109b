package io.rowtide.fuzz;

import com.sun.management.ThreadMXBean;
import io.rowtide.converter.ConverterTarget;
import io.rowtide.core.batch.BatchTarget;
import io.rowtide.core.envelope.RecordTarget;
import io.rowtide.core.settings.PatternTarget;
import io.rowtide.core.thirdparty.ForeignValueTarget;
import io.rowtide.sink.type.TypeNameTarget;
import io.rowtide.smt.RulesTarget;
import io.rowtide.source.capture.offset.OffsetTarget;
import io.rowtide.source.engine.mysql.log.EventsTarget;
import io.rowtide.source.engine.mysql.statement.StatementTarget;
import io.rowtide.source.engine.mysql.types.BinaryJsonTarget;
import io.rowtide.source.engine.mysql.types.LoggedValueTarget;
import io.rowtide.source.engine.postgres.CopyTarget;
import io.rowtide.source.engine.postgres.log.MessageTarget;
import io.rowtide.source.engine.postgres.types.TextValueTarget;
import io.rowtide.source.method.query.plan.RangeTarget;
import io.rowtide.source.method.query.plan.ScheduleTarget;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Every target by its name, and Jazzer's entry point. */
public final class Targets {
  static final Map<String, Supplier<Target>> ALL = new LinkedHashMap<>();

  /** Inputs have a few thousand bytes. */
  private static final long MOST_ALLOCATED_BYTES = 400_000_000;

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private static Target fuzzed;

  static {
    ALL.put("pgoutput", MessageTarget::new);
    ALL.put("postgres-copy", CopyTarget::new);
    ALL.put("postgres-values", TextValueTarget::new);
    ALL.put("binlog-events", EventsTarget::new);
    ALL.put("binlog-values", LoggedValueTarget::new);
    ALL.put("binlog-json", BinaryJsonTarget::new);
    ALL.put("binlog-statements", StatementTarget::new);
    ALL.put("converter", ConverterTarget::new);
    ALL.put("offsets", OffsetTarget::new);
    ALL.put("records", RecordTarget::new);
    ALL.put("batches", BatchTarget::new);
    ALL.put("foreign-values", ForeignValueTarget::new);
    ALL.put("type-names", TypeNameTarget::new);
    ALL.put("patterns", PatternTarget::new);
    ALL.put("rules", RulesTarget::new);
    ALL.put("ranges", RangeTarget::new);
    ALL.put("schedules", ScheduleTarget::new);
  }

  private Targets() {}

  public static void fuzzerInitialize(String[] name) {
    fuzzed = ALL.get(name[0]).get();
  }

  public static void fuzzerTestOneInput(byte[] input) throws Exception {
    run(fuzzed, input);
  }

  static void run(Target target, byte[] input) throws Exception {
    long allocated = allocatedBy(target, input);
    if (allocated > MOST_ALLOCATED_BYTES) {
      // The first time can include loading and instrumenting classes.
      allocated = allocatedBy(target, input);
    }
    if (allocated > MOST_ALLOCATED_BYTES) {
      throw new AssertionError(input.length + " bytes of input allocated " + allocated);
    }
  }

  private static long allocatedBy(Target target, byte[] input) throws Exception {
    long before = THREADS.getCurrentThreadAllocatedBytes();
    target.accept(input);
    return THREADS.getCurrentThreadAllocatedBytes() - before;
  }
}
