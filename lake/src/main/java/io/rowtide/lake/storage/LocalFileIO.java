package io.rowtide.lake.storage;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.io.SupportsPrefixOperations;

/**
 * Files in a local folder. A file is on the disk once it is closed, so that no commit can outlast
 * the files that it names. Iceberg makes an instance by its class's name.
 */
public final class LocalFileIO implements SupportsPrefixOperations {
  private static final long serialVersionUID = 1;
  private static final int BUFFER_BYTES = 64 << 10;

  public static boolean takes(String location) {
    return location.startsWith("/") || location.startsWith("file:");
  }

  /** Iceberg's locations are not URL-encoded. */
  public static Path pathOf(String location) {
    return Path.of(location.replaceFirst("^file:(//(?=/))?", ""));
  }

  @Override
  public InputFile newInputFile(String location) {
    return new Input(location, org.apache.iceberg.Files.localInput(pathOf(location).toFile()));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new Output(location);
  }

  @Override
  public void deleteFile(String location) {
    try {
      Files.deleteIfExists(pathOf(location));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** The prefix must be a folder. Other tasks may add and delete files meanwhile. */
  @Override
  public Iterable<FileInfo> listPrefix(String folder) {
    List<FileInfo> files = new ArrayList<>();
    try {
      addFiles(pathOf(folder), files);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return files;
  }

  @Override
  public void deletePrefix(String folder) {
    listPrefix(folder).forEach(file -> deleteFile(file.location()));
  }

  /** Only the first folder may be a link, since another could lead anywhere. */
  private static void addFiles(Path folder, List<FileInfo> files) throws IOException {
    try (DirectoryStream<Path> children = Files.newDirectoryStream(folder)) {
      for (Path child : children) {
        File file = child.toFile();
        long modifiedMs = file.lastModified();
        if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)) {
          addFiles(child, files);
        } else if (modifiedMs > 0) {
          files.add(new FileInfo("file://" + child, file.length(), modifiedMs));
        }
      }
    } catch (NoSuchFileException absent) {
      // A folder is made with its first file.
    }
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  /** It keeps the location as it was given, by which a delete file names a data file. */
  private record Input(String location, InputFile file) implements InputFile {
    @Override
    public long getLength() {
      return file.getLength();
    }

    @Override
    public SeekableInputStream newStream() {
      return file.newStream();
    }

    @Override
    public boolean exists() {
      return file.exists();
    }
  }

  private record Output(String location) implements OutputFile {
    @Override
    public PositionOutputStream create() {
      return open(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return open(
          StandardOpenOption.CREATE,
          StandardOpenOption.TRUNCATE_EXISTING,
          StandardOpenOption.WRITE);
    }

    @Override
    public InputFile toInputFile() {
      return new LocalFileIO().newInputFile(location);
    }

    private PositionOutputStream open(StandardOpenOption... options) {
      Path path = pathOf(location);
      try {
        Files.createDirectories(path.getParent());
        return new DurableStream(path, FileChannel.open(path, options));
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }

  private static final class DurableStream extends PositionOutputStream {
    private final Path path;
    private final FileChannel channel;
    private final OutputStream out;
    private long position;

    DurableStream(Path path, FileChannel channel) {
      this.path = path;
      this.channel = channel;
      out = new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES);
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
      position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      position += length;
    }

    @Override
    public void close() throws IOException {
      if (channel.isOpen()) {
        try (channel;
            FileChannel folder = FileChannel.open(path.getParent())) {
          out.flush();
          channel.force(true);
          folder.force(true);
        }
      }
    }
  }
}
