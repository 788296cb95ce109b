package io.rowtide.lake.verify;

import io.rowtide.core.change.Row;
import io.rowtide.core.change.TableId;
import io.rowtide.lake.index.KeyIndex;
import io.rowtide.lake.index.KeyMatches;
import io.rowtide.lake.index.LiveRows;
import io.rowtide.lake.index.RowFile;
import io.rowtide.lake.storage.LakeFailures;
import io.rowtide.lake.type.LakeColumns;
import io.rowtide.lake.type.LakeRow;
import io.rowtide.lake.type.LakeValues;
import io.rowtide.lake.type.RowEncoder;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.ColumnMappings;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorRows;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.Shard;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * A mirror that lies in files. Each file is read once, into two temporary indexes: one by key, and
 * one by all the values that are compared. A row is alike if both lead to the same stored row.
 */
public final class ScannedRows implements MirrorRows, AutoCloseable {
  private static final String NULL = "NULL\0";

  private final TableId id;
  private final Schema schema;
  private final MirrorSchema mirror;
  private final ColumnMappings mappings;
  private final Supplier<List<RowFile>> files;
  private final LakeFailures failures;
  private final RowEncoder encoder;
  private final LiveRows live;
  private final Path folder;
  private final Map<List<Object>, KeyIndex> indexes = new HashMap<>();

  /**
   * Blocks if the schema lacks a column.
   *
   * @param files gives those that the mirror has now. Their values are as {@link LakeValues} makes
   *     them.
   */
  public ScannedRows(
      TableId id,
      Schema schema,
      ColumnMappings mappings,
      Supplier<List<RowFile>> files,
      LakeFailures failures) {
    this.id = id;
    this.schema = schema;
    this.mappings = mappings;
    this.files = files;
    this.failures = failures;
    mirror = mappings.schema();
    encoder = new RowEncoder(mirror, schema, compared(Set.of())::contains);
    live = new LiveRows(schema, mirror, () -> index(mirror.key()));
    folder = Path.of(FileUtils.getTempDirectoryPath(), "rowtide-verify-" + UUID.randomUUID());
  }

  @Override
  public TableId mirror() {
    return id;
  }

  @Override
  public Set<String> rescued() {
    return mirror.rescued();
  }

  @Override
  public @Nullable Found[] find(List<Row> rows, Set<Integer> skipped) {
    return reading(
        () -> {
          List<LakeRow> encoded = encode(rows);
          List<RowFile> now = files.get();
          KeyMatches<RowFile> byKey = lookUp(mirror.key(), now, encoded);
          boolean[] same = alike(byKey, now, encoded, skipped);
          boolean[] gone = new boolean[rows.size()];
          if (mirror.mode() == WriteMode.SOFT_DELETE || mirror.mode() == WriteMode.APPEND) {
            // The index by key and _op finds the same row only if that is a delete.
            encoded.forEach(row -> row.set(LakeColumns.position(schema, MetadataColumns.OP), "D"));
            gone =
                leadToSame(
                    byKey, lookUp(withKey(List.of(MetadataColumns.OP)), now, encoded), gone.length);
          }
          @Nullable Found[] found = new Found[rows.size()];
          int[] naming = LakeColumns.positions(schema, naming(skipped));
          for (int at = 0; at < found.length; at++) {
            KeyMatches.Match<RowFile> match = byKey.of(at);
            if (match != null && !gone[at]) {
              found[at] = new Found(name(encoded.get(at), schema, naming), match.seq(), same[at]);
            }
          }
          return found;
        });
  }

  @Override
  public Tally tallyEqual(List<Row> rows, Set<Integer> skipped) {
    Tally tally = Tally.NONE;
    for (Found row : find(rows, skipped)) {
      if (row != null) {
        tally = tally.plus(new Tally(row.same() ? 1 : 0, BigInteger.valueOf(row.seq())));
      }
    }
    return tally;
  }

  @Override
  public Tally tally() {
    Tally[] tally = {Tally.NONE};
    scan(List.of(), (name, seq) -> tally[0] = tally[0].plus(new Tally(1, BigInteger.valueOf(seq))));
    return tally[0];
  }

  @Override
  public List<Described> describe(List<Row> rows, Set<Integer> skipped) {
    List<LakeRow> encoded = encode(rows);
    int[] naming = LakeColumns.positions(schema, naming(skipped));
    List<Described> described =
        encoded.stream()
            .map(row -> new Described(name(row, schema, naming), new ArrayList<>()))
            .toList();
    if (mirror.key().isEmpty()) {
      return described;
    }
    return reading(
        () -> {
          lookUp(mirror.key(), files.get(), encoded)
              .read(
                  schema,
                  (stored, at) -> {
                    for (String column : compared(skipped)) {
                      int place = LakeColumns.position(schema, column);
                      if (!Objects.equals(
                          encoded.get(at).get(place), stored.get(place, Object.class))) {
                        described.get(at).columns().add(column);
                      }
                    }
                  });
          return described;
        });
  }

