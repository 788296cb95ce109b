package io.rowtide.source.engine.mysql.types;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.rowtide.core.jdbc.Sql;
import io.rowtide.source.engine.mysql.binlog.BinlogReadFailure;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Decodes text as the server does. Java's tables for the legacy character sets differ from it here
 * and there, so for those the server is asked.
 */
public final class MySqlCharsets {
  /** Turns bytes of one character set into text. */
  public interface Decoder {
    String decode(byte[] bytes, int from, int length) throws SQLException;
  }

  /** A character set, and the most bytes that one of its characters takes. */
  public record Encoding(String name, int width, Decoder decoder) {
    public boolean isBinary() {
      return name.equals("binary");
    }
  }

  static final Decoder UTF8 = unicode(UTF_8);

  private final Connection connection;
  private final String collations;
  private final Map<Integer, Encoding> known = new HashMap<>();

  /** {@code collations} is the view of {@code information_schema} that has their ids. */
  public MySqlCharsets(Connection connection, String collations) {
    this.connection = connection;
    this.collations = collations;
  }

  public Encoding of(int collation) throws SQLException {
    Encoding encoding = known.get(collation);
    if (encoding == null) {
      String sql =
          "SELECT CHARACTER_SET_NAME, MAXLEN FROM information_schema.%s JOIN information_schema.CHARACTER_SETS USING (CHARACTER_SET_NAME) WHERE ID = ?"
              .formatted(collations);
      encoding = Sql.first(connection, sql, this::encoding, collation).orElse(null);
      if (encoding == null) {
        throw new BinlogReadFailure(
            "it is logged in collation %s, which the server does not list. Convert the table to utf8mb4"
                .formatted(collation));
      }
      known.put(collation, encoding);
    }
    return encoding;
  }

  private Encoding encoding(ResultSet row) throws SQLException {
    return new Encoding(row.getString(1), row.getInt(2), decoder(row.getString(1), row.getInt(2)));
  }

  private Decoder decoder(String name, int width) throws SQLException {
    return switch (name) {
      case "utf8mb4", "utf8mb3", "utf8", "binary" -> UTF8;
      case "ucs2", "utf16" -> unicode(StandardCharsets.UTF_16BE);
      case "utf16le" -> unicode(StandardCharsets.UTF_16LE);
      // MySQL refuses to convert the bytes above 127, so it cannot fill a table.
      case "ascii" -> (bytes, from, length) -> byServer(name, bytes, from, length);
      default ->
          width == 1
              ? singleByte(name)
              : (bytes, from, length) -> byServer(name, bytes, from, length);
    };
  }

  private static Decoder unicode(Charset charset) {
    return (bytes, from, length) -> {
      String text = new String(bytes, from, length, charset);
      try {
        return text.indexOf('\uFFFD') < 0
            ? text
            : charset.newDecoder().decode(ByteBuffer.wrap(bytes, from, length)).toString();
      } catch (CharacterCodingException malformed) {
        throw new BinlogReadFailure(
            "it holds bytes that are not valid "
                + charset
                + ", such as half of a surrogate pair. Correct the value, or make the column binary");
      }
    };
  }

  private Decoder singleByte(String name) throws SQLException {
    byte[] all = new byte[256];
    for (int i = 0; i < all.length; i++) {
      all[i] = (byte) i;
    }
    char[] table = convert(name, all).toCharArray();
    return (bytes, from, length) -> {
      char[] text = new char[length];
      for (int i = 0; i < length; i++) {
        text[i] = table[bytes[from + i] & 0xff];
      }
      return new String(text);
    };
  }

  private String byServer(String name, byte[] bytes, int from, int length) throws SQLException {
    boolean ascii =
        !name.equals("utf32") && IntStream.range(from, from + length).allMatch(i -> bytes[i] >= 0);
    return ascii
        ? new String(bytes, from, length, US_ASCII)
        : convert(name, Arrays.copyOfRange(bytes, from, from + length));
  }

  /** The name is the server's own. */
  private String convert(String name, byte[] bytes) throws SQLException {
    String sql = "SELECT CONVERT(CONVERT(UNHEX(?) USING %s) USING utf8mb4)".formatted(name);
    String hex = HexFormat.of().formatHex(bytes);
    Optional<String> text =
        Sql.one(connection, sql, row -> Optional.ofNullable(row.getString(1)), hex);
    String failure = "the server cannot convert it from %s. Convert the table to utf8mb4";
    return text.orElseThrow(() -> new BinlogReadFailure(failure.formatted(name)));
  }
}
