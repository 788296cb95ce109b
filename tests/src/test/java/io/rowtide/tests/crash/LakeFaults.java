package io.rowtide.tests.crash;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.rowtide.tests.fixture.IcebergEngine;
import io.rowtide.tests.fixture.SqlFailure;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;

/** What can befall a lake alone: its store, its local map, and another's compaction. */
final class LakeFaults {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Stage stage;
  private final Proxy store;

  LakeFaults(Stage stage) {
    this.stage = stage;
    store = stage.stack.store;
  }

  /** It outlasts the S3 client's own retries. The catalog still answers. */
  void cutStore(Random random) {
    boolean storesRequests = random.nextBoolean();
    synchronized (store) {
      stage.log.inject(Fault.CUT_STORE, storesRequests ? "S3's answers are lost" : "S3 is down");
      if (storesRequests) {
        store.loseAnswers();
      } else {
        store.hangUp(true);
      }
      Patience.linger(Duration.ofSeconds(3));
      Patience.linger(random, 6000);
      store.hangUp(false);
      store.mend();
    }
  }

  /** As a cleaner of temporary folders would, while the tasks run. */
  void loseMap(Sink sink) {
    List<File> files = walk(lakeOf(sink).lake().indexFolder().toFile());
    stage.log.inject(
        Fault.LOSE_LOCAL_MAP, "%d files and folders of %s".formatted(files.size(), sink));
    files.forEach(File::delete);
  }

  /** As a power cut would. The caller has killed a worker, whose tasks then read the files anew. */
  void tearMaps(Random random) {
    int torn = 0;
    for (Sink sink : stage.sinks) {
      for (File file : walk(lakeOf(sink).lake().indexFolder().toFile())) {
        torn += file.getName().endsWith(".keys") && tear(file.toPath(), random) ? 1 : 0;
      }
    }
    stage.log.inject(Fault.TEAR_LOCAL_MAP, torn + " files");
  }

  /**
   * Under constant updates Spark nearly always loses the race, as it must. So it also gets a turn
   * while the sinks are stalled in their commits, which then meet files that are gone.
   */
  void compact(Sink sink, Capture capture, String table) {
    String mirror = IcebergEngine.NAMESPACE + "." + sink.mirror(capture, table);
    stage.log.inject(Fault.SPARK_COMPACTION, mirror + " of " + sink);
    compact(sink, mirror, "beside the sink");
    stage.cluster.await(
        "Spark to compact " + mirror,
        () -> {
          synchronized (store) {
            store.stall();
            try {
              return compact(sink, mirror, "during the sink's commit");
            } finally {
              store.mend();
            }
          }
        });
  }

  /** Returns whether both procedures ran. The catalog may be down. */
  private boolean compact(Sink sink, String mirror, String when) {
    try {
      for (String procedure : List.of("rewrite_position_delete_files", "rewrite_data_files")) {
        String counts =
            lakeOf(sink)
                .inSpark(
                    "CALL system.%s(table => '%s', options => map('rewrite-all', 'true'))"
                        .formatted(procedure, mirror))
                .get(0);
        int files = JSON.readTree(counts).elements().next().asInt();
        stage.log.compacted(when + ", " + procedure + (files > 0 ? " committed" : " had no files"));
      }
      return true;
    } catch (SqlFailure lost) {
      stage.log.note("    " + lost.getMessage().lines().findFirst().orElseThrow());
      stage.log.compacted(when + ", it gave up");
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A new file takes its place, since a live worker may have the old one mapped. */
  private static boolean tear(Path file, Random random) {
    try {
      byte[] bytes = Files.readAllBytes(file);
      int at = random.nextInt(Math.max(1, bytes.length));
      if (random.nextBoolean()) {
        bytes = Arrays.copyOf(bytes, at);
      } else {
        Arrays.fill(bytes, at, Math.min(bytes.length, at + 512), (byte) 0);
      }
      Path torn = Files.write(Path.of(file + ".tmp"), bytes);
      Files.move(torn, file, StandardCopyOption.ATOMIC_MOVE);
      return true;
    } catch (NoSuchFileException pruned) {
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Each folder comes after its files, which may come and go meanwhile. */
  private static List<File> walk(File root) {
    List<File> all = new ArrayList<>();
    for (File child : Objects.requireNonNullElse(root.listFiles(), new File[0])) {
      all.addAll(walk(child));
    }
    all.add(root);
    return all;
  }

  private static IcebergEngine lakeOf(Sink sink) {
    return (IcebergEngine) sink.database.engine();
  }
}
