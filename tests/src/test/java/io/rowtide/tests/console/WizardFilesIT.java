package io.rowtide.tests.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.rowtide.cli.RowtideCommand;
import io.rowtide.console.connection.ConnectionRegistry;
import io.rowtide.console.connection.RegisteredConnection;
import io.rowtide.console.state.ConsoleStateFolder;
import io.rowtide.core.change.TableId;
import io.rowtide.core.settings.AllowedFolders;
import io.rowtide.tests.fixture.Lake;
import io.rowtide.tests.fixture.Servers;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Files as a source. The console has a process of its own, for the folders that it may read. */
@Tag("long")
class WizardFilesIT extends WizardCase {
  private static final Pattern LINK = Pattern.compile("http://\\S+/sign-in/\\S+(?=\\s)");

  @AutoClose private final Lake lake = new Lake(Lake.Storage.FOLDER);
  private Path inbox;
  private Path outside;
  private Path ofConsoleAlone;
  private Process process;
  private URI address;

  @BeforeEach
  void startConsole() throws IOException {
    inbox = Files.createDirectories(Servers.inbox().resolve(pipeline.prefix()));
    outside = Files.createDirectory(folder.resolve("outside"));
    ofConsoleAlone = Files.createDirectory(folder.resolve("desk"));
    Path state = folder.resolve("state");
    ConnectionRegistry connections = new ConnectionRegistry(new ConsoleStateFolder(state));
    connections.put(lake("pond", lake.sinkConfig()));
    connections.put(lake("elsewhere", Map.of("target.url", outside.toString())));
    connections.put(
        new RegisteredConnection(
            "sqlite", "jdbc:sqlite:" + outside.resolve("own.db"), "", "", "", ""));
    Path output = folder.resolve("output");
    ProcessBuilder command =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                RowtideCommand.class.getName(),
                "console",
                "--port=0",
                "--state=" + state,
                "--connect=" + pipeline.worker().url())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    command.environment().put(AllowedFolders.VARIABLE, inbox + File.pathSeparator + ofConsoleAlone);
    process = command.start();
    pipeline.awaitAsserted(() -> assertThat(output).content().containsPattern(LINK));
    address =
        URI.create(
            LINK.matcher(Files.readString(output))
                .results()
                .map(MatchResult::group)
                .findAny()
                .orElseThrow());
    browser.open(address);
    browser.awaitText("New mirror");
  }

  @AfterEach
  void endConsole() throws InterruptedException {
    deleteWhatWasCreated();
    process.destroyForcibly().waitFor();
  }

  @Test
  void fromACsvFileToIceberg() throws IOException {
    Files.writeString(inbox.resolve("orders.csv"), "id;price;zip\n1;1,50;01234\n2;20,25;99999\n");
    begin(address, "A folder");
    browser.fill("folder", inbox.toString());
    browser.fill("PATH", "order.csv");
    browser.fill("KEY", "id");
    nextIsRefused("no file in", "in “Path”, write its files");
    browser.fill("PATH", "orders.csv");
    nextIsRefused("“Decimal separator”");
    browser.script("document.querySelector('fieldset summary').click()");
    choose("DECIMAL_SEPARATOR", "comma");
    look("wizard-files");

    next(DESTINATION);
    choose("destination", "pond");
    look("wizard-iceberg");
    next(STRATEGY);
    assertThat(browser.count("[value=COMPARE]:checked")).isOne();
    look("wizard-files-strategy");
    next(SYNC);
    look("wizard-files-sync");
    next(MIRROR);
    browser.awaitText("CREATE TABLE `mirror`.`orders`", "USING iceberg");
    look("wizard-iceberg-preview");
    create();

    browser.awaitText("files.orders", "pond", "+2");
    assertThat(lake.rows(new TableId("mirror", "orders"), "id zip"))
        .containsExactlyInAnyOrder("1 01234", "2 99999");
  }

  @Test
  void noFileOutsideTheAllowedFoldersIsRead() throws IOException {
    String content = "private_heading\nprivate_value\n";
    Files.createSymbolicLink(
        inbox.resolve("link.csv"), Files.writeString(outside.resolve("own.csv"), content));
    Files.writeString(ofConsoleAlone.resolve("own.csv"), "id\n1\n");
    begin(address, "A folder");
    requireRefusal(outside, "own.csv", AllowedFolders.VARIABLE);
    requireRefusal(inbox, inbox.relativize(outside) + "/own.csv", "with no .. in it");
    requireRefusal(inbox.resolve(inbox.relativize(outside)), "own.csv", AllowedFolders.VARIABLE);
    requireRefusal(inbox, "link.csv", "is a link to a place");
    requireRefusal(ofConsoleAlone, "own.csv", "On the workers");

    choose("source", "elsewhere");
    nextIsRefused("may not read " + outside);
    look("wizard-folder-refused");
    choose("source", "sqlite");
    browser.awaitText(
        "The tables cannot be listed", "is outside the folders that Rowtide may read");
  }

  private void requireRefusal(Path place, String path, String reason) {
    browser.fill("folder", place.toString());
    browser.fill("PATH", path);
    browser.fill("KEY", path.equals("link.csv") ? "absent" : "id");
    nextIsRefused(reason);
    assertThat(browser.text()).doesNotContain("private_");
  }
}
