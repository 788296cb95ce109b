package io.rowtide.cli.worker;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.temporal.ChronoUnit;
import java.util.logging.ErrorManager;
import java.util.logging.FileHandler;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.apache.kafka.common.utils.Utils;

/** Sends what the connectors log to the state folder, where it never takes more than two files. */
final class RunLog implements AutoCloseable {
  private static final int FILE_BYTES = 8 << 20;

  private final Logger logger = Logger.getLogger("io.rowtide");
  private final FileHandler handler;

  RunLog(RunStateFolder folder) {
    try {
      String logs = Files.createDirectories(folder.logs()).toString().replace("%", "%%");
      handler = new FileHandler(logs + "/run.%g.log", FILE_BYTES, 2, false);
      handler.setEncoding(StandardCharsets.UTF_8.name());
    } catch (IOException e) {
      throw folder.unusable(e);
    }
    handler.setFormatter(
        new Formatter() {
          @Override
          public String format(LogRecord line) {
            return line.getInstant().truncatedTo(ChronoUnit.MILLIS)
                + " "
                + line.getLevel()
                + " ["
                + Thread.currentThread().getName()
                + "] "
                + line.getMessage()
                + "\n"
                + (line.getThrown() == null ? "" : Utils.stackTrace(line.getThrown()));
          }
        });
    handler.setErrorManager(
        new ErrorManager() {
          /** A full disk is named when the state cannot be written. */
          @Override
          public synchronized void error(String message, Exception failure, int code) {}
        });
    logger.setLevel(Level.INFO);
    logger.addHandler(handler);
  }

  @Override
  public void close() {
    logger.removeHandler(handler);
    handler.close();
  }
}
