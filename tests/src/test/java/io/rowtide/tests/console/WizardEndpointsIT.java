package io.rowtide.tests.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.tests.fixture.Database;
import io.rowtide.tests.fixture.ExportFolder;
import io.rowtide.tests.fixture.S3Server;
import io.rowtide.tests.fixture.Servers;
import io.rowtide.tests.fixture.StripeMock;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import software.amazon.awssdk.core.sync.RequestBody;

/** The wizard between kinds of source and target, and into a shared mirror. */
@Tag("long")
class WizardEndpointsIT extends WizardCase {
  @Test
  void fromMySqlToDuckDb() throws IOException {
    try (Database mysql = new Database(Servers.mysql(), pipeline.prefix() + "_mysql");
        Database duck = new Database(Servers.duckdb(), pipeline.prefix() + "_duck")) {
      mysql.execute(
          "CREATE TABLE orders (id int PRIMARY KEY, status varchar(9))",
          "INSERT INTO orders VALUES (1, 'new'), (2, 'new')");
      openConsole();
      register("mysql", mysql);
      register("duck", duck);
      begin("mysql");
      pick(mysql.name() + ".orders");
      toLastStep("duck");
      browser.awaitText("Log capture into duck", "CREATE TABLE");
      look("wizard-duckdb");
      create();

      String rows = "SELECT id || status FROM orders ORDER BY id";
      pipeline.awaitAsserted(() -> assertThat(duck.column(rows)).containsExactly("1new", "2new"));
      mysql.execute("UPDATE orders SET status = 'paid'", "DELETE FROM orders WHERE id = 1");
      pipeline.awaitAsserted(() -> assertThat(duck.column(rows)).containsExactly("2paid"));
      deleteWhatWasCreated();
    }
  }

  @Test
  void fromAnApiToFiles() throws IOException {
    source.execute(
        "CREATE TABLE customers (id text PRIMARY KEY, updated bigint)",
        "INSERT INTO customers SELECT 'cus_' || n, n FROM generate_series(1, 25) n");
    ExportFolder exports =
        new ExportFolder(Files.createDirectory(folder.resolve("exports")), false);
    try (StripeMock stripe = new StripeMock(source)) {
      openConsole();
      console.connections().put(lake("exports", exports.config()));
      begin("An HTTP API");
      browser.fill("url", stripe.url());
      browser.fill("secret", "a wrong key");
      browser.fill("PATH", "/v1/customers?api_key=in-the-path");
      browser.fill("KEY", "id");
      browser.fill("RECORDS", "data");
      choose("PAGING", "cursor");
      browser.fill("PAGE_PARAMETER", "starting_after");
      browser.fill("MORE_FIELD", "has_more");
      browser.fill("tableName", "customers");
      nextIsRefused("Take the secret out of “Path”");
      assertThat((String) browser.script("return JSON.stringify(sessionStorage)"))
          .contains("starting_after")
          .doesNotContain("in-the-path", "a wrong key");
      browser.fill("PATH", "/v1/customers");
      nextIsRefused("401");
      assertThat(browser.text()).doesNotContain("a wrong key");
      look("wizard-api");
      browser.fill("secret", stripe.key());

      next(DESTINATION);
      choose("destination", "exports");
      choose("format", "CSV");
      look("wizard-exports");
      next(STRATEGY);
      look("wizard-api-strategy");
      next(SYNC);
      browser.awaitText("within about 1 hour");
      next(MIRROR);
      browser.awaitText("write files with the columns", "A secret goes to Connect as it is");
      look("wizard-exports-preview");
      create();

      pipeline.await("the export", () -> !exports.files().isEmpty());
      assertThat(exports.files()).allMatch(file -> file.matches("api/customers/.*\\.csv"));
      pipeline.awaitAsserted(
          () -> assertThat(exports.query("SELECT count(*) FROM events")).containsExactly("25"));
      assertThat(browser.text()).doesNotContain(stripe.key());
      deleteWhatWasCreated();
    }
  }

