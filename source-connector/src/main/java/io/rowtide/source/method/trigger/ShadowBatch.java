package io.rowtide.source.method.trigger;

import io.rowtide.core.change.Shape;
import io.rowtide.source.catalog.Cascade;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Entries that were taken together, on their way to being emitted. */
final class ShadowBatch {
  /**
   * One table's entries: all their ids, and the first entry for each key that is yet to be read.
   */
  static final class Part {
    final String tag;
    final List<Long> ids = new ArrayList<>();
    final List<ShadowTable.Entry> keys = new ArrayList<>();
    boolean hasUnknown;
    boolean hasDelete;
    boolean hasUpdate;

    Part(String tag) {
      this.tag = tag;
    }

    /**
     * A key change is noted as a delete. Of an update, a trigger notes only that it left the key
     * alone.
     */
    boolean setsOff(Cascade cascade, Shape parent) {
      boolean onlyKey =
          parent.keyNames().stream().filter(cascade::watches).count() == cascade.columns().size();
      return hasUnknown || hasDelete || (hasUpdate && !onlyKey);
    }
  }

  final Deque<Part> parts;

  /** The entries whose changes have been emitted. */
  final List<Long> done = new ArrayList<>();

  ShadowBatch(List<ShadowTable.Entry> entries) {
    Map<String, Part> byTag = new LinkedHashMap<>();
    Set<List<String>> seen = new HashSet<>();
    for (ShadowTable.Entry entry : entries) {
      Part part = byTag.computeIfAbsent(entry.tag(), Part::new);
      part.ids.add(entry.id());
      part.hasDelete |= entry.op() == 'D';
      part.hasUpdate |= entry.op() == 'U';
      if (entry.op() == ShadowTable.UNKNOWN) {
        part.hasUnknown = true;
      } else if (seen.add(List.of(entry.tag(), entry.key()))) {
        part.keys.add(entry);
      }
    }
    parts = new ArrayDeque<>(byTag.values());
  }
}
