package io.rowtide.converter;

import org.jspecify.annotations.Nullable;

/**
 * Leaves a record to the stock converter. So does any other unchecked exception from a codec, such
 * as a failed cast or an index past the end of a record.
 */
final class FallbackException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Jackson's own size limits, which differ between workers, all lie beyond this. */
  static final int MAX_BYTES = 1 << 20;

  private final String path;

  FallbackException() {
    this("");
  }

  private FallbackException(String path) {
    super(null, null, false, false);
    this.path = path;
  }

  static void unless(boolean supported) {
    if (!supported) {
      throw new FallbackException();
    }
  }

  static FallbackException inField(String name, RuntimeException thrown) {
    String inner = pathOf(thrown);
    return new FallbackException(inner.isEmpty() ? name : name + "." + inner);
  }

  /** The field at which a codec gave up, or the empty string. */
  static String pathOf(@Nullable RuntimeException thrown) {
    return thrown instanceof FallbackException fallback ? fallback.path : "";
  }
}
