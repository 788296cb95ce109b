package io.rowtide.lake.iceberg.write;

import static io.rowtide.sink.store.MetadataColumns.CURRENT;
import static io.rowtide.sink.store.MetadataColumns.DELETED;
import static io.rowtide.sink.store.MetadataColumns.OP;
import static io.rowtide.sink.store.MetadataColumns.PARTIAL;
import static io.rowtide.sink.store.MetadataColumns.RESCUED;
import static io.rowtide.sink.store.MetadataColumns.SEEN_SEQ;
import static io.rowtide.sink.store.MetadataColumns.SEQ;
import static io.rowtide.sink.store.MetadataColumns.SYNCED_AT;
import static io.rowtide.sink.store.MetadataColumns.VALID_FROM;
import static io.rowtide.sink.store.MetadataColumns.VALID_TO;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.rowtide.core.change.Unchanged;
import io.rowtide.lake.type.LakeColumns;
import io.rowtide.lake.type.LakeRow;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.settings.WriteMode;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** Reads and sets the sink's own cells, in rows of a table's schema. */
final class OwnCells {
  /** A rescued value can be as long as any other. */
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
              .build());

  private final int width;
  private final int op;
  private final int seq;
  private final int syncedAt;
  private final int deleted;
  private final int validFrom;
  private final int validTo;
  private final int current;
  private final int seenSeq;
  private final int partial;
  private final int rescued;

  /** A method must be called only in a write mode that has its columns. */
  OwnCells(Schema schema, WriteMode mode) {
    width = schema.columns().size();
    op = LakeColumns.position(schema, OP);
    seq = LakeColumns.position(schema, SEQ);
    syncedAt = LakeColumns.position(schema, SYNCED_AT);
    deleted = mode == WriteMode.SOFT_DELETE ? LakeColumns.position(schema, DELETED) : -1;
    validFrom = LakeColumns.position(schema, VALID_FROM);
    validTo = LakeColumns.position(schema, VALID_TO);
    current = LakeColumns.position(schema, CURRENT);
    seenSeq = LakeColumns.position(schema, SEEN_SEQ);
    partial = mode == WriteMode.APPEND ? LakeColumns.position(schema, PARTIAL) : -1;
    rescued = LakeColumns.position(schema, RESCUED);
  }

  LakeRow copy(StructLike row) {
    return LakeRow.of(row, width);
  }

  long seq(StructLike row) {
    return row.get(seq, Long.class);
  }

  Long validFrom(StructLike row) {
    return row.get(validFrom, Long.class);
  }

  boolean isDelete(StructLike row) {
    return "D".equals(row.get(op, Object.class));
  }

  /** Gives a row the operation and the identity of an event, and marks it deleted if it can. */
  LakeRow removed(LakeRow row, String operation, long eventSeq, long syncedAtMicros) {
    row.set(op, operation);
    row.set(seq, eventSeq);
    row.set(syncedAt, syncedAtMicros);
    row.set(deleted >= 0 ? deleted : partial, deleted >= 0);
    return row;
  }

  LakeRow closed(LakeRow version, Long atMicros) {
    version.set(current, false);
    version.set(validTo, atMicros);
    return version;
  }

  LakeRow seen(LakeRow version, LakeRow reading) {
    version.set(seenSeq, reading.get(seenSeq));
    return version;
  }

  /** The order of the members of {@code _rescued} does not count. */
  boolean isSame(int at, LakeRow one, LakeRow other) {
    return Objects.equals(one.get(at), other.get(at))
        || (at == rescued && object(one.get(at)).equals(object(other.get(at))));
  }

  /** Gives a patch its unchanged cells. With no old row, they are NULL and the row is partial. */
  void fill(LakeRow patch, @Nullable StructLike old) {
    for (int at = 0; at < width; at++) {
      if (patch.get(at) == Unchanged.CELL) {
        patch.set(at, old == null ? null : old.get(at, Object.class));
      }
    }
    if (partial >= 0) {
      patch.set(partial, old == null || Objects.equals(old.get(partial, Object.class), true));
    }
    if (rescued >= 0 && patch.get(rescued) != null) {
      ObjectNode members = object(old == null ? null : old.get(rescued, Object.class));
      for (Map.Entry<String, JsonNode> member : object(patch.get(rescued)).properties()) {
        if (member.getValue().isNull()) {
          members.remove(member.getKey());
        } else {
          members.set(member.getKey(), member.getValue());
        }
      }
      patch.set(rescued, members.isEmpty() ? null : members.toString());
    }
  }

  @SuppressWarnings("UnusedException") // The parser's message has the row's values.
  private static ObjectNode object(@Nullable Object text) {
    try {
      return text == null
          ? JSON.createObjectNode()
          : JSON.readValue((String) text, ObjectNode.class);
    } catch (JsonProcessingException malformed) {
      throw new BadValueException("the mirror's row has a _rescued that is no JSON object.");
    }
  }
}
