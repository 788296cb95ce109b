package io.rowtide.lake.index;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.apache.iceberg.StructLike;

/**
 * The index of one file of rows: {@link KeyTable}s, each after its length and checksum, and then a
 * length of zero and one more than their number. It is never forced to the disk, since the
 * checksums show what a crash has torn.
 */
final class KeyTableFile implements Closeable {
  private static final int MOST_KEYS = 1 << 20;
  private static final int HEADER = 2 * Integer.BYTES;

  private final Path path;
  private final Path unfinished;
  private final FileChannel out;
  private final KeyList keys = new KeyList();
  private int written;

  /** Begins to write one. */
  KeyTableFile(Path path) throws IOException {
    this.path = path;
    Files.createDirectories(path.getParent());
    unfinished = Files.createTempFile(path.getParent(), "new", ".tmp");
    out = FileChannel.open(unfinished, StandardOpenOption.WRITE);
  }

  /** Maps the tables into memory; empty if the file is missing or torn. */
  static Optional<List<KeyTable>> read(Path path) throws IOException {
    List<KeyTable> tables = new ArrayList<>();
    try (FileChannel in = FileChannel.open(path)) {
      ByteBuffer header = ByteBuffer.allocate(HEADER);
      for (long at = 0; in.read(header.clear(), at) == HEADER; at += HEADER + header.getInt(0)) {
        int length = header.getInt(0);
        if (length == 0 && header.getInt(Integer.BYTES) == tables.size() + 1) {
          return Optional.of(tables);
        } else if (length <= 0 || at + HEADER + length > in.size()) {
          break;
        }
        ByteBuffer bytes = in.map(FileChannel.MapMode.READ_ONLY, at + HEADER, length);
        if (checksum(bytes) != header.getInt(Integer.BYTES)) {
          break;
        }
        tables.add(new KeyTable(bytes));
      }
    } catch (NoSuchFileException lost) {
      return Optional.empty();
    }
    return Optional.empty();
  }

  void add(StructLike row, int[] key, int position, long seq) throws IOException {
    keys.add(row, key, position, seq);
    if (keys.size() == MOST_KEYS) {
      writeTable();
    }
  }

  /** Gives the file its name. */
  void finish() throws IOException {
    writeTable();
    write(ByteBuffer.allocate(HEADER).putInt(0).putInt(written + 1).flip());
    Files.move(unfinished, path, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void close() throws IOException {
    out.close();
    Files.deleteIfExists(unfinished);
  }

  private void writeTable() throws IOException {
    ByteBuffer bytes = KeyTable.of(keys).bytes();
    write(ByteBuffer.allocate(HEADER).putInt(bytes.remaining()).putInt(checksum(bytes)).flip());
    write(bytes);
    keys.clear();
    written++;
  }

  /** The JDK copies a heap buffer into a direct one of its size, and keeps that for the thread. */
  private void write(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      int wrote = out.write(bytes.slice(bytes.position(), Math.min(bytes.remaining(), 1 << 18)));
      bytes.position(bytes.position() + wrote);
    }
  }

  private static int checksum(ByteBuffer bytes) {
    CRC32C sum = new CRC32C();
    sum.update(bytes.duplicate());
    return (int) sum.getValue();
  }
}
