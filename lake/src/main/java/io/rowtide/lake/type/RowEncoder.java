package io.rowtide.lake.type;

import io.rowtide.core.change.Unchanged;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.store.MirrorColumn;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;

/** Makes rows of an Iceberg schema from the sink's. A column that they lack is left NULL. */
public final class RowEncoder {
  private record Target(int cell, String name, int position, UnaryOperator<Object> encoder) {}

  private final Target[] targets;
  private final int width;

  /** Takes the names of the columns to fill. Blocks if the schema lacks one. */
  public RowEncoder(MirrorSchema mirror, Schema schema, Predicate<String> chosen) {
    List<Target> found = new ArrayList<>();
    for (int cell = 0; cell < mirror.cells().size(); cell++) {
      MirrorColumn column = mirror.cells().get(cell);
      String name = column.name();
      if (!mirror.rescued().contains(name) && chosen.test(name)) {
        Type type = LakeColumns.field(schema, name).type();
        int position = LakeColumns.position(schema, name);
        found.add(new Target(cell, name, position, LakeValues.encoder(column.type(), type)));
      }
    }
    targets = found.toArray(Target[]::new);
    width = schema.columns().size();
  }

  /** The places that it fills. */
  public int[] positions() {
    return Stream.of(targets).mapToInt(Target::position).toArray();
  }

  /**
   * An unchanged cell stays {@link Unchanged#CELL}.
   *
   * @throws BadValueException if a column cannot hold its value
   */
  public LakeRow encode(Rows rows, int row) {
    LakeRow encoded = new LakeRow(width);
    for (Target target : targets) {
      Object cell = rows.cell(row, target.cell);
      try {
        encoded.set(
            target.position,
            cell == null || cell == Unchanged.CELL ? cell : target.encoder.apply(cell));
      } catch (BadValueException fault) {
        throw fault.in(target.name);
      }
    }
    return encoded;
  }
}
