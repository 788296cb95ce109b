package io.rowtide.lake.format;

import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.xerial.snappy.SnappyFramedInputStream;
import org.xerial.snappy.SnappyFramedOutputStream;

/** How the pages of a Parquet file, or the whole of a text file, are compressed. */
public enum FileCompression {
  /** Only a setting has it, and no file. */
  AUTO(""),
  NONE(""),
  GZIP(".gz"),
  SNAPPY(".snappy"),
  ZSTD(".zst");

  private static final int BUFFER_BYTES = 64 << 10;

  private final String suffix;

  FileCompression(String suffix) {
    this.suffix = suffix;
  }

  /** What a text file's name ends with, after its format's extension. */
  public String suffix() {
    return suffix;
  }

  OutputStream write(Path file) throws IOException {
    OutputStream out = Files.newOutputStream(file);
    return new BufferedOutputStream(
        switch (this) {
          case AUTO, NONE -> out;
          case GZIP -> new GZIPOutputStream(out, BUFFER_BYTES);
          case SNAPPY -> new SnappyFramedOutputStream(out);
          case ZSTD -> new ZstdOutputStream(out);
        },
        BUFFER_BYTES);
  }

  InputStream read(Path file) throws IOException {
    InputStream in = new BufferedInputStream(Files.newInputStream(file), BUFFER_BYTES);
    try {
      return switch (this) {
        case AUTO, NONE -> in;
        case GZIP -> new GZIPInputStream(in, BUFFER_BYTES);
        case SNAPPY -> new SnappyFramedInputStream(in);
        case ZSTD -> new ZstdInputStream(in);
      };
    } catch (IOException malformed) {
      in.close();
      throw malformed;
    }
  }
}
