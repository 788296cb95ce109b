package io.rowtide.lake.export;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultKind;
import io.rowtide.core.fault.Remedy;
import io.rowtide.core.fault.RemedyStep;
import io.rowtide.lake.format.FileLayout;
import io.rowtide.lake.ledger.StreamLedger;
import io.rowtide.sink.fault.TableBlockedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One version of what is known of a stream's export, whose fields are stored as JSON. A caller
 * changes its own copy, and commits that as the next version. It does not grow with the number of
 * files: those have the export's id and their version in their names.
 */
final class Manifest {
  /** A file that readers can see, and the version that wrote it. */
  record Published(String key, long version) {}

  /**
   * A file under a hidden name.
   *
   * @param stem where it is to go, with the tokens of the time yet to be filled in
   */
  record Staged(String key, String stem, long version, long rows, long bytes) {}

  private static final int FORMAT = 1;
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY);

  /** Its ledger's folder. */
  transient String folder = "";

  /** Zero if it has never been committed. */
  transient long version;

  int format = FORMAT;
  String id = UUID.randomUUID().toString().substring(0, 8);
  TableId mirror = new TableId("", "");
  private JsonNode ledger = StreamLedger.EMPTY.toJson();

  /** The types of the columns that new files have, and of dropped ones; none before the first. */
  Map<String, String> columns = new LinkedHashMap<>();

  List<String> key = List.of();

  /** Each is that of the files from its version up to the next's. */
  NavigableMap<Long, FileLayout> layouts = new TreeMap<>();

  /** The <em>current</em> files are those from this version on. Dated exports may be older. */
  long firstVersion;

  /** The last version that wrote an old file again, under its own name. */
  long rewrittenAt;

  long currentFiles;
  @Nullable Published lastFile;
  boolean hasRows;

  /** Whether the current files are one full refresh, to which nothing has been added. */
  boolean onlyRefreshed;

  /** Whether the current files have another definition than the columns, until a snapshot ends. */
  boolean redefined;

  /** The versions of the files that have no number in their names. */
  Map<String, Long> singles = new TreeMap<>();

  /** The files of an unfinished full refresh. */
  List<Staged> staged = new ArrayList<>();

  /** The staged files that this version publishes, in order, with their new keys. */
  Map<String, String> publish = new LinkedHashMap<>();

  /** The files that are then to go. */
  List<String> remove = new ArrayList<>();

  static Manifest first(String folder, TableId mirror) {
    Manifest first = new Manifest();
    first.folder = folder;
    first.mirror = mirror;
    return first;
  }

  static Manifest parse(String folder, long version, String json) {
    try {
      Manifest read = JSON.readValue(json, Manifest.class);
      if (read.format == FORMAT) {
        read.folder = folder;
        read.version = version;
        return read;
      }
    } catch (JsonProcessingException unknown) {
      // A later format may have other fields.
    }
    throw new TableBlockedException(
        FaultKind.UNUSABLE_MIRROR,
        null,
        "The ledger in %s is damaged, or has a format that this release does not know."
            .formatted(folder),
        Remedy.of(RemedyStep.manual("run the release that wrote it, or a later one")),
        Remedy.when(
            "To begin anew",
            RemedyStep.manual("move that folder and the table's files away"),
            RemedyStep.RESNAPSHOT));
  }

  byte[] toJson() throws IOException {
    return JSON.writeValueAsBytes(this);
  }

  StreamLedger ledger() {
    return StreamLedger.of(mirror, ledger);
  }

  void record(StreamLedger next) {
    ledger = next.toJson();
  }

  FileLayout layoutOf(long fileVersion) {
    return Objects.requireNonNull(layouts.floorEntry(fileVersion)).getValue();
  }

  /** Says what the files of the next version are like. */
  void writes(FileLayout layout) {
    if (layouts.isEmpty() || !layouts.lastEntry().getValue().equals(layout)) {
      layouts.put(version + 1, layout);
    }
  }

  /** The key of the list of the current files, which is there while they are one full refresh. */
  String fileList() {
    return folder + "_files.txt";
  }

  /** Says that the current files are no longer just a full refresh, if they were. */
  void endRefresh() {
    if (onlyRefreshed) {
      remove.add(fileList());
    }
    onlyRefreshed = false;
  }

  /** Has the export begin again at a version, with no file. */
  void restartAt(long first) {
    firstVersion = first;
    currentFiles = 0;
    lastFile = null;
    hasRows = false;
    redefined = false;
  }
}
