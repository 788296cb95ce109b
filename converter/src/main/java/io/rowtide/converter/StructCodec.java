package io.rowtide.converter;

import io.rowtide.core.envelope.Structs;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverterConfig;
import org.jspecify.annotations.Nullable;

/** A struct, as a JSON object that has every field, in the schema's order. */
final class StructCodec extends JsonCodec {
  private final Schema schema;
  private final Member[] members;

  /** The last schema found equal to ours, so that a run of structs costs one comparison. */
  private Schema accepted;

  StructCodec(Schema schema, JsonConverterConfig config) {
    super(schema, config);
    this.schema = schema;
    this.accepted = schema;
    this.members = new Member[schema.fields().size()];
    for (int i = 0; i < members.length; i++) {
      Field field = schema.fields().get(i);
      // Only a ConnectSchema made without the builder can repeat a name or misplace a field.
      FallbackException.unless(schema.field(field.name()).index() == i);
      members[i] = new Member(field, config);
    }
  }

  @Override
  void writePresent(JsonOutput out, Object value) {
    Struct struct = (Struct) value;
    if (struct.schema() != accepted) {
      FallbackException.unless(struct.schema().equals(schema));
      accepted = struct.schema();
    }
    out.put('{');
    for (Member member : members) {
      try {
        out.put(member.label);
        member.codec.write(out, member.valueIn(struct));
      } catch (RuntimeException thrown) {
        throw FallbackException.inField(member.field.name(), thrown);
      }
    }
    out.put('}');
  }

  @Override
  Object readPresent(JsonInput in) {
    @Nullable Object[] values = new Object[members.length];
    in.expect('{');
    for (int i = 0; i < members.length; i++) {
      Member member = members[i];
      try {
        in.expect(member.label);
        values[i] = member.codec.read(in);
      } catch (RuntimeException thrown) {
        throw FallbackException.inField(member.field.name(), thrown);
      }
    }
    in.expect('}');
    return Structs.ofValid(schema, values);
  }

  private static final class Member {
    final Field field;
    final JsonCodec codec;

    /** All that lies between the previous value and this one, such as {@code ,"name":}. */
    final byte[] label;

    private final boolean defaultHidesNull;

    Member(Field field, JsonConverterConfig config) {
      this.field = field;
      this.codec = JsonCodec.of(field.schema(), config);
      this.defaultHidesNull =
          field.schema().defaultValue() != null && !config.replaceNullWithDefault();
      JsonOutput out = new JsonOutput();
      out.string(field.name());
      out.put(':');
      this.label = out.after(field.index() == 0 ? new byte[0] : new byte[] {','});
    }

    @Nullable Object valueIn(Struct struct) {
      return defaultHidesNull ? struct.getWithoutDefault(field.name()) : struct.get(field);
    }
  }
}
