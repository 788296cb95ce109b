package io.rowtide.tests.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.iceberg.catalog.CatalogConfig;
import io.rowtide.lake.iceberg.catalog.LakeCatalog;
import io.rowtide.lake.iceberg.catalog.TableVersion;
import io.rowtide.lake.iceberg.file.FileEdit;
import io.rowtide.lake.iceberg.file.FileListing;
import io.rowtide.lake.iceberg.file.LiveFile;
import io.rowtide.lake.iceberg.settings.IcebergSettings;
import io.rowtide.lake.iceberg.upkeep.SnapshotExpiry;
import io.rowtide.tests.fixture.Lake;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When one file's vector is replaced and then expires, another file's must outlast it. */
class DeletionVectorsIT {
  private static final TableId ID = new TableId("mirror", "t");
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.required(1, "id", Types.IntegerType.get()));

  @AutoClose private final Lake lake = new Lake(Lake.Storage.FOLDER);

  @AutoClose
  private final LakeCatalog catalog =
      new LakeCatalog(CatalogConfig.of(new Settings(IcebergSettings.ALL, lake.sinkConfig())));

  private final List<String> files = new ArrayList<>();

  @BeforeEach
  void writeTwoFiles() {
    catalog.create(ID, SCHEMA, Map.of("format-version", "3"));
    commit(
        edit -> {
          for (int first : List.of(10, 20)) {
            for (int id = first; id < first + 3; id++) {
              edit.add(GenericRecord.create(SCHEMA).copy("id", id));
            }
            edit.flush();
          }
          edit.files().forEach(file -> files.add(file.location()));
        });
  }

  @Test
  void oursOutlastAnothersExpiry() {
    commit(edit -> edit.files().forEach(file -> file.delete(0)));
    replaceTheFirst();

    lake.table(ID).expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    assertThat(lake.rows(ID, "id")).containsExactlyInAnyOrder("12", "21", "22");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void thoseThatAnotherHasPutInOneFileOutlastOurExpiry(boolean purges) throws IOException {
    Table table = lake.table(ID);
    BaseDVFileWriter vectors =
        new BaseDVFileWriter(
            OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PUFFIN).build(),
            location -> null);
    try (vectors) {
      files.forEach(file -> vectors.delete(file, 0, table.spec(), null));
    }
    RowDelta delta = table.newRowDelta();
    vectors.result().deleteFiles().forEach(delta::addDeletes);
    delta.commit();
    replaceTheFirst();

    if (purges) {
      Transaction order = catalog.load(ID).begin();
      SnapshotExpiry.orderPurge(order);
      order.commitTransaction();
      assertThat(SnapshotExpiry.purge(catalog, ID)).isTrue();
    } else {
      SnapshotExpiry.expire(catalog.load(ID), Duration.ZERO, System.currentTimeMillis());
    }
    assertThat(lake.table(ID).snapshots()).hasSize(1);
    assertThat(lake.rows(ID, "id")).containsExactlyInAnyOrder("12", "21", "22");
  }

  /** A later commit follows, so that this one can expire. */
  private void replaceTheFirst() {
    commit(
        edit -> {
          for (LiveFile file : edit.files()) {
            if (file.location().equals(files.get(0))) {
              file.delete(1);
            }
          }
        });
    commit(edit -> {});
  }

  private void commit(Consumer<FileEdit> change) {
    TableVersion version = catalog.load(ID);
    try (FileEdit edit =
        new FileEdit(version, new FileListing(Optional.empty()), version.table(), null)) {
      change.accept(edit);
      Transaction transaction = version.begin();
      edit.addSnapshot(transaction);
      assertThat(edit.commit(transaction)).isTrue();
    }
  }
}