  @Override
  public void scan(Set<Integer> skipped, ObjLongConsumer<List<String>> consumer) {
    scan(naming(skipped), consumer);
  }

  @Override
  public void close() {
    FileUtils.deleteQuietly(folder.toFile());
  }

  private void scan(List<String> naming, ObjLongConsumer<List<String>> consumer) {
    Schema projection = live.projection(naming);
    int[] places = LakeColumns.positions(projection, naming);
    int seq = LakeColumns.position(projection, MetadataColumns.SEQ);
    reading(
        () -> {
          List<RowFile> now = files.get();
          live.forEach(
              now,
              projection,
              sinceLastTruncate(now),
              (file, position, row) -> {
                Long its = seq < 0 ? null : row.get(seq, Long.class);
                consumer.accept(name(row, projection, places), its == null ? 0 : its);
              });
          return now;
        });
  }

  /** In append with no key, a row with the operation T says that all below its _seq are gone. */
  private Expression sinceLastTruncate(List<RowFile> now) {
    if (mirror.mode() != WriteMode.APPEND || !mirror.key().isEmpty()) {
      return Expressions.alwaysTrue();
    }
    LakeRow marker = new LakeRow(schema.columns().size());
    marker.set(LakeColumns.position(schema, MetadataColumns.OP), "T");
    KeyMatches.Match<RowFile> last =
        lookUp(withKey(List.of(MetadataColumns.OP)), now, List.of(inShard(marker))).of(0);
    return Expressions.greaterThanOrEqual(MetadataColumns.SEQ, last == null ? 0 : last.seq());
  }

  private boolean[] alike(
      KeyMatches<RowFile> byKey, List<RowFile> now, List<LakeRow> rows, Set<Integer> skipped) {
    return leadToSame(byKey, lookUp(withKey(compared(skipped)), now, rows), rows.size());
  }

  private static boolean[] leadToSame(
      KeyMatches<RowFile> one, KeyMatches<RowFile> other, int keys) {
    boolean[] same = new boolean[keys];
    for (int at = 0; at < keys; at++) {
      same[at] = one.of(at) != null && Objects.equals(one.of(at), other.of(at));
    }
    return same;
  }

  private KeyMatches<RowFile> lookUp(List<String> columns, List<RowFile> now, List<LakeRow> rows) {
    return index(columns).find(now, schema, rows.size(), rows::get);
  }

  private KeyIndex index(List<String> columns) {
    return indexes.computeIfAbsent(
        List.copyOf(columns),
        unused -> new KeyIndex(folder, schema, columns, mirror.mode() == WriteMode.HISTORY));
  }

  private List<String> withKey(List<String> columns) {
    return Stream.of(mirror.shard().map(Shard::column).stream().toList(), mirror.key(), columns)
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  private List<String> compared(Set<Integer> skipped) {
    return IntStream.range(0, mirror.shape().columns().size())
        .filter(cell -> !skipped.contains(cell))
        .mapToObj(cell -> mirror.cells().get(cell).name())
        .filter(name -> !mirror.rescued().contains(name))
        .toList();
  }

  private List<String> naming(Set<Integer> skipped) {
    return mirror.key().isEmpty() ? compared(skipped) : mirror.sourceKey();
  }

  private List<LakeRow> encode(List<Row> rows) {
    try {
      Rows mapped = Rows.of(rows.stream().map(mappings::convert).toList());
      return IntStream.range(0, rows.size())
          .mapToObj(at -> inShard(encoder.encode(mapped, at)))
          .toList();
    } catch (BadValueException fault) {
      throw new ConnectException(
          "The mirror %s cannot hold a row of the source's: %s".formatted(id, fault.getMessage()));
    }
  }

  private LakeRow inShard(LakeRow row) {
    mirror
        .shard()
        .ifPresent(shard -> row.set(LakeColumns.position(schema, shard.column()), shard.value()));
    return row;
  }

  private static List<String> name(StructLike row, Schema of, int[] places) {
    String[] texts = new String[places.length];
    for (int i = 0; i < texts.length; i++) {
      Object value = row.get(places[i], Object.class);
      texts[i] = value == null ? NULL : LakeValues.text(value, of.columns().get(places[i]).type());
    }
    return List.of(texts);
  }

  private <T> T reading(Supplier<T> work) {
    try {
      return work.get();
    } catch (ConnectException worded) {
      throw worded;
    } catch (RuntimeException failure) {
      throw failures.translate(failure).unchecked();
    }
  }
}
