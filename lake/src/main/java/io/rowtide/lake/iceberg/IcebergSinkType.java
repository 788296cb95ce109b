package io.rowtide.lake.iceberg;

import io.rowtide.core.settings.Problems;
import io.rowtide.core.settings.Setting;
import io.rowtide.core.settings.Settings;
import io.rowtide.lake.LakeSettings;
import io.rowtide.lake.iceberg.catalog.CatalogConfig;
import io.rowtide.lake.iceberg.catalog.LakeCatalog;
import io.rowtide.lake.iceberg.settings.IcebergSettings;
import io.rowtide.lake.storage.LakeFailures;
import io.rowtide.sink.SinkType;
import io.rowtide.sink.store.InspectableStore;
import io.rowtide.sink.store.InspectableStoreFactory;
import io.rowtide.sink.store.StoreException;
import java.time.Duration;
import java.util.List;

/** The sink whose target is an Iceberg catalog. */
public final class IcebergSinkType implements SinkType {
  @Override
  public List<Setting<?>> settings() {
    return IcebergSettings.ALL;
  }

  @Override
  public void checkSettings(Settings settings, Problems problems) {
    CatalogConfig.check(settings, problems);
  }

  @Override
  public void checkTarget(Settings settings, Problems problems) {
    IcebergValidator.check(settings, failuresOf(settings), problems);
  }

  @Override
  public InspectableStoreFactory stores(Settings settings) {
    CatalogConfig config = CatalogConfig.of(settings);
    LakeFailures failures = failuresOf(settings);
    return new InspectableStoreFactory() {
      @Override
      public InspectableStore connect() throws StoreException {
        try {
          return new IcebergStore(new LakeCatalog(config), settings, failures);
        } catch (RuntimeException failure) {
          throw failures.translate(failure);
        }
      }

      @Override
      public boolean isEmbedded() {
        return config.sqliteFile().isPresent();
      }

      @Override
      public Duration commitInterval() {
        return settings.get(LakeSettings.COMMIT_INTERVAL);
      }
    };
  }

  private static LakeFailures failuresOf(Settings settings) {
    return new LakeFailures(settings.withPrefix(IcebergSettings.CATALOG));
  }
}
