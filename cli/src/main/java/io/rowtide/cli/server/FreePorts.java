package io.rowtide.cli.server;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Picks free ports. They lie below the range that the system gives to outgoing connections, so none
 * of those can take the port of a server that is down for a restart.
 */
final class FreePorts {
  private static final int FIRST = 20_000;
  private static final int END = 32_000;
  private static final int ATTEMPTS = 100;
  private static final Set<Integer> TAKEN = ConcurrentHashMap.newKeySet();

  /** Test JVMs that run side by side must not pick a port that another has yet to bind. */
  private static final int LANES = 4;

  private static final int LANE =
      Integer.getInteger("rowtide.fork", ThreadLocalRandom.current().nextInt(LANES)) % LANES;

  private FreePorts() {}

  static int free() {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      int port = ThreadLocalRandom.current().nextInt(FIRST, END) / LANES * LANES + LANE;
      if (TAKEN.add(port) && canBind(port)) {
        return port;
      }
    }
    throw new IllegalStateException("Found no free port on " + LocalServer.HOST + ".");
  }

  private static boolean canBind(int port) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
      return true;
    } catch (IOException inUse) {
      return false;
    }
  }
}
