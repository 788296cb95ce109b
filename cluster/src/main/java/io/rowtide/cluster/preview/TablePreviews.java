package io.rowtide.cluster.preview;

import io.rowtide.cluster.UserException;
import io.rowtide.cluster.config.ConnectorPair;
import io.rowtide.cluster.config.LakeConnection;
import io.rowtide.cluster.preview.PairPreview.Table;
import io.rowtide.core.change.Shape;
import io.rowtide.core.change.TableId;
import io.rowtide.core.fault.FaultWording;
import io.rowtide.core.settings.Problems;
import io.rowtide.sink.SinkInspector;
import io.rowtide.sink.fault.TableBlockedException;
import io.rowtide.smt.event.FatalTransformError;
import io.rowtide.source.SourceInspector;
import io.rowtide.source.inspect.InspectedTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;

/** Holds each of a pair's tables against its place in the target. */
record TablePreviews(ConnectorPair pair, SinkInspector sink, FaultWording wording) {
  List<Table> mirrors(Predicate<TableId> chosen) {
    return find(chosen, sink::ddl);
  }

  /** With no DDL. */
  List<Table> places() {
    return find(
        table -> true,
        (shape, topic) -> {
          sink.refuseForeignTable(shape, topic);
          return List.of();
        });
  }

  private List<Table> find(Predicate<TableId> chosen, BiFunction<Shape, String, List<String>> ddl) {
    try (SourceInspector source = pair.inspectSource(sink)) {
      List<Table> tables = new ArrayList<>();
      Map<List<String>, TableId> owners = new HashMap<>();
      for (InspectedTable table : source.tables(new Problems())) {
        if (chosen.test(table.id())) {
          tables.add(preview(table, owners, ddl));
        }
      }
      return tables;
    }
  }

  private Table preview(
      InspectedTable table,
      Map<List<String>, TableId> owners,
      BiFunction<Shape, String, List<String>> ddl) {
    TableId id = table.id();
    TableId mirror = sink.mirrorOf(id, table.topic());
    String location = exports() ? sink.quote(mirror) : mirror.toString();
    String shard = sink.shardOf(id, table.topic());
    TableId rival = owners.putIfAbsent(List.of(location, shard), id);
    String problem;
    try {
      if (rival != null) {
        throw rivalry(rival, id, location, shard);
      }
      Shape shape = new LocalTransforms(pair, table, table.eventShape()).shape();
      List<String> key = shape.key().stream().map(at -> shape.columns().get(at).name()).toList();
      return new Table(id, mirror, location, shard, key, ddl.apply(shape, table.topic()), null);
    } catch (TableBlockedException blocked) {
      problem = wording.message(blocked.faultOf(id));
    } catch (FatalTransformError | UserException obstacle) {
      problem = obstacle.getMessage();
    }
    return new Table(id, mirror, location, shard, List.of(), List.of(), problem);
  }

  /** An export has the name of its source table, whatever its path is. */
  private boolean exports() {
    return pair.sink().takes(LakeConnection.FILES_URL);
  }

  private UserException rivalry(TableId one, TableId other, String location, String shard) {
    String apart = exports() ? "the table's name in the path" : "the schema in the mirror's name";
    return new UserException(
        shard.isEmpty()
            ? "%s and %s would both be mirrored into %s. Put %s, or have them share it with shard.column, which is shard_column in a file."
                .formatted(one, other, location, apart)
            : "%s and %s would both be mirrored into the shard %s of %s. Give each shard a value of its own."
                .formatted(one, other, shard, location));
  }
}
