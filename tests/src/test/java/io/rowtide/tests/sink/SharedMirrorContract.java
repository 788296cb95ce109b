package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Row;
import io.rowtide.sink.task.InProcessSink;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the sink does on any store with a mirror that several tables share. */
abstract class SharedMirrorContract extends StoreContract {
  final Script north = shard("north");
  final Script south = shard("south");

  @ParameterizedTest
  @ValueSource(strings = {"mirror", "soft_delete", "history", "append"})
  void randomHistoriesEndAsTheUnionOfTheirSources(String mode) {
    config.put("write.mode", mode);
    Random random = new Random(mode.hashCode());
    Map<String, Script> scripts = new TreeMap<>(Map.of("north", north, "south", south));
    Map<String, Map<Integer, List<String>>> sources =
        Map.of("north", new TreeMap<>(), "south", new TreeMap<>());
    InProcessSink task = share();
    scripts.values().forEach(script -> script.snapshot());
    for (int round = 0; round < 20; round++) {
      for (int change = random.nextInt(16); change >= 0; change--) {
        String name = random.nextBoolean() ? "north" : "south";
        change(scripts.get(name), random, sources.get(name));
      }
      // Each way of removing rows has a turn in each shard, beside the other's rows.
      String name = round % 2 == 0 ? "north" : "south";
      if (round % 4 < 2) {
        rebuild(scripts.get(name), round / 4, random, sources.get(name));
      } else {
        replacePartition(scripts.get(name), round + 4, sources.get(name));
      }
      task = random.nextInt(8) == 0 ? share() : task;
      catchUp(task);

      List<String> union = new ArrayList<>();
      sources.forEach(
          (store, rows) ->
              rows.forEach(
                  (id, cells) -> union.add(store + " " + id + " " + String.join(" ", cells))));
      assertThat(liveRows(mode, "store id"))
          .as("round %s", round)
          .containsExactlyInAnyOrderElementsOf(union);
    }
    assertThat(states()).isEqualTo(Map.of("north", "streaming", "south", "streaming"));
  }

  @Test
  void fullRefreshesGatherApart() {
    InProcessSink task = share();
    north.reading(Scope.SWAP).key().begin(row(1, "n1", "x"));
    south.reading(Scope.SWAP).key().begin(row(1, "s1", "x"));
    catchUp(task);
    north.finish(row(2, "n2", "x"));
    catchUp(task);
    assertThat(rows("store note")).containsExactlyInAnyOrder("north n1", "north n2");

    south.finish(row(2, "s2", "x"));
    north.snapshot(row(3, "n3", "x"));
    catchUp(task);

    assertThat(rows("store note")).containsExactlyInAnyOrder("north n3", "south s1", "south s2");
  }

  @Test
  void aGapHoldsItsShardAlone() {
    north.snapshot(row(1, "a", "x")).losingNext().insert(2, "lost", "x").insert(3, "c", "x");
    south.snapshot(row(1, "a", "x")).insert(2, "b", "x");

    catchUp(share());

    assertThat(states()).isEqualTo(Map.of("north", "gap", "south", "streaming"));
    assertThat(rows("store id")).containsExactlyInAnyOrder("north 1", "south 1", "south 2");
  }

  @Test
  void aShardThatHasLostItsRowsHasAGapAmongOthersThatHaveTheirs() {
    north.snapshot(row(1, "a", "x"));
    south.snapshot(row(2, "b", "x"));
    catchUp(share());
    deleteRow(1);
    north.insert(3, "c", "x");
    south.insert(4, "d", "x");

    catchUp(share());

    assertThat(states()).containsEntry("south", "streaming");
    // A new task reads its topics from the start, and so finds the snapshot that mends the gap.
    assertThat(rows("store id"))
        .containsExactlyInAnyOrder("north 1", "north 3", "south 2", "south 4");
  }

  @Test
  void theMirrorHasTheUnionOfItsShardsColumns() {
    InProcessSink task = share();
    north.snapshot(row(1, "n", "nb"));
    south.snapshot(row(1, "s", "sb"));
    north.columns("id integer", "note text", "more text").added("more").insert(2, "n", "m");
    south.insert(2, "s", "sb");
    catchUp(task);
    assertThat(rows("store id body more"))
        .containsExactlyInAnyOrder(
            "north 1 nb null", "north 2 null m", "south 1 sb null", "south 2 sb null");

    south.columns("id integer", "note text", "more text").added("more").update(1, "s", "m");
    catchUp(task);

    assertThat(rows("store id body more")).contains("south 1 sb m").hasSize(4);
  }

  @Test
  void aRenameMovesTheValuesOfItsShardAlone() {
    InProcessSink task = share();
    north.snapshot(row(1, "n", "nb"));
    south.snapshot(row(1, "s", "sb"));
    catchUp(task);
    // The second name goes to a column that has just given up the first.
    north
        .columns("id integer", "body text", "memo text")
        .renamed("note", "body")
        .renamed("body", "memo")
        .insert(2, "n2", "nb2");
    south.insert(2, "s2", "sb2");
    catchUp(task);
    catchUp(share());

    assertThat(rows("store id note body memo"))
        .containsExactlyInAnyOrder(
            "north 1 null n nb", "north 2 null n2 nb2", "south 1 s sb null", "south 2 s2 sb2 null");
  }

