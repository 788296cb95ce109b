package io.rowtide.core.rule;

import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A connector's transforms, as they bear on the batches of one topic. */
public final class BatchTransforms {
  /** For a transform that is {@link #blind}. */
  public static final Remedy REMEDY =
      Remedy.of(RemedyStep.manual("remove that transform, or use one of Rowtide's in its place"));

  /** Kafka's transforms that read neither key nor value. */
  private static final Pattern OF_WHOLE_RECORDS =
      Pattern.compile(
          "(org\\.apache\\.kafka\\.connect\\.transforms\\.)?(RegexRouter|TimestampRouter|InsertHeader|DropHeaders|Filter)");

  private static final Pattern PREDICATES_OF_WHOLE_RECORDS =
      Pattern.compile(
          "((org\\.apache\\.kafka\\.connect\\.transforms\\.predicates\\.)?(TopicNameMatches|HasHeaderKey|RecordIsTombstone))?");

  private final List<TransformConfig> chain;
  private final List<TransformConfig.Coverage> coverage;

  public BatchTransforms(Settings settings, String topic) {
    chain = TransformConfig.chainOf(settings);
    coverage = TransformConfig.coverage(chain, topic);
  }

  /** The first transform that would look for rows and see none, and so would let them all by. */
  public Optional<TransformConfig> blind() {
    return reaching().filter(step -> !takesBatches(step)).findFirst();
  }

  private static boolean takesBatches(TransformConfig step) {
    String predicate = step.condition().getOrDefault("predicate.type", "");
    return (step.type() != TransformType.UNKNOWN
            || OF_WHOLE_RECORDS.matcher(step.className()).matches())
        && PREDICATES_OF_WHOLE_RECORDS.matcher(predicate).matches();
  }

  /** The first of Rowtide's transforms whose predicate only Connect can judge. */
  public Optional<TransformConfig> undecided() {
    return IntStream.range(0, chain.size())
        .filter(index -> coverage.get(index) == TransformConfig.Coverage.UNKNOWN)
        .mapToObj(chain::get)
        .filter(step -> step.type() != TransformType.UNKNOWN)
        .findFirst();
  }

  /** Those of Rowtide's transforms that take the topic's records, in order. */
  public List<TransformConfig> own() {
    return reaching().filter(step -> step.type() != TransformType.UNKNOWN).toList();
  }

  /** Those of {@link #own} that come before any transform whose effect cannot be told. */
  public List<TransformConfig> leading() {
    return IntStream.range(0, chain.size())
        .filter(index -> coverage.get(index) != TransformConfig.Coverage.NONE)
        .takeWhile(
            index ->
                coverage.get(index) == TransformConfig.Coverage.ALL && !chain.get(index).isOpaque())
        .mapToObj(chain::get)
        .toList();
  }

  /** Why a transform is refused, in a sentence. */
  public static String explain(TransformConfig blind) {
    return "The transform %s (%s) or its predicate cannot see the rows inside a batch, and so would leave them as they are."
        .formatted(blind.alias(), blind.className());
  }

  private Stream<TransformConfig> reaching() {
    return IntStream.range(0, chain.size())
        .filter(index -> coverage.get(index) != TransformConfig.Coverage.NONE)
        .mapToObj(chain::get);
  }
}
