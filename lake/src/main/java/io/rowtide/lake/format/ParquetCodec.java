package io.rowtide.lake.format;

import io.rowtide.core.type.ColumnType;
import io.rowtide.lake.type.LakeTypeRules;
import io.rowtide.lake.type.LakeValues;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Parquet, whose values are those of {@link LakeValues}. Every column is optional. */
final class ParquetCodec implements FileCodec {
  /** A writer and a reader each keep one row group in the heap. */
  private static final long ROW_GROUP_BYTES = 32 << 20;

  private final FileCompression compression;
  private final ParquetColumn[] columns;
  private final MessageType schema;

  ParquetCodec(FileLayout layout) {
    compression = layout.compression();
    columns =
        layout.fields().stream()
            .map(field -> ParquetColumn.of(field.name(), LakeTypeRules.parse(field.type(), 0)))
            .toArray(ParquetColumn[]::new);
    schema = new MessageType("table", Arrays.stream(columns).map(ParquetColumn::type).toList());
  }

  @Override
  public UnaryOperator<Object> encoder(ColumnType from, String type) {
    return LakeValues.encoder(from, LakeTypeRules.parse(type, 0));
  }

  @Override
  public UnaryOperator<Object> widener(String type) {
    return LakeValues.widener(LakeTypeRules.parse(type, 0));
  }

  @Override
  public String text(Object value, String type) {
    return value instanceof String || type.equals("long") || type.equals("int")
        ? value.toString()
        : LakeValues.text(value, LakeTypeRules.parse(type, 0));
  }

  @Override
  public Writer write(Path file) throws IOException {
    ParquetWriter<@Nullable Object[]> parquet =
        new RowsBuilder(file)
            .withConf(new Configuration(false))
            .withWriteMode(ParquetFileWriter.Mode.OVERWRITE)
            .withRowGroupSize(ROW_GROUP_BYTES)
            .withMinRowCountForPageSizeCheck(1)
            .withCompressionCodec(
                switch (compression) {
                  case AUTO, SNAPPY -> CompressionCodecName.SNAPPY;
                  case NONE -> CompressionCodecName.UNCOMPRESSED;
                  case GZIP -> CompressionCodecName.GZIP;
                  case ZSTD -> CompressionCodecName.ZSTD;
                })
            .build();
    return new Writer() {
      @Override
      public void write(@Nullable Object[] row) throws IOException {
        parquet.write(row);
      }

      @Override
      public long bytes() {
        return parquet.getDataSize();
      }

      @Override
      public void close() throws IOException {
        parquet.close();
      }
    };
  }

  @Override
  public Reader read(Path file) throws IOException {
    MessageColumnIO io = new ColumnIOFactory().getColumnIO(schema);
    ParquetFileReader parquet = open(file);
    return new Reader() {
      private @Nullable RecordReader<Group> rowGroup;
      private long left;

      @Override
      public @Nullable Object @Nullable [] next() throws IOException {
        if (left == 0) {
          PageReadStore pages = parquet.readNextRowGroup();
          if (pages == null) {
            return null;
          }
          left = pages.getRowCount();
          rowGroup = io.getRecordReader(pages, new GroupRecordConverter(schema));
        }
        left--;
        Group stored = Objects.requireNonNull(rowGroup).read();
        @Nullable Object[] row = new Object[columns.length];
        for (int at = 0; at < row.length; at++) {
          row[at] = columns[at].read(stored, at);
        }
        return row;
      }

      @Override
      public void close() throws IOException {
        parquet.close();
      }
    };
  }

  /** Row groups are copied as they are. */
  @Override
  public Joiner join(Path file) throws IOException {
    ParquetFileWriter whole =
        new ParquetFileWriter(
            new LocalOutputFile(file),
            schema,
            ParquetFileWriter.Mode.OVERWRITE,
            ROW_GROUP_BYTES,
            0,
            null,
            ParquetProperties.builder().build());
    whole.start();
    return new Joiner() {
      @Override
      public void append(Path part) throws IOException {
        try (ParquetFileReader reader = open(part)) {
          reader.appendTo(whole);
        }
      }

      @Override
      public void close() throws IOException {
        whole.end(Map.of());
      }
    };
  }

  private static ParquetFileReader open(Path file) throws IOException {
    return ParquetFileReader.open(
        new ChannelInput(file), HadoopReadOptions.builder(new Configuration(false)).build());
  }

  /** The library's own LocalInputFile asks the system for one byte at a time. */
  private record ChannelInput(Path file) implements InputFile {
    @Override
    public long getLength() throws IOException {
      return Files.size(file);
    }

    @Override
    public SeekableInputStream newStream() throws IOException {
      FileChannel channel = FileChannel.open(file);
      return new DelegatingSeekableInputStream(Channels.newInputStream(channel)) {
        @Override
        public long getPos() throws IOException {
          return channel.position();
        }

        @Override
        public void seek(long position) throws IOException {
          channel.position(position);
        }
      };
    }
  }

  private final class RowsBuilder extends ParquetWriter.Builder<@Nullable Object[], RowsBuilder> {
    RowsBuilder(Path file) {
      super(new LocalOutputFile(file));
    }

    @Override
    protected RowsBuilder self() {
      return this;
    }

    @Override
    @SuppressWarnings("deprecation") // The library has deprecated it, and still demands it.
    protected WriteSupport<@Nullable Object[]> getWriteSupport(Configuration unused) {
      return new WriteSupport<>() {
        private @Nullable RecordConsumer consumer;

        @Override
        public WriteContext init(Configuration unused) {
          return new WriteContext(schema, Map.of());
        }

        @Override
        public void prepareForWrite(RecordConsumer next) {
          consumer = next;
        }

        @Override
        public void write(@Nullable Object[] row) {
          RecordConsumer out = Objects.requireNonNull(consumer);
          out.startMessage();
          for (int at = 0; at < columns.length; at++) {
            columns[at].write(out, at, row[at]);
          }
          out.endMessage();
        }
      };
    }
  }
}
