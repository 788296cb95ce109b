package io.rowtide.lake.index;

import io.rowtide.lake.type.LakeColumns;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.WriteStep;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** Picks out the rows that stand for a row of the source's, as {@link WriteStep} defines them. */
public final class LiveRows {
  /** Takes a row that has the columns which were asked for. */
  public interface Visitor<F> {
    void visit(F file, int position, StructLike row);
  }

  private record Seen(int position, StructLike row) {}

  private static final int KEYS_AT_ONCE = 100_000;

  private final Schema schema;
  private final MirrorSchema mirror;
  private final Supplier<KeyIndex> index;

  /** The index is by the mirror's key. */
  public LiveRows(Schema schema, MirrorSchema mirror, Supplier<KeyIndex> index) {
    this.schema = schema;
    this.mirror = mirror;
    this.index = index;
  }

  /** What a live row passes. In append, it must also be its key's last. */
  public Expression filter() {
    String deleted = LakeColumns.stored(MetadataColumns.DELETED);
    Expression ofMode =
        LakeColumns.position(schema, MetadataColumns.OP) < 0
            ? Expressions.alwaysTrue()
            : switch (mirror.mode()) {
              case MIRROR -> Expressions.alwaysTrue();
              case SOFT_DELETE -> Expressions.notEqual(deleted, true);
              case HISTORY -> Expressions.equal(MetadataColumns.CURRENT, true);
              case APPEND -> Expressions.notIn(MetadataColumns.OP, "D", "T");
            };
    return Expressions.and(LakeColumns.within(schema, mirror.shard()), ofMode);
  }

  /** Some columns, with those that it takes to tell a live row. */
  public Schema projection(Collection<String> columns) {
    List<String> all = new ArrayList<>(columns);
    all.addAll(mirror.key());
    mirror.shard().ifPresent(shard -> all.add(shard.column()));
    Collections.addAll(
        all,
        MetadataColumns.OP,
        MetadataColumns.SEQ,
        MetadataColumns.SEEN_SEQ,
        MetadataColumns.CURRENT,
        MetadataColumns.DELETED);
    return LakeColumns.select(schema, all);
  }

  /** Visits the live rows that pass a filter, whose columns the {@link #projection} must have. */
  public <F extends RowFile> void forEach(
      List<F> files, Schema projection, Expression chosen, Visitor<F> visitor) {
    Expression filter = Expressions.and(filter(), chosen);
    Evaluator test = new Evaluator(projection.asStruct(), filter);
    boolean needsLookUp = mirror.mode() == WriteMode.APPEND && !mirror.key().isEmpty();
    List<Seen> seen = new ArrayList<>();
    for (F file : files.stream().filter(each -> each.mayMatch(filter)).toList()) {
      file.read(
          projection,
          filter,
          (position, row) -> {
            if (file.isDeleted(position) || !test.eval(row)) {
              return true;
            } else if (!needsLookUp) {
              visitor.visit(file, position, row);
            } else if (seen.add(new Seen(position, row)) && seen.size() == KEYS_AT_ONCE) {
              visitLatest(files, file, projection, seen, visitor);
            }
            return true;
          });
      if (!seen.isEmpty()) {
        visitLatest(files, file, projection, seen, visitor);
      }
    }
  }

  private <F extends RowFile> void visitLatest(
      List<F> files, F file, Schema projection, List<Seen> seen, Visitor<F> visitor) {
    KeyMatches<F> matches =
        index.get().find(files, projection, seen.size(), at -> seen.get(at).row);
    for (int at = 0; at < seen.size(); at++) {
      KeyMatches.Match<F> last = matches.of(at);
      if (last != null && last.file().equals(file) && last.position() == seen.get(at).position) {
        visitor.visit(file, last.position(), seen.get(at).row);
      }
    }
    seen.clear();
  }
}
