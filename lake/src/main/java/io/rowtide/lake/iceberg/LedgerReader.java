package io.rowtide.lake.iceberg;

import io.rowtide.core.change.TableId;
import io.rowtide.lake.iceberg.catalog.LakeCatalog;
import io.rowtide.lake.iceberg.catalog.NamespaceLedger;
import io.rowtide.lake.iceberg.catalog.StreamRecord;
import io.rowtide.lake.iceberg.catalog.TableVersion;
import io.rowtide.lake.storage.LakeFailures;
import io.rowtide.sink.ledger.LedgerEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the entries of all of a namespace's mirrors, of which none can hide the others. */
record LedgerReader(LakeCatalog catalog, LakeFailures failures) {
  static List<LedgerEntry> entriesOf(Map<String, StreamRecord> records) {
    return records.values().stream().flatMap(record -> record.ledger().entries().stream()).toList();
  }

  /** For null, those of every namespace that can be read. */
  List<LedgerEntry> read(@Nullable String namespace) {
    List<LedgerEntry> entries = new ArrayList<>();
    for (String each : namespace == null ? catalog.namespaces() : List.of(namespace)) {
      try {
        NamespaceLedger ledger = new NamespaceLedger(catalog, each);
        ledger.mirrors().forEach(mirror -> entries.addAll(read(ledger, mirror, true)));
      } catch (RuntimeException failure) {
        // A ledger that the user cannot read is another sink's.
        if (namespace != null || failures.translate(failure).isTransient()) {
          throw failure;
        }
      }
    }
    return entries;
  }

  private List<LedgerEntry> read(NamespaceLedger ledger, TableId mirror, boolean triesAgain) {
    TableVersion own;
    try {
      own = IcebergStore.load(catalog, mirror);
    } catch (RuntimeException failure) {
      catalog.ping();
      String cause = failures.translate(failure).getMessage();
      return triesAgain
          ? read(ledger, mirror, false)
          : ledger.streams(mirror, null).stream()
              .flatMap(stream -> ledger.unreadable(mirror, stream, cause).stream())
              .toList();
    }
    List<LedgerEntry> entries = new ArrayList<>();
    for (String stream : ledger.streams(mirror, own)) {
      try {
        entries.addAll(ledger.read(mirror, own, stream).orElseThrow().ledger().entries());
      } catch (RuntimeException failure) {
        entries.addAll(ledger.unreadable(mirror, stream, failures.translate(failure).getMessage()));
      }
    }
    return entries;
  }
}
