package io.rowtide.console.watch;

import io.rowtide.cluster.UserException;
import io.rowtide.console.state.ConsoleStateFolder;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the mirrors' histories in the state folder. Each is stored with the totals that it has
 * counted up to, so a console that is killed loses a few samples, and no count.
 */
final class HistoryStore implements AutoCloseable {
  static final String FILE = "history.json";

  /** A mirror can be missing from a reading for a while, as when its worker restarts. */
  static final int MOST_ABSENT = 200;

  private static final Logger log = LoggerFactory.getLogger(HistoryStore.class);
  private static final Duration INTERVAL = Duration.ofSeconds(30);

  private final ConsoleStateFolder folder;
  private final Map<String, MirrorHistory> byId = new HashMap<>();
  private Set<String> present;
  private long savedNanos = System.nanoTime();
  private Optional<String> failure = Optional.empty();

  HistoryStore(ConsoleStateFolder folder) {
    this.folder = folder;
    try {
      folder
          .read(FILE, MirrorHistory.Stored.class)
          .forEach(stored -> byId.put(stored.id(), new MirrorHistory(stored)));
    } catch (UserException damaged) {
      log.warn("Cannot read {}, so the charts and runs begin anew.", folder.resolve(FILE));
    }
    present = Set.copyOf(byId.keySet());
  }

  synchronized MirrorHistory of(String id) {
    return byId.computeIfAbsent(id, unused -> new MirrorHistory());
  }

  /** Takes the mirrors of the latest reading. Returns why the last save failed, if it did. */
  synchronized Optional<String> saveIfDue(Set<String> ids) {
    present = Set.copyOf(ids);
    if (System.nanoTime() - savedNanos >= INTERVAL.toNanos()) {
      save();
    }
    return failure;
  }

  private void save() {
    stored().stream()
        .filter(each -> !present.contains(each.id()))
        .sorted(Comparator.comparingLong(MirrorHistory.Stored::seenMs).reversed())
        .skip(MOST_ABSENT)
        .forEach(each -> byId.remove(each.id()));
    try {
      folder.write(FILE, stored());
      failure = Optional.empty();
    } catch (UncheckedIOException full) {
      failure = Optional.of("The charts and runs are not being kept. " + full.getMessage());
    }
    savedNanos = System.nanoTime();
  }

  private List<MirrorHistory.Stored> stored() {
    return byId.entrySet().stream().map(each -> each.getValue().stored(each.getKey())).toList();
  }

  @Override
  public synchronized void close() {
    save();
    failure.ifPresent(log::warn);
  }
}
