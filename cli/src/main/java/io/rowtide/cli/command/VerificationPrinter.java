package io.rowtide.cli.command;

import static java.util.stream.Collectors.joining;

import io.rowtide.cluster.verify.VerificationResult;
import java.io.PrintWriter;

/** Puts one table's comparison into words. */
final class VerificationPrinter {
  private VerificationPrinter() {}

  static void print(VerificationResult finding, PrintWriter out) {
    out.printf("%s -> %s: %s%n", finding.table(), finding.mirror(), outcome(finding));
    if (finding.holdUp() != null) {
      out.println("  " + finding.holdUp());
    }
    if (finding.verdict() == VerificationResult.Verdict.WAITING) {
      return;
    }
    print("missing", finding.missing(), out);
    print("extra", finding.extra(), out);
    print("different", finding.different(), out);
    if (finding.changing() > 0) {
      out.printf("  %,d rows changed while they were being compared%n", finding.changing());
    }
    if (!finding.notCompared().isEmpty()) {
      out.printf("  not compared: %s%n", String.join(", ", finding.notCompared()));
    }
  }

  private static String outcome(VerificationResult finding) {
    long missing = finding.missing().count();
    long extra = finding.extra().count();
    long different = finding.different().count();
    if (finding.problem() != null) {
      return finding.problem();
    }
    return switch (finding.verdict()) {
      case EQUAL -> "equal, %,d rows".formatted(finding.rows());
      case PARTIAL ->
          extra > 0
              ? "has the source's %,d rows, and %,d extra that its settings keep"
                  .formatted(finding.rows(), extra)
              : "has the source's %,d rows, but some columns were not compared"
                  .formatted(finding.rows());
      case WAITING ->
          "not caught up, in %,d rows; the source has %,d"
              .formatted(missing + extra + different, finding.rows());
      case ORPHANED, DIFFERENT ->
          "%,d missing, %,d extra and %,d different, of %,d rows"
              .formatted(missing, extra, different, finding.rows());
    };
  }

  private static void print(String kind, VerificationResult.Keys keys, PrintWriter out) {
    for (VerificationResult.Key key : keys.listed()) {
      String name = key.key().entrySet().stream().map(Object::toString).collect(joining(", "));
      out.printf(
          "  %-9s  %s%s%n",
          kind,
          name.replaceAll("\\p{Cc}", "?"),
          key.columns().isEmpty() ? "" : ", in " + String.join(", ", key.columns()));
    }
    if (!keys.listed().isEmpty() && keys.count() > keys.listed().size()) {
      out.printf("  %-9s  and %,d more%n", kind, keys.count() - keys.listed().size());
    }
  }
}
