package io.rowtide.lake.index;

import static java.util.stream.Collectors.toSet;

import io.rowtide.core.Digest;
import io.rowtide.lake.type.LakeColumns;
import io.rowtide.sink.store.MetadataColumns;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * The indexes of a table's files by some columns, in a folder that nothing else uses. A look-up
 * asks each file that may have one of the keys, and goes through the keys or the file's index,
 * whichever is shorter. The indexes are mapped, and so take no heap.
 */
public final class KeyIndex {
  private static final Duration ABANDONED = Duration.ofHours(1);

  private final Path folder;
  private final Schema schema;
  private final List<String> key;
  private final boolean currentOnly;
  private final String signature;
  private final Map<String, List<KeyTable>> mapped = new HashMap<>();

  /** Takes whether to leave out the closed versions of the mode history. */
  public KeyIndex(Path folder, Schema schema, List<String> key, boolean currentOnly) {
    this.folder = folder;
    this.schema = schema;
    this.key = key;
    this.currentOnly = currentOnly;
    signature =
        key.stream().map(name -> LakeColumns.field(schema, name).fieldId()).toList()
            + " "
            + currentOnly;
  }

  /** Whether it is the index that these arguments would make. */
  public boolean isOf(Schema other, List<String> otherKey, boolean otherCurrentOnly) {
    return isOf(other) && key.equals(otherKey) && currentOnly == otherCurrentOnly;
  }

  public boolean isOf(Schema other) {
    return schema.sameSchema(other);
  }

  /** Looks up the keys of rows that have a schema, but not in rows that have been deleted. */
  public <F extends RowFile> KeyMatches<F> find(
      List<F> files, Schema rowSchema, int count, IntFunction<StructLike> rows) {
    int[] places = LakeColumns.positions(rowSchema, key);
    KeyList list = new KeyList();
    KeyBounds bounds = new KeyBounds(rowSchema, places);
    for (int at = 0; at < count; at++) {
      StructLike row = rows.apply(at);
      list.add(row, places, at, 0);
      bounds.add(row);
    }
    KeyTable wanted = KeyTable.of(list);
    KeyMatches<F> matches = new KeyMatches<>(count);
    Expression filter = bounds.filter();
    for (F file : files) {
      if (count > 0 && file.mayMatch(filter)) {
        tablesOf(file).forEach(stored -> match(wanted, stored, file, matches));
      }
    }
    for (int at = 0; at < count && wanted.size() < count; at++) {
      matches.repeat(at, wanted.position(wanted.find(list.get(at, 0), list.get(at, 1))));
    }
    return matches;
  }

  /** Indexes a file while it is written, in rows of the table's schema, which saves reading it. */
  public Writer writer(String location) throws IOException {
    return new Writer(location, schema);
  }

  /** Deletes the indexes of all other files. */
  public void keepOnly(Collection<String> locations) {
    mapped.keySet().retainAll(Set.copyOf(locations));
    Set<Path> kept = locations.stream().map(this::pathOf).collect(toSet());
    long abandonedMs = System.currentTimeMillis() - ABANDONED.toMillis();
    for (File file : Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0])) {
      // The task of another partition may be writing one.
      boolean inUse = file.getName().endsWith(".tmp") && file.lastModified() > abandonedMs;
      if (!inUse && !kept.contains(file.toPath())) {
        file.delete();
      }
    }
  }

  /** Writes the index of one file. */
  public final class Writer implements Closeable {
    private final KeyTableFile file;
    private final int[] places;
    private final int seq;
    private final int current;

    private Writer(String location, Schema rowSchema) throws IOException {
      file = new KeyTableFile(pathOf(location));
      places = LakeColumns.positions(rowSchema, key);
      seq = LakeColumns.position(rowSchema, MetadataColumns.SEQ);
      current = currentOnly ? LakeColumns.position(rowSchema, MetadataColumns.CURRENT) : -1;
    }

    public void add(int position, StructLike row) {
      try {
        if (current < 0 || Objects.equals(row.get(current, Boolean.class), true)) {
          Long its = seq < 0 ? null : row.get(seq, Long.class);
          file.add(row, places, position, its == null ? 0 : its);
        }
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }

    public void finish() throws IOException {
      file.finish();
    }

    @Override
    public void close() throws IOException {
      file.close();
    }
  }

  private static <F extends RowFile> void match(
      KeyTable wanted, KeyTable stored, F file, KeyMatches<F> matches) {
    boolean fewerWanted = wanted.size() <= stored.size();
    KeyTable few = fewerWanted ? wanted : stored;
    KeyTable many = fewerWanted ? stored : wanted;
    for (int entry = 0, size = few.size(); entry < size; entry++) {
      int other = many.find(few, entry);
      int row = fewerWanted ? other : entry;
      if (other >= 0 && !file.isDeleted(stored.position(row))) {
        matches.add(
            wanted.position(fewerWanted ? entry : other),
            new KeyMatches.Match<>(file, stored.position(row), stored.seq(row)));
      }
    }
  }

  private List<KeyTable> tablesOf(RowFile file) {
    return mapped.computeIfAbsent(
        file.location(),
        location -> {
          try {
            Optional<List<KeyTable>> tables = KeyTableFile.read(pathOf(location));
            if (tables.isEmpty()) {
              rebuild(file);
              tables = KeyTableFile.read(pathOf(location));
            }
            return tables.orElseThrow(() -> new NoSuchFileException(pathOf(location).toString()));
          } catch (IOException failure) {
            throw new UncheckedIOException(failure);
          }
        });
  }

  private void rebuild(RowFile file) throws IOException {
    List<String> read = new ArrayList<>(key);
    Collections.addAll(read, MetadataColumns.SEQ, MetadataColumns.CURRENT);
    Schema projection = LakeColumns.select(schema, read);
    try (Writer writer = new Writer(file.location(), projection)) {
      file.read(
          projection,
          Expressions.alwaysTrue(),
          (position, row) -> {
            writer.add(position, row);
            return true;
          });
      writer.finish();
    }
  }

  private Path pathOf(String location) {
    return folder.resolve(Digest.hex(32, location, signature) + ".keys");
  }
}
