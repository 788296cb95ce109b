package io.rowtide.cli.topic;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record as a partition keeps it.
 *
 * @param isJson whether the key and value are Connect's JSON. If not, they are the source's bytes.
 */
@SuppressWarnings("ArrayRecordComponent") // A batch's bytes are passed on, and never copied.
public record LocalRecord(
    long offset,
    long timestamp,
    boolean isJson,
    byte @Nullable [] key,
    byte @Nullable [] value,
    List<HeaderBytes> headers) {
  private static final int OVERHEAD_BYTES = 200;

  /** One header, as its converter wrote it. */
  public record HeaderBytes(String name, byte @Nullable [] value) {}

  LocalRecord at(long place) {
    return new LocalRecord(place, timestamp, isJson, key, value, headers);
  }

  /** About what it takes in the heap. */
  public long bytes() {
    return OVERHEAD_BYTES * (1L + headers.size())
        + (key == null ? 0 : key.length)
        + (value == null ? 0 : value.length);
  }

  byte[] serialize() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream((int) bytes());
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeLong(offset);
    out.writeLong(timestamp);
    out.writeBoolean(isJson);
    write(out, key);
    write(out, value);
    out.writeInt(headers.size());
    for (HeaderBytes header : headers) {
      out.writeUTF(header.name());
      write(out, header.value());
    }
    return bytes.toByteArray();
  }

  static LocalRecord deserialize(byte[] bytes) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
    LocalRecord record =
        new LocalRecord(
            in.readLong(), in.readLong(), in.readBoolean(), read(in), read(in), new ArrayList<>());
    for (int left = in.readInt(); left > 0; left--) {
      record.headers.add(new HeaderBytes(in.readUTF(), read(in)));
    }
    return record;
  }

  private static void write(DataOutputStream out, byte @Nullable [] field) throws IOException {
    out.writeInt(field == null ? -1 : field.length);
    if (field != null) {
      out.write(field);
    }
  }

  private static byte @Nullable [] read(DataInputStream in) throws IOException {
    int length = in.readInt();
    return length < 0 ? null : in.readNBytes(length);
  }

  @Override
  public String toString() {
    return "the record at offset " + offset;
  }
}
