package io.rowtide.lake.export;

import io.rowtide.lake.export.Manifest.Staged;
import io.rowtide.lake.format.FileCodec;
import io.rowtide.lake.format.FileLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes the files of one commit under hidden names, one at a time. */
final class StagingWriter {
  /** Leaves room below the 5 GB that S3 stores or copies in one request. */
  private static final long LARGEST_FILE = 4_000_000_000L;

  private static final class Draft {
    final String key;
    final Path file;
    final String stem;
    final FileCodec.Writer writer;
    long rows;

    Draft(String key, Path file, String stem, FileCodec.Writer writer) {
      this.key = key;
      this.file = file;
      this.stem = stem;
      this.writer = writer;
    }
  }

  private final Export export;
  private final long maxRows;
  private final long maxBytes;
  private final List<String> keys = new ArrayList<>();
  private final List<Path> drafts = new ArrayList<>();
  private final List<Staged> written = new ArrayList<>();
  private @Nullable Draft open;

  StagingWriter(Export export) {
    this.export = export;
    long rows = export.settings().get(ExportSettings.MAX_ROWS, export.manifest().mirror);
    long bytes = export.settings().get(ExportSettings.MAX_BYTES, export.manifest().mirror);
    maxRows = rows == 0 ? Long.MAX_VALUE : rows;
    maxBytes = bytes == 0 ? LARGEST_FILE : Math.min(bytes, LARGEST_FILE);
  }

  /** Adds a row to a file of a stem, and begins another if the last is full or of another stem. */
  void add(FileLayout layout, String stem, @Nullable Object[] row) throws IOException {
    Draft draft = open;
    if (draft == null
        || !draft.stem.equals(stem)
        || draft.rows >= maxRows
        || (maxBytes < LARGEST_FILE && draft.writer.bytes() >= maxBytes)) {
      begin(layout, stem);
    }
    append(row);
  }

  /** Adds a row to the file that was last begun, however large that is. */
  void append(@Nullable Object[] row) throws IOException {
    Draft draft = Objects.requireNonNull(open);
    draft.writer.write(row);
    draft.rows++;
  }

  void begin(FileLayout layout, String stem) throws IOException {
    end();
    String key = ManifestLog.stagingKey(export.manifest());
    Path file = draft(key);
    open = new Draft(key, file, stem, layout.codec().write(file));
  }

  /** Ends the last file, and returns those that were written since the last call. */
  List<Staged> take() throws IOException {
    end();
    List<Staged> taken = List.copyOf(written);
    written.clear();
    return taken;
  }

  boolean fitOneFile(List<Staged> parts) {
    return parts.stream().mapToLong(Staged::rows).sum() <= maxRows
        && parts.stream().mapToLong(Staged::bytes).sum() <= maxBytes;
  }

  /** Makes one file of several that have the same layout, and returns its key. */
  String join(FileLayout layout, List<Staged> parts) throws IOException {
    if (parts.size() == 1) {
      return parts.get(0).key();
    }
    String key = ManifestLog.stagingKey(export.manifest());
    Path file = draft(key);
    try (FileCodec.Joiner whole = layout.codec().join(file)) {
      for (Staged part : parts) {
        export.objects().read(part.key(), whole::append);
      }
    }
    export.objects().keep(key, file);
    return key;
  }

  /** Writes a file of text, and returns its key. */
  String lines(List<String> lines) throws IOException {
    String key = ManifestLog.stagingKey(export.manifest());
    export.objects().keep(key, Files.writeString(draft(key), String.join("\n", lines) + "\n"));
    return key;
  }

  /** Takes back all that it has written. No manifest may have been offered that names a file. */
  void discard() {
    try {
      try {
        if (open != null) {
          open.writer.close();
        }
      } finally {
        for (Path file : drafts) {
          Files.deleteIfExists(file);
        }
      }
      export.objects().delete(keys);
    } catch (IOException | RuntimeException failure) {
      // The next commit clears them away.
    }
  }

  private Path draft(String key) throws IOException {
    Path file = export.objects().draft(key);
    keys.add(key);
    drafts.add(file);
    return file;
  }

  private void end() throws IOException {
    Draft draft = open;
    if (draft != null) {
      long estimate = draft.writer.bytes();
      open = null;
      draft.writer.close();
      long bytes = Math.max(estimate, Files.size(draft.file));
      export.objects().keep(draft.key, draft.file);
      written.add(
          new Staged(draft.key, draft.stem, export.manifest().version + 1, draft.rows, bytes));
    }
  }
}
