package io.rowtide.cli.command;

import static java.util.stream.Collectors.joining;

import io.rowtide.cli.command.FileVerification.Compared;
import io.rowtide.cli.status.TableStatus;
import io.rowtide.cluster.PipelineWording;
import io.rowtide.cluster.verify.VerificationResult;
import io.rowtide.cluster.verify.VerificationResult.Verdict;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Puts comparisons into words. */
record VerificationPrinter(PipelineWording wording, PrintWriter out) {
  /**
   * A shared mirror has one line, and then the shards that are not equal.
   *
   * @param uncompared the sources that may have further shards in it
   */
  void printMirrors(List<Compared> tables, List<String> uncompared) {
    Map<Object, List<Compared>> byMirror = new LinkedHashMap<>();
    for (Compared table : tables) {
      Object mirror = table.shard().isEmpty() ? table.topic() : table.result().mirror();
      byMirror.computeIfAbsent(mirror, unused -> new ArrayList<>()).add(table);
    }
    for (List<Compared> shards : byMirror.values()) {
      if (shards.size() == 1) {
        print(shards.get(0));
      } else {
        printShared(shards, uncompared);
      }
    }
  }

  void print(Compared table) {
    VerificationResult result = table.result();
    out.printf("%s -> %s: %s%n", name(table), result.mirror(), outcome(result));
    printDetails(result, "  ");
  }

  private void printShared(List<Compared> shards, List<String> uncompared) {
    Map<Verdict, Long> counts = new TreeMap<>(Comparator.reverseOrder());
    shards.forEach(shard -> counts.merge(shard.verdict(), 1L, Long::sum));
    counts.putIfAbsent(Verdict.EQUAL, 0L);
    out.printf(
        "%,d shards -> %s: %s, with %,d rows%s%n",
        shards.size(),
        shards.get(0).result().mirror(),
        counts.entrySet().stream()
            .map(
                each ->
                    "%,d %s"
                        .formatted(each.getValue(), each.getKey().name().toLowerCase(Locale.ROOT)))
            .collect(joining(", ")),
        shards.stream().mapToLong(shard -> shard.result().rows()).sum(),
        uncompared.isEmpty() ? "" : "; not compared: " + TableStatus.abridged(uncompared));
    // A paused sink holds up every shard, in the same words.
    Map<String, List<String>> heldUp = new LinkedHashMap<>();
    for (Compared shard : shards) {
      VerificationResult result = shard.result();
      if (!result.isEqual()) {
        out.printf("  %s: %s%n", name(shard), outcome(result));
        printDetails(result, "    ");
      } else if (result.holdUp() != null) {
        heldUp.computeIfAbsent(result.holdUp(), unused -> new ArrayList<>()).add(name(shard));
      }
    }
    heldUp.forEach(
        (why, names) -> out.printf("  %s: equal. %s%n", TableStatus.abridged(names), why));
  }

  private String name(Compared table) {
    return wording.about(table.topic()).name(table.result().table());
  }

  private void printDetails(VerificationResult result, String indent) {
    if (result.holdUp() != null) {
      out.println(indent + result.holdUp());
    }
    if (result.verdict() == Verdict.WAITING) {
      return;
    }
    printKeys("missing", result.missing(), indent);
    printKeys("extra", result.extra(), indent);
    printKeys("different", result.different(), indent);
    if (result.changing() > 0) {
      out.printf("%s%,d rows changed while they were being compared%n", indent, result.changing());
    }
    if (!result.notCompared().isEmpty()) {
      out.printf("%snot compared: %s%n", indent, String.join(", ", result.notCompared()));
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

  private void printKeys(String kind, VerificationResult.Keys keys, String indent) {
    for (VerificationResult.Key key : keys.listed()) {
      String name = key.key().entrySet().stream().map(Object::toString).collect(joining(", "));
      out.printf(
          "%s%-9s  %s%s%n",
          indent,
          kind,
          name.replaceAll("\\p{Cc}", "?"),
          key.columns().isEmpty() ? "" : ", in " + String.join(", ", key.columns()));
    }
    if (!keys.listed().isEmpty() && keys.count() > keys.listed().size()) {
      out.printf("%s%-9s  and %,d more%n", indent, kind, keys.count() - keys.listed().size());
    }
  }
}
