package io.rowtide.lake.export;

import io.rowtide.core.chain.Scope;
import io.rowtide.core.fault.Fault;
import io.rowtide.lake.export.Manifest.Published;
import io.rowtide.lake.export.Manifest.Staged;
import io.rowtide.lake.format.FileLayout;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.sink.settings.WriteMode;
import io.rowtide.sink.store.EventStamp;
import io.rowtide.sink.store.MetadataColumns;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.Outcome;
import io.rowtide.sink.store.RowWrites;
import io.rowtide.sink.store.Rows;
import io.rowtide.sink.store.WriteStep;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stages the files that the steps of one commit call for, and says in the manifest where to go. */
final class ExportCommit {
  private final Export export;
  private final Manifest manifest;
  private final RowWrites writes;
  private final MirrorSchema schema;
  private final StagingWriter files;
  private final LocalDateTime now = LocalDateTime.now(ZoneOffset.UTC);

  ExportCommit(Export export, RowWrites writes, StagingWriter files) {
    this.export = export;
    this.writes = writes;
    this.files = files;
    manifest = export.manifest();
    schema = writes.schema();
  }

  /** Returns the outcome, if the steps cannot be taken. */
  Optional<Outcome> stage() throws IOException {
    WriteStep first = writes.steps().isEmpty() ? null : writes.steps().get(0);
    if (first instanceof WriteStep.Stage stage) {
      return refresh(stage) ? Optional.empty() : Optional.of(new Outcome.StagedRowsLost());
    } else if (first instanceof WriteStep.Move move) {
      new FileRewrite(export, files).alter(move.moves(), List.of());
    } else if (schema.mode() == WriteMode.MIRROR) {
      // This is how a shard is deleted.
      manifest.endRefresh();
      export.files().forEach(file -> manifest.remove.add(file.key()));
      manifest.singles.clear();
      manifest.staged.clear();
      manifest.restartAt(manifest.version + 1);
    } else if (!export.exists()) {
      // A new file would hide that the others have gone.
      return Optional.of(new Outcome.Conflict());
    } else if (first != null) {
      try {
        append();
      } catch (RowRange.UnknownException unknown) {
        return Optional.of(new Outcome.RangeUnknown());
      }
    }
    return Optional.empty();
  }

  private void append() throws IOException {
    Published last = manifest.lastFile;
    if (schema.cells().isEmpty() && !manifest.hasRows) {
      return;
    }
    // A truncate brings no columns.
    FileLayout layout =
        schema.cells().isEmpty()
            ? manifest.layoutOf(Objects.requireNonNull(last).version())
            : RowAppender.layoutFor(export, schema, false);
    RowAppender rows = appender(layout, true);
    List<Rows> events = new ArrayList<>();
    List<Staged> written = new ArrayList<>();
    for (WriteStep step : writes.steps()) {
      if (step instanceof WriteStep.OfRows each) {
        events.add(each.rows());
        continue;
      }
      rows.add(events);
      events.clear();
      if (step instanceof WriteStep.SweepRange part && manifest.hasRows) {
        sweep(part.sweep().range(), part.sweep().floor(), part.at(), List.of(), rows, layout);
      } else if (step instanceof WriteStep.Sweep sweep && sweep.refusal() != null) {
        written.addAll(files.take());
        refuseOlderRows(sweep.floor(), sweep.refusal(), written, layout);
      } else if (step instanceof WriteStep.Sweep sweep) {
        rows.truncate(sweep.floor(), sweep.at());
        manifest.redefined = false;
      } else if (step instanceof WriteStep.Truncate truncate && manifest.hasRows) {
        rows.truncate(truncate.at().seq(), truncate.at());
        manifest.redefined = false;
      }
    }
    rows.add(events);
    written.addAll(files.take());
    if (written.isEmpty() && last == null) {
      rows.addEmptyFile();
      written.addAll(files.take());
    }
    publishNumbered(written);
    manifest.staged.clear();
    manifest.endRefresh();
  }

  /** Returns false if the files that were staged before are gone, or of no use. */
  private boolean refresh(WriteStep.Stage stage) throws IOException {
    FileLayout layout = RowAppender.layoutFor(export, schema, true);
    List<Staged> parts = manifest.staged;
    if (stage.earlier() == 0) {
      parts.clear();
    } else if (parts.stream().mapToLong(Staged::rows).sum() != stage.earlier()
        || !layout.readsLike(manifest.layoutOf(parts.get(0).version()))) {
      return false;
    }
    WriteStep last = writes.steps().get(writes.steps().size() - 1);
    if (last instanceof WriteStep.Swap
        && !export.objects().list(manifest.folder).keySet().containsAll(keys(parts))) {
      return false;
    }
    RowAppender rows = appender(layout, stage.range() != null);
    rows.add(List.of(stage.rows()));
    parts.addAll(files.take());
    if (last instanceof WriteStep.Swap swap) {
      if (swap.range() == null) {
        replaceAll(rows, layout);
      } else {
        replaceRange(swap, rows, layout);
        manifest.endRefresh();
      }
      parts.clear();
    }
    return true;
  }

