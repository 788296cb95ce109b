package io.rowtide.lake.type;

import static java.util.stream.Collectors.toSet;

import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.Shard;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;

/** A mirror's columns in an Iceberg schema. */
public final class LakeColumns {
  /** Iceberg keeps the name {@code _deleted} for itself, and Spark reads no table that has it. */
  private static final String IS_DELETED = "_is_deleted";

  /** No column of the source's can have one of these names. */
  public static final Set<String> RESERVED =
      Set.of(
          IS_DELETED,
          "_deleted",
          "_file",
          "_pos",
          "_spec_id",
          "_partition",
          "_row_id",
          "_last_updated_sequence_number");

  private LakeColumns() {}

  /** The name in Iceberg of a column that the sink knows by this one. */
  public static String stored(String name) {
    return name.equals(MetadataColumns.DELETED) ? IS_DELETED : name;
  }

  /** The reverse. */
  public static String known(String stored) {
    return stored.equals(IS_DELETED) ? MetadataColumns.DELETED : stored;
  }

  /** A column's place in a row, or -1. Letter case counts only if it tells two columns apart. */
  public static int position(Schema schema, String name) {
    List<Types.NestedField> fields = schema.columns();
    // An export, unlike an Iceberg table, can have a source's column that is named _deleted.
    String wanted = schema.asStruct().field(name) == null ? stored(name) : name;
    int found = -1;
    for (int at = 0; at < fields.size(); at++) {
      String own = fields.get(at).name();
      if (own.equals(wanted)) {
        return at;
      } else if (found < 0 && own.equalsIgnoreCase(wanted)) {
        found = at;
      }
    }
    return found;
  }

  public static int[] positions(Schema schema, List<String> names) {
    return names.stream().mapToInt(name -> position(schema, name)).toArray();
  }

  /** Blocks if there is no such column. */
  public static Types.NestedField field(Schema schema, String name) {
    int at = position(schema, name);
    if (at < 0) {
      throw new TableBlockedException(
          FaultKind.DRIFT,
          null,
          "The mirror has no column %s.".formatted(stored(name)),
          Remedy.of(RemedyStep.manual("run the sink, which adds it or gives the SQL that does")));
    }
    return schema.columns().get(at);
  }

  /** Those of some columns that a schema has, in its own order. */
  public static Schema select(Schema schema, Collection<String> names) {
    Set<Integer> chosen = names.stream().map(name -> position(schema, name)).collect(toSet());
    return new Schema(
        IntStream.range(0, schema.columns().size())
            .filter(chosen::contains)
            .mapToObj(schema.columns()::get)
            .toList());
  }

  /** The test for a shard's rows; with no shard, for all rows. */
  public static Expression within(Schema schema, Optional<Shard> shard) {
    return shard
        .filter(each -> position(schema, each.column()) >= 0)
        .<Expression>map(
            each -> Expressions.equal(field(schema, each.column()).name(), each.value()))
        .orElse(Expressions.alwaysTrue());
  }
}
