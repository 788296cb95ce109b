package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.Row;
import io.rowtide.sink.task.InProcessSink;
import io.rowtide.tests.fixture.Lake;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import javax.management.JMException;
import javax.management.ObjectName;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What a task does for a mirror while no change comes. */
@Tag("long")
class IcebergUpkeepIT extends IcebergRig {
  IcebergUpkeepIT() {
    super(Lake.Storage.FOLDER);
    config.put("name", "upkeep");
    notes.snapshot(IntStream.range(0, 100).mapToObj(id -> row(id, "old")).toArray(Row[]::new));
  }

  @Test
  void aQuietMirrorHasItsDeletesFoldedIn() {
    InProcessSink task = catchUp(start());
    notes.update(1, "new").delete(2);
    catchUp(task);
    assertThat(total("position-deletes")).isEqualTo(2);
    catchUpUntil(task, () -> total("delete-files") == 0);
    assertThat(rows("id note")).hasSize(99).contains("1 new").doesNotContain("1 old", "2 old");
  }

  @Test
  void aLastingFailureIsAWarningUntilUpkeepSucceeds() throws IOException {
    InProcessSink task = catchUp(start());
    Path file = lake.folder().resolve("mirror/notes/data").toFile().listFiles()[0].toPath();
    Path away = Files.move(file, lake.folder().resolve("away"));
    IntStream.range(0, 30).forEach(notes::delete);
    catchUp(task);
    assertThat(entry().warning()).isEmpty();
    for (int id = 100; id < 103; id++) {
      notes.insert(id, "new");
      catchUp(task);
    }
    catchUpUntil(task, () -> entry().warning().isPresent());
    assertThat(entry().warning().orElseThrow().cause())
        .contains("mirror.notes", "Cannot compact it", file.getFileName().toString());
    assertThat(entry().status().state()).isEqualTo("streaming");
    assertThat(metric()).isEqualTo(1);

    InProcessSink successor = catchUp(start());
    catchUpUntil(successor, () -> metric() == 1);
    assertThat(entry().warning()).isPresent();
    Files.move(away, file);
    catchUpUntil(successor, () -> entry().warning().isEmpty());
    assertThat(metric()).isZero();
    assertThat(total("delete-files")).isZero();
    assertThat(rows("id")).hasSize(73);
  }

  @Test
  void anIdleTaskHoldsAMirrorThatIsRolledBack() {
    config.put("block.action", "pause");
    InProcessSink task = catchUp(start());
    long earlier = lake.table(MIRROR).currentSnapshot().snapshotId();
    notes.update(1, "new");
    catchUp(task);
    lake.table(MIRROR).manageSnapshots().rollbackTo(earlier).commit();
    catchUpUntil(task, () -> entry().status().hold() != null && attribute("State").equals("gap"));
    assertThat(entry().status().state()).isEqualTo("gap");
    notes.snapshot(row(1, "new"));
    catchUpUntil(task, () -> entry().status().is("streaming"));
    assertThat(rows("id note")).containsExactly("1 new");
  }

  private int metric() {
    return (int) attribute("UpkeepFailing");
  }

  private Object attribute(String name) {
    try {
      return ManagementFactory.getPlatformMBeanServer()
          .getAttribute(
              new ObjectName(
                  "io.rowtide:type=sink-table,connector=\"upkeep\",topic=\"t\",partition=\"0\""),
              name);
    } catch (JMException failure) {
      throw new IllegalStateException(failure);
    }
  }
}
