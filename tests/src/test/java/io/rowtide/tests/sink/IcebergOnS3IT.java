package io.rowtide.tests.sink;

import static io.rowtide.tests.sink.Script.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.core.settings.Settings;
import io.rowtide.lake.iceberg.catalog.CatalogConfig;
import io.rowtide.lake.iceberg.settings.IcebergSettings;
import io.rowtide.sink.store.CellRewrite;
import io.rowtide.sink.store.InspectableStore;
import io.rowtide.sink.store.MirrorState;
import io.rowtide.sink.store.StoreException;
import io.rowtide.tests.fixture.GlueMock;
import io.rowtide.tests.fixture.Lake;
import io.rowtide.tests.fixture.S3Server;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What differs on S3: the rights of a key, and the Glue catalog. */
@Tag("long")
class IcebergOnS3IT extends IcebergRig {
  IcebergOnS3IT() {
    super(Lake.Storage.S3);
  }

  @Test
  void validationFindsAKeyThatCannotWriteAndAMissingCatalog() {
    assertThat(validate()).isEmpty();
    config.put("iceberg.catalog.s3.access-key-id", S3Server.shared().readerKeyId());
    assertThat(validate().get("iceberg.catalog.warehouse"))
        .contains("Cannot write", "403")
        .doesNotContain(S3Server.shared().secret());
    config.putAll(lake.sinkConfig());
    notes.snapshot(row(1, "a"));
    catchUp(start());
    config.put("iceberg.catalog.s3.secret-access-key", "a-wrong-one");
    assertThat(validate().get("iceberg.catalog.warehouse")).contains("403");
    config.putAll(lake.sinkConfig());
    config.put("iceberg.catalog.uri", "jdbc:nothing://catalog?password=hunter2");
    assertThat(validate().get("iceberg.catalog.uri"))
        .contains("Cannot use the catalog")
        .doesNotContain("hunter2");
  }

  @Test
  void aRewriteDeletesTheSinksOrphansAndNoOtherFile() throws IOException, StoreException {
    notes.snapshot(row(1, "a"));
    catchUp(start());
    Table table = lake.table(MIRROR);
    String own = table.currentSnapshot().addedDataFiles(table.io()).iterator().next().location();
    String orphan = own.replace(".parquet", "-2.parquet");
    String theirs = table.location() + "/data/theirs.parquet";
    for (String location : List.of(orphan, theirs)) {
      try (OutputStream out = table.io().newOutputFile(location).create()) {
        out.write(1);
      }
    }
    try (InspectableStore store = (InspectableStore) stores().connect()) {
      MirrorState state = store.recorded(MIRROR);
      store.rewrite(
          state, List.of(new CellRewrite.Erase("note", Long.MAX_VALUE, 0)), state.entries());
    }
    assertThat(List.of(own, orphan, theirs))
        .filteredOn(location -> table.io().newInputFile(location).exists())
        .containsExactly(theirs);
    assertThat(rows("id note")).containsExactly("1 null");
  }

  @Test
  void aMirrorInGlueFollowsItsSource() throws IOException {
    try (GlueMock glue = new GlueMock()) {
      config.remove("iceberg.catalog.uri");
      config.putAll(glue.sinkConfig());
      assertThat(validate()).isEmpty();
      notes.snapshot(row(1, "a"), row(2, "b"));
      catchUp(start());
      notes.update(1, "c").delete(2);
      catchUp(start());
      Map<String, String> properties =
          CatalogConfig.of(new Settings(IcebergSettings.ALL, lake.sinkConfig())).properties();
      try (FileIO files = CatalogUtil.loadFileIO(properties.get("io-impl"), properties, null);
          var rows =
              IcebergGenerics.read(
                      new BaseTable(
                          new StaticTableOperations(glue.metadataLocation(MIRROR), files), "notes"))
                  .build()) {
        assertThat(rows)
            .extracting(row -> row.getField("id") + " " + row.getField("note"))
            .containsExactly("1 c");
      }
    }
  }
}
