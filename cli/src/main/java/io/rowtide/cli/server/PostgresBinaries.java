package io.rowtide.cli.server;

import com.sun.security.auth.module.UnixSystem;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.tukaani.xz.XZInputStream;

/**
 * PostgreSQL's programs, from the archive that Maven put on the classpath. They refuse to run as
 * root, so root runs them as {@code nobody}.
 */
final class PostgresBinaries {
  private static final boolean ROOT = new UnixSystem().getUid() == 0;
  private static final boolean MAC = System.getProperty("os.name", "").startsWith("Mac");
  private static final boolean ARM = "aarch64".equals(System.getProperty("os.arch"));

  private final Path home;

  PostgresBinaries(Workspace workspace) {
    home = workspace.resolve("postgres-binaries");
  }

  /** Unpacks once for all servers of the workspace. */
  void install() throws IOException {
    synchronized (PostgresBinaries.class) {
      if (Files.notExists(home)) {
        unpack();
        try (Stream<Path> files = Files.walk(home)) {
          for (Path file : files.filter(path -> !Files.isSymbolicLink(path)).toList()) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
          }
        }
      }
    }
  }

  /** Both ways of dropping root replace themselves with the program, which keeps the pid. */
  List<String> command(String program, List<String> arguments) {
    List<String> command = new ArrayList<>();
    if (ROOT) {
      command.addAll(
          MAC
              ? List.of("chroot", "-u", "nobody", "/")
              : List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
    }
    command.add(home.resolve("bin").resolve(program).toString());
    command.addAll(arguments);
    return command;
  }

  /** Gives a file to the user whom the programs run as. */
  static void handOver(Path file) throws IOException {
    if (ROOT) {
      Files.setOwner(
          file,
          file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
  }

  private void unpack() throws IOException {
    String name =
        "/postgres-%s-%s.txz".formatted(MAC ? "darwin" : "linux", ARM ? "arm_64" : "x86_64");
    InputStream archive = PostgresBinaries.class.getResourceAsStream(name);
    if (archive == null) {
      throw new IOException("There is no PostgreSQL for this platform: " + name + " is missing.");
    }
    try (TarArchiveInputStream tar =
        new TarArchiveInputStream(new XZInputStream(new BufferedInputStream(archive)))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        Path file = entry.resolveIn(home);
        Files.createDirectories(entry.isDirectory() ? file : file.getParent());
        if (entry.isSymbolicLink()) {
          Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
        } else if (entry.isLink()) {
          Files.createLink(file, home.resolve(entry.getLinkName()));
        } else if (!entry.isDirectory()) {
          Files.copy(tar, file);
        }
      }
    }
  }
}
