package io.rowtide.cluster.preview;

import io.rowtide.cluster.config.ConnectorConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;

/** Stands in for a database file that is yet to be made, since connecting would make it. */
public final class ScratchTarget {
  private ScratchTarget() {}

  public static boolean isNeededFor(ConnectorConfig sink) {
    return sink.file()
        .filter(file -> !Files.exists(file) && Files.isDirectory(file.resolveSibling(".")))
        .isPresent();
  }

  /** Asks about a sink, which is given an empty file of the same name if it needs one. */
  public static <T> T ask(ConnectorConfig sink, Function<ConnectorConfig, T> question) {
    if (!isNeededFor(sink)) {
      return question.apply(sink);
    }
    Path scratch = Uncheck.get(() -> Files.createTempDirectory("rowtide-"));
    try {
      Path standIn = scratch.resolve(sink.file().orElseThrow().getFileName());
      return question.apply(sink.with(ConnectorConfig.URL, ConnectorConfig.DUCKDB + standIn));
    } finally {
      Uncheck.run(() -> FileUtils.deleteDirectory(scratch.toFile()));
    }
  }
}
