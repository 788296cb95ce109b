package io.rowtide.source.engine.mysql.types;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowtide.fuzz.Choices;
import io.rowtide.fuzz.Target;
import io.rowtide.source.engine.mysql.binlog.Binlog;
import io.rowtide.source.engine.mysql.binlog.BinlogBuffer;
import io.rowtide.source.engine.mysql.binlog.BinlogReadFailure;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * MySQL's binary JSON. A sound document must read back as it was written, by Jackson's judgment,
 * and a damaged one must be refused or still give JSON.
 */
public final class BinaryJsonTarget implements Target {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Packed(int type, byte[] bytes, JsonNode value) {}

  @Override
  public void accept(byte[] input) throws Exception {
    Choices choices = new Choices(input);
    Packed sound = value(choices, 3);
    byte[] document = Binlog.join(new byte[] {(byte) sound.type()}, sound.bytes());
    assertThat(JSON.readTree(MySqlBinaryJson.of(new BinlogBuffer(document, 0, document.length))))
        .isEqualTo(JSON.readTree(sound.value().toString()));

    for (int edits = choices.below(4); edits > 0; edits--) {
      document[choices.below(document.length)] = (byte) choices.below(256);
    }
    for (byte[] damaged : List.of(document, choices.rest())) {
      try {
        JSON.readTree(MySqlBinaryJson.of(new BinlogBuffer(damaged, 0, damaged.length)));
      } catch (BinlogReadFailure
          | IndexOutOfBoundsException
          | ArithmeticException
          | IllegalArgumentException reportedAsDamage) {
        // A column's reader names these, with the column.
      }
    }
  }

  private static Packed value(Choices choices, int depth) {
    int type = depth > 0 ? choices.below(13) : 4 + choices.below(9);
    if (type < 4) {
      return container(type, choices, depth);
    } else if (type == 12) {
      String text = choices.text(60);
      byte[] bytes = text.getBytes(UTF_8);
      byte[] length =
          bytes.length < 128
              ? little(bytes.length, 1)
              : new byte[] {(byte) (bytes.length | 0x80), (byte) (bytes.length >> 7)};
      return new Packed(type, Binlog.join(length, bytes), NODES.textNode(text));
    }
    long bits = choices.number();
    double real =
        Double.isFinite(Double.longBitsToDouble(bits))
            ? Double.longBitsToDouble(bits)
            : bits / 1000.0;
    return switch (type) {
      case 4 ->
          bits == 0
              ? new Packed(type, little(0, 1), NODES.nullNode())
              : new Packed(type, little(bits > 0 ? 1 : 2, 1), NODES.booleanNode(bits > 0));
      case 5 -> new Packed(type, little(bits, 2), NODES.numberNode((short) bits));
      case 6 -> new Packed(type, little(bits, 2), NODES.numberNode(bits & 0xffff));
      case 7 -> new Packed(type, little(bits, 4), NODES.numberNode((int) bits));
      case 8 -> new Packed(type, little(bits, 4), NODES.numberNode(bits & 0xffffffffL));
      case 9 -> new Packed(type, little(bits, 8), NODES.numberNode(bits));
      case 10 ->
          new Packed(
              type, little(bits, 8), NODES.numberNode(new BigInteger(Long.toUnsignedString(bits))));
      default -> new Packed(type, little(Double.doubleToLongBits(real), 8), NODES.numberNode(real));
    };
  }

  private static Packed container(int type, Choices choices, int depth) {
    boolean object = type < 2;
    int width = type % 2 == 0 ? 2 : 4;
    List<Packed> items = choices.list(4, () -> value(choices, depth - 1));
    int header = 2 * width + items.size() * (1 + width + (object ? width + 2 : 0));
    ByteArrayOutputStream entries = new ByteArrayOutputStream();
    ByteArrayOutputStream data = new ByteArrayOutputStream();
    ObjectNode members = NODES.objectNode();
    ArrayNode elements = NODES.arrayNode();
    for (int i = 0; object && i < items.size(); i++) {
      String key = i + choices.text(5);
      entries.writeBytes(little(header + data.size(), width));
      entries.writeBytes(little(key.getBytes(UTF_8).length, 2));
      data.writeBytes(key.getBytes(UTF_8));
      members.set(key, items.get(i).value());
    }
    for (Packed item : items) {
      boolean inline = item.type() >= 4 && item.type() <= 8 && item.bytes().length <= width;
      entries.write(item.type());
      entries.writeBytes(
          inline ? Arrays.copyOf(item.bytes(), width) : little(header + data.size(), width));
      data.writeBytes(inline ? new byte[0] : item.bytes());
      elements.add(item.value());
    }
    return new Packed(
        type,
        Binlog.join(
            little(items.size(), width),
            little(header + data.size(), width),
            entries.toByteArray(),
            data.toByteArray()),
        object ? members : elements);
  }

  private static byte[] little(long value, int bytes) {
    return Arrays.copyOf(
        ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(value).array(), bytes);
  }
}
