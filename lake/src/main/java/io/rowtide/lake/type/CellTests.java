package io.rowtide.lake.type;

import static java.util.stream.Collectors.joining;

import io.rowtide.sink.store.RescuedCells;
import io.rowtide.sink.store.RowPredicate;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;

/** Puts a {@link RowPredicate} to stored rows. */
public final class CellTests {
  private CellTests() {}

  /** No row passes if the schema lacks the column. */
  public static Predicate<StructLike> of(RowPredicate predicate, Schema schema) {
    int at = LakeColumns.position(schema, predicate.column());
    Predicate<String> test = ofText(predicate);
    return row -> {
      Object value = at < 0 ? null : row.get(at, Object.class);
      return value != null && test.test(LakeValues.text(value, schema.columns().get(at).type()));
    };
  }

  /** The test of a cell that is not NULL, given its text. */
  public static Predicate<String> ofText(RowPredicate predicate) {
    return switch (predicate.test()) {
      case ANY, NOT_NULL -> text -> true;
      case EQUALS -> predicate.text()::equals;
      case UNLIKE -> like(predicate.text()).asMatchPredicate().negate();
      case HAS_MEMBER -> {
        String member = RescuedCells.quoted(predicate.text()).toLowerCase(Locale.ROOT) + ":";
        yield text -> text.toLowerCase(Locale.ROOT).contains(member);
      }
    };
  }

  private static Pattern like(String text) {
    return Pattern.compile(
        text.codePoints()
            .mapToObj(
                unit ->
                    unit == '_'
                        ? "."
                        : unit == '%' ? ".*" : Pattern.quote(Character.toString(unit)))
            .collect(joining()),
        Pattern.DOTALL);
  }
}
