package io.rowtide.console.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.console.state.ConsoleStateFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.input.ReversedLinesFileReader;

/** Who did what, as a line of JSON each. */
public final class AuditLog {
  record Entry(String time, String user, String action, String subject, String outcome) {}

  private static final int MOST_SHOWN = 200;

  private final ConsoleStateFolder folder;
  private final Path file;

  public AuditLog(ConsoleStateFolder folder) {
    this.folder = folder;
    file = folder.resolve("audit.jsonl");
  }

  synchronized void add(ConsoleUser user, String action, String subject, String outcome) {
    String time = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    Entry entry = new Entry(time, user.name(), action, subject, outcome);
    try {
      String line = ConsoleStateFolder.JSON.writeValueAsString(entry) + "\n";
      Files.writeString(file, line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw folder.failed(e);
    }
  }

  /** The newest first. */
  synchronized List<Entry> latest() throws IOException {
    List<Entry> entries = new ArrayList<>();
    if (Files.exists(file)) {
      try (ReversedLinesFileReader lines =
          ReversedLinesFileReader.builder().setPath(file).setCharset(UTF_8).get()) {
        for (String line : lines.readLines(MOST_SHOWN)) {
          entries.add(ConsoleStateFolder.JSON.readValue(line, Entry.class));
        }
      }
    }
    return entries;
  }
}
