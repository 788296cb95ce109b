package io.rowtide.lake.objectstore;

import io.rowtide.core.settings.Settings;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A local folder, or a prefix of a bucket. It is taken as typed, and is not URL-decoded.
 *
 * @param bucket empty for a folder
 * @param path a folder's begins with a slash. Unless it is empty, it ends with one.
 */
public record StoreUrl(String bucket, String path) {
  private static final Pattern S3 =
      Pattern.compile("(?i:s3a?)://([\\w.-]{3,255})(?:/+([^\\p{Cntrl}]*))?");
  private static final Pattern FOLDER = Pattern.compile("(?i:file:(?://)?)?(/(?!/)[^\\p{Cntrl}]*)");

  /** Throws {@link IllegalArgumentException} with what is expected. */
  public static StoreUrl parse(String text) {
    Matcher s3 = S3.matcher(text);
    Matcher folder = FOLDER.matcher(text);
    if (s3.matches()) {
      String prefix = s3.group(2) == null ? "" : s3.group(2);
      return new StoreUrl(
          s3.group(1), prefix.isEmpty() ? "" : (prefix + "/").replaceAll("/+", "/"));
    } else if (!folder.matches() || text.toLowerCase(Locale.ROOT).matches("file://[^/].*")) {
      throw new IllegalArgumentException(
          "Write s3://bucket/prefix, file:///folder or /folder, with the folder's whole path.");
    }
    try {
      return new StoreUrl("", (Path.of(folder.group(1)).normalize() + "/").replace("//", "/"));
    } catch (InvalidPathException unnamable) {
      throw new IllegalArgumentException(
          "Java cannot name that folder in its present locale. Start it with LC_ALL=C.UTF-8.");
    }
  }

  public boolean isFolder() {
    return bucket.isEmpty();
  }

  /** The same, or for a folder that is yet to be made, the nearest one above it that is there. */
  public StoreUrl existing() {
    return !isFolder() || Files.exists(Path.of(path)) ? this : parse(path + "..").existing();
  }

  public ObjectStore open(Settings settings) {
    return isFolder()
        ? new FolderStore(Path.of(path))
        : new BucketStore(new S3Connection(settings), bucket, path);
  }

  @Override
  public String toString() {
    return isFolder() ? path : "s3://" + bucket + "/" + path;
  }
}
