package io.rowtide.lake.export;

import io.rowtide.lake.export.Manifest.Published;
import io.rowtide.lake.format.FileCodec;
import io.rowtide.lake.format.FileFormat;
import io.rowtide.lake.format.FileLayout;
import io.rowtide.lake.index.RowFile;
import io.rowtide.lake.type.LakeRow;
import io.rowtide.lake.type.LakeTypeRules;
import io.rowtide.lake.verify.ScannedRows;
import io.rowtide.sink.ledger.StreamPartition;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.ColumnMappings;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorRows;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.Shard;
import io.rowtide.sink.store.TargetTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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

  /**
   * A copy of the export's rows.
   *
   * @param basis changes unless files are only added
   * @param keys those of the files that it has
   */
  private record Rebuilt(List<?> basis, RebuiltTable rows, Set<String> keys, List<RowFile> parts) {}

  /** How many files the export had when it was last read. */
  private long filesSeen;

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
            ColumnMappings.of(asMirror(schema), exports.settings()),
            this::files,
            calls.failures());
  }

  MirrorRows compared() {
    return compared;
  }

  @Override
  public void close() {
    compared.close();
    forget();
  }

  /** Its rebuilt rows have no versions and no deletes. */
  private static MirrorSchema asMirror(MirrorSchema it) {
    return new MirrorSchema(
        it.shape(),
        WriteMode.MIRROR,
        it.cells(),
        it.rescued(),
        it.key(),
        it.version(),
        it.kept(),
        it.shard());
  }

  /** A file can go, or be written again, between its listing and its reading. */
  private List<RowFile> files() {
    try {
      while (true) {
        Export export = latest();
        try {
          return catchUp(export);
        } catch (IOException | RuntimeException failure) {
          forget();
          if (basisOf(latest().manifest()).equals(basisOf(export.manifest()))) {
            throw failure;
          }
        }
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Reads only the new files if it can, or a large table that is in use would never be done. */
  private List<RowFile> catchUp(Export export) throws IOException {
    Manifest manifest = export.manifest();
    List<?> basis = basisOf(manifest);
    Rebuilt rebuilt = last;
    if (rebuilt == null || !rebuilt.basis().equals(basis)) {
      forget();
      RebuiltTable rows = new RebuiltTable(schema.key(), layout.names());
      rebuilt = new Rebuilt(basis, rows, new HashSet<>(), new ArrayList<>());
      last = rebuilt;
    }
    if (rebuilt.parts().isEmpty() || filesSeen != manifest.currentFiles) {
      Set<String> known = rebuilt.keys();
      List<Published> added =
          export.current().stream().filter(it -> !known.contains(it.key())).toList();
      rebuilt.parts().add(new LiveRowsOf(rebuilt.rows().add(export, added), layout));
      added.forEach(file -> known.add(file.key()));
      filesSeen = manifest.currentFiles;
    }
    return List.copyOf(rebuilt.parts());
  }

  private static List<?> basisOf(Manifest manifest) {
    return List.of(manifest.firstVersion, manifest.rewrittenAt, manifest.columns);
  }

  private void forget() {
    if (last != null) {
      last.rows().close();
      last = null;
    }
  }

  private Export latest() throws IOException {
    return exports.of(table.id(), schema.shard().map(Shard::value).orElse(StreamPartition.SOLE));
  }

  private boolean isText() {
    return layout.format() != FileFormat.PARQUET;
  }

  private record LiveRowsOf(RebuiltTable.Part part, FileLayout layout) implements RowFile {
    @Override
    public String location() {
      return part.location();
    }

    @Override
    public boolean isDeleted(int position) {
      return !part.isLive(position);
    }

    @Override
    public void read(Schema projection, Expression filter, Visitor visitor) {
      List<String> names = projection.columns().stream().map(Types.NestedField::name).toList();
      boolean hasTextLists = layout.format() == FileFormat.JSONLINES;
      FileCodec codec = layout.codec();
      try {
        part.read(
            names,
            (position, cells) -> {
              for (int at = 0; hasTextLists && at < cells.length; at++) {
                if (cells[at] instanceof List<?> list) {
                  cells[at] = codec.text(list, "string");
                }
              }
              return visitor.visit(position, new LakeRow(cells));
            });
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }
}
