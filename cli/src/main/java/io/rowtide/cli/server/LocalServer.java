package io.rowtide.cli.server;

import io.rowtide.cluster.Waiter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A server in a child process. It keeps its port, data and log across restarts. */
public abstract class LocalServer implements AutoCloseable {
  /** The only address that servers listen on. */
  public static final String HOST = "127.0.0.1";

  private static final Duration START_LIMIT = Duration.ofMinutes(3);
  private static final int LOG_TAIL_LINES = 25;

  protected final Workspace workspace;
  private final String name;
  protected final Path folder;
  private final int port = FreePorts.free();
  private volatile @Nullable ChildProcess process;
  private boolean initialized;

  protected LocalServer(Workspace workspace, String name) {
    this.workspace = workspace;
    this.name = name;
    this.folder = workspace.resolve(name);
  }

  /** Fills {@link #folder}, before the first start. */
  protected abstract void initialize() throws IOException;

  protected abstract ProcessSpec launch();

  /** What the server writes in its log once it has bound its port. */
  protected abstract Pattern bindNotice();

  /** Called only after {@link #bindNotice}, since it may send a password to the port. */
  protected abstract boolean isReady();

  public final int port() {
    return port;
  }

  public final Path log() {
    return workspace.log(name);
  }

  public final ProcessHandle process() {
    return child().handle();
  }

  /** Starts the server, unless it is running, and returns once it serves requests. */
  public final synchronized void start() {
    if (process != null && process.isAlive()) {
      return;
    }
    long logStart;
    try {
      if (!initialized) {
        Files.createDirectories(folder);
        initialize();
        initialized = true;
      }
      logStart = log().toFile().length();
      process = workspace.launch(launch(), log());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (!awaitAlive(() -> hasBound(logStart)) || !awaitAlive(this::isReady)) {
      kill();
      throw failure("did not start");
    }
  }

  /** Shuts down in good order. */
  public final void stop() {
    child().stop();
  }

  /** As {@code kill -9}. */
  public final void kill() {
    child().kill();
  }

  /** Freezes the process, as a long pause of its machine would. Its children run on. */
  public final void suspend() {
    child().signal("STOP");
  }

  public final void wake() {
    child().signal("CONT");
  }

  public final void restart() {
    stop();
    start();
  }

  @Override
  public final void close() {
    if (process != null) {
      process.abort();
    }
  }

  /** Runs a setup command to its end. */
  protected final void run(List<String> command) throws IOException {
    if (!workspace.run(command, log())) {
      throw failure("could not be set up");
    }
  }

  private boolean awaitAlive(Callable<Boolean> condition) {
    return Waiter.until(START_LIMIT, () -> !child().isAlive() || condition.call())
        && child().isAlive();
  }

  /** Another process can take the port after it was picked. Only our own writes in this log. */
  private boolean hasBound(long logStart) throws IOException {
    try (InputStream in = Files.newInputStream(log())) {
      in.skipNBytes(logStart);
      return bindNotice()
          .matcher(new String(in.readAllBytes(), StandardCharsets.ISO_8859_1))
          .find();
    }
  }

  private ChildProcess child() {
    if (process == null) {
      throw new IllegalStateException(name + " was never started.");
    }
    return process;
  }

  private RuntimeException failure(String what) {
    try {
      List<String> lines = Files.readAllLines(log(), StandardCharsets.ISO_8859_1);
      // Kafka's servers write pages of farewells after their error.
      int from =
          IntStream.range(0, lines.size())
              .filter(i -> lines.get(i).contains("] ERROR "))
              .reduce((earlier, later) -> later)
              .orElse(Math.max(0, lines.size() - LOG_TAIL_LINES));
      List<String> tail = lines.subList(from, Math.min(lines.size(), from + LOG_TAIL_LINES));
      return new IllegalStateException(
          "%s %s. %s says:%n%s".formatted(name, what, log(), String.join("\n", tail)));
    } catch (IOException e) {
      return new UncheckedIOException(name + " " + what + ".", e);
    }
  }
}
