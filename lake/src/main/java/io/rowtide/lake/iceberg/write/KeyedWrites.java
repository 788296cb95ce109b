package io.rowtide.lake.iceberg.write;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.rowtide.lake.iceberg.file.FileEdit;
import io.rowtide.lake.iceberg.file.LiveFile;
import io.rowtide.lake.index.KeyIndex;
import io.rowtide.lake.index.KeyMatches;
import io.rowtide.lake.index.KeyMatches.Match;
import io.rowtide.lake.type.LakeColumns;
import io.rowtide.lake.type.LakeRow;
import io.rowtide.lake.type.RowEncoder;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.WriteStep.Action;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;

/**
 * The steps that have rows. An old row is read only if the new one needs some of its cells, and is
 * written on at once, so that memory does not depend on how large the old rows are.
 */
final class KeyedWrites {
  private final FileEdit edit;
  private final MirrorSchema mirror;
  private final KeyIndex index;
  private final Schema schema;
  private final OwnCells own;

  /** The places of the source's columns, with that of {@code _rescued}. */
  private final int[] sources;

  /** Those of the columns that no write fills: dropped at the source, or added by a person. */
  private final int[] carried;

  /** In append, the deletes of this commit, which end what a later patch could take cells from. */
  private final List<StructLike> appendedDeletes = new ArrayList<>();

  private boolean afterPatch;

  KeyedWrites(FileEdit edit, MirrorSchema mirror, KeyIndex index) {
    this.edit = edit;
    this.mirror = mirror;
    this.index = index;
    schema = edit.table().schema();
    own = new OwnCells(schema, mirror.mode());
    sources =
        new RowEncoder(
                mirror, schema, name -> !mirror.isOwn(name) || name.equals(MetadataColumns.RESCUED))
            .positions();
    Set<Integer> filled =
        IntStream.of(new RowEncoder(mirror, schema, name -> true).positions())
            .boxed()
            .collect(toSet());
    Set<Integer> kept =
        mirror.kept().stream()
            .map(column -> LakeColumns.position(schema, column.mirrorName()))
            .collect(toSet());
    // A shard has no values in the columns that only other shards have.
    carried =
        IntStream.range(0, schema.columns().size())
            .filter(at -> !filled.contains(at) && (mirror.shard().isEmpty() || kept.contains(at)))
            .toArray();
  }

  boolean carriesCells() {
    return carried.length > 0;
  }

  /** Returns false if a row that must exist does not. */
  boolean write(Action action, EncodedRows rows) {
    // A patch and the closing that follows it are both about the version before the patch.
    if (mirror.mode() == WriteMode.HISTORY && action != Action.INSERT && !afterPatch) {
      edit.flush();
    }
    afterPatch = action == Action.PATCH || action == Action.PATCH_EXISTING;
    switch (action) {
      case INSERT, MERGE -> {
        if (action == Action.INSERT && mirror.mode().keepsVersions()) {
          insert(rows);
        } else {
          merge(rows);
        }
      }
      case DELETE -> deleteAll(find(rows), rows.size());
      case CLOSE -> close(rows);
      case PATCH, PATCH_EXISTING -> {
        return patch(rows) == rows.size() || action == Action.PATCH;
      }
    }
    return true;
  }

  void merge(EncodedRows rows) {
    KeyMatches<LiveFile> matches = find(rows);
    if (matches.hasRepeats()) {
      throw new BadValueException(
          "another row has the same key, in the types of the mirror's columns.");
    }
    boolean readsOld = mirror.mode() == WriteMode.HISTORY || carriesCells();
    if (readsOld) {
      matches.read(schema, (old, at) -> replace(own.copy(old), rows.whole().apply(at)));
    }
    deleteAll(matches, rows.size());
    for (int at = 0; at < rows.size(); at++) {
      if (!readsOld || matches.of(at) == null) {
        edit.add(rows.whole().apply(at));
      }
    }
  }

  private void insert(EncodedRows rows) {
    for (int at = 0; at < rows.size(); at++) {
      LakeRow row = rows.whole().apply(at);
      edit.add(row);
      if (mirror.mode() == WriteMode.APPEND && own.isDelete(row)) {
        appendedDeletes.add(row);
      }
    }
  }

  private void replace(LakeRow old, LakeRow row) {
    if (mirror.mode() != WriteMode.HISTORY) {
      edit.add(own.isDelete(old) ? row : carry(old, row));
    } else if (IntStream.of(sources).allMatch(at -> own.isSame(at, old, row))) {
      edit.add(own.seen(old, row));
    } else {
      edit.add(own.closed(old, own.validFrom(row)));
      edit.add(row);
    }
  }

  private void close(EncodedRows rows) {
    KeyMatches<LiveFile> matches = find(rows);
    matches.read(
        schema,
        (old, at) -> edit.add(own.closed(own.copy(old), own.validFrom(rows.key().apply(at)))));
    deleteAll(matches, rows.size());
  }

  /** Returns how many rows it wrote. */
  private int patch(EncodedRows rows) {
    boolean appends = mirror.mode() == WriteMode.APPEND;
    KeyMatches<LiveFile> matches = find(rows);
    Map<List<?>, Long> deletedAt = new HashMap<>();
    appendedDeletes.forEach(delete -> deletedAt.merge(keyOf(delete), own.seq(delete), Math::min));
    BitSet written = new BitSet();
    matches.read(
        schema,
        (old, at) -> {
          LakeRow row = rows.whole().apply(at);
          if (!own.isDelete(old)
              && (!appends || deletedAt.getOrDefault(keyOf(row), Long.MAX_VALUE) > own.seq(row))) {
            written.set(at);
            own.fill(row, old);
            edit.add(mirror.mode().keepsVersions() ? row : carry(old, row));
            if (!mirror.mode().keepsVersions()) {
              delete(requireNonNull(matches.of(at)));
            }
          }
        });
    for (int at = written.nextClearBit(0);
        appends && at < rows.size();
        at = written.nextClearBit(at + 1)) {
      LakeRow row = rows.whole().apply(at);
      own.fill(row, null);
      edit.add(row);
    }
    return appends ? rows.size() : written.cardinality();
  }

  private LakeRow carry(StructLike old, LakeRow row) {
    for (int at : carried) {
      row.set(at, old.get(at, Object.class));
    }
    return row;
  }

  private List<?> keyOf(StructLike row) {
    return mirror.key().stream()
        .map(name -> row.get(LakeColumns.position(schema, name), Object.class))
        .toList();
  }

  private KeyMatches<LiveFile> find(EncodedRows rows) {
    KeyMatches<LiveFile> matches = index.find(edit.files(), schema, rows.size(), rows.key());
    if (!mirror.mode().keepsVersions()) {
      // Iceberg has no unique keys, so someone else can have added a second row.
      matches.earlier().forEach(KeyedWrites::delete);
    }
    return matches;
  }

  private static void deleteAll(KeyMatches<LiveFile> matches, int keys) {
    for (int at = 0; at < keys; at++) {
      Match<LiveFile> match = matches.of(at);
      if (match != null) {
        delete(match);
      }
    }
  }

  private static void delete(Match<LiveFile> match) {
    match.file().delete(match.position());
  }
}
