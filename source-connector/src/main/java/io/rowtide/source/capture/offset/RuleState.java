package io.rowtide.source.capture.offset;

import java.util.List;

/**
 * What a source remembers of its masks and exclusions. It outlasts a lineage.
 *
 * @param digest of its transforms' settings; empty if none has been stored
 */
public record RuleState(String digest, List<HiddenColumns> hidden) {
  public static final RuleState NONE = new RuleState("", List.of());
}
