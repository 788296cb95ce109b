package io.rowtide.lake.export;

import io.rowtide.lake.export.Manifest.Published;
import io.rowtide.lake.format.FileLayout;
import io.rowtide.lake.format.FileLayout.Field;
import io.rowtide.sink.store.CellMove;
import io.rowtide.sink.store.CellRewrite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes an export's old files again under their own names, for the next version to publish. */
final class FileRewrite {
  private final Export export;
  private final Manifest manifest;
  private final StagingWriter files;

  FileRewrite(Export export, StagingWriter files) {
    this.export = export;
    this.files = files;
    manifest = export.manifest();
  }

  /** Takes rows out of the current files. */
  void remove(Predicate<ExportedRow> gone) throws IOException {
    for (Published file : export.current()) {
      if (!export.scan(List.of(file), row -> !gone.test(row))) {
        rewrite(file, manifest.layoutOf(file.version()), gone.negate(), ExportedRow::get);
      }
    }
  }

  /**
   * Renames and drops columns, in order, and then gives some other types. A value that becomes text
   * stays, and any other is erased, since only a mask asks for that.
   */
  void alter(List<CellMove> moves, List<Field> retyped) throws IOException {
    UnaryOperator<FileLayout> change =
        old -> {
          List<Field> fields = new ArrayList<>();
          for (Field field : old.fields()) {
            String name = destination(field.name(), moves);
            if (!name.isEmpty()) {
              fields.add(find(retyped, name).orElse(new Field(name, field.type())));
            }
          }
          return old.with(fields);
        };
    for (Published file : export.files()) {
      FileLayout old = manifest.layoutOf(file.version());
      FileLayout next = change.apply(old);
      List<String> origins =
          old.names().stream().filter(name -> !destination(name, moves).isEmpty()).toList();
      List<String> names = next.names();
      if (!next.equals(old)) {
        rewrite(
            file,
            next,
            row -> true,
            (row, name) ->
                altered(row, origins.get(names.indexOf(name)), moves, find(retyped, name)));
      }
    }
    manifest.layouts.replaceAll((version, layout) -> change.apply(layout));
    manifest.staged.clear();
  }

  private static @Nullable Object altered(
      ExportedRow row, String origin, List<CellMove> moves, Optional<Field> retyped) {
    if (origin.equals(ExportedRow.UNCHANGED)) {
      return ExportedRow.listing(
          row.unchanged().stream()
              .map(name -> destination(name, moves))
              .filter(name -> !name.isEmpty())
              .toList());
    } else if (retyped.isEmpty()) {
      return row.get(origin);
    }
    return retyped.get().type().equals("string") ? row.text(origin) : null;
  }

  /** Masks or erases cells. */
  void mask(List<CellRewrite> cells) throws IOException {
    for (Published file : export.files()) {
      FileLayout layout = manifest.layoutOf(file.version());
      if (cells.stream().map(CellRewrite::column).anyMatch(layout.names()::contains)) {
        Set<String> texts =
            layout.fields().stream()
                .filter(field -> field.type().equals("string"))
                .map(Field::name)
                .collect(Collectors.toSet());
        rewrite(
            file,
            layout,
            row -> true,
            (row, name) -> masked(row, name, texts.contains(name), cells));
      }
    }
    manifest.staged.clear();
  }

  /**
   * A delete is an event of its own here, whose cells are as old as its {@code _seq}. A column that
   * was no text when its file was written cannot hold a mask, and is erased.
   */
  private static @Nullable Object masked(
      ExportedRow row, String name, boolean isText, List<CellRewrite> cells) {
    Object value = row.get(name);
    for (CellRewrite cell : cells) {
      if (value == null || !cell.column().equals(name)) {
        continue;
      }
      if (cell instanceof CellRewrite.Replace replace) {
        value =
            isText && value instanceof String text
                ? replace.replacement().apply(text, row.seq(), false)
                : null;
      } else if (cell instanceof CellRewrite.Erase erase && row.seq() < erase.below()) {
        value = null;
      }
    }
    return value;
  }

  private void rewrite(
      Published file,
      FileLayout layout,
      Predicate<ExportedRow> stays,
      BiFunction<ExportedRow, String, @Nullable Object> value)
      throws IOException {
    List<String> names = layout.names();
    files.begin(layout, "");
    export.scan(
        List.of(file),
        row -> {
          if (stays.test(row)) {
            files.append(names.stream().map(name -> value.apply(row, name)).toArray());
          }
          return true;
        });
    manifest.publish.put(files.take().get(0).key(), file.key());
    manifest.rewrittenAt = manifest.version + 1;
  }

  /** Empty if the column goes. A move also takes the place of a column that has its destination. */
  private static String destination(String column, List<CellMove> moves) {
    String name = column;
    for (CellMove move : moves) {
      name = move.from().equals(name) ? move.to() : move.to().equals(name) ? "" : name;
    }
    return name;
  }

  private static Optional<Field> find(List<Field> fields, String name) {
    return fields.stream().filter(field -> field.name().equals(name)).findAny();
  }
}
