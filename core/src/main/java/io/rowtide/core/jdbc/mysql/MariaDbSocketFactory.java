package io.rowtide.core.jdbc.mysql;

import io.rowtide.core.jdbc.DriverSocketFactory;
import java.net.Socket;
import java.util.Optional;

/**
 * Makes plain sockets for MariaDB's driver, and lets Rowtide keep hold of them. That driver's own
 * abort first drains the socket, and so waits behind the very read that it should end.
 */
public final class MariaDbSocketFactory extends DriverSocketFactory {
  private static final ThreadLocal<Socket> LATEST = new ThreadLocal<>();

  /** The socket that the driver last asked for on this thread. */
  static Optional<Socket> takeLatest() {
    Socket latest = LATEST.get();
    LATEST.remove();
    return Optional.ofNullable(latest);
  }

  @Override
  public Socket createSocket() {
    Socket socket = new Socket();
    LATEST.set(socket);
    return socket;
  }
}
