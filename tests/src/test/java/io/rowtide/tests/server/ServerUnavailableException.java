package io.rowtide.tests.server;

/** A server's programs cannot be had on this machine. The message says how to get them. */
public final class ServerUnavailableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  ServerUnavailableException(String message) {
    super(message);
  }
}
