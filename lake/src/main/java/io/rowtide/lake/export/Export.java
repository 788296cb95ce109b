package io.rowtide.lake.export;

import io.rowtide.core.settings.Settings;
import io.rowtide.lake.export.Manifest.Published;
import io.rowtide.lake.format.FileCodec;
import io.rowtide.lake.format.FileLayout;
import io.rowtide.lake.objectstore.ObjectStore;
import io.rowtide.lake.type.LakeTypeRules;
import io.rowtide.sink.settings.SinkSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** The files of one stream, as a version of their manifest has them. */
record Export(Settings settings, ObjectStore objects, ExportPath path, Manifest manifest) {
  /** Takes the rows of files, and returns whether to go on. */
  interface RowVisitor {
    boolean visit(ExportedRow row) throws IOException;
  }

  /** Every file that it has written and that is still there, from the oldest on. */
  List<Published> files() throws IOException {
    Pattern numbered = path.numbered(manifest.id);
    List<Published> files = new ArrayList<>();
    for (String key : objects.list(path.prefix()).keySet()) {
      versionOf(key, numbered).ifPresent(version -> files.add(new Published(key, version)));
    }
    files.sort(Comparator.comparing(Published::version));
    return files;
  }

  /** Empty if it did not write a file of that name. */
  Optional<Long> versionOf(String key, Pattern numbered) {
    Matcher name = numbered.matcher(key);
    return name.matches()
        ? Optional.of(Long.parseLong(name.group(1)))
        : Optional.ofNullable(manifest.singles.get(key));
  }

  /** Those that together stand for the source's table. */
  List<Published> current() throws IOException {
    return files().stream()
        .filter(
            file -> file.version() >= manifest.firstVersion && file.version() <= manifest.version)
        .toList();
  }

  /** Whether it has a definition, and has not lost all its files to someone else. */
  boolean exists() throws IOException {
    Published last = manifest.lastFile;
    return !manifest.columns.isEmpty()
        && (last == null
            || settings.get(SinkSettings.GAPS_ALLOWED, manifest.mirror)
            || objects.exists(last.key())
            || !files().stream().allMatch(file -> file.version() < manifest.firstVersion));
  }

  /** Returns false if the visitor has stopped it. */
  boolean scan(List<Published> files, RowVisitor visitor) throws IOException {
    boolean[] goesOn = {true};
    for (int at = 0; at < files.size() && goesOn[0]; at++) {
      Published file = files.get(at);
      objects.read(file.key(), local -> goesOn[0] = scan(file, local, visitor));
    }
    return goesOn[0];
  }

  /** Each value is given the type that its column has since been widened to. */
  boolean scanWidened(List<Published> files, RowVisitor visitor) throws IOException {
    for (Published file : files) {
      FileLayout narrow = manifest.layoutOf(file.version());
      List<FileLayout.Field> fields = new ArrayList<>();
      List<UnaryOperator<Object>> wideners = new ArrayList<>();
      for (FileLayout.Field field : narrow.fields()) {
        String type = manifest.columns.getOrDefault(field.name(), field.type());
        boolean widens =
            !type.equals(field.type()) && new LakeTypeRules().widens(type, field.type());
        fields.add(widens ? new FileLayout.Field(field.name(), type) : field);
        wideners.add(widens ? narrow.codec().widener(type) : value -> value);
      }
      ExportedRow.Columns wide = new ExportedRow.Columns(narrow.with(fields));
      RowVisitor widening =
          row -> {
            @Nullable Object[] values = row.values();
            for (int at = 0; at < values.length; at++) {
              Object value = values[at];
              values[at] = value == null ? null : wideners.get(at).apply(value);
            }
            return visitor.visit(new ExportedRow(wide, values));
          };
      if (!scan(List.of(file), fields.equals(narrow.fields()) ? visitor : widening)) {
        return false;
      }
    }
    return true;
  }

  private boolean scan(Published file, Path local, RowVisitor visitor) throws IOException {
    ExportedRow.Columns columns = new ExportedRow.Columns(manifest.layoutOf(file.version()));
    try (FileCodec.Reader reader = unspoilt(file, () -> columns.codec().read(local))) {
      while (true) {
        Optional<@Nullable Object[]> row = unspoilt(file, () -> Optional.ofNullable(reader.next()));
        if (row.isEmpty()) {
          return true;
        } else if (!visitor.visit(new ExportedRow(columns, row.get()))) {
          return false;
        }
      }
    }
  }

  private interface Reading<T> {
    T run() throws IOException;
  }

  /** What a parser says may quote a value. */
  private <T> T unspoilt(Published file, Reading<T> reading) {
    try {
      return reading.run();
    } catch (IOException | RuntimeException failure) {
      throw new ConnectException(
          "the file %s cannot be read as the sink wrote it (%s). Restore it, or move the table's files away and snapshot it again."
              .formatted(locate(file.key()), failure.getClass().getSimpleName()));
    }
  }

  /** A key as a user would write it. */
  String locate(String key) {
    return settings.get(ExportSettings.TARGET_URL) + key;
  }

  @Override
  public String toString() {
    return locate(path.toString());
  }
}
