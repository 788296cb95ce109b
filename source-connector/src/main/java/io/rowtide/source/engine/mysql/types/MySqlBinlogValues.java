package io.rowtide.source.engine.mysql.types;

import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.source.engine.mysql.binlog.BinlogBuffer;
import io.rowtide.source.engine.mysql.binlog.BinlogColumn;
import io.rowtide.source.engine.mysql.binlog.BinlogColumnType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongFunction;

/** Decides how a logged column's bytes become cells. */
public record MySqlBinlogValues(String engine, MySqlCharsets charsets) {
  /** Reads one value that is not NULL. */
  public interface Decoder {
    Object read(BinlogBuffer in) throws SQLException;
  }

  /** A column's type in events, and its decoder. */
  public record Codec(ColumnType type, Decoder decoder) {}

  private static final List<String> BLOB_SIZES = List.of("tiny", "", "medium", "long");

  /**
   * {@code catalogType} tells MariaDB's uuid and inet types from the binary that they are logged
   * as.
   */
  public Codec of(BinlogColumn column, String catalogType) throws SQLException {
    int size = column.size();
    return switch (column.type()) {
      case TINY -> integer("tinyint", 1, column);
      case SHORT -> integer("smallint", 2, column);
      case INT24 -> integer("mediumint", 3, column);
      case LONG -> integer("int", 4, column);
      case LONGLONG -> integer("bigint", 8, column);
      case YEAR -> codec("year", 0, in -> year(in.u8()));
      case BIT -> bits(size);
      case FLOAT ->
          codec(
              "float",
              0,
              in -> MySqlCells.floating(Kind.FLOAT32, Float.intBitsToFloat((int) in.little(4))));
      case DOUBLE ->
          codec(
              "double",
              0,
              in -> MySqlCells.floating(Kind.FLOAT64, Double.longBitsToDouble(in.little(8))));
      case DECIMAL ->
          codec(
              new MySqlDeclaredType("decimal", size, column.scale(), false),
              in -> MySqlPackedValues.decimal(in, size, column.scale()));
      case DATE -> codec("date", 0, MySqlPackedValues::date);
      case TIME -> codec("time", size, in -> MySqlPackedValues.time(in, size));
      case DATETIME -> codec("datetime", size, in -> MySqlPackedValues.dateTime(in, size));
      case TIMESTAMP -> codec("timestamp", size, in -> MySqlPackedValues.timestamp(in, size));
      case JSON -> codec("json", 0, in -> MySqlBinaryJson.of(in.slice((int) in.little(size))));
      case GEOMETRY -> codec("geometry", 0, bytes(size));
      case VECTOR -> codec("vector", column.scale(), bytes(size));
      case ENUM, SET -> labelled(column);
      case BLOB, VARCHAR, STRING -> string(column, catalogType);
    };
  }

  private Codec codec(String name, int size, Decoder decoder) {
    return codec(MySqlDeclaredType.of(name, size), decoder);
  }

  private Codec codec(MySqlDeclaredType type, Decoder decoder) {
    return new Codec(type.eventType(engine).orElseThrow(), decoder);
  }

  private LongFunction<Object> boxing(MySqlDeclaredType type) {
    return MySqlCells.integer(type.eventType(engine).orElseThrow().kind());
  }

  private Codec integer(String name, int bytes, BinlogColumn column) {
    MySqlDeclaredType type = new MySqlDeclaredType(name, 0, 0, column.unsigned());
    LongFunction<Object> box = boxing(type);
    int unused = column.unsigned() ? 0 : Long.SIZE - 8 * bytes;
    return codec(type, in -> box.apply(in.little(bytes) << unused >> unused));
  }

  private Codec bits(int count) {
    MySqlDeclaredType type = MySqlDeclaredType.of("bit", count);
    LongFunction<Object> box = boxing(type);
    return codec(type, in -> box.apply(in.big((count + 7) / 8)));
  }

  private static int year(int stored) {
    return stored == 0 ? 0 : 1900 + stored;
  }

  private static Decoder bytes(int lengthBytes) {
    return in -> in.take((int) in.little(lengthBytes));
  }

  private Codec string(BinlogColumn column, String catalogType) throws SQLException {
    MySqlCharsets.Encoding encoding = charsets.of(column.collation());
    int size = column.size();
    boolean blob = column.type() == BinlogColumnType.BLOB;
    int lengthBytes = blob ? size : size < 256 ? 1 : 2;
    if (!encoding.isBinary()) {
      String name =
          blob
              ? BLOB_SIZES.get(size - 1) + "text"
              : column.type() == BinlogColumnType.VARCHAR ? "varchar" : "char";
      MySqlDeclaredType type = MySqlDeclaredType.of(name, size / encoding.width());
      return new Codec(
          type.eventType(engine, encoding.name()).orElseThrow(),
          in -> {
            int length = (int) in.little(lengthBytes);
            return encoding.decoder().decode(in.array(), in.skip(length), length);
          });
    } else if (blob) {
      return codec(BLOB_SIZES.get(size - 1) + "blob", 0, bytes(lengthBytes));
    } else if (column.type() == BinlogColumnType.VARCHAR) {
      boolean vector = catalogType.equals("vector");
      return codec(
          vector
              ? MySqlDeclaredType.of("vector", size / Float.BYTES)
              : MySqlDeclaredType.of("varbinary", size),
          bytes(lengthBytes));
    }
    // The log leaves out the zero bytes that end a fixed-length value.
    Function<BinlogBuffer, byte[]> padded =
        in ->
            Arrays.copyOf(
                in.take(Objects.checkIndex((int) in.little(lengthBytes), size + 1)), size);
    return MariaDbAddresses.printer(catalogType, size)
        .map(printer -> codec(catalogType, 0, in -> printer.apply(padded.apply(in))))
        .orElseGet(() -> codec("binary", size, padded::apply));
  }

  private Codec labelled(BinlogColumn column) throws SQLException {
    MySqlCharsets.Decoder decoder = charsets.of(column.collation()).decoder();
    List<String> labels = new ArrayList<>();
    for (byte[] label : column.labels()) {
      labels.add(decoder.decode(label, 0, label.length));
    }
    if (column.type() == BinlogColumnType.ENUM) {
      // Number zero is what a lax session stores for a value that is not a label.
      labels.add(0, "");
      return codec("enum", 0, in -> labels.get((int) in.little(column.size())));
    }
    return codec(
        "set",
        0,
        in -> {
          StringBuilder text = new StringBuilder();
          for (long members = in.little(column.size()); members != 0; members &= members - 1) {
            text.append(text.isEmpty() ? "" : ",")
                .append(labels.get(Long.numberOfTrailingZeros(members)));
          }
          return text.toString();
        });
  }
}
