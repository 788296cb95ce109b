package io.rowtide.console.watch;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.console.state.ConsoleStateFolder;
import io.rowtide.console.watch.MirrorHistory.LedgerReading;
import io.rowtide.console.watch.MirrorHistory.Run;
import io.rowtide.sink.ledger.ChangeCounts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryStoreTest {
  @TempDir Path root;

  @Test
  void whatCameWhileTheConsoleWasDownIsOneRunMore() {
    try (HistoryStore first = open()) {
      first.of("a").follow(reading(1000, 10));
      first.of("a").follow(reading(2000, 15));
    }
    MirrorHistory history = open().of("a");
    history.follow(reading(3000, 22));

    assertThat(history.runs())
        .containsExactly(
            new Run(2000, 3000, inserted(7), true), new Run(2000, 2000, inserted(5), false));
    assertThat(history.tail()).hasSize(2);
  }

  @Test
  void totalsThatFallAreNoRun() {
    MirrorHistory history = open().of("a");
    history.follow(new LedgerReading(1000, "t", new ChangeCounts(5, 5, 0, 0, 0)));
    history.follow(reading(2000, 100));

    assertThat(history.runs()).isEmpty();
  }

  @Test
  void keepsEveryPresentMirrorAndOnlySoManyThatHaveGone() {
    try (HistoryStore store = open()) {
      for (int i = 0; i < 2 * HistoryStore.MOST_ABSENT; i++) {
        store.of("m" + i);
      }
      assertThat(store.saveIfDue(Set.of("m1", "m399"))).isEmpty();
    }

    assertThat(new ConsoleStateFolder(root).read(HistoryStore.FILE, MirrorHistory.Stored.class))
        .extracting(MirrorHistory.Stored::id)
        .hasSize(HistoryStore.MOST_ABSENT + 2)
        .contains("m1", "m399");
  }

  @Test
  void aDamagedFileKeepsNoConsoleFromStarting() throws IOException {
    Files.writeString(root.resolve(HistoryStore.FILE), "[{\"id\": ");

    assertThat(open().of("a").runs()).isEmpty();
  }

  private HistoryStore open() {
    return new HistoryStore(new ConsoleStateFolder(root));
  }

  private static LedgerReading reading(long timeMs, long inserted) {
    return new LedgerReading(timeMs, "t", inserted(inserted));
  }

  private static ChangeCounts inserted(long rows) {
    return new ChangeCounts(rows, 0, 0, 0, 0);
  }
}
