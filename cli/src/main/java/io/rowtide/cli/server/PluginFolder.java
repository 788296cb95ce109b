package io.rowtide.cli.server;

import io.rowtide.cli.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.compress.archivers.examples.Expander;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** Installs Rowtide in a plugin path, as a user would. */
record PluginFolder(Path pluginPath) {
  void unpackBundle() throws IOException {
    unpack(Installation.bundle());
  }

  /** Adds the two drivers that the bundle lacks. */
  void addDrivers() throws IOException {
    unpack(Installation.duckDbBundle());
    Path driver = Installation.mySqlDriver();
    Path lib = pluginPath.resolve("rowtide-connect-" + Installation.version()).resolve("lib");
    Files.copy(driver, lib.resolve(driver.getFileName()));
  }

  private void unpack(Path archive) throws IOException {
    try (ZipFile zip = ZipFile.builder().setPath(archive).get()) {
      new Expander().expand(zip, pluginPath);
    }
  }
}
