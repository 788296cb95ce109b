package io.rowtide.tests.sqlserver.standin;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.h2.util.JSR310Utils;
import org.h2.value.Value;

/**
 * SQL Server's functions, as its documentation describes them. H2 calls each under its name in
 * capitals.
 */
public final class Functions {
  /** H2 runs a statement on its caller's thread. */
  static final ThreadLocal<StandIn> SERVER = new ThreadLocal<>();

  private Functions() {}

  public static String asText(Value value) {
    return asText(value, 0);
  }

  public static String asText(Value value, int style) {
    return switch (value.getValueType()) {
      case Value.NULL -> null;
      case Value.BOOLEAN -> value.getBoolean() ? "1" : "0";
      case Value.UUID -> value.getString().toUpperCase(Locale.ROOT);
      case Value.DOUBLE, Value.REAL ->
          String.format(Locale.ROOT, style == 3 ? "%.16e" : "%.5e", value.getDouble())
              .replaceFirst("e(.)(..)$", "e$10$2");
      case Value.VARBINARY, Value.BINARY ->
          "0x" + HexFormat.of().withUpperCase().formatHex(value.getBytes());
      case Value.TIMESTAMP ->
          DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
              JSR310Utils.valueToLocalDateTime(value, null));
      case Value.TIMESTAMP_TZ ->
          DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSSxxx")
              .format(JSR310Utils.valueToOffsetDateTime(value, null));
      default -> value.getString();
    };
  }

  /** A cast cuts text short, and checks none. */
  public static byte[] utf16(String text, String units) {
    if (text == null) {
      return null;
    }
    String cut =
        units.equals("max")
            ? text
            : text.substring(0, Math.min(text.length(), Integer.parseInt(units)));
    ByteBuffer bytes = ByteBuffer.allocate(2 * cut.length()).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asCharBuffer().put(cut);
    return bytes.array();
  }

  public static LocalDateTime localNow() {
    return LocalDateTime.now(ZoneOffset.ofHours(2));
  }

  public static LocalDateTime sysutcdatetime() {
    return LocalDateTime.now(ZoneOffset.UTC);
  }

  public static String dbName() {
    return SERVER.get().name;
  }

  public static int dbId() {
    return 5;
  }

  public static Integer dbId(String name) {
    return name.equals(SERVER.get().serviceDatabase) ? 6 : null;
  }

  /** The stand-in has no server roles. */
  public static Integer suserId(String name) {
    return null;
  }

  public static String userName() {
    return "row]tide";
  }

  public static String schemaName() {
    return "dbo";
  }

  public static String schemaName(int id) {
    return SERVER.get().objects().schemaName(id);
  }

  public static String objectName(Integer id) {
    return id == null ? null : SERVER.get().objects().byId(id).name();
  }

  public static String typeName(int id) {
    return SysObjects.TYPES.entrySet().stream()
        .filter(type -> type.getValue() == id)
        .map(Map.Entry::getKey)
        .findAny()
        .orElse(null);
  }

  public static String quotename(String name) {
    return "[" + name.replace("]", "]]") + "]";
  }

  public static String serverproperty(String property) {
    return Map.of("EngineEdition", SERVER.get().edition, "ProductVersion", SERVER.get().version)
        .get(property);
  }

  public static String databasepropertyex(String database, String property) {
    return database.equals(dbName())
        ? Map.of("Collation", SysObjects.COLLATION, "Updateability", "READ_WRITE").get(property)
        : null;
  }

  public static Integer collationproperty(String collation, String property) {
    return collation == null || !property.equals("CodePage")
        ? null
        : collation.contains("Latin1") ? 1252 : 932;
  }

  public static int hasPermsByName(String securable, String kind, String right) {
    return SERVER.get().denied.contains(kind + " " + right) || securable.isEmpty() ? 0 : 1;
  }

  public static String applockMode(String principal, String resource, String owner) {
    return applockTest(principal, resource, "Exclusive", owner) == 1
            && SERVER.get().locks.containsKey(resource)
        ? "Exclusive"
        : "NoLock";
  }

  public static int applockTest(String principal, String resource, String mode, String owner) {
    Object holder = SERVER.get().locks.get(resource);
    return List.of(principal, mode, owner).equals(List.of("public", "Exclusive", "Session"))
            && (holder == null || holder.equals(SERVER.get().session))
        ? 1
        : 0;
  }

  /** What a rowversion column does by itself. */
  public static byte[] nextRowversion() {
    return ByteBuffer.allocate(8).putLong(++SERVER.get().lastVersion).array();
  }

  public static byte[] lastRowversion() {
    return ByteBuffer.allocate(8).putLong(SERVER.get().lastVersion).array();
  }

  public static byte[] minActiveRowversion() {
    return ByteBuffer.allocate(8)
        .putLong(Math.min(SERVER.get().activeVersion, SERVER.get().lastVersion + 1))
        .array();
  }

  public static byte[] fnCdcGetMaxLsn() {
    return SERVER.get().job().maxLsn();
  }

  public static boolean fnCdcIsBitSet(int ordinal, byte[] mask) {
    return new BigInteger(1, mask).testBit(ordinal - 1);
  }
}
