package io.rowtide.core.batch;

import io.rowtide.core.chain.Position;
import io.rowtide.core.envelope.ChangeHeader;
import io.rowtide.core.envelope.ConverterFault;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * The header of a record that holds one part of a container.
 *
 * @param last the position of the container's last change
 * @param checksum of the whole container. It tells apart two tasks' containers of the same changes.
 * @param number from one
 */
record BatchPart(Position last, long checksum, int number, int count) {
  private static final String HEADER = "rowtide.part";

  static boolean isIn(ConnectRecord<?> record) {
    return record.headers().lastWithName(HEADER) != null;
  }

  /** Null if the record is a whole container. */
  static @Nullable BatchPart of(ConnectRecord<?> record) {
    Header header = record.headers().lastWithName(HEADER);
    if (header == null) {
      return null;
    }
    try {
      ChangeHeader entries = new ChangeHeader(ChangeHeader.textOf(header.value()));
      long number = entries.number("part");
      long count = entries.number("of");
      if (number >= 1 && number <= count && count <= BatchLimits.MOST_PARTS) {
        Position last = Position.parse(entries.text("last"));
        return new BatchPart(last, entries.number("checksum"), (int) number, (int) count);
      }
    } catch (IllegalArgumentException | ConverterFault malformed) {
      throw BatchReader.damaged();
    }
    throw BatchReader.damaged();
  }

  String text() {
    return "part=%s&of=%s&checksum=%s&last=%s".formatted(number, count, checksum, last);
  }

  void addTo(Headers headers) {
    headers.addString(HEADER, text());
  }

  boolean isOfSameContainer(BatchPart other) {
    return last.equals(other.last) && checksum == other.checksum && count == other.count;
  }
}
