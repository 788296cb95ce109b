package io.rowtide.tests.sink;

import static io.rowtide.core.change.Unchanged.CELL;
import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Row;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.store.MirrorRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The copy of an export that verify compares, while the export changes. */
class ExportVerifyTest {
  @TempDir Path temp;
  @AutoClose private ExportRig rig;
  @AutoClose private SinkInspector target;
  private Script notes;

  @BeforeEach
  void begin() {
    rig = new ExportRig(temp.resolve("exports"), false);
    target = rig.inspector();
    notes = rig.notes;
  }

  @Test
  void itFollowsAFileThatIsWrittenAgainUnderItsOwnName() {
    notes.key().reading(Scope.SWAP).snapshot(row(1, "gone", "x"), row(9, "kept", "x"));
    rig.run();
    MirrorRows rows = target.rows(notes.shape(), "t");
    assertThat(rows.tally().rows()).isEqualTo(2);

    notes.reading(Scope.parse("swap 0 5 id")).snapshot();
    rig.run();

    assertThat(rig.folder.query("SELECT note FROM events")).containsExactly("kept");
    assertThat(rows.tally().rows()).isEqualTo(1);
  }

  @Test
  void itReadsNoFileAgainWhenChangesAreAdded() throws IOException {
    notes.snapshot(row(1, "a", "x"), row(2, "b", "y"), row(3, "c", "z"));
    rig.run();
    MirrorRows rows = target.rows(notes.shape(), "t");
    assertThat(rows.tally().rows()).isEqualTo(3);

    Files.writeString(rig.folder.path().resolve(rig.folder.files().get(0)), "unreadable");
    notes.update(1, "d", CELL).delete(2);
    rig.run();

    assertThat(rows.tally().rows()).isEqualTo(2);
    assertThat(
            compare(rows, row(1, "d", "x"), row(1, "a", "x"), row(2, "b", "y"), row(3, "c", "z")))
        .containsExactly("same", "other", "missing", "same");
  }

  @Test
  void itTakesAColumnWhoseNameIcebergKeepsForItself() {
    notes.columns("id integer", "_deleted text", "_is_deleted text");
    notes.snapshot(row(1, "a", "b"));
    rig.run();

    assertThat(compare(target.rows(notes.shape(), "t"), row(1, "a", "b"), row(1, "c", "b")))
        .containsExactly("same", "other");
  }

  private static List<String> compare(MirrorRows rows, Row... source) {
    return Arrays.stream(rows.find(List.of(source), Set.of()))
        .map(found -> found == null ? "missing" : found.same() ? "same" : "other")
        .toList();
  }
}
