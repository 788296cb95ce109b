package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rowtide.core.change.TableId;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.task.InProcessSink;
import io.rowtide.tests.fixture.Lake;
import java.io.File;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the ledger says of two shards, once someone has tampered with their table. */
class IcebergLedgerIT extends IcebergRig {
  private static final TableId LEDGER = new TableId("mirror", "_rowtide_ledger");

  private final Script memos =
      new Script(topic, "u", new TableId("public", "memos")).columns("id integer", "note text");
  private InProcessSink task;

  IcebergLedgerIT() {
    super(Lake.Storage.FOLDER);
    config.putAll(
        Map.of("shard.column", "store", "shard.value", "{table}", "target.table", "notes"));
    config.put("block.action", "pause");
  }

  @BeforeEach
  void fillShards() {
    notes.snapshot(row(1, "a"));
    memos.snapshot(row(1, "m"));
    task = catchUp(start());
  }

  @Test
  void aShardWithNoReadableRecordIsListedAsBlockedAndTheOtherIsNot() {
    lake.table(MIRROR).updateProperties().set("rowtide.ledger.notes", "{").commit();
    assertThat(states()).containsExactlyInAnyOrder("t blocked", "u streaming");
    lake.table(LEDGER).updateProperties().set("rowtide.mirror.notes/notes", "{").commit();
    assertThat(states()).containsExactlyInAnyOrder("t blocked", "u streaming");
    lake.table(LEDGER).updateProperties().remove("rowtide.origin.notes/notes").commit();
    assertThatThrownBy(this::states).hasMessageContaining("Cannot read the mirror mirror.notes");
  }

  @Test
  void aTableWhoseMetadataIsGoneIsListedAsBlocked() {
    assertThat(lake.folder().resolve("mirror/notes/metadata").toFile().listFiles())
        .allMatch(File::delete);
    lake.table(LEDGER).updateProperties().set("rowtide.mirror.notes/notes", "{").commit();
    assertThat(states()).containsExactlyInAnyOrder("t blocked", "u blocked");
  }

  @Test
  void anotherShardsCommitAndUpkeepDoNotHideARollback() {
    long earlier = lake.table(MIRROR).currentSnapshot().snapshotId();
    notes.update(1, "b");
    catchUp(task);
    Table table = lake.table(MIRROR);
    long undone = table.currentSnapshot().snapshotId();
    table.manageSnapshots().rollbackTo(earlier).commit();
    memos.insert(2, "n");
    catchUp(task);
    lake.table(MIRROR).expireSnapshots().expireSnapshotId(undone).commit();
    assertThat(states()).containsExactlyInAnyOrder("t gap", "u streaming");
  }

  private List<String> states() {
    try (SinkInspector inspector = new SinkInspector(config)) {
      return inspector.ledger(List.of()).stream()
          .map(entry -> entry.topic() + " " + entry.status().state())
          .toList();
    }
  }
}
