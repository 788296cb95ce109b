package io.rowtide.source.capture.offset;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import io.rowtide.core.metrics.RowProgress;
import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Settings;
import io.rowtide.source.partition.StoredPartitions;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OffsetFormatTest {
  private static final Position LAST = new Position(5, 6, 2, 0);

  /** What a release has stored must open in every later one, so these entries never change. */
  private static final Map<String, Object> FORMAT_1 =
      mapOf(
          "format",
          1L,
          "lineage",
          5L,
          "origin",
          "1/2/3/1",
          "log",
          6L,
          "ordinal",
          2L,
          "snapshot.version",
          "v 1",
          "table s done",
          "00000000000005-0000000000000006-000000000002-00000000000000 9 8 1 f 0 whole",
          "table a+b %C3%A9",
          "00000000000005-0000000000000006-000000000002-00000000000000 9 8 1 f 0 reading x+y ",
          "poll s polled",
          "-4 3 2 true r b 7 a+b c",
          "table s polled",
          "00000000000005-0000000000000006-000000000002-00000000000000 9 8 1 f 0 whole",
          "table s new",
          "00000000000000-0000000000000000-000000000000-00000000000000 0 0 1 f 0 reading");

  private static final List<TableState> TABLES =
      List.of(
          new TableState(new TableId("s", "done"), LAST, 9, 8, "1", "f", null),
          new TableState(new TableId("a b", "é"), LAST, 9, 8, "1", "f", List.of("x y", "")),
          new TableState(new TableId("s", "polled"), LAST, 9, 8, "1", "f", null)
              .with(new PollingState(-4, 3, 2, true, "r", "b", 7, List.of("a b", "c"), List.of())),
          new TableState(new TableId("s", "new"), Position.START, 0, 0, "1", "f", List.of()));

  private static Map<String, Object> mapOf(Object... keysAndValues) {
    Map<String, Object> map = new HashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      map.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return map;
  }

  private static OffsetCipher masking(String secret) {
    return OffsetCipher.of(
        new Settings(
            List.of(),
            Map.of(
                "transforms",
                "a, hide",
                "transforms.hide.type",
                "io.rowtide.smt.Mask",
                "transforms.hide.secret",
                secret)));
  }

  private static Checkpoint checkpoint(List<TableState> tables) {
    return new Checkpoint(5, new LogOffset("1/2/3/1", 6, 2), "v 1", tables);
  }

  @Test
  void writesAndReadsFormatTwo() {
    TableId id = new TableId("s", "t");
    Checkpoint checkpoint =
        new Checkpoint(
            5,
            new LogOffset("o", 6, 2),
            "1",
            List.of(
                new TableState(
                    id,
                    LAST,
                    9,
                    8,
                    "1",
                    "f",
                    List.of("k"),
                    new Position(5, 4, 0, 3),
                    7,
                    new TableState.Digests("c", "t"),
                    new TableState.Compared(true, 6, true, "r"),
                    null,
                    StoredPartitions.NONE,
                    new SnapshotProgress(true, 500, new RowProgress(20, 2.5f, 9)))),
            new RuleState(
                "d",
                List.of(
                    new HiddenColumns(
                        id,
                        "42",
                        true,
                        List.of(
                            HiddenColumns.Known.of("id", "0", false, false),
                            HiddenColumns.Known.of("e mail", "1", true, true))))),
            "i");
    Map<String, Object> stored =
        mapOf(
            "format",
            2L,
            "lineage",
            5L,
            "origin",
            "o",
            "log",
            6L,
            "ordinal",
            2L,
            "snapshot.version",
            "1",
            "transforms",
            "d",
            "index",
            "i",
            "hidden s t",
            "42 true sfHh75PY GDs54555*e+mail",
            "table s t",
            LAST
                + " 9 8 1 f 7 c t 6 due r 00000000000005-0000000000000004-000000000000-00000000000003 500-20_2.5_9 reading k");

    assertThat(new HashMap<>(OffsetFormat.write(checkpoint, OffsetCipher.NONE))).isEqualTo(stored);
    assertThat(OffsetFormat.read(stored, OffsetCipher.NONE)).isEqualTo(checkpoint);
  }

  @Test
  void keepsTheColumnsOfAnExtractedTable() {
    Checkpoint checkpoint =
        checkpoint(
            List.of(
                new TableState(new TableId("s", "t"), LAST, 9, 8, "1", "f", null)
                    .with(
                        new PollingState(
                            -4, 3, 2, true, "r", "b", 7, List.of(), List.of("text:a b", ":é")))));
    assertThat(
            OffsetFormat.read(OffsetFormat.write(checkpoint, OffsetCipher.NONE), OffsetCipher.NONE))
        .isEqualTo(checkpoint);
  }

  @Test
  void readsFormatOne() {
    Checkpoint read = OffsetFormat.read(FORMAT_1, OffsetCipher.NONE);
    assertThat(read).isEqualTo(checkpoint(read.tables()));
    assertThat(read.tables()).containsExactlyInAnyOrderElementsOf(TABLES);
  }

  @Test
  void maskingSourceStoresNoKeyOrCursorInTheClear() {
    TableState table =
        new TableState(new TableId("s", "t"), LAST, 9, 8, "1", "f", List.of("marker@example.com"))
            .with(new PollingState(987654321, 3, 2, true, "", "", 0, List.of(), List.of()));
    for (String secret : List.of("a secret", "")) {
      Map<String, Object> stored = OffsetFormat.write(checkpoint(List.of(table)), masking(secret));
      assertThat(stored.toString()).doesNotContain("marker", "987654321");
      TableState forgotten = OffsetFormat.read(stored, masking("another")).tables().get(0);
      assertThat(forgotten.cursor()).isEmpty();
      assertThat(forgotten.polling().watermark()).isEqualTo(Long.MIN_VALUE);
      assertThat(OffsetFormat.read(stored, masking(secret)).tables())
          .containsExactly(secret.isEmpty() ? forgotten : table);
    }
  }

  @Test
  void checksumOfATableWithNoKeyIsKeptAndSealedLikeARowValue() {
    TableState table =
        new TableState(
            new TableId("s", "t"),
            LAST,
            9,
            8,
            "1",
            "f",
            null,
            LAST,
            7,
            new TableState.Digests("c", "t", "0ddba11", "counted"),
            TableState.Compared.NEVER,
            null,
            StoredPartitions.NONE,
            SnapshotProgress.NONE);
    for (OffsetCipher cipher : List.of(OffsetCipher.NONE, masking("a secret"))) {
      Map<String, Object> stored = OffsetFormat.write(checkpoint(List.of(table)), cipher);
      assertThat(OffsetFormat.read(stored, cipher).tables()).containsExactly(table);
    }
    Map<String, Object> sealed = OffsetFormat.write(checkpoint(List.of(table)), masking("one"));
    assertThat(sealed.toString()).doesNotContain("0ddba11");
    assertThat(OffsetFormat.read(sealed, masking("another")).tables().get(0).digests().rows())
        .isEqualTo(TableState.Digests.UNKNOWN_ROWS);
  }

  @Test
  void anotherConnectorsOffsetIsRefusedWithTheRemedy() {
    assertThatThrownBy(() -> OffsetFormat.read(Map.of("lsn", 7L), OffsetCipher.NONE))
        .hasMessageContaining("reset its offsets");
  }

  @Test
  void offsetThatKafkaWouldNotTakeIsRefused() {
    List<TableState> many =
        IntStream.range(0, 10_000)
            .mapToObj(
                i ->
                    new TableState(
                        new TableId("s", "t" + i), LAST, 9, 8, "1", "f".repeat(100), null))
            .toList();
    OffsetSize.check(checkpoint(many.subList(0, 4_000)));
    assertThatThrownBy(() -> OffsetSize.check(checkpoint(many)))
        .hasMessageContaining("Split the tables");
  }

  @Test
  void validationCountsTheColumnsNumbers() {
    assertThat(roomFor(1_750, false)).isEmpty();
    assertThat(roomFor(1_850, false)).contains("Split the tables");
    assertThat(roomFor(1_100, true)).isEmpty();
    assertThat(roomFor(1_200, true)).contains("Split the tables");
  }

  private static String roomFor(int tables, boolean hiding) {
    Map<TableId, List<String>> columns = new HashMap<>();
    for (int i = 0; i < tables; i++) {
      columns.put(new TableId("public", "t" + i), Collections.nCopies(20, "c"));
    }
    Problems problems = new Problems();
    OffsetSize.checkRoom(columns, table -> hiding, problems);
    return problems.toString();
  }
}
