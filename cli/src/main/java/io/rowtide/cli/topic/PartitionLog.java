package io.rowtide.cli.topic;

import io.rowtide.core.Digest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The records of one partition that its sink has yet to commit. The older ones may be in files, and
 * the rest are in memory. Offsets rise, and may skip.
 */
public final class PartitionLog {
  private static final Logger log = LoggerFactory.getLogger(PartitionLog.class);

  /** How far a source may run ahead of a sink that is at work, but slower. */
  private static final long MOST_LEAD_BYTES = 64 << 20;

  /** A sink that has read nothing for so long is held, paused or down, and is not waited for. */
  private static final Duration STALL = Duration.ofSeconds(10);

  /** Some records, and the offset to read on from. */
  public record Fetched(List<LocalRecord> records, long next) {}

  private record Waiting(LocalRecord record, long sinceNanos) {}

  private final TopicPartition id;
  private final Path folder;
  private final Deque<SegmentFile> segments = new ArrayDeque<>();
  private final NavigableMap<Long, Waiting> memory = new TreeMap<>();
  private long memoryBytes;
  private long start;
  private long end;
  private StoredPartition.@Nullable Commit committed;
  private long leadBytes;
  private boolean attended;
  private long readNanos = System.nanoTime() - STALL.toNanos();

  /** No record will have an offset below {@code floor}. */
  PartitionLog(Path topics, StoredPartition stored, long floor) {
    id = new TopicPartition(stored.topic(), stored.partition());
    // Names that differ only in case are one folder on some disks.
    folder = topics.resolve(StringUtils.left(id.toString(), 200) + "." + Digest.hex(8, id));
    start = stored.start();
    end = Math.max(stored.end(), floor);
    committed = stored.committed();
    stored.segments().forEach(segment -> segments.add(new SegmentFile(folder, segment)));
  }

  public TopicPartition id() {
    return id;
  }

  public synchronized long start() {
    return start;
  }

  public synchronized long end() {
    return end;
  }

  public synchronized Optional<OffsetAndMetadata> committed() {
    return Optional.ofNullable(committed)
        .map(commit -> new OffsetAndMetadata(commit.offset(), commit.metadata()));
  }

  synchronized long memoryBytes() {
    return memoryBytes;
  }

  /** Gives a record the next offset, or its own if that is higher. Returns the offset. */
  public synchronized long append(LocalRecord record) {
    long offset = Math.max(end, record.offset());
    memory.put(offset, new Waiting(record.at(offset), System.nanoTime()));
    memoryBytes += record.bytes();
    leadBytes = isStalled() ? 0 : leadBytes + record.bytes();
    end = offset + 1;
    return offset;
  }

  /** Whether its source should wait, so that a slow target does not fill the disk. */
  public synchronized boolean isTooFarAhead() {
    return leadBytes > MOST_LEAD_BYTES && !isStalled();
  }

  /** Says that its sink is at work, and so has not stalled, however long that work takes. */
  public synchronized void beginWork() {
    attended = true;
  }

  public synchronized void endWork(boolean succeeded) {
    attended = false;
    readNanos = succeeded ? System.nanoTime() : readNanos;
  }

  /** The records from an offset, or from the start if that is later. */
  public synchronized Fetched read(long from, long mostBytes) throws IOException {
    List<LocalRecord> records = readFiles(from, mostBytes);
    if (records.isEmpty()) {
      records = readMemory(from, mostBytes);
    }
    if (records.isEmpty()) {
      leadBytes = 0;
      return new Fetched(records, end);
    }
    leadBytes = Math.max(0, leadBytes - records.stream().mapToLong(LocalRecord::bytes).sum());
    readNanos = System.nanoTime();
    return new Fetched(records, records.get(records.size() - 1).offset() + 1);
  }

  /** Lets go of the records below a sink's offset. Returns whether that offset is news. */
  public synchronized boolean commit(OffsetAndMetadata offset) {
    StoredPartition.Commit before = committed;
    committed = new StoredPartition.Commit(offset.offset(), offset.metadata());
    start = Math.max(start, offset.offset());
    forgetBelow(start);
    return !committed.equals(before);
  }

  /** Whether each record below an offset is in the target or on the disk. */
  public synchronized boolean isSafeBelow(long offset) {
    return memory.isEmpty() || memory.firstKey() >= offset;
  }

  /**
   * Whether its records are to go to the disk: they have waited long, or the sink has a backlog.
   */
  public synchronized boolean isBehind(Duration patience) {
    return !memory.isEmpty()
        && ((!segments.isEmpty() && segments.getLast().end() > start)
            || System.nanoTime() - memory.firstEntry().getValue().sinceNanos()
                > patience.toNanos());
  }

  /** Moves what is in memory to the disk. */
  public synchronized void spill() throws IOException {
    while (!memory.isEmpty()) {
      SegmentFile last = segments.peekLast();
      SegmentFile file =
          last == null || last.isFull() || last.end() <= start
              ? new SegmentFile(folder, memory.firstKey())
              : last;
      file.append(readMemory(0, SegmentFile.FULL_BYTES));
      if (!file.equals(last)) {
        segments.add(file);
      }
      forgetBelow(file.end());
    }
  }

  public synchronized StoredPartition stored() {
    return new StoredPartition(
        id.topic(),
        id.partition(),
        start,
        end,
        committed,
        segments.stream().filter(file -> file.end() > start).map(SegmentFile::stored).toList());
  }

  /**
   * Deletes the files below a start that has been stored.
   *
   * @param exactly whether to write anew a file that has records on both sides of it
   */
  synchronized void trim(long storedStart, boolean exactly) throws IOException {
    while (!segments.isEmpty() && segments.element().end() <= storedStart) {
      Files.deleteIfExists(segments.remove().path());
    }
    if (exactly && !segments.isEmpty()) {
      segments.element().dropBelow(storedStart);
    }
  }

  synchronized List<Path> files() {
    return segments.stream().map(SegmentFile::path).toList();
  }

  /** The start passes a damaged file, by which the sink knows that it has a gap. */
  private List<LocalRecord> readFiles(long from, long mostBytes) throws IOException {
    for (SegmentFile file : segments) {
      if (file.end() > Math.max(from, start)) {
        List<LocalRecord> records = file.read(Math.max(from, start), mostBytes);
        if (!records.isEmpty()) {
          return records;
        }
        log.warn("{} is damaged or gone, so its table needs a snapshot.", file.path());
        start = file.end();
      }
    }
    return List.of();
  }

  private List<LocalRecord> readMemory(long from, long mostBytes) {
    List<LocalRecord> records = new ArrayList<>();
    long bytes = 0;
    for (Waiting waiting : memory.tailMap(from, true).values()) {
      records.add(waiting.record());
      bytes += waiting.record().bytes();
      if (bytes >= mostBytes) {
        break;
      }
    }
    return records;
  }

  private void forgetBelow(long offset) {
    Map<Long, Waiting> below = memory.headMap(offset);
    memoryBytes -= below.values().stream().mapToLong(waiting -> waiting.record().bytes()).sum();
    below.clear();
  }

  private boolean isStalled() {
    return !attended && System.nanoTime() - readNanos >= STALL.toNanos();
  }
}
