package io.rowtide.lake.iceberg.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.rowtide.lake.iceberg.file.FileEdit;
import io.rowtide.lake.iceberg.file.LiveFile;
import io.rowtide.lake.index.KeyIndex;
import io.rowtide.lake.index.KeyMatches;
import io.rowtide.lake.type.LakeColumns;
import io.rowtide.sink.fault.BadValueException;
import io.rowtide.sink.store.MirrorSchema;
import io.rowtide.sink.store.WriteStep;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.parquet.ParquetUtil;

/**
 * The data files of a full refresh, which no snapshot has until it is whole. The stream's record
 * lists them, with the ids of their columns.
 */
public final class StagedRefresh {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Table table;
  private final List<LiveFile> files = new ArrayList<>();
  private final Set<Integer> fieldIds = new HashSet<>();
  private final List<String> unused = new ArrayList<>();
  private int earlierFiles;

  /** Takes what {@link #toJson} gave, or a missing node. */
  public StagedRefresh(Table table, JsonNode json) {
    this.table = table;
    json.path("field_ids").forEach(id -> fieldIds.add(id.asInt()));
    json.path("files")
        .forEach(
            file ->
                files.add(
                    LiveFile.of(
                        table, (DataFile) ContentFileParser.fromJson(file, table.specs()))));
  }

  /** It leaves the statistics out, which have the rows' values. */
  public JsonNode toJson() {
    ObjectNode json = JSON.createObjectNode().putPOJO("field_ids", fieldIds);
    ArrayNode list = json.putArray("files");
    for (LiveFile file : files) {
      list.addRawValue(
          new RawValue(
              ContentFileParser.toJson(
                  file.data().copyWithoutStats(), table.specs().get(file.data().specId()))));
    }
    return json;
  }

  public List<String> locations() {
    return files.stream().map(LiveFile::location).toList();
  }

  /** The files that are of no more use once a commit has succeeded. */
  public List<String> unused(boolean goesOn) {
    return goesOn ? unused : Stream.concat(unused.stream(), locations().stream()).toList();
  }

  /** Returns false if the earlier rows are gone, or lack a column. */
  boolean add(WriteStep.Stage stage, FileEdit edit, MirrorSchema mirror, KeyIndex index) {
    Schema schema = table.schema();
    List<Integer> wanted =
        mirror.columns().stream()
            .map(column -> LakeColumns.field(schema, column.name()).fieldId())
            .toList();
    if (stage.earlier() == 0) {
      discardOnCommit(files);
      files.clear();
      fieldIds.clear();
      fieldIds.addAll(wanted);
    } else if (rows() != stage.earlier() || !fieldIds.containsAll(wanted)) {
      return false;
    }
    earlierFiles = files.size();
    EncodedRows rows = EncodedRows.of(stage.rows(), mirror, schema);
    try {
      if (!mirror.key().isEmpty()) {
        refuseRepeats(index.find(files, schema, rows.size(), rows.key()), rows.size());
      }
    } catch (NotFoundException lost) {
      return false;
    }
    IntStream.range(0, rows.size()).mapToObj(rows.whole()).forEach(edit::add);
    files.addAll(edit.setAside());
    return true;
  }

  /** Empty if a file is gone: to a cleaner of orphan files, they all look like such. */
  Optional<List<LiveFile>> take(long expectedRows) {
    List<LiveFile> all = new ArrayList<>(files);
    try {
      for (int at = 0; at < earlierFiles; at++) {
        all.set(at, withStatistics(all.get(at).data()));
      }
    } catch (NotFoundException lost) {
      return Optional.empty();
    }
    if (rows() != expectedRows) {
      return Optional.empty();
    }
    files.clear();
    return Optional.of(all);
  }

  void discardOnCommit(List<LiveFile> some) {
    some.forEach(file -> unused.add(file.location()));
  }

  private LiveFile withStatistics(DataFile file) {
    InputFile input = table.io().newInputFile(file.location(), file.fileSizeInBytes());
    if (!input.exists()) {
      throw new NotFoundException("%s is gone", file.location());
    }
    return LiveFile.of(
        table,
        DataFiles.builder(table.specs().get(file.specId()))
            .copy(file)
            .withMetrics(ParquetUtil.fileMetrics(input, MetricsConfig.forTable(table)))
            .build());
  }

  private long rows() {
    return files.stream().mapToLong(LiveFile::liveRows).sum();
  }

  private static void refuseRepeats(KeyMatches<LiveFile> matches, int keys) {
    if (matches.hasRepeats() || IntStream.range(0, keys).anyMatch(at -> matches.of(at) != null)) {
      throw new BadValueException("an earlier row of its full refresh has the same key.");
    }
  }
}
