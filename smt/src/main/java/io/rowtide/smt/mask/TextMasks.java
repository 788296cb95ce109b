package io.rowtide.smt.mask;

import io.rowtide.smt.mask.MaskAction.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Masks by their labels, so that rows which are already in a mirror can be given them too. */
public final class TextMasks {
  private TextMasks() {}

  /** A hash's label tells secrets apart, and gives away no more of one than any hash does. */
  static Optional<String> label(MaskAction action, KeyedHash hash) {
    return switch (action.type()) {
      case KEEP -> Optional.empty();
      case NULL -> Optional.of("null");
      case FIXED -> Optional.of("fixed:" + action.argument());
      case LAST -> Optional.of("last:" + action.argument());
      case HASH -> Optional.of("hash:" + hash.of("rowtide.hidden").substring(0, 8));
    };
  }

  /** Empty for a mask that gives no text, and for a hash whose secret is none of these. */
  public static Optional<UnaryOperator<String>> of(String label, List<String> secrets) {
    String argument = label.substring(label.indexOf(':') + 1);
    if (label.startsWith("fixed:")) {
      return Optional.of(text -> argument);
    } else if (label.matches("last:\\d{1,3}")) {
      int count = Integer.parseInt(argument);
      return Optional.of(text -> MaskPlanner.last(text, count));
    }
    return secrets.stream()
        .map(KeyedHash::new)
        .filter(hash -> label(new MaskAction(Type.HASH, ""), hash).orElseThrow().equals(label))
        .findAny()
        .map(hash -> hash::of);
  }
}
