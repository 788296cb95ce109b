package io.rowtide.core.settings;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The folders beneath which a source may read this machine's files. The worker's operator names
 * them, and no connector's config can: whoever may post one could otherwise read any file.
 */
public final class AllowedFolders {
  public static final String VARIABLE = "ROWTIDE_ALLOWED_FOLDERS";

  /** An order that completes a refusal. */
  public static final String REMEDY =
      "Have the operator name its folder in the environment variable %s of each worker, and restart them"
          .formatted(VARIABLE);

  private static volatile boolean lifted;

  private AllowedFolders() {}

  /** For a process whose configs all come from the user who started it. */
  public static void lift() {
    lifted = true;
  }

  public static boolean areLifted() {
    return lifted;
  }

  /** Links are followed. The file need not exist, so the answer does not say whether it does. */
  public static boolean contain(Path file) {
    Path real = real(file.toAbsolutePath());
    String folders = Objects.requireNonNullElse(System.getenv(VARIABLE), "");
    return lifted
        || Stream.of(folders.split(File.pathSeparator, -1))
            .filter(folder -> !folder.isBlank())
            .anyMatch(folder -> real.startsWith(real(Path.of(folder.strip()).toAbsolutePath())));
  }

  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException absent) {
      Path parent = path.getParent();
      return parent == null ? path : real(parent).resolve(path.getFileName()).normalize();
    }
  }
}
