package io.rowtide.tests.sink;

import static io.rowtide.core.change.Unchanged.CELL;
import static io.rowtide.tests.sink.Script.row;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.store.MemoryStore;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.MirrorStore;
import io.rowtide.sink.store.Outcome;
import io.rowtide.sink.store.StoreException;
import io.rowtide.sink.store.StoreFactory;
import io.rowtide.sink.store.Writes;
import io.rowtide.sink.task.InProcessSink;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the sink does on any store. It runs a task's whole work, with no worker and no broker. */
abstract class StoreContract {
  private static final TableId SOURCE = new TableId("public", "notes");

  /** For each mode, the columns that a mirror has alike on every store. */
  private static final Map<String, String> COMPARED =
      Map.of(
          "mirror", "id note body _op _seq",
          "soft_delete", "id note body _op _seq _deleted",
          "history", "id note body _op _seq _current _seen_seq",
          "append", "id note body _op _seq _partial");

  final Map<String, String> config = new HashMap<>();
  private final MockProducer<byte[], byte[]> topic =
      new MockProducer<>(true, null, new ByteArraySerializer(), new ByteArraySerializer());
  final Script notes = script("t");
  private final List<InProcessSink> tasks = new ArrayList<>();

  abstract StoreFactory stores();

  /** The mirror's rows in any order, each as its cells with spaces between. */
  abstract List<String> rows(String columns);

  /** Deletes a row behind the sink's back. */
  abstract void deleteRow(int id);

  abstract void dropMirror();

  @AfterEach
  void stopTasks() {
    tasks.forEach(InProcessSink::close);
    tasks.clear();
  }

  @ParameterizedTest
  @ValueSource(strings = {"mirror", "soft_delete", "history", "append"})
  void aRandomHistoryEndsAsItsSourceDoesAndAsInMemory(String mode) {
    config.put("write.mode", mode);
    MemoryStore memory = new MemoryStore();
    Random random = new Random(mode.hashCode());
    Map<Integer, List<String>> source = new TreeMap<>();
    InProcessSink task = start();
    InProcessSink reference = start(() -> memory);
    notes.snapshot();

    for (int round = 0; round < 40; round++) {
      for (int change = random.nextInt(12); change >= 0; change--) {
        change(notes, random, source);
      }
      if (round % 8 == 3) {
        rebuild(notes, round / 8, random, source);
      }
      if (round % 8 == 6) {
        replacePartition(notes, round, source);
      }
      if (random.nextInt(8) == 0) {
        // A new task reads the topic from its start.
        task = start();
        reference = start(() -> memory);
      }
      catchUp(task);
      catchUp(reference);

      assertThat(liveRows(mode, "id"))
          .as("round %s", round)
          .containsExactlyInAnyOrderElementsOf(
              source.entrySet().stream()
                  .map(row -> row.getKey() + " " + String.join(" ", row.getValue()))
                  .toList());
    }
    assertThat(rows(COMPARED.get(mode)))
        .containsExactlyInAnyOrderElementsOf(rowsOf(memory, COMPARED.get(mode)));
    assertThat(entry().status().state()).isEqualTo("streaming");
  }

  @Test
  void aGapHoldsTheTableUntilAReplayClosesIt() {
    InProcessSink task = start();
    notes.snapshot(row(1, "a", "x")).losingNext().insert(2, "lost", "x").insert(3, "c", "x");
    catchUp(task);
    assertThat(entry().status().state()).isEqualTo("gap");
    assertThat(rows("id")).containsExactly("1");

    notes.replayFrom(0);
    catchUp(task);

    assertThat(entry().status().state()).isEqualTo("streaming");
    assertThat(rows("id")).containsExactlyInAnyOrder("1", "2", "3");
  }

  @Test
  void aRangeThatCannotBeToldIsAGapUntilASnapshotComes() {
    InProcessSink task = start();
    notes.snapshot(row(1, "a", "x"), row(2, "b", "x")).sweep(null, row(2, "b", "x"));
    catchUp(task);
    assertThat(entry().status().state()).isEqualTo("gap");
    assertThat(rows("id")).containsExactlyInAnyOrder("1", "2");

    notes.snapshot(row(2, "b", "x"));
    catchUp(task);

    assertThat(entry().status().state()).isEqualTo("streaming");
    assertThat(rows("id")).containsExactly("2");
  }

  @Test
  void aStaleTaskNeverWins() {
    InProcessSink stale = start();
    notes.snapshot(row(1, "first", "x"));
    catchUp(stale);
    notes.update(1, "second", "x");
    int seenByStale = topic.history().size();
    notes.update(1, "third", "x");
    catchUp(start());

    stale.catchUp(topic.history().subList(0, seenByStale));

    assertThat(rows("note")).containsExactly("third");
    assertThat(entry().counts().updated()).isEqualTo(2);
  }

  @Test
  void aFullRefreshShowsOnlyOnceItIsWhole() {
    InProcessSink task = start();
    notes.snapshot(row(1, "old", "x"), row(2, "old", "x"));
    notes.reading(Scope.SWAP).begin(row(2, "new", "x"));
    catchUp(task);
    assertThat(rows("id note")).containsExactlyInAnyOrder("1 old", "2 old");

    notes.finish(row(3, "new", "x"));
    catchUp(task);

    assertThat(rows("id note")).containsExactlyInAnyOrder("2 new", "3 new");
  }

