package io.rowtide.lake.iceberg.ddl;

import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.lake.iceberg.catalog.MirrorProperties;
import io.rowtide.lake.iceberg.catalog.TableVersion;
import io.rowtide.lake.type.LakeCasts;
import io.rowtide.lake.type.LakeColumns;
import io.rowtide.lake.type.LakeRow;
import io.rowtide.lake.type.LakeTypeRules;
import io.rowtide.sink.fault.TableBlockedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Makes changes to a table's definition in a transaction, and says what they do to its rows. */
final class SchemaEditor {
  private final TableVersion version;
  private final Transaction transaction;

  /** For each new column that is a copy, the field id of its origin. */
  private final Map<Integer, Integer> origins = new HashMap<>();

  private boolean rewrites;
  private boolean empties;

  SchemaEditor(TableVersion version, List<TableChange> changes) {
    this.version = version;
    transaction = version.begin();
    changes.forEach(this::apply);
  }

  Transaction transaction() {
    return transaction;
  }

  /** Whether the old files cannot stay. */
  boolean replacesFiles() {
    return rewrites || empties;
  }

  boolean empties() {
    return empties;
  }

  private void apply(TableChange change) {
    List<String> names = change.names();
    switch (change.verb()) {
      case ADD_COLUMN -> alter(update -> update.addColumn(null, names.get(0), typeOf(change)));
      case ADD_COLUMN_AFTER ->
          alter(
              update ->
                  update
                      .addColumn(null, names.get(0), typeOf(change))
                      .moveAfter(names.get(0), field(names.get(1)).name()));
      case DROP_COLUMN -> {
        // Iceberg would only hide the values, which may be what a mask is there to remove.
        rewrites = true;
        leaveLayout(field(names.get(0)).fieldId());
        alter(update -> update.deleteColumn(names.get(0)));
      }
      case RENAME_COLUMN -> alter(update -> update.renameColumn(names.get(0), names.get(1)));
      case PROMOTE_COLUMN ->
          alter(update -> update.updateColumn(names.get(0), typeOf(change).asPrimitiveType()));
      case ALLOW_NULL -> alter(update -> update.makeColumnOptional(names.get(0)));
      case DROP_KEY -> alter(update -> update.setIdentifierFields(List.of()));
      case SET_KEY -> setKey(names);
      case SET_PROPERTY -> {
        if (names.get(0).equals(MirrorProperties.KEY)) {
          setKey(MirrorProperties.keyOf(names.get(1)));
          transaction.updateProperties().remove(MirrorProperties.KEY).commit();
        } else {
          transaction.updateProperties().set(names.get(0), names.get(1)).commit();
        }
      }
      case COPY_COLUMN -> {
        rewrites = true;
        origins.put(field(names.get(0)).fieldId(), field(names.get(1)).fieldId());
      }
      case DELETE_ROWS -> empties = true;
      case MOVE_CELLS -> throw new IllegalArgumentException("a move changes no definition");
    }
  }

  private void setKey(List<String> names) {
    rewrites = true;
    List<String> key = names.stream().map(name -> field(name).name()).toList();
    alter(
        update ->
            key.stream()
                .reduce(update, UpdateSchema::requireColumn, (a, b) -> a)
                .setIdentifierFields(key));
  }

  /** The next commit of rows lays the table out anew, by the columns that it then has. */
  private void leaveLayout(int fieldId) {
    Table table = transaction.table();
    if (table.sortOrder().fields().stream().anyMatch(field -> field.sourceId() == fieldId)) {
      transaction.replaceSortOrder().commit();
      transaction.updateProperties().remove(TableLayout.SORTED).commit();
    }
    if (table.specs().values().stream()
        .anyMatch(spec -> !spec.getFieldsBySourceId(fieldId).isEmpty())) {
      throw new TableBlockedException(
          FaultKind.DRIFT,
          null,
          "Cannot drop or retype column %s of the mirror %s, which is or was partitioned by it."
              .formatted(table.schema().findColumnName(fieldId), version.id()),
          Remedy.of(RemedyStep.manual("drop the mirror"), RemedyStep.RESNAPSHOT));
    }
  }

  /** Makes a row of the new schema from one of the old. */
  UnaryOperator<LakeRow> conversion() {
    Schema old = version.schema();
    List<Types.NestedField> fields = transaction.table().schema().columns();
    List<Function<LakeRow, @Nullable Object>> values = new ArrayList<>();
    for (Types.NestedField field : fields) {
      Types.NestedField origin =
          old.findField(origins.getOrDefault(field.fieldId(), field.fieldId()));
      int at = origin == null ? -1 : old.columns().indexOf(origin);
      UnaryOperator<@Nullable Object> cast = LakeCasts.of(origin == null ? field : origin, field);
      values.add(row -> at < 0 ? null : cast.apply(row.get(at)));
    }
    return row -> {
      LakeRow next = new LakeRow(fields.size());
      for (int at = 0; at < fields.size(); at++) {
        next.set(at, values.get(at).apply(row));
        if (next.get(at) == null && fields.get(at).isRequired()) {
          throw new TableBlockedException(
              FaultKind.DRIFT,
              null,
              "Column %s cannot be in the key of the mirror %s, since it has NULLs."
                  .formatted(fields.get(at).name(), version.id()),
              Remedy.of(RemedyStep.manual("drop the mirror"), RemedyStep.RESNAPSHOT));
        }
      }
      return next;
    };
  }

  private void alter(UnaryOperator<UpdateSchema> change) {
    change
        .apply(transaction.updateSchema().caseSensitive(false).allowIncompatibleChanges())
        .commit();
  }

  private Types.NestedField field(String name) {
    return LakeColumns.field(transaction.table().schema(), name);
  }

  private static Type typeOf(TableChange change) {
    return LakeTypeRules.parse(change.type(), 0);
  }
}
