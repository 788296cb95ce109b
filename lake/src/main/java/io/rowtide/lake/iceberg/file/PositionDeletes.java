package io.rowtide.lake.iceberg.file;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.roaringbitmap.IntIterator;

/**
 * Writes all the deleted positions of some data files, to take the place of their earlier ones. So
 * a reader opens one delete file for a data file, however often that has been changed.
 */
final class PositionDeletes {
  private PositionDeletes() {}

  /** Returns the delete files by their data files' locations. */
  static Map<String, DeleteFile> write(
      Table table, List<LiveFile> files, Function<FileFormat, OutputFile> newFile)
      throws IOException {
    Map<String, DeleteFile> written = new HashMap<>();
    for (LiveFile file : files) {
      written.put(
          file.location(),
          TableUtil.formatVersion(table) < 3
              ? asParquet(table, file, newFile.apply(FileFormat.PARQUET))
              : asVector(table, file, newFile.apply(FileFormat.PUFFIN)));
    }
    return written;
  }

  /** Vectors could share a file, but Iceberg's usual expiry deletes that with the first of them. */
  private static DeleteFile asVector(Table table, LiveFile file, OutputFile out)
      throws IOException {
    PartitionSpec spec = table.specs().get(file.data().specId());
    BaseDVFileWriter writer = new BaseDVFileWriter(() -> out, location -> null);
    try (writer) {
      for (IntIterator at = file.positions().getIntIterator(); at.hasNext(); ) {
        writer.delete(file.location(), at.next(), spec, file.data().partition());
      }
    }
    return writer.result().deleteFiles().get(0);
  }

  private static DeleteFile asParquet(Table table, LiveFile file, OutputFile out)
      throws IOException {
    PositionDeleteWriter<Void> writer =
        Parquet.writeDeletes(out)
            .setAll(table.properties())
            .metricsConfig(MetricsConfig.forPositionDelete())
            .withSpec(table.specs().get(file.data().specId()))
            .withPartition(file.data().partition())
            .buildPositionWriter();
    try (writer) {
      PositionDelete<Void> delete = PositionDelete.create();
      for (IntIterator at = file.positions().getIntIterator(); at.hasNext(); ) {
        writer.write(delete.set(file.location(), at.next()));
      }
    }
    return writer.toDeleteFile();
  }
}
