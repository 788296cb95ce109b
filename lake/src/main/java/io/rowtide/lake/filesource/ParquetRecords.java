package io.rowtide.lake.filesource;

import io.rowtide.source.method.extract.spool.ExtractException;
import io.rowtide.source.method.extract.spool.RecordCollector;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Gives a collector the rows of one Parquet file. */
final class ParquetRecords {
  private static final Set<CompressionCodecName> MISSING_CODECS =
      Set.of(CompressionCodecName.LZO, CompressionCodecName.BROTLI, CompressionCodecName.LZ4);

  /** The library keeps a whole row group in the heap, so all readers share a third of that. */
  private static final int MOST_KILOBYTES =
      (int) Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / 3 / 1024);

  private static final Semaphore FREE_KILOBYTES = new Semaphore(MOST_KILOBYTES, true);

  private ParquetRecords() {}

  static void read(SourceFile file, RecordCollector collector) throws ExtractException {
    try (ParquetFileReader parquet =
        ParquetFileReader.open(
            new StoredInput(file),
            HadoopReadOptions.builder(new Configuration(false))
                .usePageChecksumVerification()
                .build())) {
      MessageType schema = parquet.getFileMetaData().getSchema();
      int[] columns = new int[schema.getFieldCount()];
      List<ParquetText> texts = new ArrayList<>();
      for (Type field : schema.getFields()) {
        ParquetText text = ParquetText.of(field, collector);
        columns[texts.size()] = collector.headerColumn(field.getName(), text.type());
        texts.add(text);
      }
      collector.endHeader();
      checkRowGroups(parquet.getRowGroups(), collector);
      MessageColumnIO io = new ColumnIOFactory().getColumnIO(schema);
      long number = 0;
      for (BlockMetaData group : parquet.getRowGroups()) {
        if (collector.isFull() || group.getRowCount() == 0) {
          continue;
        }
        int kilobytes = (int) (group.getCompressedSize() / 1024);
        FREE_KILOBYTES.acquireUninterruptibly(kilobytes);
        try {
          PageReadStore pages = parquet.readNextRowGroup();
          RecordReader<Group> rows = io.getRecordReader(pages, new GroupRecordConverter(schema));
          for (long left = pages.getRowCount(); left > 0 && !collector.isFull(); left--) {
            collector.beginRecord(++number);
            Group row = rows.read();
            for (int field = 0; field < columns.length; field++) {
              texts.get(field).collect(row, field, collector, columns[field]);
            }
            collector.endRecord();
          }
        } finally {
          FREE_KILOBYTES.release(kilobytes);
        }
      }
    } catch (IOException | RuntimeException | StackOverflowError damaged) {
      // The library's message may quote a value.
      SourceFile.throwIfOfStore(damaged);
      throw collector.refusal(
          "the file is cut short, encrypted, or not Parquet (%s)."
              .formatted(damaged.getClass().getSimpleName()),
          collector.correct());
    }
  }

  private static void checkRowGroups(List<BlockMetaData> groups, RecordCollector collector)
      throws ExtractException {

    for (BlockMetaData group : groups) {
      if (group.getCompressedSize() / 1024 > MOST_KILOBYTES) {
        throw collector.refusal(
            "a row group has %,d bytes, which is over a third of the worker's heap."
                .formatted(group.getCompressedSize()),
            ExtractException.manual(
                "write the file with smaller row groups, or give the worker a larger heap"));
      }
      for (ColumnChunkMetaData chunk : group.getColumns()) {
        if (MISSING_CODECS.contains(chunk.getCodec())) {
          throw collector.refusal(
              "the pages are compressed by %s.".formatted(chunk.getCodec()),
              ExtractException.manual("write the file with snappy, gzip, zstd or lz4_raw"));
        }
      }
    }
  }

  /** A seek opens the file anew, which on S3 asks for a range. */
  private record StoredInput(SourceFile file) implements InputFile {
    @Override
    public long getLength() {
      return file.object().size();
    }

    @Override
    public SeekableInputStream newStream() {
      Positioned bytes = new Positioned(file);
      return new DelegatingSeekableInputStream(bytes) {
        @Override
        public long getPos() {
          return bytes.position;
        }

        @Override
        public void seek(long position) throws IOException {
          if (position != bytes.position) {
            bytes.close();
            bytes.position = position;
          }
        }
      };
    }
  }

  private static final class Positioned extends InputStream {
    private final SourceFile file;
    private @Nullable InputStream open;
    private long position;

    Positioned(SourceFile file) {
      this.file = file;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int from, int most) throws IOException {
      open = open == null ? new BufferedInputStream(file.open(position)) : open;
      int count = open.read(into, from, most);
      position += Math.max(0, count);
      return count;
    }

    @Override
    public void close() throws IOException {
      IOUtils.close(open);
      open = null;
    }
  }
}
