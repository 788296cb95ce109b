package io.rowtide.source.capture.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.Column;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.source.capture.index.TableIndex.Known;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IndexFileTest {
  private static final TableId TABLE = new TableId("s", "t");
  private static final Position LAST = new Position(1, 2, 0, 3);
  private static final Shape SHAPE =
      new Shape(
          TABLE,
          List.of(
              new Column("id", ColumnType.of(Kind.INT32)),
              new Column("a", ColumnType.of(Kind.STRING))),
          List.of(0));

  @TempDir Path folder;

  @Test
  void isTrustedOnlyIfItWasClosedAtTheStoredPosition() {
    assertThat(isTrusted(closed(), LAST)).isTrue();
    assertThat(isTrusted(closed(), new Position(1, 2, 0, 4))).isFalse();
    closed();
    assertThat(isTrusted("another file", LAST)).isFalse();
    String crashed = closed();
    open(crashed).abandon();
    assertThat(isTrusted(crashed, LAST)).isFalse();
  }

  @Test
  void maskedSourceKeepsNoKeyInTheClearAndTakesOverItsPlainIndex() throws IOException {
    Shape byText = new Shape(TABLE, SHAPE.columns(), List.of(1));
    Map<String, String> config =
        new HashMap<>(Map.of("topic.prefix", "p", "index.dir", folder.toString()));
    String id = "";
    List<Known> found = new ArrayList<>();
    for (String secret : List.of("", "one", "one", "two")) {
      if (!secret.isEmpty()) {
        config.putAll(
            Map.of("transforms", "m", "transforms.m.type", "Mask", "transforms.m.secret", secret));
      }
      IndexFile file = new IndexFile(new Settings(List.of(), config), id);
      TableIndex index = file.table(TABLE, LAST);
      index.follow(byText);
      found.add(index.note(new Row(1, "MARKER"), false, IndexFileTest::respelt));
      file.close(List.of(new IndexFile.Reached(TABLE, LAST, index)));
      id = file.id();
      try (Stream<Path> files = Files.list(folder)) {
        assertThat(files)
            .singleElement()
            .satisfies(
                path ->
                    assertThat(
                            Files.readString(path, StandardCharsets.ISO_8859_1).contains("MARKER"))
                        .isEqualTo(secret.isEmpty()));
      }
    }
    assertThat(found).containsExactly(Known.NOTHING, Known.SAME, Known.SAME, Known.NOTHING);
  }

  @Test
  void damagedFileIsMadeAnew() throws IOException {
    String id = closed();
    try (Stream<Path> files = Files.list(folder)) {
      Files.writeString(files.findFirst().orElseThrow(), "not an index".repeat(1000));
    }
    assertThat(isTrusted(id, LAST)).isFalse();
  }

  @Test
  void sweepGivesTheKeysThatThePassDidNotSee() {
    IndexFile file = open("");
    TableIndex index = index(file, LAST);
    IntStream.range(-50, 50)
        .forEach(id -> index.note(new Row(id, "a"), id == 7, IndexFileTest::respelt));
    index.beginPass();
    IntStream.range(-50, 50)
        .filter(id -> id % 7 != 0 || id == 0)
        .forEach(id -> index.note(new Row(id, "a"), false, IndexFileTest::respelt));
    List<Object> gone = new ArrayList<>();
    while (!index.sweep(3, key -> gone.add(key.cell(0)))) {
      assertThat(gone).hasSizeLessThan(14);
    }
    assertThat(gone).containsExactly(-49, -42, -35, -28, -21, -14, -7, 14, 21, 28, 35, 42, 49);
    file.abandon();
  }

  @Test
  void agreesWithAMapThroughAppendsPassesAndReopening() {
    Random random = new Random(1);
    Map<Integer, String> model = new HashMap<>();
    String id = "";
    int top = 0;
    for (int round = 0; round < 12; round++) {
      IndexFile file = open(id);
      TableIndex index = index(file, LAST);
      index.beginPass();
      Set<Integer> seen = new HashSet<>();
      for (int step = 0; step < 20_000; step++) {
        if (round % 4 == 3 && step == 777) {
          index.rebuild();
          index.beginPass();
          model.clear();
          seen.clear();
        }
        int key = random.nextInt(10) > round % 3 ? ++top : top - random.nextInt(30_000);
        String value = "v" + random.nextInt(2);
        String old = model.put(key, value);
        seen.add(key);
        assertThat(index.note(new Row(key, value), false, IndexFileTest::respelt))
            .isEqualTo(
                old == null ? Known.NOTHING : old.equals(value) ? Known.SAME : Known.DIFFERENT);
      }
      assertThat(
              index.sweep(
                  Integer.MAX_VALUE - 1,
                  gone -> assertThat(model.remove(gone.cell(0))).isNotNull()))
          .isTrue();
      assertThat(model.keySet()).isEqualTo(seen);
      file.close(List.of(new IndexFile.Reached(TABLE, LAST, index)));
      id = file.id();
    }
  }

  /** Mirrors store these, so they must never change. */
  @Test
  void rowIdsAreFixedAndCountIdenticalRowsApart() {
    IndexFile file = open("");
    RowIds ids =
        index(file, LAST).rowIds(SHAPE, SHAPE.columns().stream().map(RowIds::label).toList());
    assertThat(Stream.of(new Row(1, "é"), new Row(1, "é")).map(row -> ids.identify(row).cell(2)))
        .containsExactly(
            "a60e0f99-b788-d6d7-2a7a-b47efb326976", "a60e0f99-b788-d6d7-2a7a-b47efb326977");
    file.abandon();
  }

  private static void respelt(Row key) {
    fail("a whole number has one spelling: " + key);
  }

  private String closed() {
    IndexFile file = open("");
    TableIndex index = index(file, Position.START);
    index.rebuild();
    index.note(new Row(1, "a"), false, IndexFileTest::respelt);
    file.close(List.of(new IndexFile.Reached(TABLE, LAST, index)));
    return file.id();
  }

  private boolean isTrusted(String id, Position last) {
    IndexFile file = open(id);
    TableIndex index = index(file, last);
    assertThat(index.note(new Row(1, "a"), false, IndexFileTest::respelt))
        .isEqualTo(index.isWhole() ? Known.SAME : Known.NOTHING);
    file.abandon();
    return index.isWhole();
  }

  private static TableIndex index(IndexFile file, Position last) {
    TableIndex index = file.table(TABLE, last);
    index.follow(SHAPE);
    return index;
  }

  private IndexFile open(String id) {
    return new IndexFile(
        new Settings(List.of(), Map.of("topic.prefix", "p", "index.dir", folder.toString())), id);
  }
}
