package io.rowtide.lake.iceberg.write;

import io.rowtide.lake.iceberg.file.LiveFile;
import io.rowtide.lake.type.LakeRow;
import io.rowtide.lake.type.RowEncoder;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expressions;

/**
 * Rows of the table's schema, made when they are asked for.
 *
 * @param key gives a row that has at least the key, {@code _op}, {@code _seq} and {@code
 *     _valid_from}. The other cells of a delete need not fit their columns.
 */
record EncodedRows(int size, IntFunction<StructLike> key, IntFunction<LakeRow> whole) {
  private static final long CHUNK_BYTES = 32 << 20;

  static EncodedRows of(Rows rows, MirrorSchema mirror, Schema schema) {
    Set<String> own = Set.of(MetadataColumns.SEQ, MetadataColumns.VALID_FROM);
    boolean versions = mirror.mode().keepsVersions();
    RowEncoder keys =
        new RowEncoder(
            mirror,
            schema,
            name -> mirror.key().contains(name) || (versions && own.contains(name)));
    RowEncoder all = new RowEncoder(mirror, schema, name -> true);
    return new EncodedRows(rows.size(), at -> keys.encode(rows, at), at -> all.encode(rows, at));
  }

  /** The rows of some files, as many at a time as memory allows. */
  static void inChunks(List<LiveFile> files, Schema schema, Consumer<EncodedRows> consumer) {
    List<LakeRow> chunk = new ArrayList<>();
    long[] bytes = {0};
    Runnable take =
        () -> {
          consumer.accept(new EncodedRows(chunk.size(), chunk::get, chunk::get));
          chunk.clear();
          bytes[0] = 0;
        };
    for (LiveFile file : files) {
      file.read(
          schema,
          Expressions.alwaysTrue(),
          (position, row) -> {
            chunk.add(LakeRow.of(row, schema.columns().size()));
            bytes[0] += LakeRow.bytesOf(row);
            if (bytes[0] >= CHUNK_BYTES) {
              take.run();
            }
            return true;
          });
    }
    take.run();
  }
}
