package io.rowtide.core.jdbc.mysql;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Optional;
import javax.net.SocketFactory;

/**
 * Makes plain sockets for MariaDB's driver, and lets Rowtide keep hold of them. That driver's own
 * abort first drains the socket, and so waits behind the very read that it should end.
 */
public final class MariaDbSocketFactory extends SocketFactory {
  private static final ThreadLocal<Socket> LATEST = new ThreadLocal<>();

  /** The socket that the driver last asked for on this thread. */
  static Optional<Socket> takeLatest() {
    Socket latest = LATEST.get();
    LATEST.remove();
    return Optional.ofNullable(latest);
  }

  /** The only one that the driver calls. */
  @Override
  public Socket createSocket() {
    Socket socket = new Socket();
    LATEST.set(socket);
    return socket;
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return new Socket(host, port);
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return new Socket(host, port);
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress from, int fromPort)
      throws IOException {
    return new Socket(host, port, from, fromPort);
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress from, int fromPort)
      throws IOException {
    return new Socket(host, port, from, fromPort);
  }
}
