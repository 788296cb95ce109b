package io.rowtide.core.envelope;

import io.rowtide.core.change.Change;
import io.rowtide.core.type.ColumnSchemas;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Turns one topic's records into changes, whatever their {@link RecordFormat}. Consecutive changes
 * share their shape and format. For one thread. No message holds a record's values.
 */
public final class RecordReader {
  /** Marks a heartbeat whose value is bytes. */
  public static final String HEARTBEAT_HEADER = "rowtide.heartbeat";

  private static final RecordFormat PLAIN = new RecordFormat.Plain();
  private static final Schema NO_COLUMNS = SchemaBuilder.struct().build();
  private static final Pattern NOTICES =
      Pattern.compile(
          "io\\.rowtide\\.Heartbeat|io\\.debezium\\.connector\\.\\w+\\."
              + "(Heartbeat|Notification|TransactionMetadataValue|SchemaChangeValue|MessageValue)");

  private enum Content {
    NOTICE,
    ENVELOPE,
    FLAT_ROW,
    ROW
  }

  private final EnvelopeReader envelopes = new EnvelopeReader();
  private final FlatReader flatRows = new FlatReader();
  private @Nullable PlainReader plainRows;
  private @Nullable RecordFormat format;
  private @Nullable Schema lastSchema;
  private @Nullable Schema lastKeySchema;
  private Content lastContent = Content.ROW;

  /**
   * Whether the record is of no table: a heartbeat, or Debezium's note of a transaction, schema
   * change or message.
   */
  public boolean isNotice(ConnectRecord<?> record) {
    return LazyEnvelope.unbuiltIn(record) == null
        && (record.value() instanceof Struct value
            ? contentOf(value.schema()) == Content.NOTICE
            : record.headers().lastWithName(HEARTBEAT_HEADER) != null);
  }

  /** Whether the record has no value. Unlike {@code value()}, this builds no lazy one. */
  public static boolean isTombstone(ConnectRecord<?> record) {
    return LazyEnvelope.unbuiltIn(record) == null && record.value() == null;
  }

  /**
   * Reads a record that is neither a tombstone nor a notice.
   *
   * @throws DataException if it holds no change, or one that cannot be carried exactly
   */
  public Change read(ConnectRecord<?> record) {
    LazyEnvelope lazy = LazyEnvelope.unbuiltIn(record);
    if (lazy != null) {
      format = lazy.format();
      return lazy.change();
    } else if (record.valueSchema() == null) {
      throw ConverterFault.value();
    }
    if (!(record.value() instanceof Struct value)) {
      throw new DataException(
          "The record's value is a single %s, and neither a change event nor a row. Check that value.converter is the producer's, with value.converter.schemas.enable=true for JSON."
              .formatted(record.valueSchema().type().getName()));
    }
    Schema key = keySchema(record);
    checkConverterOf(key);
    Content content = contentOf(value.schema());
    if (content == Content.ENVELOPE) {
      Change change = envelopes.read(key, value);
      format = envelopes.format();
      return change;
    }
    Header header = record.headers().lastWithName(ChangeHeader.NAME);
    if (header != null) {
      Change change = flatRows.read(key, value, ChangeHeader.textOf(header.value()));
      format = flatRows.format();
      return change;
    } else if (content == Content.FLAT_ROW) {
      throw ChangeHeader.damaged();
    }
    Change change = plainRows(record, value.schema()).read(record);
    format = PLAIN;
    return change;
  }

  /**
   * Reads a tombstone as a delete from the table that its topic names. The shape is that of the
   * last plain row; before any, it is the key's columns alone.
   */
  public Change readTombstone(ConnectRecord<?> record) {
    if (record.key() == null) {
      throw new DataException(
          "The record has neither key nor value, so it names no row. Correct its producer.");
    }
    checkConverterOf(record.keySchema());
    return plainRows(record, plainRows == null ? NO_COLUMNS : plainRows.valueSchema()).read(record);
  }

  /** The format of the last record that {@link #read} returned a change for. */
  public RecordFormat format() {
    return Objects.requireNonNull(format, "no record has been read");
  }

  /** Null if the record has no key. */
  static @Nullable Schema keySchema(ConnectRecord<?> record) {
    if (record.key() != null && record.keySchema() == null) {
      throw ConverterFault.key();
    }
    return record.key() == null ? null : record.keySchema();
  }

  private void checkConverterOf(@Nullable Schema key) {
    if (!Objects.equals(key, lastKeySchema)) {
      LossyConverters.check(key);
      lastKeySchema = key;
    }
  }

  private PlainReader plainRows(ConnectRecord<?> record, Schema schema) {
    if (plainRows == null || !plainRows.fits(record, schema)) {
      plainRows = new PlainReader(record, schema);
    }
    return plainRows;
  }

  private Content contentOf(Schema schema) {
    if (!schema.equals(lastSchema)) {
      LossyConverters.check(schema);
      lastSchema = schema;
      if (schema.name() != null && NOTICES.matcher(schema.name()).matches()) {
        lastContent = Content.NOTICE;
      } else if (ColumnSchemas.parameters(schema).containsKey(FlatWriter.FLAT)) {
        lastContent = Content.FLAT_ROW;
      } else {
        lastContent = EnvelopeLayout.isEnvelope(schema) ? Content.ENVELOPE : Content.ROW;
      }
    }
    return lastContent;
  }
}
