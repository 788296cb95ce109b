package io.rowtide.lake.iceberg.file;

import io.rowtide.lake.index.RowFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.expressions.StrictMetricsEvaluator;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** A data file, with the rows that have been deleted from it, and those that are about to be. */
public final class LiveFile implements RowFile {
  private static final Types.NestedField POSITION = org.apache.iceberg.MetadataColumns.ROW_POSITION;

  private final Table table;
  private final DataFile data;
  private final List<DeleteFile> deletes;
  private final Supplier<RoaringBitmap> storedPositions;
  private @Nullable RoaringBitmap positions;
  private boolean changed;
  private boolean emptied;

  LiveFile(
      Table table,
      DataFile data,
      List<DeleteFile> deletes,
      Supplier<RoaringBitmap> storedPositions) {
    this.table = table;
    this.data = data;
    this.deletes = deletes;
    this.storedPositions = storedPositions;
  }

  /** One that has no deletes. */
  public static LiveFile of(Table table, DataFile data) {
    return new LiveFile(table, data, List.of(), RoaringBitmap::new);
  }

  public DataFile data() {
    return data;
  }

  @Override
  public String location() {
    return data.location();
  }

  @Override
  public boolean isDeleted(int position) {
    return emptied || positions().contains(position);
  }

  public void delete(int position) {
    if (!changed) {
      positions = positions().clone();
      changed = true;
    }
    positions().add(position);
  }

  public void deleteAll() {
    changed = true;
    emptied = true;
  }

  /** It reads no delete file, unless one of them is about other data files too. */
  public long liveRows() {
    if (emptied) {
      return 0;
    }
    boolean counted = positions == null && deletes.size() == 1 && ownDeletes().size() == 1;
    return data.recordCount()
        - (counted ? deletes.get(0).recordCount() : positions().getLongCardinality());
  }

  @Override
  public boolean mayMatch(Expression filter) {
    return !emptied && new InclusiveMetricsEvaluator(table.schema(), filter).eval(data);
  }

  /** True only if every row passes. */
  public boolean allMatch(Expression filter) {
    return new StrictMetricsEvaluator(table.schema(), filter).eval(data);
  }

  @Override
  public void read(Schema projection, Expression filter, Visitor visitor) {
    int position = projection.columns().size();
    try (CloseableIterable<StructLike> rows = rows(projection, filter)) {
      for (StructLike row : rows) {
        if (!visitor.visit(row.get(position, Long.class).intValue(), row)) {
          break;
        }
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** The rows that have not been deleted. */
  public CloseableIterable<StructLike> liveRows(Schema projection) {
    int position = projection.columns().size();
    return CloseableIterable.filter(
        rows(projection, Expressions.alwaysTrue()),
        row -> !isDeleted(row.get(position, Long.class).intValue()));
  }

  boolean isChanged() {
    return changed;
  }

  RoaringBitmap positions() {
    if (positions == null) {
      positions = storedPositions.get();
    }
    return positions;
  }

  /** The delete files that are about this data file alone, and so go when it gets another. */
  List<DeleteFile> ownDeletes() {
    return deletes.stream().filter(ContentFileUtil::isFileScoped).toList();
  }

  /** Equal for two files exactly when they have the same stored rows. */
  public String version() {
    return versionOf(location(), deletes);
  }

  static String versionOf(String location, List<DeleteFile> deletes) {
    return location + deletes.stream().map(DeleteFile::location).sorted().toList();
  }

  /** Each has its position after the projection's values. */
  private CloseableIterable<StructLike> rows(Schema projection, Expression filter) {
    Schema schema =
        new Schema(Stream.concat(projection.columns().stream(), Stream.of(POSITION)).toList());
    Parquet.ReadBuilder reader =
        Parquet.read(table.io().newInputFile(location(), data.fileSizeInBytes()))
            .project(schema)
            .filter(filter)
            .createReaderFunc(type -> InternalReader.create(schema, type));
    // Files that were imported into the table have no field ids.
    String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    return (mapping == null ? reader : reader.withNameMapping(NameMappingParser.fromJson(mapping)))
        .build();
  }
}
