package io.rowtide.converter;

import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Restates the stock converter's failures so that they are safe to log. */
final class RedactedErrors {
  private RedactedErrors() {}

  /**
   * Connect's own messages name only types and fields. Jackson's and the JDK's quote their input,
   * so of those only the class is kept, and no cause is chained.
   */
  static DataException withoutValues(
      String what, RuntimeException failure, @Nullable RuntimeException fallback) {
    StringBuilder message = new StringBuilder(what);
    String path = FallbackException.pathOf(fallback);
    if (!path.isEmpty()) {
      message.append(", at or after field ").append(path);
    }
    message.append(':');
    if (failure instanceof DataException) {
      message.append(' ').append(String.valueOf(failure.getMessage()).strip());
    }
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    if (!(root instanceof DataException)) {
      message
          .append(' ')
          .append(root.getClass().getSimpleName())
          .append(" (its text is withheld, since it may quote the record)");
    }
    DataException safe = new DataException(message.toString());
    safe.setStackTrace(root.getStackTrace());
    return safe;
  }
}
