package io.rowtide.tests.crash;

import static org.apache.commons.io.IOUtils.closeQuietly;

import io.rowtide.tests.fixture.Database;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Stands between the connectors and a server on loopback, and stalls or cuts their connections. */
public final class Proxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private volatile int serverPort;
  private final ServerSocket listener;
  private final Set<Link> links = ConcurrentHashMap.newKeySet();
  private volatile CompletableFuture<Void> flowing = CompletableFuture.completedFuture(null);
  private volatile boolean hangingUp;
  private volatile boolean losingAnswers;
  private volatile Duration delay = Duration.ZERO;

  public Proxy(int serverPort) {
    this.serverPort = serverPort;
    try {
      listener = new ServerSocket(0, 200, LOOPBACK);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Threads.daemon(this::accept);
  }

  /** The settings with which a connector reaches a database through this proxy. */
  public Map<String, String> connectionConfig(Database database) {
    Map<String, String> config = new HashMap<>(database.connectionConfig());
    String port = ":" + database.engine().server().port();
    config.put("connection.url", database.login().url().replace(port, ":" + port()));
    return config;
  }

  /** Puts its own port in place of the server's, in a URL. */
  String leadThrough(String url) {
    return url.replaceFirst(":" + serverPort + "\\b", ":" + port());
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Nothing passes, not even the news that the other side has gone. */
  public void stall() {
    flowing = new CompletableFuture<>();
  }

  /** The present connections pass nothing ever again, as when a firewall has forgotten them. */
  public void silenceAll() {
    links.forEach(link -> link.silent = true);
  }

  /** Cuts each connection halfway through the server's next answer, which may be to a commit. */
  void loseAnswers() {
    losingAnswers = true;
  }

  void delayAnswers(Duration time) {
    delay = time;
  }

  /** Leads to another server on loopback, as a changed address does. */
  public void moveTo(int port) {
    serverPort = port;
    cutAll();
  }

  /** Ends every connection at once, as a server that is down does, or stops doing so. */
  public void hangUp(boolean down) {
    hangingUp = down;
    cutAll();
  }

  void cutAll() {
    links.forEach(Link::close);
  }

  public void mend() {
    losingAnswers = false;
    delay = Duration.ZERO;
    flowing.complete(null);
  }

  @Override
  public void close() {
    closeQuietly(listener);
    cutAll();
    mend();
  }

  private void accept() {
    while (!listener.isClosed()) {
      Socket client = null;
      try {
        client = listener.accept();
        if (hangingUp) {
          client.close();
        } else {
          new Link(client, new Socket(LOOPBACK, serverPort)).open();
        }
      } catch (IOException serverIsDown) {
        closeQuietly(client);
      }
    }
  }

  private final class Link {
    private final Socket client;
    private final Socket server;
    private volatile boolean silent;

    Link(Socket client, Socket server) {
      this.client = client;
      this.server = server;
    }

    void open() {
      links.add(this);
      Threads.daemon(() -> pump(client, server, false));
      Threads.daemon(() -> pump(server, client, true));
    }

    private void pump(Socket from, Socket to, boolean answers) {
      byte[] buffer = new byte[1 << 15];
      try {
        to.setTcpNoDelay(true);
        InputStream in = from.getInputStream();
        for (int size = in.read(buffer); size >= 0; size = in.read(buffer)) {
          flowing.join();
          if (silent) {
            continue;
          }
          if (answers && !delay.isZero()) {
            Patience.linger(delay);
          }
          boolean lost = answers && losingAnswers;
          to.getOutputStream().write(buffer, 0, lost ? size / 2 : size);
          if (lost) {
            break;
          }
        }
      } catch (IOException cut) {
        // The other side learns of it below.
      }
      flowing.join();
      if (!silent) {
        close();
      }
    }

    void close() {
      links.remove(this);
      closeQuietly(client);
      closeQuietly(server);
    }
  }
}
