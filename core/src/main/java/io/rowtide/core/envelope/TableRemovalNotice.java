package io.rowtide.core.envelope;

import io.rowtide.core.chain.Position;
import io.rowtide.core.change.TableId;
import java.util.Optional;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.header.Headers;

/**
 * A source's notice that a table was dropped or renamed, so that no more events will come. It is a
 * tombstone with no key, which names no row to a consumer that does not know the header.
 *
 * @param last the position of the table's last event
 * @param seq above that of every event before it, and below that of any table that takes the name
 */
public record TableRemovalNotice(TableId table, Position last, long seq) {
  /** JSON writes a null of this schema as bytes, which a compacted topic needs in a key. */
  public static final Schema KEY_SCHEMA = Schema.OPTIONAL_STRING_SCHEMA;

  private static final String HEADER = "rowtide.departure";

  /** Empty for any other record. */
  public static Optional<TableRemovalNotice> of(ConnectRecord<?> record) {
    Header found = record.value() == null ? record.headers().lastWithName(HEADER) : null;
    if (found == null) {
      return Optional.empty();
    }
    ChangeHeader header = new ChangeHeader(ChangeHeader.textOf(found.value()));
    return Optional.of(
        new TableRemovalNotice(
            new TableId(header.text(EnvelopeFields.SCHEMA), header.text(EnvelopeFields.TABLE)),
            LinkReader.position(header.text(EnvelopeFields.PREV)),
            header.number(EnvelopeFields.SEQ)));
  }

  public void addTo(Headers headers) {
    StringBuilder header = new StringBuilder();
    ChangeHeader.append(header, EnvelopeFields.SCHEMA, table.schema());
    ChangeHeader.append(header, EnvelopeFields.TABLE, table.name());
    ChangeHeader.append(header, EnvelopeFields.PREV, last);
    ChangeHeader.append(header, EnvelopeFields.SEQ, seq);
    headers.addString(HEADER, header.toString());
  }
}
