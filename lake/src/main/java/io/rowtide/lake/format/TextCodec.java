package io.rowtide.lake.format;

import io.rowtide.core.type.ColumnType;
import io.rowtide.core.type.Kind;
import io.rowtide.lake.type.LakeTypeRules;
import io.rowtide.sink.type.MirrorCellText;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * A format whose values are the {@link MirrorCellText} of their cells, so that it holds every
 * value, such as an infinite date. Where it has arrays, such a value is a list of texts.
 */
abstract class TextCodec implements FileCodec {
  private static final ColumnType TEXTS = ColumnType.arrayOf(ColumnType.of(Kind.STRING));

  /** What stands for a decimal whose values each have their own scale. */
  private static final Type UNLIMITED =
      LakeTypeRules.parse(new LakeTypeRules().declare(ColumnType.of(Kind.VARIABLE_DECIMAL)), 0);

  final FileLayout layout;

  TextCodec(FileLayout layout) {
    this.layout = layout;
  }

  /** How many bytes come before the first row, once the file is decompressed. */
  abstract int headerBytes() throws IOException;

  @Override
  public UnaryOperator<Object> encoder(ColumnType from, String type) {
    return cell -> MirrorCellText.unicode(cell, from);
  }

  @Override
  public UnaryOperator<Object> widener(String type) {
    Type wide = LakeTypeRules.parse(type, 0);
    return value -> value instanceof String text && isNumber(text) ? widen(text, wide) : value;
  }

  private static String widen(String number, Type wide) {
    if (wide instanceof Types.DecimalType decimal && !decimal.equals(UNLIMITED)) {
      BigDecimal exact = new BigDecimal(number);
      return exact.setScale(Math.max(exact.scale(), decimal.scale())).toPlainString();
    }
    return wide instanceof Types.DoubleType ? Double.toString(Float.parseFloat(number)) : number;
  }

  /** Takes the text of a numeric column, which may be that of NaN or an infinity. */
  static boolean isNumber(String text) {
    return !text.isEmpty() && Character.isDigit(text.charAt(text.length() - 1));
  }

  @Override
  public String text(Object value, String type) {
    return value instanceof String text ? text : MirrorCellText.of(value, TEXTS);
  }

  /** The parts are compressed anew, since some readers stop at the end of a first gzip member. */
  @Override
  public Joiner join(Path file) throws IOException {
    int header = headerBytes();
    OutputStream out = layout.compression().write(file);
    return new Joiner() {
      private int skipped;

      @Override
      public void append(Path part) throws IOException {
        try (InputStream in = layout.compression().read(part)) {
          in.skipNBytes(skipped);
          in.transferTo(out);
        }
        skipped = header;
      }

      @Override
      public void close() throws IOException {
        out.close();
      }
    };
  }

  /** About how many bytes a value and its separator take, before they are compressed. */
  static long bytes(@Nullable Object value) {
    if (value instanceof List<?> elements) {
      return 2 + elements.stream().mapToLong(TextCodec::bytes).sum();
    }
    return value instanceof String text ? text.length() + 1 : 1;
  }
}