  @Test
  void anAddedColumnIsFollowedAndARemovedOneBlocks() {
    InProcessSink task = start();
    notes.snapshot(row(1, "a", "x"));
    notes.columns("id integer", "note text", "body text", "more text").insert(2, "b", "x", "m");
    catchUp(task);
    assertThat(rows("id more")).containsExactlyInAnyOrder("1 null", "2 m");

    notes.columns("id integer", "note text", "more text").insert(3, "c", "m");

    assertThatThrownBy(() -> catchUp(task)).hasMessageContaining("column body is gone");
    assertThat(entry().status().state()).isEqualTo("blocked");
    assertThat(rows("id")).hasSize(2);
  }

  @Test
  void evolveFollowsARenameAndKeepsADroppedColumn() {
    config.put("drift.policy", "evolve");
    notes.snapshot(row(1, "a", "x"), row(2, "b", "y"));
    notes.columns("id integer", "memo text").renamed("note", "memo").update(1, "c").insert(3, "d");

    catchUp(start());

    assertThat(rows("id memo body")).containsExactlyInAnyOrder("1 c x", "2 b y", "3 d null");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mirror", "soft_delete"})
  void aKeptValueDoesNotPassToAnotherRowWithItsKey(String mode) {
    config.put("drift.policy", "evolve");
    config.put("write.mode", mode);
    InProcessSink task = start();
    notes.snapshot(row(1, "a", "x"), row(2, "b", "y"), row(3, "c", "z"));
    notes.columns("id integer", "note text").delete(1);
    catchUp(task);
    notes.insert(1, "new").delete(2).insert(2, "new").update(2, "newer").update(3, "same");
    catchUp(task);
    assertThat(rows("id note body"))
        .containsExactlyInAnyOrder("1 new null", "2 newer null", "3 same z");
  }

  @Test
  void aDeletedRowLendsNoKeptValueToOneThatIsReadUnderItsKey() {
    config.put("drift.policy", "evolve");
    config.put("write.mode", "soft_delete");
    InProcessSink task = start();
    notes.snapshot(row(1, "a", "w"), row(2, "b", "x"), row(3, "c", "y"), row(4, "d", "z"));
    notes.columns("id integer", "note text").delete(1).delete(2).delete(3);
    catchUp(task);
    notes.snapshot(row(1, "new"), row(4, "same"));
    notes.reading(Scope.SWAP).snapshot(row(1, "new"), row(2, "new"), row(4, "same"));
    catchUp(task);
    assertThat(rows("id note body _deleted"))
        .containsExactlyInAnyOrder("1 new null 0", "2 new null 0", "3 c y 1", "4 same z 0");
  }

  @Test
  void aRowThatCannotBeWrittenBlocksAfterTheRowsBeforeIt() {
    config.put("column.types", "note:decimal(2,0)");
    notes.columns("id integer", "note integer").snapshot(row(1, 1));
    notes.insert(2, 2).insert(3, 12345).insert(4, 4);

    assertThatThrownBy(() -> catchUp(start())).hasMessageContainingAll("offset 2", "column note");
    assertThat(rows("id")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aMissingRowWhoseCellIsNeededIsAGapAndItsBatchLeavesNothing() {
    InProcessSink task = start();
    notes.snapshot(row(1, "a", "x"), row(2, "b", "x"));
    catchUp(task);
    deleteRow(2);

    notes.update(1, "before", "x").update(2, "needs its body", CELL).insert(3, "after", "x");
    catchUp(task);

    assertThat(entry().status().reason()).contains("the mirror lacks the row");
    assertThat(rows("id note")).containsExactly("1 before");
  }

  @Test
  void aDroppedMirrorIsAGapUntilASnapshot() {
    InProcessSink task = start();
    notes.snapshot(row(1, "a", "x"));
    catchUp(task);
    dropMirror();

    notes.insert(2, "b", "x");
    catchUp(task);
    assertThat(entry().status().reason()).contains("dropped or emptied");

    notes.snapshot(row(1, "a", "x"), row(2, "b", "x"));
    catchUp(task);
    assertThat(rows("id")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aMirrorIsNotGivenToASecondTable() {
    notes.snapshot(row(1, "ours", "x"));
    new Script(topic, "other", SOURCE).snapshot(row(2, "theirs"));

    assertThatThrownBy(() -> catchUp(start())).hasMessageContainingAll("topic other", "topic t");
    assertThat(rows("note")).containsExactly("ours");
  }

  @Test
  void eachStreamOfAMirrorHasItsOwnEntry() throws StoreException {
    notes.snapshot(row(1, "a", "x"));
    catchUp(start());
    LedgerEntry sole = entry();
    StreamPartition north = new StreamPartition("north", SOURCE, "north.notes", 0);

    try (MirrorStore store = stores().connect()) {
      TableId mirror = sole.mirror();
      store.commit(store.open(mirror), Writes.of(List.of(LedgerEntry.first(mirror, north))));
      MirrorState state = store.open(mirror);
      Writes moving =
          Writes.of(List.of(state.entryOf(north).orElseThrow().next().readTo(7).build()));

      assertThat(store.commit(state, moving).isCommitted()).isTrue();
      assertThat(store.commit(state, moving)).isEqualTo(new Outcome.Conflict());
      assertThat(store.state(mirror).entries()).containsExactly(sole, moving.entry());
    }
  }

  static List<String> rowsOf(MemoryStore store, String columns) {
    return store.rows.get(new TableId("memory", "notes")).stream()
        .map(
            row ->
                Stream.of(columns.split(" "))
                    .map(
                        name ->
                            row.get(name) instanceof Boolean flag
                                ? (Object) (flag ? 1 : 0)
                                : row.get(name))
                    .map(String::valueOf)
                    .collect(joining(" ")))
        .toList();
  }

  final Script script(String name) {
    return new Script(topic, name, SOURCE).columns("id integer", "note text", "body text");
  }

  InProcessSink start() {
    return start(stores());
  }

  void catchUp(InProcessSink task) {
    task.catchUp(topic.history());
  }

  LedgerEntry entry() {
    List<LedgerEntry> entries = entries();
    assertThat(entries).hasSize(1);
    return entries.get(0);
  }

  List<LedgerEntry> entries() {
    try (MirrorStore store = stores().connect()) {
      return store.ledger(store.currentSchema().orElseThrow());
    } catch (StoreException failure) {
      throw failure.unchecked();
    }
  }

  private InProcessSink start(StoreFactory stores) {
    Map<String, String> named = new HashMap<>(config);
    named.put("name", "task" + tasks.size());
    tasks.add(new InProcessSink(stores, named));
    return tasks.get(tasks.size() - 1);
  }

  static void change(Script notes, Random random, Map<Integer, List<String>> source) {
    int id = random.nextInt(12);
    String note = "n" + random.nextInt(3);
    String body = "b" + random.nextInt(3);
    if (!source.containsKey(id)) {
      notes.insert(id, note, body);
    } else if (random.nextInt(4) == 0) {
      notes.delete(id);
      source.remove(id);
      return;
    } else if (random.nextBoolean()) {
      notes.update(id, note, CELL);
      body = source.get(id).get(1);
    } else {
      notes.update(id, note, body);
    }
    source.put(id, List.of(note, body));
  }

  /** One row takes the place of a range's, and the row that carries the sweep lies outside it. */
  static void replacePartition(Script notes, int round, Map<Integer, List<String>> source) {
    boolean lowest = round % 16 == 6;
    source.keySet().removeIf(id -> id < 6 && (lowest || id >= 2));
    source.put(4, List.of("attached", "b" + round));
    if (source.putIfAbsent(6, List.of("kept", "b")) == null) {
      notes.insert(6, "kept", "b");
    }
    notes.sweep(
        new Scope.Range("id", lowest ? Scope.Range.OPEN : "2", "6"),
        row(6, source.get(6).get(0), source.get(6).get(1)),
        row(4, "attached", "b" + round));
  }

  /** Changes the source behind its log's back, and then has each way of making that good a turn. */
  static void rebuild(Script notes, int turn, Random random, Map<Integer, List<String>> source) {
    if (turn == 0) {
      notes.truncate();
      source.clear();
      return;
    }
    Predicate<Integer> inRange = id -> turn != 3 || (id >= 3 && id < 9);
    source.keySet().removeIf(id -> inRange.test(id) && random.nextInt(3) == 0);
    source.put(5, List.of("unlogged", "b" + turn));
    if (turn == 1) {
      // Enough new rows for the bulk path.
      IntStream.range(100, 350).forEach(id -> source.put(id, List.of("bulk", "b")));
    }
    Scope scope = turn == 2 ? Scope.SWAP : turn == 3 ? Scope.parse("swap 3 9 id") : Scope.SWEEP;
    notes
        .reading(scope)
        .snapshot(
            source.entrySet().stream()
                .filter(row -> inRange.test(row.getKey()))
                .map(row -> row(row.getKey(), row.getValue().get(0), row.getValue().get(1)))
                .toArray(Row[]::new))
        .reading(Scope.SWEEP);
  }

  /** Each key's last row, unless that is deleted or closed. */
  List<String> liveRows(String mode, String key) {
    int note = key.split(" ", -1).length;
    Map<List<String>, List<String>> last = new HashMap<>();
    rows(key + " note body _op _seq" + (mode.equals("history") ? " _current" : "")).stream()
        .map(row -> List.of(row.split(" ")))
        .filter(row -> row.size() == note + 4 || row.get(note + 4).equals("1"))
        .sorted(Comparator.comparing(row -> Long.parseLong(row.get(note + 3))))
        .forEach(
            row ->
                assertThat(last.put(row.subList(0, note), row) == null || mode.equals("append"))
                    .isTrue());
    return last.values().stream()
        .filter(row -> !row.get(note + 2).equals("D"))
        .map(row -> String.join(" ", row.subList(0, note + 2)))
        .toList();
  }
}
