package io.rowtide.converter;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;

/** Random schemas, and values that fit them. */
@SuppressWarnings("JavaUtilDate")
final class RandomData {
  private static final long DAY_MILLIS = 86_400_000;
  private static final String AWKWARD =
      "\"\\/{}[],:\b\f\n\r\t\0\037\177\u0080\u07ff\u0800\u2028\ufffd\uffff";
  private static final double[] SPECIAL = {
    0.0,
    -0.0,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.MIN_VALUE,
    Double.MAX_VALUE,
    1e7,
    0.001
  };

  private final Random random;

  RandomData(Random random) {
    this.random = random;
  }

  Schema schema(int depth) {
    SchemaBuilder builder = depth > 0 && random.nextInt(3) > 0 ? container(depth - 1) : scalar();
    if (random.nextBoolean()) {
      builder.optional();
    }
    if (oneIn(4)) {
      builder.doc(text()).parameter("type", text());
    }
    if (builder.type().isPrimitive() && oneIn(4)) {
      builder.defaultValue(present(builder));
    }
    return builder.build();
  }

  Object value(Schema schema) {
    return schema.isOptional() && oneIn(4) ? null : present(schema);
  }

  private SchemaBuilder container(int depth) {
    return switch (random.nextInt(6)) {
      case 0 -> SchemaBuilder.array(schema(depth));
      case 1 -> SchemaBuilder.map(Schema.STRING_SCHEMA, schema(depth));
      case 2 -> SchemaBuilder.map(schema(depth), schema(depth));
      default -> {
        SchemaBuilder struct = SchemaBuilder.struct();
        for (int i = random.nextInt(6); i > 0; i--) {
          struct.field(i + (oneIn(4) ? text(false) : "column"), schema(depth));
        }
        yield struct;
      }
    };
  }

  private SchemaBuilder scalar() {
    return switch (random.nextInt(12)) {
      case 0 -> Decimal.builder(random.nextInt(-3, 12));
      case 1 -> org.apache.kafka.connect.data.Date.builder();
      case 2 -> Time.builder();
      case 3 -> Timestamp.builder();
      default -> {
        List<Schema.Type> types =
            Arrays.stream(Schema.Type.values()).filter(Schema.Type::isPrimitive).toList();
        yield SchemaBuilder.type(types.get(random.nextInt(types.size())));
      }
    };
  }

  private Object present(Schema schema) {
    return switch (Objects.requireNonNullElse(schema.name(), "")) {
      case Decimal.LOGICAL_NAME -> {
        BigInteger unscaled = new BigInteger(random.nextInt(100), random);
        yield new BigDecimal(
            oneIn(2) ? unscaled : unscaled.negate(),
            Integer.parseInt(schema.parameters().get(Decimal.SCALE_FIELD)));
      }
      case org.apache.kafka.connect.data.Date.LOGICAL_NAME ->
          new java.util.Date((int) integer() * DAY_MILLIS);
      case Time.LOGICAL_NAME -> new java.util.Date(random.nextLong(DAY_MILLIS + 1));
      case Timestamp.LOGICAL_NAME -> new java.util.Date(integer());
      default -> physical(schema);
    };
  }

  private Object physical(Schema schema) {
    return switch (schema.type()) {
      case INT8 -> Byte.valueOf((byte) integer());
      case INT16 -> Short.valueOf((short) integer());
      case INT32 -> Integer.valueOf((int) integer());
      case INT64 -> Long.valueOf(integer());
      case FLOAT32 -> Float.valueOf((float) real());
      case FLOAT64 -> Double.valueOf(real());
      case BOOLEAN -> random.nextBoolean();
      case STRING -> text();
      case BYTES -> {
        byte[] bytes = new byte[random.nextInt(80)];
        random.nextBytes(bytes);
        yield oneIn(4) ? ByteBuffer.wrap(bytes) : bytes;
      }
      case ARRAY ->
          IntStream.range(0, random.nextInt(4)).mapToObj(i -> value(schema.valueSchema())).toList();
      case MAP -> {
        Map<Object, Object> map = new LinkedHashMap<>();
        for (int i = random.nextInt(4); i > 0; i--) {
          map.put(value(schema.keySchema()), value(schema.valueSchema()));
        }
        yield map;
      }
      case STRUCT -> {
        Struct struct = new Struct(schema);
        for (Field field : schema.fields()) {
          if (field.schema().defaultValue() == null || !oneIn(8)) {
            struct.put(field, value(field.schema()));
          }
        }
        yield struct;
      }
    };
  }

  private long integer() {
    return random.nextLong() >> random.nextInt(64);
  }

  private double real() {
    return switch (random.nextInt(4)) {
      case 0 -> SPECIAL[random.nextInt(SPECIAL.length)];
      case 1 -> Double.longBitsToDouble(random.nextLong());
      case 2 -> Float.intBitsToFloat(random.nextInt());
      default -> integer() / 100.0;
    };
  }

  private String text() {
    return text(oneIn(4));
  }

  private String text(boolean loneSurrogates) {
    StringBuilder text = new StringBuilder();
    for (int i = random.nextInt(12); i > 0; i--) {
      text.appendCodePoint(
          switch (random.nextInt(16)) {
            case 0, 1 -> AWKWARD.charAt(random.nextInt(AWKWARD.length()));
            case 2 -> random.nextInt(Character.MIN_SURROGATE);
            case 3 -> random.nextInt(0x10000, 0x110000);
            case 4 -> loneSurrogates ? random.nextInt(0xD800, 0xE000) : ' ';
            default -> random.nextInt(' ', 0x7F);
          });
    }
    return text.toString();
  }

  private boolean oneIn(int odds) {
    return random.nextInt(odds) == 0;
  }
}