  /** One file takes the place of another in one step, so the parts become one where they may. */
  private void replaceAll(RowAppender rows, FileLayout layout) throws IOException {
    List<Staged> parts = manifest.staged;
    if (parts.isEmpty()) {
      rows.addEmptyFile();
      parts.addAll(files.take());
    }
    List<String> old = export.files().stream().map(Published::key).toList();
    manifest.singles.keySet().retainAll(old);
    manifest.restartAt(parts.get(0).version());
    String stem = PathTemplate.at(export.path().stem(), now);
    if (!export.path().template().isPartitioned()
        && files.fitOneFile(parts)
        && parts.stream().allMatch(part -> manifest.layoutOf(part.version()).equals(layout))) {
      String key = export.path().single(stem, schema.shard().isEmpty() ? "" : manifest.id, layout);
      if (!old.contains(key) && export.objects().exists(key)) {
        throw ExportFaults.foreignFile(export, key);
      }
      manifest.singles.put(key, manifest.version + 1);
      publish(files.join(layout, parts), key, manifest.version + 1, parts.get(0).rows());
    } else {
      publishNumbered(parts);
    }
    // Where a path has the time in it, each refresh is an export of its own.
    Pattern replaced = export.path().lookalikes(stem);
    Set<String> fresh = Set.copyOf(manifest.publish.values());
    for (String key : old) {
      if (replaced.matcher(key).matches() && !fresh.contains(key)) {
        manifest.remove.add(key);
        manifest.singles.remove(key);
      }
    }
    // The list takes its place after all of the new files, and before any old one goes.
    List<String> listed = manifest.publish.values().stream().map(export::locate).toList();
    manifest.publish.put(files.lines(listed), manifest.fileList());
    manifest.onlyRefreshed = true;
  }

  /** Rows with no key cannot be named by a delete, and so are taken out of their files. */
  private void replaceRange(WriteStep.Swap swap, RowAppender rows, FileLayout layout)
      throws IOException {
    List<Staged> parts = new ArrayList<>(manifest.staged);
    try {
      if (manifest.hasRows && schema.key().isEmpty()) {
        RowRange range = new RowRange(swap.range(), schema);
        wholeExport();
        new FileRewrite(export, files).remove(range::has);
      } else if (manifest.hasRows) {
        sweep(swap.range(), swap.floor(), swap.at(), parts, rows, layout);
      }
    } catch (RowRange.UnknownException unknown) {
      throw ExportFaults.unknownRange(export, String.valueOf(unknown.getMessage()));
    }
    parts.addAll(files.take());
    publishNumbered(parts);
  }

  /** Adds a delete for each row of a range that no event has brought since a {@code _seq}. */
  private void sweep(
      Scope.@Nullable Range bounds,
      long floor,
      EventStamp at,
      List<Staged> brought,
      RowAppender rows,
      FileLayout layout)
      throws IOException {
    RowRange range = new RowRange(bounds, schema);
    if (schema.key().isEmpty()) {
      throw new RowRange.UnknownException("the table has no key");
    }
    forEachLive(
        wholeExport(),
        brought,
        layout,
        bounds,
        row -> {
          if (row.seq() < floor && range.has(row)) {
            rows.delete(row, at);
          }
          return true;
        });
  }

  private void refuseOlderRows(long floor, Fault refusal, List<Staged> brought, FileLayout layout)
      throws IOException {
    if (!forEachLive(export.current(), brought, layout, null, row -> row.seq() >= floor)) {
      throw new TableBlockedException(refusal);
    }
  }

  /** The rows have only the key, the {@code _seq} and any range's column. */
  private boolean forEachLive(
      List<Published> published,
      List<Staged> brought,
      FileLayout layout,
      Scope.@Nullable Range range,
      Export.RowVisitor visitor)
      throws IOException {
    Stream<Published> staged = brought.stream().map(it -> new Published(it.key(), it.version()));
    List<String> needed = new ArrayList<>(schema.tableKey());
    needed.add(MetadataColumns.SEQ);
    if (range != null) {
      needed.add(new RowRange(range, schema).column());
    }
    FileLayout narrow =
        layout.with(layout.fields().stream().filter(it -> needed.contains(it.name())).toList());
    ExportedRow.Columns columns = new ExportedRow.Columns(narrow);
    try (RebuiltTable table = new RebuiltTable(schema.key(), narrow.names())) {
      return table
          .add(export, Stream.concat(published.stream(), staged).toList())
          .read(narrow.names(), (at, cells) -> visitor.visit(new ExportedRow(columns, cells)));
    }
  }

  /** The current files, which must all be there for a range's rows to be found. */
  private List<Published> wholeExport() throws IOException {
    List<Published> current = export.current();
    if (current.size() < manifest.currentFiles) {
      throw new RowRange.UnknownException("some of its files have been taken away");
    } else if (manifest.redefined) {
      throw new RowRange.UnknownException("its files have other columns than the table now has");
    }
    return current;
  }

  /** Takes whether the new files are to lie beside the current ones. */
  private RowAppender appender(FileLayout layout, boolean adds) {
    Published last = manifest.lastFile;
    if (adds && manifest.hasRows && last != null) {
      FileLayout earlier = manifest.layoutOf(last.version());
      if (!layout.readsLike(earlier)) {
        throw ExportFaults.otherLayout(export, earlier, layout);
      }
    }
    manifest.writes(layout);
    return new RowAppender(export, schema, layout, files);
  }

  private void publishNumbered(List<Staged> staged) {
    for (int number = 0; number < staged.size(); number++) {
      Staged file = staged.get(number);
      String stem = PathTemplate.at(file.stem(), now);
      FileLayout layout = manifest.layoutOf(file.version());
      String key = export.path().numbered(stem, file.version(), number, manifest.id, layout);
      publish(file.key(), key, file.version(), file.rows());
    }
  }

  private void publish(String staged, String key, long version, long rows) {
    manifest.publish.put(staged, key);
    manifest.lastFile = new Published(key, version);
    manifest.currentFiles++;
    manifest.hasRows |= rows > 0;
  }

  private static List<String> keys(List<Staged> files) {
    return files.stream().map(Staged::key).toList();
  }
}
