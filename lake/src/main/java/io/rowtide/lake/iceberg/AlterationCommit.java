package io.rowtide.lake.iceberg;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.iceberg.catalog.LakeCatalog;
import io.rowtide.lake.iceberg.catalog.MirrorProperties;
import io.rowtide.lake.iceberg.catalog.NamespaceLedger;
import io.rowtide.lake.iceberg.catalog.TableVersion;
import io.rowtide.lake.iceberg.ddl.TableAlteration;
import io.rowtide.lake.iceberg.ddl.TableChanges;
import io.rowtide.lake.iceberg.ddl.TableLayout;
import io.rowtide.lake.iceberg.upkeep.SnapshotExpiry;
import io.rowtide.sink.ledger.LedgerEntry;
import io.rowtide.sink.store.Alteration;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.MirrorState;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Creates or alters a mirror as a plan says. */
record AlterationCommit(LakeCatalog catalog, Settings settings) {
  /** Returns false, with nothing changed, if the entry or the columns are no longer as expected. */
  boolean run(MirrorState expected, LedgerEntry holder, AlterationPlan plan) {
    TableId id = expected.id();
    Predicate<@Nullable TableVersion> isExpected =
        version ->
            expected.fingerprint().equals(version == null ? "" : version.fingerprint())
                && new NamespaceLedger(catalog, id.schema())
                    .read(id, version, holder.stream().name())
                    .filter(record -> record.ledger().has(holder))
                    .isPresent();
    TableVersion version = IcebergStore.load(catalog, id);
    if (version == null) {
      return isExpected.test(null)
          && TableLayout.ofNew(plan.schema(), settings).create(catalog, id);
    } else if (MirrorProperties.recordRollback(version)) {
      return false;
    }
    // The sink drops or retypes a column by itself only to hide its values.
    boolean hides =
        plan.has(Alteration.Action.DROP_COLUMN) || plan.has(Alteration.Action.RETYPE_COLUMN);
    boolean done =
        new TableAlteration(TableChanges.of(plan, holder.stream().name()), hides)
            .commit(catalog, version, isExpected);
    SnapshotExpiry.purge(catalog, id);
    return done;
  }
}
