package io.rowtide.cli.command;

import static java.util.stream.Collectors.joining;

import io.rowtide.cluster.PipelineWording;
import io.rowtide.cluster.verify.VerificationResult;
import java.io.PrintWriter;

/** Puts one table's comparison into words. */
final class VerificationPrinter {
  private VerificationPrinter() {}

  static void print(VerificationResult result, PipelineWording wording, PrintWriter out) {
    out.printf("%s -> %s: %s%n", wording.name(result.table()), result.mirror(), outcome(result));
    if (result.holdUp() != null) {
      out.println("  " + result.holdUp());
    }
    if (result.verdict() == VerificationResult.Verdict.WAITING) {
      return;
    }
    print("missing", result.missing(), out);
    print("extra", result.extra(), out);
    print("different", result.different(), out);
    if (result.changing() > 0) {
      out.printf("  %,d rows changed while they were being compared%n", result.changing());
    }
    if (!result.notCompared().isEmpty()) {
      out.printf("  not compared: %s%n", String.join(", ", result.notCompared()));
    }
  }

  private static String outcome(VerificationResult result) {
    long missing = result.missing().count();
    long extra = result.extra().count();
    long different = result.different().count();
    if (result.problem() != null) {
      return result.problem();
    }
    return switch (result.verdict()) {
      case EQUAL -> "equal, %,d rows".formatted(result.rows());
      case PARTIAL ->
          extra > 0
              ? "has the source's %,d rows, and %,d extra that its settings keep"
                  .formatted(result.rows(), extra)
              : "has the source's %,d rows, but some columns were not compared"
                  .formatted(result.rows());
      case WAITING ->
          "not caught up, in %,d rows; the source has %,d"
              .formatted(missing + extra + different, result.rows());
      case ORPHANED, DIFFERENT ->
          "%,d missing, %,d extra and %,d different, of %,d rows"
              .formatted(missing, extra, different, result.rows());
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
