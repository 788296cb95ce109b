package io.rowtide.lake.export;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.objectstore.ObjectStore;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.ledger.StreamPartition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the exports of a target, and keeps each out of the others' files and a user's. */
record Exports(Settings settings, ObjectStore objects, ManifestLog log) {
  /** That of one stream, which is a table's only one or one of its shards. */
  Export of(TableId mirror, String stream) throws IOException {
    ExportPath path = ExportPath.of(settings, mirror);
    return new Export(settings, objects, path, log.latest(path.ledger(stream), mirror));
  }

  /** Those of all the streams that have a mirror's path. The first is that of no shard. */
  List<Export> sharing(TableId mirror) throws IOException {
    Export sole = of(mirror, StreamPartition.SOLE);
    List<Export> all = new ArrayList<>(List.of(sole));
    for (Manifest shard : log.beneath(sole.manifest().folder + ExportPath.SHARD).values()) {
      Manifest finished = log.finish(shard) ? shard : log.latest(shard.folder, shard.mirror);
      all.add(new Export(settings, objects, sole.path(), finished));
    }
    return all;
  }

  /** The last manifests that lie where the settings put them. They may be unfinished. */
  List<Manifest> all() throws IOException {
    List<Manifest> found = new ArrayList<>();
    for (Manifest manifest : log.beneath(ExportPath.HIDDEN).values()) {
      ExportPath path = ExportPath.of(settings, manifest.mirror);
      if (manifest.ledger().entries().stream()
          .map(LedgerEntry::stream)
          .allMatch(stream -> path.ledger(stream.name()).equals(manifest.folder))) {
        found.add(manifest);
      }
    }
    return found;
  }

  /** Blocks if a reader of an export that is yet to be made would also find other files. */
  void requireRoom(Export export, TableId mirror) throws IOException {
    ExportPath path = export.path();
    if (path.stem().regionMatches(true, 0, ExportPath.HIDDEN, 0, ExportPath.HIDDEN.length())) {
      throw ExportFaults.hidden(export);
    }
    String own = path.ledger(StreamPartition.SOLE);
    List<Manifest> others = new ArrayList<>(log.beneath(own).values());
    for (int end = own.indexOf('/', ExportPath.HIDDEN.length()) + 1;
        end < own.length();
        end = own.indexOf('/', end) + 1) {
      others.add(log.latest(own.substring(0, end), mirror));
      others.addAll(log.beneath(own.substring(0, end) + ExportPath.SHARD).values());
    }
    for (Manifest other : others) {
      boolean isOwn = other.folder.equals(own) || other.folder.startsWith(own + ExportPath.SHARD);
      if (!isOwn && !other.columns.isEmpty() && !other.mirror.equals(mirror)) {
        throw ExportFaults.rival(export, mirror, other);
      }
    }
    Pattern lookalikes = path.lookalikes(path.stem());
    List<String> strange = new ArrayList<>(objects.list(path.prefix()).keySet());
    strange.removeIf(key -> !lookalikes.matcher(key).matches());
    // These are read after the listing, and so know every file of theirs that is in it.
    for (Export each : strange.isEmpty() ? List.<Export>of() : sharing(mirror)) {
      Pattern numbered = path.numbered(each.manifest().id);
      strange.removeIf(key -> each.versionOf(key, numbered).isPresent());
    }
    if (!strange.isEmpty()) {
      throw ExportFaults.foreignFile(export, strange.get(0));
    }
  }
}
