package io.rowtide.source.engine.mysql.binlog;

import com.github.luben.zstd.Zstd;
import io.rowtide.source.engine.mysql.types.MySqlBinlogValues;
import io.rowtide.source.engine.mysql.types.MySqlCharsets;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;

/** Writes events as a server does, and stands in for its list of collations. */
public final class Binlog {
  private static final int UTF8MB4 = 255;

  private Binlog() {}

  public static byte[] event(int code, String hexBody) {
    return event(code, hex(hexBody));
  }

  public static byte[] event(int code, byte[] body) {
    ByteBuffer event = ByteBuffer.allocate(19 + body.length).order(ByteOrder.LITTLE_ENDIAN);
    event
        .putInt(1)
        .put((byte) code)
        .putInt(1)
        .putInt(event.capacity())
        .putInt(0)
        .putShort((short) 0);
    return event.put(body).array();
  }

  /**
   * The map of table 1, {@code s.t}, whose key is the int {@code k}, and whose other column is
   * {@code c}.
   */
  public static byte[] tableMap(int type, String hexMetadata, String hexFields) {
    return event(
        19,
        "010000000000 0000 017300 017400 02 03%02x %02x%s 02 0404016b0163 %s"
            .formatted(type, hex(hexMetadata).length, hexMetadata, hexFields));
  }

  /** MySQL's compressed transaction. */
  public static byte[] compressed(byte[]... events) {
    return event(40, join(hex("020100 00"), Zstd.compress(join(events))));
  }

  /** The rest of an event that MariaDB compresses. */
  public static byte[] deflated(byte[] tail) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(new byte[] {(byte) 0x81, (byte) tail.length});
    try (OutputStream deflater = new DeflaterOutputStream(out)) {
      deflater.write(tail);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return out.toByteArray();
  }

  public static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits.replace(" ", ""));
  }

  public static byte[] join(byte[]... parts) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    Stream.of(parts).forEach(all::writeBytes);
    return all.toByteArray();
  }

  public static BinlogEvent read(InputStream stream) throws IOException {
    return BinlogEvent.read(stream);
  }

  public static BinlogEvent read(byte[] event) throws IOException {
    return BinlogEvent.read(new ByteArrayInputStream(event));
  }

  /** Collation 255 is utf8mb4, and any other is binary. */
  public static MySqlBinlogValues values(String engine) {
    AtomicInteger asked = new AtomicInteger();
    AtomicBoolean unread = new AtomicBoolean();
    Function<String, Object> row =
        method ->
            switch (method) {
              case "next" -> unread.getAndSet(false);
              case "getString" -> asked.get() == UTF8MB4 ? "utf8mb4" : "binary";
              case "getInt" -> asked.get() == UTF8MB4 ? 4 : 1;
              default -> null;
            };
    ResultSet rows =
        fake(ResultSet.class, (self, method, arguments) -> row.apply(method.getName()));
    PreparedStatement statement =
        fake(
            PreparedStatement.class,
            (self, method, arguments) -> {
              if (method.getName().equals("setObject")) {
                asked.set((Integer) arguments[1]);
                unread.set(true);
              }
              return rows;
            });
    Connection server = fake(Connection.class, (self, method, arguments) -> statement);
    return new MySqlBinlogValues(engine, new MySqlCharsets(server, "COLLATIONS"));
  }

  private static <T> T fake(Class<T> type, InvocationHandler answers) {
    return type.cast(
        Proxy.newProxyInstance(Binlog.class.getClassLoader(), new Class<?>[] {type}, answers));
  }
}
