package io.rowtide.converter;

import org.jspecify.annotations.Nullable;

/**
 * Leaves a record to the stock converter. So does any other unchecked exception from a plan, such
 * as a failed cast or an index past the end of a record.
 */
final class Irregular extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Jackson's own size limits, which differ between workers, all lie beyond this. */
  static final int MAX_BYTES = 1 << 20;

  private final String path;

  Irregular() {
    this("");
  }

  private Irregular(String path) {
    super(null, null, false, false);
    this.path = path;
  }

  static void unless(boolean regular) {
    if (!regular) {
      throw new Irregular();
    }
  }

  static Irregular inField(String name, RuntimeException thrown) {
    String inner = pathOf(thrown);
    return new Irregular(inner.isEmpty() ? name : name + "." + inner);
  }

  /** The field at which a plan gave up, or the empty string. */
  static String pathOf(@Nullable RuntimeException thrown) {
    return thrown instanceof Irregular irregular ? irregular.path : "";
  }
}