  @Test
  void aRenameBesideAMaskedColumnIsFollowed() {
    config.putAll(
        Map.of(
            "transforms", "mask",
            "transforms.mask.type", "io.rowtide.smt.Mask",
            "transforms.mask.rules", "notes.body:null"));
    north.hiding(Map.of("body", "null")).snapshot(row(1, "n", null));
    north.columns("id integer", "memo text", "body text").renamed("note", "memo");
    north.insert(2, "n2", null);

    catchUp(share());

    assertThat(rows("id memo")).containsExactlyInAnyOrder("1 n", "2 n2");
  }

  @Test
  void renamesThatAScriptCouldRunTwiceAreNotLeftToOne() {
    config.put("drift.policy", "block_and_alert");
    north.snapshot(row(1, "n", "nb"));
    north
        .columns("id integer", "body text", "memo text")
        .renamed("note", "body")
        .renamed("body", "memo")
        .insert(2, "n2", "nb2");

    assertThatThrownBy(() -> catchUp(share())).hasMessageContaining("No script can move them");

    assertThat(rows("note body")).containsExactly("n nb");
  }

  @Test
  void anOrphanedShardIsNotToldToDropTheMirror() {
    north.snapshot(row(1, "n", "x")).depart();
    south.snapshot(row(1, "s", "x"));

    catchUp(share());

    assertThat(states()).isEqualTo(Map.of("north", "orphaned", "south", "streaming"));
    assertThat(entries().stream().map(entry -> entry.status().reason()).filter(Objects::nonNull))
        .singleElement(STRING)
        .contains("delete the rows of the shard north")
        .doesNotContain("drop the mirror");
  }

  @Test
  void aNewColumnDoesNotInheritTheValuesOfADroppedOne() {
    north.snapshot(row(1, "n", "old"));
    south.snapshot(row(1, "s", "sb"));
    north.columns("id integer", "note text").insert(2, "n");
    north.columns("id integer", "note text", "body text").added("body").insert(3, "n", "new");

    catchUp(share());

    assertThat(rows("store id body body_dropped_2"))
        .containsExactlyInAnyOrder(
            "north 1 null old", "north 2 null null", "north 3 new null", "south 1 sb null");
  }

  @Test
  void aShardWithAnotherKeyIsHeldAlone() {
    config.put("block.action", "pause");
    north.snapshot(row(1, "n", "x"));
    south.key("id", "note").snapshot(row(1, "s", "x"));
    north.insert(2, "n", "x");

    catchUp(share());

    assertThat(states()).isEqualTo(Map.of("north", "streaming", "south", "blocked"));
    assertThat(rows("store id")).containsExactlyInAnyOrder("north 1", "north 2");
  }

  @Test
  void twoTablesNeverGetOneValue() {
    config.put("shard.value", "{schema}");
    north.snapshot(row(1, "n", "x"));
    south.snapshot();

    assertThatThrownBy(() -> catchUp(share()))
        .hasMessageContainingAll("the shard public", "topic north.", "topic south.", "{prefix}");

    assertThat(rows("store note")).containsExactly("public n");
  }

  @Test
  void aTableKeepsItsValueAndTheMirrorItsWriteMode() {
    north.snapshot(row(1, "n", "x"));
    catchUp(share());

    config.put("shard.value", "other");
    assertThatThrownBy(() -> catchUp(share())).hasMessageContaining("as the shard north");

    config.remove("shard.value");
    config.put("write.mode", "soft_delete");
    south.snapshot(row(1, "s", "x"));
    assertThatThrownBy(() -> catchUp(share())).hasMessageContaining("a mirror has one write mode");
    assertThat(rows("store id")).containsExactly("north 1");
  }

  @Test
  void aSharedMirrorIsNotGivenToATableWithNoShard() {
    north.snapshot(row(1, "n", "x"));
    catchUp(share());
    config.remove("shard.column");
    north.truncate();

    assertThatThrownBy(() -> catchUp(start())).hasMessageContainingAll("share", "shard.column");

    assertThat(rows("store id")).containsExactly("north 1");
  }

  @Test
  void theMirrorOfOneTableTakesNoShard() {
    north.snapshot(row(1, "n", "x"));
    catchUp(start());
    south.snapshot(row(2, "s", "x"));
    assertThatThrownBy(() -> catchUp(start())).hasMessageContaining("shard.column");

    assertThatThrownBy(() -> catchUp(share())).hasMessageContaining("has no column store");

    assertThat(rows("id")).containsExactly("1");
  }

  @Test
  void aSourceColumnWithTheShardColumnsNameIsKeptBesideIt() {
    north.columns("id integer", "store text").snapshot(new Row(1, "its own"));

    catchUp(share());

    assertThat(rows("store _source_store")).containsExactly("north its own");
  }

  /** Starts a task that mirrors each topic as a shard. */
  InProcessSink share() {
    config.put("shard.column", "store");
    return start();
  }

  /** Each shard's state. */
  Map<String, String> states() {
    Map<String, String> states = new TreeMap<>();
    entries().forEach(entry -> states.put(entry.stream().name(), entry.status().state()));
    return states;
  }

  private Script shard(String name) {
    return script(name + ".public.notes");
  }
}
