package io.rowtide.lake.format;

import io.rowtide.lake.type.LakeTypeRules;
import java.util.List;

/**
 * All that it takes to write a file, or to read it back. Ledgers store it.
 *
 * @param header whether a CSV file's first line names its columns
 */
public record FileLayout(
    FileFormat format,
    FileCompression compression,
    boolean header,
    char delimiter,
    List<Field> fields) {

  /** A column, with a type of {@link LakeTypeRules}. */
  public record Field(String name, String type) {}

  public FileLayout with(List<Field> others) {
    return new FileLayout(format, compression, header, delimiter, others);
  }

  public List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  /** Whether a reader that is set up for files of another layout can also read this one's. */
  public boolean readsLike(FileLayout other) {
    return format == other.format
        && switch (format) {
          case PARQUET -> true;
          case JSONLINES -> compression == other.compression;
          case CSV ->
              with(List.of()).equals(other.with(List.of()))
                  && (header || names().equals(other.names()));
        };
  }

  public FileCodec codec() {
    return switch (format) {
      case PARQUET -> new ParquetCodec(this);
      case CSV -> new CsvCodec(this);
      case JSONLINES -> new JsonLinesCodec(this);
    };
  }
}
