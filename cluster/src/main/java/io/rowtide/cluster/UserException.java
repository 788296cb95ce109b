package io.rowtide.cluster;

import io.rowtide.cluster.rest.ConnectRestException;
import io.rowtide.smt.event.FatalTransformError;
import java.io.UncheckedIOException;
import java.util.List;
import org.apache.kafka.common.KafkaException;

/** Something that the user must put right. The message says what and how, and holds no secret. */
public final class UserException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UserException(String message) {
    super(message);
  }

  /** Reports all of some problems at once, a line each. */
  public static void throwIfAny(List<String> problems) {
    if (!problems.isEmpty()) {
      throw new UserException(String.join("\n", problems));
    }
  }

  /** The words for any failure. Only one that nobody foresaw is named by its class. */
  public static String describe(Throwable failure) {
    boolean foreseen =
        failure instanceof UserException
            || failure instanceof KafkaException
            || failure instanceof FatalTransformError
            || failure instanceof ConnectRestException
            || failure instanceof UncheckedIOException
            || failure instanceof IllegalStateException;
    return foreseen ? String.valueOf(failure.getMessage()) : failure.toString();
  }
}
