package io.rowtide.cli.server;

import io.rowtide.cli.Installation;
import io.rowtide.core.Version;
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

    Path lib = pluginPath.resolve("rowtide-connect-" + Version.CURRENT).resolve("lib");
    for (Path driver : Installation.extraDrivers()) {
      Files.createSymbolicLink(lib.resolve(driver.getFileName()), driver);
    }
  }

  private void unpack(Path archive) throws IOException {
    try (ZipFile zip = ZipFile.builder().setPath(archive).get()) {
      new Expander().expand(zip, pluginPath);
    }
  }
}
