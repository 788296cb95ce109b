package io.rowtide.tests.sink;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.iceberg.IcebergSinkType;
import io.rowtide.lake.iceberg.catalog.CatalogConfig;
import io.rowtide.lake.iceberg.catalog.LakeCatalog;
import io.rowtide.lake.iceberg.catalog.TableVersion;
import io.rowtide.lake.iceberg.file.FileEdit;
import io.rowtide.lake.iceberg.file.FileListing;
import io.rowtide.lake.iceberg.file.LiveFile;
import io.rowtide.lake.iceberg.settings.IcebergSettings;
import io.rowtide.sink.store.StoreFactory;
import io.rowtide.tests.fixture.Lake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.AfterEach;

/** The contract of every store, over Iceberg. PyIceberg reads the rows. */
abstract class IcebergStoreContract extends SharedMirrorContract {
  static final TableId MIRROR = new TableId("mirror", "notes");

  final Lake lake;

  IcebergStoreContract(Lake.Storage storage, int format) {
    lake = new Lake(storage);
    config.putAll(lake.sinkConfig());
    config.put("format.version", Integer.toString(format));
    config.put("commit.interval.ms", "0");
  }

  @AfterEach
  void closeLake() {
    stopTasks();
    lake.close();
  }

  @Override
  StoreFactory stores() {
    return new IcebergSinkType().stores(new Settings(IcebergSettings.ALL, config));
  }

  @Override
  List<String> rows(String columns) {
    return lake.rows(MIRROR, columns);
  }

  @Override
  void deleteRow(int id) {
    try (LakeCatalog catalog =
        new LakeCatalog(CatalogConfig.of(new Settings(IcebergSettings.ALL, config)))) {
      TableVersion version = catalog.load(MIRROR);
      try (FileEdit edit =
          new FileEdit(version, new FileListing(Optional.empty()), version.table(), null)) {
        for (LiveFile file : edit.files()) {
          file.read(
              version.schema().select("id"),
              Expressions.alwaysTrue(),
              (position, row) -> {
                if (row.get(0, Integer.class) == id) {
                  file.delete(position);
                }
                return true;
              });
        }
        Transaction transaction = version.begin();
        edit.addSnapshot(transaction);
        assertThat(edit.commit(transaction)).isTrue();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  void dropMirror() {
    lake.catalog().dropTable(TableIdentifier.of(MIRROR.schema(), MIRROR.name()));
  }
}
