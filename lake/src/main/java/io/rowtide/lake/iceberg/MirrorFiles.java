package io.rowtide.lake.iceberg;

import io.rowtide.lake.iceberg.catalog.TableVersion;
import io.rowtide.lake.iceberg.file.FileEdit;
import io.rowtide.lake.iceberg.file.FileListing;
import io.rowtide.lake.iceberg.file.LiveFile;
import io.rowtide.lake.index.KeyIndex;
import io.rowtide.lake.type.CellTests;
import io.rowtide.lake.type.LakeColumns;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.RowPredicate;
import io.rowtide.sink.store.Shard;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * What a connection remembers of the files of one mirror, or of one shard, and its work on them.
 */
final class MirrorFiles {
  private final Optional<Shard> shard;
  private final Path indexFolder;
  private final FileListing listing;
  private @Nullable KeyIndex index;
  private boolean indexesEagerly;

  MirrorFiles(Optional<Shard> shard, Path indexFolder) {
    this.shard = shard;
    this.indexFolder = indexFolder;
    listing = new FileListing(shard);
  }

  List<LiveFile> list(TableVersion version) {
    return listing.of(version);
  }

  /** The index for rows of a schema, which edits then keep up. Append seldom looks a key up. */
  KeyIndex index(TableVersion version, MirrorSchema mirror) {
    boolean history = mirror.mode() == WriteMode.HISTORY;
    if (index == null || !index.isOf(version.schema(), mirror.key(), history)) {
      index = new KeyIndex(indexFolder, version.schema(), mirror.key(), history);
    }
    indexesEagerly = !mirror.key().isEmpty() && mirror.mode() != WriteMode.APPEND;
    return index;
  }

  FileEdit edit(TableVersion version) {
    boolean fits = indexesEagerly && index != null && index.isOf(version.schema());
    return new FileEdit(version, listing, version.table(), fits ? index : null);
  }

  /** Deletes the indexes of the files that have left the table, and are not staged. */
  void pruneIndex(TableVersion version, List<String> staged) {
    if (index != null) {
      index.keepOnly(
          Stream.concat(list(version).stream().map(LiveFile::location), staged.stream()).toList());
    }
  }

  boolean hasRow(Schema schema, List<LiveFile> files, RowPredicate predicate) {
    Expression own = LakeColumns.within(schema, shard);
    List<LiveFile> candidates =
        files.stream().filter(file -> file.liveRows() > 0 && file.mayMatch(own)).toList();
    boolean any = predicate.test() == RowPredicate.Test.ANY;
    if (any && candidates.stream().anyMatch(file -> file.allMatch(own))) {
      return true;
    }
    Schema projection =
        LakeColumns.select(
            schema, List.of(predicate.column(), shard.map(Shard::column).orElse("")));
    Evaluator isOwn = new Evaluator(projection.asStruct(), own);
    Predicate<StructLike> passes = any ? row -> true : CellTests.of(predicate, projection);
    boolean[] found = {false};
    for (int at = 0; at < candidates.size() && !found[0]; at++) {
      LiveFile file = candidates.get(at);
      file.read(
          projection,
          own,
          (position, row) -> {
            found[0] = !file.isDeleted(position) && isOwn.eval(row) && passes.test(row);
            return !found[0];
          });
    }
    return found[0];
  }
}
