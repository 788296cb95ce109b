package io.rowtide.lake.index;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The least and the greatest of some keys in each column, by which most files can be ruled out. */
final class KeyBounds {
  private static final Set<Type.TypeID> ORDERED =
      Set.of(
          Type.TypeID.INTEGER,
          Type.TypeID.LONG,
          Type.TypeID.DECIMAL,
          Type.TypeID.DATE,
          Type.TypeID.TIMESTAMP,
          Type.TypeID.STRING);

  private static final class Range {
    final String column;
    final int place;
    final Comparator<Object> order;
    @Nullable Object least;
    @Nullable Object greatest;
    boolean hasNull;

    Range(Types.NestedField field, int place) {
      this.place = place;
      column = field.name();
      order = Comparators.forType(field.type().asPrimitiveType());
    }
  }

  private final List<Range> ranges;

  KeyBounds(Schema schema, int[] places) {
    ranges =
        IntStream.of(places)
            .filter(at -> ORDERED.contains(schema.columns().get(at).type().typeId()))
            .limit(2)
            .mapToObj(at -> new Range(schema.columns().get(at), at))
            .toList();
  }

  void add(StructLike row) {
    for (Range range : ranges) {
      Object value = row.get(range.place, Object.class);
      if (value == null) {
        range.hasNull = true;
      } else if (range.greatest == null || range.order.compare(value, range.greatest) > 0) {
        range.greatest = value;
        range.least = range.least == null ? value : range.least;
      } else if (range.order.compare(value, range.least) < 0) {
        range.least = value;
      }
    }
  }

  Expression filter() {
    Expression all = Expressions.alwaysTrue();
    for (Range range : ranges) {
      if (!range.hasNull && range.least != null && range.greatest != null) {
        all =
            Expressions.and(
                all,
                Expressions.greaterThanOrEqual(range.column, range.least),
                Expressions.lessThanOrEqual(range.column, range.greatest));
      }
    }
    return all;
  }
}
