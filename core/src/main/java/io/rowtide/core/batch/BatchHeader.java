package io.rowtide.core.batch;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rowtide.core.chain.Link;
import io.rowtide.core.chain.Position;
import io.rowtide.core.chain.Scope;
import io.rowtide.core.change.Change;
import io.rowtide.core.envelope.ConverterFault;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.Encoder;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * The header of a batch's Avro container. Besides the schema, its metadata has what the batch's
 * links share.
 *
 * @param prev the position of the event before the batch's first
 * @param endsSnapshot whether its last change does
 */
record BatchHeader(
    String schema,
    long lineage,
    Position prev,
    long generation,
    Scope scope,
    @Nullable Position resumes,
    boolean endsSnapshot) {
  /** A batch has one block, so nothing looks for this between blocks. */
  private static final byte[] SYNC = "rowtide.batch.v1".getBytes(US_ASCII);

  private static final String VERSION = "rowtide.version";
  private static final String CURRENT_VERSION = "1";
  private static final String LINEAGE = "rowtide.lineage";
  private static final String PREV = "rowtide.prev";
  private static final String GENERATION = "rowtide.generation";
  private static final String SCOPE = "rowtide.scope";
  private static final String RESUMES = "rowtide.resumes";
  private static final String SNAPSHOT = "rowtide.snapshot";
  private static final String LAST = "last";

  /** Whether a change can follow another in one batch. */
  static boolean joins(Change earlier, Change later) {
    Link before = linkOf(earlier);
    Link link = linkOf(later);
    return before.position().equals(link.prev())
        && link.position().lineage() == before.position().lineage()
        && link.generation() == before.generation()
        && link.scope().equals(before.scope())
        && Objects.equals(link.resumes(), before.resumes())
        && !earlier.endsSnapshot();
  }

  static BatchHeader of(String schema, Change first, Change last) {
    Link link = linkOf(first);
    return new BatchHeader(
        schema,
        link.position().lineage(),
        prevOf(first),
        link.generation(),
        link.scope(),
        link.resumes(),
        last.endsSnapshot());
  }

  static Link linkOf(Change change) {
    return Objects.requireNonNull(change.link(), "a batch's changes are in a chain");
  }

  static Position prevOf(Change change) {
    return Objects.requireNonNull(linkOf(change).prev(), "a batch's changes are in a chain");
  }

  void write(Encoder out) throws IOException {
    Map<String, String> metadata = new LinkedHashMap<>();
    metadata.put(VERSION, CURRENT_VERSION);
    metadata.put(DataFileConstants.CODEC, DataFileConstants.ZSTANDARD_CODEC);
    metadata.put(DataFileConstants.SCHEMA, schema);
    metadata.put(LINEAGE, Long.toString(lineage));
    metadata.put(PREV, prev.toString());
    metadata.put(GENERATION, Long.toString(generation));
    Optional.ofNullable(scope.text()).ifPresent(text -> metadata.put(SCOPE, text));
    Optional.ofNullable(resumes).ifPresent(at -> metadata.put(RESUMES, at.toString()));
    if (endsSnapshot) {
      metadata.put(SNAPSHOT, LAST);
    }
    out.writeFixed(DataFileConstants.MAGIC);
    out.writeMapStart();
    out.setItemCount(metadata.size());
    for (Map.Entry<String, String> entry : metadata.entrySet()) {
      out.startItem();
      out.writeString(entry.getKey());
      out.writeString(entry.getValue());
    }
    out.writeMapEnd();
    writeSync(out);
  }

  static void writeSync(Encoder out) throws IOException {
    out.writeFixed(SYNC);
  }

  /** Throws {@link IllegalArgumentException} for an entry that is missing or malformed. */
  static BatchHeader read(BoundedDecoder in) throws IOException {
    in.allow(BatchLimits.HEADER_BYTES);
    in.avro().skipFixed(DataFileConstants.MAGIC.length);
    Map<String, String> metadata = new HashMap<>();
    for (long left = in.avro().readMapStart(); left > 0; left = in.avro().mapNext()) {
      for (; left > 0; left--) {
        in.spend(BatchLimits.CELL_BYTES);
        metadata.put(in.readString(), in.readString());
      }
    }
    in.avro().skipFixed(DataFileConstants.SYNC_SIZE);
    if (!metadata.containsKey(VERSION)) {
      throw new DataException(
          "The record is an Avro file, but not one of Rowtide's batches. Give its producer another topic.");
    } else if (!metadata.get(VERSION).equals(CURRENT_VERSION)
        || !DataFileConstants.ZSTANDARD_CODEC.equals(metadata.get(DataFileConstants.CODEC))) {
      throw new ConverterFault(
          "The batch is of a later version than this Rowtide can read. Upgrade the plugin.");
    }
    String resumes = metadata.get(RESUMES);
    return new BatchHeader(
        metadata.getOrDefault(DataFileConstants.SCHEMA, ""),
        Long.parseLong(metadata.getOrDefault(LINEAGE, "")),
        Position.parse(metadata.getOrDefault(PREV, "")),
        Long.parseLong(metadata.getOrDefault(GENERATION, "")),
        Scope.parse(metadata.get(SCOPE)),
        resumes == null ? null : Position.parse(resumes),
        LAST.equals(metadata.get(SNAPSHOT)));
  }
}
