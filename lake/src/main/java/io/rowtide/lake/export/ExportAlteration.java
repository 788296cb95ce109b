package io.rowtide.lake.export;

import io.rowtide.lake.format.FileLayout;
import io.rowtide.sink.store.Alteration;
import io.rowtide.sink.store.AlterationPlan;
import io.rowtide.sink.store.CellMove;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Gives an export other columns. Old files stay as they are when one is added or widened, since
 * readers join files by their columns' names. They are written again for any other change.
 */
final class ExportAlteration {
  private ExportAlteration() {}

  static void apply(AlterationPlan plan, Export export, StagingWriter files) throws IOException {
    Manifest manifest = export.manifest();
    List<CellMove> moves = new ArrayList<>();
    List<FileLayout.Field> retyped = new ArrayList<>();
    for (Alteration each : plan.alterations()) {
      String name = each.column();
      switch (each.action()) {
        case CREATE_TABLE -> create(plan, manifest);
        case ADD_COLUMN -> manifest.columns.put(name, plan.schema().column(name).declaration());
        case WIDEN_COLUMN -> manifest.columns.put(name, each.argument());
        case RENAME_COLUMN -> {
          moves.add(new CellMove(name, each.argument()));
          Map<String, String> renamed = new LinkedHashMap<>();
          manifest.columns.forEach(
              (column, type) -> renamed.put(column.equals(name) ? each.argument() : column, type));
          manifest.columns = renamed;
          manifest.key =
              manifest.key.stream().map(it -> it.equals(name) ? each.argument() : it).toList();
        }
        case DROP_COLUMN -> {
          moves.add(CellMove.clearing(name));
          manifest.columns.remove(name);
        }
        case RETYPE_COLUMN -> {
          String type = plan.schema().column(name).declaration();
          retyped.add(new FileLayout.Field(name, type));
          manifest.columns.put(name, type);
        }
        case STORE_UNCOMPRESSED, ALLOW_NULL -> {}
        case DELETE_ROWS, DELETE_CLASHING_ROWS, REPLACE_KEY ->
            throw new IllegalStateException("The mode append never changes a key.");
      }
    }
    if (!moves.isEmpty() || !retyped.isEmpty()) {
      new FileRewrite(export, files).alter(moves, retyped);
    }
  }

  /** A plan in words, for a preview. */
  static List<String> describe(AlterationPlan plan, String place) {
    List<String> lines = new ArrayList<>();
    for (Alteration each : plan.alterations()) {
      String words =
          switch (each.action()) {
            case CREATE_TABLE ->
                plan.schema().columns().stream()
                    .filter(column -> !plan.schema().isOwn(column.name()))
                    .map(column -> column.name() + " " + column.declaration())
                    .collect(Collectors.joining(", ", "write files with the columns ", ""));
            case ADD_COLUMN -> "give new files the column " + each.column();
            default ->
                (each.action().name().toLowerCase(Locale.ROOT).replace('_', ' ')
                            + " "
                            + each.column())
                        .strip()
                    + (each.argument().isEmpty() ? "" : " to " + each.argument());
          };
      lines.add("-- %s: %s".formatted(place, words));
    }
    return lines;
  }

  /** The files of a full refresh stay until the next replaces them, whatever their columns are. */
  private static void create(AlterationPlan plan, Manifest manifest) {
    if (plan.table().columns().isEmpty()) {
      manifest.restartAt(manifest.version + 1);
    }
    manifest.redefined = manifest.hasRows;
    manifest.staged.clear();
    manifest.columns.clear();
    plan.schema().columns().forEach(it -> manifest.columns.put(it.name(), it.declaration()));
    manifest.key = plan.schema().tableKey();
  }
}
