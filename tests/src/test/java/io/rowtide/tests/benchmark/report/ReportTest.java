package io.rowtide.tests.benchmark.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.benchmark.contender.Contender;
import io.rowtide.tests.benchmark.stack.Source;
import io.rowtide.tests.benchmark.stack.Target;
import io.rowtide.tests.benchmark.workload.Phase;
import io.rowtide.tests.benchmark.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private final Report report = new Report();

  @Test
  void pageOpensWithTheFirstRouteAndKeepsItsProse(@TempDir Path folder) throws IOException {
    Path page = folder.resolve("speed.md");
    report.results.path = folder.resolve("results.tsv");
    report.page = Optional.of(page);
    add(Source.Kind.MYSQL, Contender.ROWTIDE, 7);
    add(Source.Kind.POSTGRES, Contender.ROWTIDE, 5);
    assertThat(report.call()).isZero();
    String endOfOpening = "<!-- End of the opening -->";
    Files.writeString(page, Files.readString(page).replace(endOfOpening, endOfOpening + "\nProse"));

    add(Source.Kind.POSTGRES, Contender.DEBEZIUM, 50);
    assertThat(report.call()).isZero();

    String[] halves = Files.readString(page).split("Prose", -1);
    assertThat(halves).hasSize(2);
    assertThat(halves[0])
        .containsOnlyOnce("(speed.svg)")
        .contains("| Orders, snapshot | 5.0 s, **10.0×** | 50.0 s |")
        .doesNotContain("MySQL");
    assertThat(halves[1]).containsOnlyOnce("| Orders, snapshot | 7.0 s |");
    assertThat(folder.resolve("speed.svg"))
        .content()
        .contains(">5.0 s<", ">50.0 s<")
        .doesNotContain("7.0 s");
  }

  private void add(Source.Kind source, Contender contender, double seconds) {
    Result.Course course =
        new Result.Course(source, Target.POSTGRES, Workload.ORDERS, 1000, "", Phase.SNAPSHOT);
    report.results.append(
        new Result(Instant.EPOCH, course, contender, Map.of(Measure.SECONDS, seconds)));
  }
}
