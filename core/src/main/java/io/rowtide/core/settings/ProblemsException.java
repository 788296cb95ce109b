package io.rowtide.core.settings;

import org.apache.kafka.connect.errors.ConnectException;

/** A task has met what validation would have reported. */
public final class ProblemsException extends ConnectException {
  private static final long serialVersionUID = 1;

  ProblemsException(Problems problems) {
    super(problems.toString());
  }
}
