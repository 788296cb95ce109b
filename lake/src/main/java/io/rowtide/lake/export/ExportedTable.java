package io.rowtide.lake.export;

import io.rowtide.lake.export.Manifest.Published;
import io.rowtide.lake.format.FileFormat;
import io.rowtide.lake.format.FileLayout;
import io.rowtide.lake.index.RowFile;
import io.rowtide.lake.type.LakeRow;
import io.rowtide.lake.type.LakeTypeRules;
import io.rowtide.lake.verify.ScannedRows;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.store.ColumnMappings;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorRows;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.TargetTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** An export for verify to compare. Text files are compared by their texts. */
final class ExportedTable implements AutoCloseable {
  private final Exports exports;
  private final TargetTable table;
  private final MirrorSchema schema;
  private final FileLayout layout;
  private final ScannedRows compared;
  private @Nullable Rebuilt last;

  ExportedTable(Exports exports, StoreCalls calls, TargetTable table, MirrorSchema schema)
      throws IOException {
    this.exports = exports;
    this.table = table;
    this.schema = schema;
    Export export = latest();
    Published file = export.manifest().lastFile;
    List<FileLayout.Field> fields = new ArrayList<>();
    table.columns().forEach((name, its) -> fields.add(new FileLayout.Field(name, its.type())));
    layout =
        file == null
            ? export.path().layout(exports.settings(), table.id(), fields)
            : export.manifest().layoutOf(file.version()).with(fields);
    List<Types.NestedField> columns = new ArrayList<>();
    for (FileLayout.Field field : fields) {
      int id = 2 * columns.size() + 1;
      String type = isText() && !field.name().equals(MetadataColumns.SEQ) ? "string" : field.type();
      columns.add(Types.NestedField.optional(id, field.name(), LakeTypeRules.parse(type, id + 1)));
    }
    compared =
        new ScannedRows(
            table.id(),
            new Schema(columns),
            ColumnMappings.of(schema, exports.settings()),
            this::files,
            calls.failures());
  }

  MirrorRows compared() {
    return compared;
  }

  @Override
  public void close() {
    compared.close();
    IOUtils.closeQuietly(last == null ? null : last.rows());
  }

  /** The rows are rebuilt whenever the export has other files. */
  private List<RowFile> files() {
    try {
      Export export = latest();
      String stamp = export.manifest().lastFile + " " + export.manifest().layouts.hashCode();
      Rebuilt rebuilt = last;
      if (rebuilt == null || !rebuilt.location().equals(stamp)) {
        IOUtils.closeQuietly(rebuilt == null ? null : rebuilt.rows());
        last = null;
        RebuiltTable rows = new RebuiltTable(export, export.current(), schema.key(), layout);
        rebuilt = new Rebuilt(stamp, rows, isText());
        last = rebuilt;
      }
      return List.of(rebuilt);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private Export latest() throws IOException {
    return exports.of(table.id(), schema.shard().map(Shard::value).orElse(StreamPartition.SOLE));
  }

  private boolean isText() {
    return layout.format() != FileFormat.PARQUET;
  }

  private record Rebuilt(String location, RebuiltTable rows, boolean isText) implements RowFile {
    @Override
    public boolean isDeleted(int position) {
      return false;
    }

    @Override
    public void read(Schema projection, Expression filter, Visitor visitor) {
      List<String> names = projection.columns().stream().map(Types.NestedField::name).toList();
      int[] position = {0};
      try {
        rows.forEach(
            row -> {
              LakeRow values = new LakeRow(names.size());
              for (int at = 0; at < names.size(); at++) {
                String name = names.get(at);
                Object value = isText ? row.text(name) : row.get(name);
                values.set(at, name.equals(MetadataColumns.SEQ) ? (Object) row.seq() : value);
              }
              return visitor.visit(position[0]++, values);
            });
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }
}
