package io.rowtide.tests.crash;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rowtide.cli.server.ConnectWorker;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a worker runs, by its own log. Connect's status topic cannot tell: a worker gives up a
 * status that it could not write before the next rebalance, and the one before it then stands.
 */
final class WorkerLog {
  private static final Pattern EVENT =
      Pattern.compile(
          "runtime\\.Worker - (Creating|Stopping) task (\\S+)-0$|Kafka Connect worker initializing");

  private final ConnectWorker worker;
  private final Set<String> running = new TreeSet<>();
  private long position;

  WorkerLog(ConnectWorker worker) {
    this.worker = worker;
  }

  /** The connectors whose first task the worker has started and not stopped. */
  synchronized List<String> running() {
    try (InputStream in = Files.newInputStream(worker.log())) {
      in.skipNBytes(position);
      String added = new String(in.readAllBytes(), ISO_8859_1);
      String whole = added.substring(0, added.lastIndexOf('\n') + 1);
      position += whole.length();
      whole.lines().map(EVENT::matcher).filter(Matcher::find).forEach(this::note);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
    return List.copyOf(running);
  }

  private void note(Matcher event) {
    if (event.group(1) == null) {
      running.clear();
    } else if (event.group(1).equals("Creating")) {
      running.add(event.group(2));
    } else {
      running.remove(event.group(2));
    }
  }
}
