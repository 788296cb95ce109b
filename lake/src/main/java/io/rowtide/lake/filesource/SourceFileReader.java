package io.rowtide.lake.filesource;

import com.github.luben.zstd.ZstdInputStream;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.filesource.FileSourceSettings.Compression;
import io.rowtide.lake.filesource.FileSourceSettings.Format;
import io.rowtide.source.method.extract.ExtractSettings;
import io.rowtide.source.method.extract.spool.ExtractException;
import io.rowtide.source.method.extract.spool.JsonRecords;
import io.rowtide.source.method.extract.spool.RecordCollector;
import io.rowtide.source.method.extract.spool.RecordSettings;
import io.rowtide.source.method.extract.spool.TextDecoding;
import io.rowtide.source.method.query.QuerySettings;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Map;
import java.util.zip.ZipEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.SnappyFramedInputStream;

/** Unpacks and decodes each file of one extraction, and hands it to the reader of its format. */
final class SourceFileReader {
  private static final int BUFFER_BYTES = 64 << 10;
  private static final Map<String, Compression> COMPRESSIONS =
      Map.of(
          "gz",
          Compression.GZIP,
          "gzip",
          Compression.GZIP,
          "zst",
          Compression.ZSTD,
          "zstd",
          Compression.ZSTD,
          "snappy",
          Compression.SNAPPY,
          "zip",
          Compression.ZIP);
  private static final Map<String, Format> FORMATS =
      Map.of(
          "csv",
          Format.CSV,
          "tsv",
          Format.CSV,
          "psv",
          Format.CSV,
          "txt",
          Format.CSV,
          "json",
          Format.JSON,
          "jsonl",
          Format.JSONLINES,
          "ndjson",
          Format.JSONLINES,
          "parquet",
          Format.PARQUET);

  private final Settings settings;
  private final TableId table;
  private final RecordCollector collector;

  /** A file that has nothing, though its format has something even for a table with no rows. */
  private @Nullable String hollow;

  SourceFileReader(Settings settings, TableId table, RecordCollector collector) {
    this.settings = settings;
    this.table = table;
    this.collector = collector;
  }

  void read(SourceFile file) throws ExtractException {
    String key = file.object().key();
    Compression packed = COMPRESSIONS.getOrDefault(extension(key), Compression.NONE);
    String name = packed == Compression.NONE ? key : FilenameUtils.removeExtension(key);
    Compression chosen = settings.get(FileSourceSettings.COMPRESSION, table);
    Compression compression = chosen == Compression.AUTO ? packed : chosen;
    collector.beginPart(key);
    if (compression != Compression.ZIP && format(name) == Format.PARQUET) {
      ParquetRecords.read(file, collector);
      return;
    }
    try (InputStream bytes = new BufferedInputStream(file.open(0), BUFFER_BYTES)) {
      switch (compression) {
        case AUTO, NONE -> readText(name, bytes);
        // Java's own would stop, on a slow stream, at the end of the first of several members.
        case GZIP ->
            readText(
                name,
                GzipCompressorInputStream.builder()
                    .setInputStream(bytes)
                    .setDecompressConcatenated(true)
                    .get());
        case ZSTD -> readText(name, new ZstdInputStream(bytes));
        case SNAPPY -> readText(name, new SnappyFramedInputStream(bytes));
        case ZIP -> readZip(key, bytes);
      }
    } catch (IOException | UncheckedIOException damaged) {
      SourceFile.throwIfOfStore(damaged);
      throw collector.refusal(
          "the file is cut short, or is not compressed by %s."
              .formatted(compression.name().toLowerCase(Locale.ROOT)),
          collector.correct(),
          ExtractException.set(FileSourceSettings.COMPRESSION, "<how it is compressed>"));
    }
  }

  /** An export that has failed often leaves an empty file, which must not empty the mirror. */
  void finish() throws ExtractException {
    if (hollow != null && ExtractSettings.mode(settings, table) != QuerySettings.Mode.INCREMENTAL) {
      throw ExtractException.refused(
          "%s is empty, and has not even a header or brackets.".formatted(hollow),
          ExtractException.manual("write the file again, or remove it"));
    }
  }

  private void readZip(String key, InputStream bytes) throws IOException, ExtractException {
    // Unlike Java's own, it fails on an archive that ends between two entries.
    try (ZipArchiveInputStream zip = new ZipArchiveInputStream(bytes)) {
      boolean any = false;
      for (ZipEntry entry; !collector.isFull() && (entry = zip.getNextEntry()) != null; ) {
        if (FilePattern.isDataEntry(entry.getName())) {
          any = true;
          collector.beginPart(key + "/" + entry.getName());
          readText(entry.getName(), CloseShieldInputStream.wrap(zip));
        }
      }
      hollow = any ? hollow : key;
    }
  }

  private void readText(String name, InputStream bytes) throws IOException, ExtractException {
    Format format = format(name);
    try (Reader text = decode(bytes)) {
      boolean any =
          switch (format) {
            case CSV -> new CsvRecords(settings, table, collector).read(text);
            case JSON, JSONLINES ->
                new JsonRecords(collector, settings.get(RecordSettings.RECORDS, table)).read(text)
                    || format == Format.JSONLINES;
            case AUTO, PARQUET ->
                throw collector.refusal(
                    "a Parquet file cannot be read inside a zip file.",
                    ExtractException.manual("unpack it"));
          };
      hollow = any ? hollow : name;
    }
  }

  private Reader decode(InputStream bytes) throws IOException {
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(
                ByteOrderMark.UTF_8,
                ByteOrderMark.UTF_16LE,
                ByteOrderMark.UTF_16BE,
                ByteOrderMark.UTF_32LE,
                ByteOrderMark.UTF_32BE)
            .get();
    return TextDecoding.reader(
        marked,
        marked.hasBOM()
            ? Charset.forName(marked.getBOMCharsetName())
            : settings.get(RecordSettings.ENCODING, table));
  }

  private Format format(String name) throws ExtractException {
    Format chosen = settings.get(FileSourceSettings.FORMAT, table);
    Format format = chosen == Format.AUTO ? FORMATS.get(extension(name)) : chosen;
    if (format == null) {
      throw collector.refusal(
          "the name does not say whether the file is CSV, JSON or Parquet.",
          ExtractException.set(FileSourceSettings.FORMAT, "<csv, json, jsonlines or parquet>"),
          Remedy.when(
              "If it is not one of the table's files",
              RemedyStep.sourceSetting(FileSourceSettings.PATH, "<a pattern that leaves it out>")));
    }
    return format;
  }

  private static String extension(String name) {
    return name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
  }
}
