package io.rowtide.tests.benchmark;

import io.rowtide.tests.benchmark.contender.Contender;
import io.rowtide.tests.benchmark.report.Result;
import io.rowtide.tests.benchmark.stack.Source;
import io.rowtide.tests.benchmark.stack.Target;
import io.rowtide.tests.benchmark.workload.Phase;
import io.rowtide.tests.benchmark.workload.Workload;
import java.util.ArrayList;
import java.util.List;

/** Contenders that take turns at one workload, on one set of servers. */
record Series(
    Source.Kind source,
    Target target,
    Workload workload,
    List<Phase> phases,
    List<Contender> contenders) {
  private static final List<Phase> EVERY_PHASE = List.of(Phase.values());
  static final List<Contender> RIVALS = List.of(Contender.ROWTIDE, Contender.DEBEZIUM);

  /** All that the benchmark's page shows, with the headline first. */
  static List<Series> ofPage() {
    List<Series> all = new ArrayList<>();
    for (Workload workload : Workload.values()) {
      for (Source.Kind source : Source.Kind.values()) {
        boolean headline = workload == Workload.ORDERS && source == Source.Kind.POSTGRES;
        List<Contender> contenders = headline ? List.of(Contender.values()) : RIVALS;
        all.add(new Series(source, Target.POSTGRES, workload, EVERY_PHASE, contenders));
      }
    }
    for (Target target : List.of(Target.MYSQL, Target.MARIADB, Target.DUCKDB)) {
      all.add(
          new Series(
              Source.Kind.POSTGRES,
              target,
              Workload.ORDERS,
              List.of(Phase.SNAPSHOT),
              List.of(Contender.ROWTIDE, Contender.BULK_LOAD)));
    }
    return all;
  }

  String name() {
    return String.join("-", Result.word(source), Result.word(target), Result.word(workload));
  }
}