  @Test
  void fromABucketWithAMask() {
    S3Server s3 = S3Server.shared();
    Map<String, String> place = new ExportFolder(folder, true).config();
    URI url = URI.create(place.get("target.url") + "/users/first.jsonl");
    s3.client()
        .putObject(
            request ->
                request.bucket(url.getHost()).key(url.getPath().substring(1).replace("//", "/")),
            RequestBody.fromString("{\"id\": 1, \"email\": \"hush\"}\n"));
    openConsole();
    console.connections().put(lake("bucket", place));
    begin("bucket");
    browser.fill("PATH", "users/*.jsonl");
    browser.fill("KEY", "id");
    toStrategies("warehouse");
    tick("Incremental");
    next(SYNC);
    browser.awaitText("Deletes never arrive");
    next(MIRROR);
    browser.click("Mask a column");
    browser.press("email");
    browser.fill("maskSecret", "a secret that is long" + Keys.TAB);
    awaitAnswer();
    browser.awaitText("_source_file");
    assertThat(
            (String)
                browser.script("return document.body.outerHTML + JSON.stringify(sessionStorage)"))
        .doesNotContain(s3.secret());
    create();

    pipeline.awaitAsserted(
        () -> assertThat(target.column("SELECT length(email) FROM users")).containsExactly("64"));
  }

  @Test
  void schemasIntoOneExport() throws IOException {
    createTenants("acme", "zenith");
    ExportFolder exports =
        new ExportFolder(Files.createDirectory(folder.resolve("exports")), false);
    openConsole();
    console.connections().put(lake("exports", exports.config()));
    begin("shop");
    pick("*.stock");
    next(DESTINATION);
    choose("destination", "exports");
    browser.fill("path", "stock/");
    nextIsRefused("would both be mirrored into");
    tick("Merge several tables");
    browser.fill("shardColumn", "tenant");
    List.of(STRATEGY, SYNC, MIRROR).forEach(this::next);
    create();

    pipeline
        .patience(Duration.ofMinutes(2))
        .awaitAsserted(
            () ->
                assertThat(exports.query("stock/", "SELECT tenant FROM events WHERE id = 1"))
                    .containsExactlyInAnyOrder("acme", "zenith"));
  }

  @Test
  void twoDatabasesIntoOneMirror() throws IOException {
    try (Database south = new Database(Servers.postgres(), pipeline.prefix() + "_south")) {
      for (Database store : List.of(source, south)) {
        store.execute("CREATE TABLE stock (id int PRIMARY KEY); INSERT INTO stock VALUES (1)");
      }
      openConsole();
      register("south store", south);
      begin("shop");
      pick("public.stock");
      browser.click("Add a database with the same tables");
      choose("connection", "shop");
      nextIsRefused("shop is chosen twice");
      choose("connection", "south store");
      look("wizard-shards-source");
      next(DESTINATION);
      choose("destination", "warehouse");
      browser.fill("shardColumn", "store");
      look("wizard-shards-destination");
      next(STRATEGY);
      next(SYNC);
      next(MIRROR);
      browser.awaitText("2 shards -> public.stock", "In south_store, the source will run");
      assertThat(browser.texts(".ddl").get(0)).containsOnlyOnce("PRIMARY KEY (\"store\", \"id\")");
      look("wizard-shards-preview");
      create();

      browser.awaitText("2 of 2 shards current");
      assertThat(target.column("SELECT store FROM stock"))
          .containsExactlyInAnyOrder("shop", "south_store");
      deleteWhatWasCreated();
    }
  }

  @Test
  void schemasIntoOneMirror() {
    createTenants("acme", "zenith", "test");
    openConsole();
    begin("shop");
    pick("*.stock");
    browser.fill("excluded", "test.*");
    next(DESTINATION);
    choose("destination", "warehouse");
    tick("Merge several tables");
    browser.fill("shardColumn", "tenant");
    next(STRATEGY);
    next(SYNC);
    next(MIRROR);
    create();

    browser.awaitText("2 of 2 shards current");
    assertThat(target.column("SELECT tenant FROM stock"))
        .containsExactlyInAnyOrder("acme", "zenith");
  }

  private void createTenants(String... tenants) {
    for (String tenant : tenants) {
      source.execute(
          "CREATE SCHEMA %1$s; CREATE TABLE %1$s.stock (id int PRIMARY KEY); INSERT INTO %1$s.stock VALUES (1)"
              .formatted(tenant));
    }
  }
}
