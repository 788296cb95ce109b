package io.rowtide.lake.iceberg.write;

import io.rowtide.lake.iceberg.file.FileEdit;
import io.rowtide.lake.iceberg.file.LiveFile;
import io.rowtide.lake.type.LakeCasts;
import io.rowtide.lake.type.LakeColumns;
import io.rowtide.lake.type.LakeRow;
import io.rowtide.sink.store.CellMove;
import io.rowtide.sink.store.CellRewrite;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.Shard;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Changes cells in old rows. It writes whole files anew, so that no old value stays in one. */
public final class CellEdits {
  private CellEdits() {}

  /** Adds a file's live rows to an edit, as a function makes them of those of a schema. */
  public static void copy(LiveFile file, Schema from, UnaryOperator<LakeRow> change, FileEdit to) {
    file.read(
        from,
        Expressions.alwaysTrue(),
        (position, row) -> {
          if (!file.isDeleted(position)) {
            to.add(change.apply(LakeRow.of(row, from.columns().size())));
          }
          return true;
        });
  }

  public static void move(FileEdit edit, Shard shard, List<CellMove> moves) {
    Schema schema = edit.table().schema();
    List<Consumer<LakeRow>> changes = new ArrayList<>();
    for (CellMove move : moves) {
      int from = LakeColumns.position(schema, move.from());
      if (!move.clears()) {
        int to = LakeColumns.position(schema, move.to());
        UnaryOperator<@Nullable Object> cast =
            LakeCasts.of(
                LakeColumns.field(schema, move.from()), LakeColumns.field(schema, move.to()));
        changes.add(row -> row.set(to, cast.apply(row.get(from))));
      }
      changes.add(row -> row.set(from, null));
    }
    apply(edit, Optional.of(shard), changes);
  }

  /** Passes over the columns that the mirror lacks. */
  public static void rewrite(FileEdit edit, Optional<Shard> shard, List<CellRewrite> rewrites) {
    Schema schema = edit.table().schema();
    int seq = LakeColumns.position(schema, MetadataColumns.SEQ);
    int op = LakeColumns.position(schema, MetadataColumns.OP);
    boolean softDeletes = LakeColumns.position(schema, MetadataColumns.DELETED) >= 0;
    List<Consumer<LakeRow>> changes = new ArrayList<>();
    for (CellRewrite rewrite : rewrites) {
      int at = LakeColumns.position(schema, rewrite.column());
      if (at >= 0) {
        changes.add(
            row -> {
              Object cell = row.get(at);
              boolean isDelete = "D".equals(row.get(op));
              // Whoever wrote a row with no _seq, nothing tells what its cell went through.
              if (cell == null || !(row.get(seq) instanceof Long its)) {
                row.set(at, null);
              } else if (rewrite instanceof CellRewrite.Replace replace) {
                row.set(
                    at, replace.replacement().apply(cell.toString(), its, softDeletes && isDelete));
              } else if (rewrite instanceof CellRewrite.Erase erase
                  && (its < erase.below() || (isDelete && its <= erase.deletedUpTo()))) {
                row.set(at, null);
              }
            });
      }
    }
    apply(edit, shard, changes);
  }

  private static void apply(FileEdit edit, Optional<Shard> shard, List<Consumer<LakeRow>> changes) {
    Schema schema = edit.table().schema();
    Evaluator isOwn = new Evaluator(schema.asStruct(), LakeColumns.within(schema, shard));
    UnaryOperator<LakeRow> changeOwn =
        row -> {
          if (isOwn.eval(row)) {
            changes.forEach(change -> change.accept(row));
          }
          return row;
        };
    for (LiveFile file : edit.files()) {
      copy(file, schema, changeOwn, edit);
      file.deleteAll();
    }
  }
}
