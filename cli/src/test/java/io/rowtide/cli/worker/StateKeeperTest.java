package io.rowtide.cli.worker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.cli.topic.LocalRecord;
import io.rowtide.cli.topic.PartitionLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A keeper that is not closed stands for a process that was killed. */
class StateKeeperTest {
  private static final String SOURCE = "shop_log-source";
  private static final Map<String, String> PARTITION = Map.of("prefix", "shop_log");

  @TempDir Path root;
  @AutoClose private RunStateFolder folder;
  private StateKeeper keeper;

  @BeforeEach
  void open() {
    folder = new RunStateFolder(root);
    keeper = new StateKeeper(folder, Duration.ofHours(1));
  }

  @Test
  void offsetWaitsForTheSinkAndItsRecordsNeverReachTheDisk() throws IOException {
    send(1, "one", "two");
    keeper.save(false);
    assertThat(storedOffset()).isNull();

    orders().commit(new OffsetAndMetadata(1));
    keeper.save(false);
    assertThat(storedOffset()).isNull();

    orders().commit(new OffsetAndMetadata(2, "note"));
    keeper.save(false);
    keeper = new StateKeeper(folder);
    assertThat(storedOffset()).isEqualTo(Map.of("at", 1L));
    assertThat(orders().committed()).contains(new OffsetAndMetadata(2, "note"));
    assertThat(folder.topics()).doesNotExist();
  }

  @Test
  void recordsThatWaitAreKeptUntilTheyAreAppliedAndNoLonger() throws IOException {
    keeper.begin();
    send(1, "applied", "held");
    keeper.save(true);
    assertThat(storedOffset()).isEqualTo(Map.of("at", 1L));
    send(2, "later");
    orders().commit(new OffsetAndMetadata(1));
    keeper.close();
    assertThat(onDisk()).contains("held", "later").doesNotContain("applied");

    keeper = new StateKeeper(folder);
    send(3, "new");
    assertThat(read(0)).containsExactly("1 held", "2 later", "3 new");
    assertThat(read(2)).containsExactly("2 later", "3 new");
    orders().commit(new OffsetAndMetadata(4));
    keeper.save(false);
    assertThat(onDisk()).isEmpty();
  }

  @Test
  void offsetsRisePastAllThatASinkMayHaveSeenBeforeACrash() throws IOException {
    send(1, "safe");
    keeper.save(true);
    WorkerState stored = WorkerState.read(folder.state());
    new WorkerState(
            stored.version(), true, 0, stored.configs(), stored.offsets(), stored.partitions())
        .write(folder.state());
    send(2, "written, but its offset is not");
    orders().spill();
    send(3, "only in memory");
    long seen = orders().end();
    keeper.topics().partitionFor("shop_log.new", 0, null).append(record("stray"));
    keeper.topics().partitions().get(1).spill();

    keeper = new StateKeeper(folder);
    assertThat(storedOffset()).isEqualTo(Map.of("at", 1L));
    assertThat(read(0)).containsExactly("0 safe");
    assertThat(onDisk()).doesNotContain("stray");
    assertThat(orders().append(record("again"))).isGreaterThanOrEqualTo(seen);
    PartitionLog unknown = keeper.topics().partitionFor("shop_log.new", 0, null);
    assertThat(unknown.append(record("again"))).isPositive();
    assertThat(unknown.start()).as("no sign of records that were removed").isZero();
  }

  @Test
  void damagedFileMovesTheStartSoThatTheSinkSeesAGap() throws IOException {
    send(1, "whole", "damaged");
    keeper.save(true);
    Path file = files().get(0);
    Files.writeString(
        file, Files.readString(file, ISO_8859_1).replace("damaged", "DAMAGED"), ISO_8859_1);

    keeper = new StateKeeper(folder);
    send(2, "new");
    assertThat(read(0)).containsExactly("0 whole", "2 new");
    assertThat(orders().start()).isEqualTo(2);
  }

  @Test
  void sourceWaitsForASlowSinkButNotForOneThatDoesNotRead() throws IOException {
    LocalRecord large = new LocalRecord(0, 0, false, null, new byte[1 << 20], List.of());
    IntStream.range(0, 70).forEach(unused -> orders().append(large));
    assertThat(keeper.topics().isFull()).isTrue();
    assertThat(orders().isTooFarAhead()).isFalse();

    orders().read(0, 1);
    IntStream.range(0, 70).forEach(unused -> orders().append(large));
    assertThat(orders().isTooFarAhead()).isTrue();
    orders().read(1, 10 << 20);
    assertThat(orders().isTooFarAhead()).isFalse();
  }

  @Test
  void sourceWaitsForASinkThatIsAtWorkThoughItReadsNothing() {
    LocalRecord large = new LocalRecord(0, 0, false, null, new byte[1 << 20], List.of());
    orders().beginWork();
    IntStream.range(0, 70).forEach(unused -> orders().append(large));
    assertThat(orders().isTooFarAhead()).isTrue();

    orders().endWork(false);
    assertThat(orders().isTooFarAhead()).isFalse();
  }

  @Test
  void stateThatCannotBeReadIsRefused() throws IOException {
    Files.writeString(folder.state(), "{\"version\": 1, \"offsets\": hush");
    assertThatThrownBy(() -> new StateKeeper(folder))
        .hasMessageContaining("is damaged")
        .hasMessageNotContaining("hush");
    Files.writeString(folder.state(), "{\"version\": 2}");
    assertThatThrownBy(() -> new StateKeeper(folder)).hasMessageContaining("a later version");
  }

  private void send(int offset, String... values) {
    Stream.of(values).forEach(value -> orders().append(record(value)));
    keeper
        .offsets()
        .add(
            SOURCE,
            new SourceOffsets.Polled(
                Map.of(PARTITION, Map.of("at", offset)),
                Map.of(orders(), orders().end()),
                () -> {}));
  }

  private static LocalRecord record(String value) {
    return new LocalRecord(
        0,
        0,
        false,
        null,
        value.getBytes(UTF_8),
        List.of(new LocalRecord.HeaderBytes("empty", null)));
  }

  private PartitionLog orders() {
    return keeper.topics().partitionFor("shop_log.orders", 0, null);
  }

  private Map<String, Object> storedOffset() {
    return keeper.offsets().reader(SOURCE, () -> {}).offset(PARTITION);
  }

  private List<String> read(long from) throws IOException {
    List<String> all = new ArrayList<>();
    for (PartitionLog.Fetched fetched = orders().read(from, 1);
        !fetched.records().isEmpty();
        fetched = orders().read(fetched.next(), 1)) {
      fetched
          .records()
          .forEach(each -> all.add(each.offset() + " " + new String(each.value(), UTF_8)));
    }
    return all;
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.walk(folder.topics())) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  private String onDisk() throws IOException {
    StringBuilder all = new StringBuilder();
    for (Path file : files()) {
      all.append(Files.readString(file, ISO_8859_1));
    }
    return all.toString();
  }
}
