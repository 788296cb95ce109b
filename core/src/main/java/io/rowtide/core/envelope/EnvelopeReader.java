package io.rowtide.core.envelope;

import static io.rowtide.core.envelope.StructReader.get;

import io.rowtide.core.chain.Link;
import io.rowtide.core.change.Change;
import io.rowtide.core.change.Op;
import io.rowtide.core.change.Row;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Turns one topic's envelopes, Rowtide's or Debezium's, back into changes. It keeps what it derived
 * from the last schemas, so consecutive changes share one {@link Shape}. For one thread. {@link
 * RecordReader} reads the other formats too.
 */
public final class EnvelopeReader {
  private static final Op[] OPS = Op.values();
  private static final String IN_BEFORE = EnvelopeFields.BEFORE + ".";
  private static final String IN_AFTER = EnvelopeFields.AFTER + ".";

  private record Table(
      Shape shape, StructReader rows, @Nullable Schema key, RecordFormat.Envelope format) {}

  private final LinkReader links = new LinkReader();
  private @Nullable EnvelopeLayout layout;
  private @Nullable Table table;

  /**
   * Reads a record that is not a tombstone. A truncate has no key, so its shape has the key of the
   * record before it if that was of the same table. Else it has the row's required fields if it is
   * Rowtide's, and no key if it is not.
   *
   * @throws DataException if it is not an event, with a message that holds none of its values
   */
  public Change read(@Nullable Schema recordKeySchema, Object recordValue) {
    if (!(recordValue instanceof Struct value)) {
      throw ConverterFault.value();
    }
    EnvelopeLayout fields = layout;
    if (fields == null || !Objects.equals(fields.schema, value.schema())) {
      fields = new EnvelopeLayout(value.schema());
      layout = fields;
      table = null;
    }
    Struct source = (Struct) required(value, fields.source);
    Op op = op(required(value, fields.op));
    Table current = table(fields, source, op, recordKeySchema);
    Row before = row(value, fields, current.rows(), op, false);
    Row after = op == Op.DELETE ? null : row(value, fields, current.rows(), op, true);
    if (op != Op.TRUNCATE && (op == Op.DELETE ? before : after) == null) {
      throw new DataException(
          "An event of %s with op '%s' has no row. Check the transforms that it passed through."
              .formatted(current.shape().table(), op.code()));
    } else if (!fields.own && after != null) {
      UnavailableValues.refuseLostValues(
          Change.of(current.shape(), op, before, after, 0), current.format().origin().engine());
    }
    Link link = link(fields, source);
    return new Change(
        current.shape(),
        op,
        before,
        after,
        (Long) required(source, fields.sourceTime),
        link,
        link != null && EnvelopeFields.LAST.equals(get(source, fields.snapshot)));
  }

  RecordFormat.Envelope format() {
    return Objects.requireNonNull(table, "no event has been read").format();
  }

  private Table table(EnvelopeLayout fields, Struct source, Op op, @Nullable Schema key) {
    Object schemaName = get(source, fields.schemaName);
    String namespace = (String) (schemaName != null ? schemaName : required(source, fields.db));
    String name = (String) required(source, fields.table);
    Table known = table;
    if (known != null
        && known.shape().table().name().equals(name)
        && known.shape().table().schema().equals(namespace)
        && (op == Op.TRUNCATE
            || (Objects.equals(key, known.key())
                && (key != null || known.shape().key().isEmpty())))) {
      return known;
    }
    TableId id = new TableId(namespace, name);
    SourceInfo origin =
        new SourceInfo(
            (String) required(source, fields.connector),
            Objects.requireNonNullElse((String) get(source, fields.prefix), ""),
            (String) get(source, fields.db));
    Schema row = fields.after.schema();
    StructReader rows = new StructReader(id, origin.engine(), row, row.fields(), fields.own);
    Shape shape;
    if (key != null && op != Op.TRUNCATE) {
      shape = rows.keyedBy(key);
    } else if (fields.own) {
      shape = op == Op.TRUNCATE ? rows.keyedByRequiredFields() : rows.keyless();
    } else {
      shape = new Shape(id, rows.columns(), List.of());
    }
    table =
        new Table(shape, rows, op == Op.TRUNCATE ? null : key, new RecordFormat.Envelope(origin));
    return table;
  }

  private static @Nullable Row row(
      Struct value, EnvelopeLayout fields, StructReader rows, Op op, boolean isAfter) {
    Struct struct = (Struct) get(value, isAfter ? fields.after : fields.before);
    if (struct == null) {
      return null;
    } else if (!fields.own) {
      return rows.readForeign(struct, op == Op.SNAPSHOT);
    }
    return rows.read(
        struct,
        isAfter ? IN_AFTER : IN_BEFORE,
        (Map<?, ?>) get(value, fields.literals),
        isAfter ? (List<?>) get(value, fields.unchanged) : null);
  }

  private @Nullable Link link(EnvelopeLayout fields, Struct source) {
    String position = (String) get(source, fields.position);
    if (position == null || fields.seq == null || fields.generation == null) {
      return null;
    }
    return links.read(
        position,
        (String) get(source, fields.prev),
        (Long) required(source, fields.seq),
        (Long) required(source, fields.generation),
        (String) get(source, fields.scope),
        (String) get(source, fields.resumes));
  }

  static Op op(Object code) {
    for (Op op : OPS) {
      if (op.code().equals(code)) {
        return op;
      }
    }
    throw new DataException(
        "The event's op is none of r, c, u, d and t. Subscribe the sink to table topics only.");
  }

  private static Object required(Struct struct, Field field) {
    Object value = get(struct, field);
    if (value == null) {
      throw EnvelopeLayout.notAnEvent(field.name());
    }
    return value;
  }
}
